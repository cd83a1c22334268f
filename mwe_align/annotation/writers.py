"""Annotated text as .cupt, DiMSUM, JSONL or joined text. Each writer takes the corpus a passage at a time."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from mwe_align.annotation.marked import MarkedPassage, MarkedSentence
from mwe_align.annotation.marker import TokenMatch
from mwe_align.base.errors import InputError, notices
from mwe_align.base.tags import Tag
from mwe_align.formats.conllu import COLUMNS, DECLARATION, read_rows
from mwe_align.formats.cupt import MWE_COLUMN, UNMARKED
from mwe_align.formats.escaping import printable
from mwe_align.languages.files import UNSPACED_LANGUAGES
from mwe_align.text.corpus import ConlluSentence, Passage
from mwe_align.text.spelling import plain_text

_UNIVERSAL = [{Tag.HYPHEN: "PUNCT", Tag.WORD: "_", Tag.STOP: "_"}.get(tag, tag.name) for tag in Tag]


def cupt(passages: Iterable[MarkedPassage]) -> Iterator[str]:
    """The first sentence decides the columns."""
    columns: tuple[str, ...] = ()
    number = 0
    for marked in passages:
        passage = marked.passage
        for at, sentence in enumerate(marked.sentences()):
            given = passage.conllu[at] if passage.conllu else None
            own = tuple(dict.fromkeys((*(given.columns if given else COLUMNS), MWE_COLUMN)))
            if not columns:
                columns = own
                yield f"# global.columns = {' '.join(columns)}\n"
            if own != columns:
                raise InputError(
                    f"{passage.source}: has other columns than the text before it; annotate it on its own"
                )
            number += 1
            codes = _codes(sentence)
            if given:
                yield "".join(_given_rows(passage.source, given, columns, codes))
            else:
                yield _new_rows(marked, sentence, number, codes)
            yield "\n"


def _codes(sentence: MarkedSentence) -> list[str]:
    codes = [UNMARKED] * len(sentence.tokens)
    for number, match in enumerate(sentence.matches, 1):
        first, *rest = (token - sentence.tokens.start for token in match.tokens)
        codes[first] = f"{number}:{'-'.join(re.findall(r'[^;: ]+', match.entry.kind)) or 'MWE'}"
        for place in rest:
            codes[place] = str(number)
    return codes


def _given_rows(name: str, given: ConlluSentence, columns: Sequence[str], codes: list[str]) -> Iterator[str]:
    rows, remaining = dict(read_rows(name, given)), iter(codes)
    for number, line in enumerate(given.lines.split("\n"), given.first_line):
        if row := rows.get(number):
            row[MWE_COLUMN] = next(remaining) if row["ID"].isdecimal() else UNMARKED
            yield "\t".join([row[column] for column in columns]) + "\n"
        elif line and not DECLARATION.match(line):
            yield f"{line}\n"


def _new_rows(marked: MarkedPassage, sentence: MarkedSentence, number: int, codes: list[str]) -> str:
    low, high = sentence.tokens.start, sentence.tokens.stop
    start, end = marked.start[low:high], marked.end[low:high]
    text = plain_text(marked.passage.text[start[0] : end[-1]])
    misc = [
        "SpaceAfter=No" if one >= following else "_" for one, following in zip(end, start[1:], strict=False)
    ]
    cells = zip(
        marked.forms[low:high],
        marked.lemmas[low:high],
        marked.tag[low:high],
        [*misc, "_"],
        codes,
        strict=True,
    )
    rows = [
        f"{place}\t{form}\t{lemma}\t{_UNIVERSAL[tag]}\t_\t_\t_\t_\t_\t{space}\t{code}\n"
        for place, (form, lemma, tag, space, code) in enumerate(cells, 1)
    ]
    return (
        f"# source_sent_id = . {_one_word(marked.passage.source)} {number}\n# text = {text}\n{''.join(rows)}"
    )


def bio(passages: Iterable[MarkedPassage]) -> Iterator[str]:
    """DiMSUM's nine columns."""
    number = left_out = 0
    for marked in passages:
        source = _one_word(marked.passage.source)
        for sentence in marked.sentences():
            number += 1
            low, high = sentence.tokens.start, sentence.tokens.stop
            labels, previous = ["O"] * (high - low), [0] * (high - low)
            for match in sentence.matches:
                left_out += not _label([token - low for token in match.tokens], labels, previous)
            cells = zip(
                marked.forms[low:high],
                marked.lemmas[low:high],
                marked.tag[low:high],
                labels,
                previous,
                strict=True,
            )
            rows = [
                f"{place}\t{form}\t{lemma}\t{_UNIVERSAL[tag]}\t{label}\t{link}\t\t\t{source}.{number}\n"
                for place, (form, lemma, tag, label, link) in enumerate(cells, 1)
            ]
            yield f"{''.join(rows)}\n"
    if left_out:
        notices.warning(
            f"left out {left_out:,} matches that DiMSUM cannot show (one word, or a gap within a gap); "
            "--format cupt keeps them"
        )


def _label(places: list[int], labels: list[str], previous: list[int]) -> bool:
    """Matches must come leftmost first, so that a gap is labelled before what lies in it."""
    is_nested, has_gap = labels[places[0]] == "o", places[-1] - places[0] >= len(places)
    if len(places) < 2 or (is_nested and has_gap):
        return False
    labels[places[0] : places[-1] + 1] = "o" * (places[-1] + 1 - places[0])
    labels[places[0]] = "b" if is_nested else "B"
    for before, place in pairwise(places):
        labels[place], previous[place] = "i" if is_nested else "I", before + 1
    return True


def jsonl(passages: Iterable[MarkedPassage]) -> Iterator[str]:
    for marked in passages:
        passage, start, end = marked.passage, marked.start, marked.end
        places = _Places(passage)
        for tokens, matches in marked.sentences():
            first = start[tokens[0]]
            line, offset = places.of(first)
            expressions = []
            for entry, runs in matches:
                spans = [[start[low] - first, end[high - 1] - first] for low, high in runs]
                in_source = [[low + offset, high + offset] for low, high in spans]
                expressions.append(
                    {
                        "expression": entry.expression,
                        "kind": entry.kind,
                        "spans": spans,
                        "source_spans": in_source,
                    }
                )
            text = passage.text[first : end[tokens[-1]]]
            row = {
                "file": passage.source,
                "line": line,
                "offset": offset,
                "text": text,
                "expressions": expressions,
            }
            written = json.dumps(row, ensure_ascii=False)
            yield f"{written if written.isprintable() else json.dumps(row)}\n"


class _Places:
    """A character's line in its file, and its offset in the file's text or, in a table, in its own cell."""

    def __init__(self, passage: Passage) -> None:
        self._passage = passage
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", passage.text))]

    def of(self, character: int) -> tuple[int, int]:
        passage, line = self._passage, bisect_left(self._line_starts, character + 1) - 1
        if not (numbers := passage.line_numbers):
            return passage.first_line + line, passage.offset + character
        return numbers[line], character - self._line_starts[bisect_left(numbers, numbers[line])]


def joined(passages: Iterable[MarkedPassage], close_gaps: bool = False) -> Iterator[str]:
    line_is_open = False
    for marked in passages:
        text, parts, done = marked.passage.text, ["\n" * (line_is_open and not marked.passage.offset)], 0
        for low, high, new in sorted(
            edit for match in marked.matches for edit in _edits(marked, match, close_gaps)
        ):
            parts += text[done:low], new
            done = max(done, high)
        whole = "".join([*parts, text[done:]])
        line_is_open = not text.endswith("\n")
        # The empty lines that part a table's texts are not the user's.
        yield whole.replace("\n\n", "\n") if marked.passage.line_numbers else whole


def _edits(marked: MarkedPassage, match: TokenMatch, close_gaps: bool) -> Iterator[tuple[int, int, str]]:
    """Stretches of the passage, and what replaces each."""
    start, end = marked.start, marked.end
    texts = [_joined_run(marked, *run) for run in match.runs]
    for at, (low, high) in enumerate(match.runs):
        if not close_gaps:
            yield start[low], end[high - 1], texts[at]
        elif at:
            yield end[low - 1], end[high - 1], ""
        else:
            yield start[low], end[high - 1], "_".join(texts)


def _joined_run(marked: MarkedPassage, low: int, high: int) -> str:
    text, start, end = marked.passage.text, marked.start, marked.end
    parts = [text[start[low] : end[low]]]
    for token in range(low + 1, high):
        between = text[end[token - 1] : start[token]]
        is_hyphenated = marked.tag[token - 1] == Tag.HYPHEN and "\n" in between
        is_unspaced = (
            marked.lang in UNSPACED_LANGUAGES and Tag.HYPHEN not in marked.tag[token - 1 : token + 1]
        )
        parts.append("_" if (between and not is_hyphenated) or is_unspaced else "")
        parts.append(text[max(start[token], end[token - 1]) : end[token]])
    whole = "".join(parts)
    return re.sub(r"\s*\n\s*", "", whole) if "\n" in whole else whole


def _one_word(name: str) -> str:
    return printable(name).replace(" ", "_")
