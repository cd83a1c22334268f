"""Annotated text as .cupt, DiMSUM or JSONL. Each writer takes the corpus a passage at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from mwe_align.base.errors import InputError
from mwe_align.base.tags import Tag
from mwe_align.formats.corpora.conllu import DECLARATION, read_rows
from mwe_align.formats.corpora.cupt import MWE_COLUMN, UNMARKED
from mwe_align.formats.escaping import printable
from mwe_align.formats.json_lines import json_line
from mwe_align.marking.marked import MarkedPassage, MarkedSentence
from mwe_align.marking.written import Written, cupt_columns
from mwe_align.text.analysis.unwrapping import plain_text
from mwe_align.text.corpus import ConlluSentence

_SOURCE_ID = re.compile(r"^#\s*source_sent_id\s*=", re.MULTILINE)
_SENTENCE_ID = re.compile(r"^#\s*sent_id\s*= *(\S.*)", re.MULTILINE)
_TEXT_OR_WORD = re.compile(r"^(?:#\s*text\s*=|[^#])", re.MULTILINE)
_UNIVERSAL = [{Tag.HYPHEN: "PUNCT", Tag.WORD: "_", Tag.STOP: "_"}.get(tag, tag.name) for tag in Tag]


def cupt(passages: Iterable[MarkedPassage], written: Written) -> Iterator[str]:
    """Yield the text of a .cupt file. All sentences must have the columns of the first."""
    for marked in passages:
        passage = marked.passage
        for at, sentence in enumerate(marked.sentences()):
            given = passage.conllu[at] if passage.conllu else None
            columns = cupt_columns(given)
            if not written.columns:
                written.columns = columns
                yield f"# global.columns = {' '.join(columns)}\n"
            if columns != written.columns:
                raise InputError(
                    f"{passage.place}: has other columns than the text before it; annotate it on its own"
                )
            written.sentences += 1
            codes = _codes(sentence)
            if given:
                rows = "".join(_given_rows(passage.place, given, columns, codes))
            else:
                rows = _new_rows(marked, sentence, codes)
            yield _with_source(rows, passage.source, written.sentences)
            yield "\n"


def _with_source(rows: str, source: str, number: int) -> str:
    """A sentence with the comment on its origin that PARSEME asks for, before its text or its words."""
    if _SOURCE_ID.search(rows):
        return rows
    own, place = _SENTENCE_ID.search(rows), _TEXT_OR_WORD.search(rows)
    at = place.start() if place else 0
    name = _one_word(own[1]) if own else number
    return f"{rows[:at]}# source_sent_id = . {_one_word(source)} {name}\n{rows[at:]}"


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


def _new_rows(marked: MarkedPassage, sentence: MarkedSentence, codes: list[str]) -> str:
    low, high = sentence.tokens.start, sentence.tokens.stop
    start, end = marked.start[low:high], marked.end[low:high]
    text = plain_text(marked.passage.text[start[0] : end[-1]], marked.lang)
    misc = [
        "SpaceAfter=No" if one >= following else "_" for one, following in zip(end, start[1:], strict=False)
    ]
    cells = zip(*_words(marked, sentence), [*misc, "_"], codes, strict=True)
    rows = [
        f"{place}\t{form}\t{lemma}\t{_UNIVERSAL[tag]}\t_\t_\t_\t_\t_\t{space}\t{code}\n"
        for place, (form, lemma, tag, space, code) in enumerate(cells, 1)
    ]
    return f"# text = {text}\n{''.join(rows)}"


def _words(marked: MarkedPassage, sentence: MarkedSentence) -> tuple[list[str], list[str], list[int]]:
    """The forms, the lemmas and the tags of a sentence."""
    low, high = sentence.tokens.start, sentence.tokens.stop
    return marked.forms[low:high], marked.lemmas[low:high], marked.tag[low:high]


def bio(passages: Iterable[MarkedPassage], written: Written) -> Iterator[str]:
    """Yield text in DiMSUM's nine columns, with a line for each token."""
    for marked in passages:
        source = _one_word(marked.passage.source)
        for sentence in marked.sentences():
            number = written.sentences = written.sentences + 1
            low, high = sentence.tokens.start, sentence.tokens.stop
            labels, previous = ["O"] * (high - low), [0] * (high - low)
            for match in sentence.matches:
                written.left_out += not _label([token - low for token in match.tokens], labels, previous)
            cells = zip(*_words(marked, sentence), labels, previous, strict=True)
            rows = [
                f"{place}\t{form}\t{lemma}\t{_UNIVERSAL[tag]}\t{label}\t{link}\t\t\t{source}.{number}\n"
                for place, (form, lemma, tag, label, link) in enumerate(cells, 1)
            ]
            yield f"{''.join(rows)}\n"


def _label(places: list[int], labels: list[str], previous: list[int]) -> bool:
    """Write a match into `labels` and `previous`, or return False if DiMSUM cannot show it.

    Matches must come leftmost first, so that a gap is labelled before what lies in it.
    """
    is_nested, has_gap = labels[places[0]] == "o", places[-1] - places[0] >= len(places)
    if len(places) < 2 or (is_nested and has_gap):
        return False
    labels[places[0] : places[-1] + 1] = "o" * (places[-1] + 1 - places[0])
    labels[places[0]] = "b" if is_nested else "B"
    for before, place in pairwise(places):
        labels[place], previous[place] = "i" if is_nested else "I", before + 1
    return True


def jsonl(passages: Iterable[MarkedPassage], written: Written) -> Iterator[str]:
    """Yield a line of JSON for each sentence, with its matches as character offsets and its row's fields."""
    for marked in passages:
        passage, start, end = marked.passage, marked.start, marked.end
        for tokens, matches in marked.sentences():
            first = start[tokens[0]]
            line, offset = marked.lines.place_of(first)
            found = []
            for entry, runs in matches:
                spans = [[start[low] - first, end[high - 1] - first] for low, high in runs]
                in_source = [[low + offset, high + offset] for low, high in spans]
                names = {"expression": entry.expression, "kind": entry.kind}
                found.append(names | {"spans": spans, "source_spans": in_source})
            text = passage.text[first : end[tokens[-1]]]
            own = {"file": passage.source, "line": line, "offset": offset, "text": text, "expressions": found}
            # Ours replace a row's fields of the same name, and stay first, as `is_own_output` expects.
            yield json_line({**own, **marked.fields_at(first), **own}, for_screen=True)


WRITERS = {"cupt": cupt, "bio": bio, "jsonl": jsonl}


def _one_word(name: str) -> str:
    return printable(name).replace(" ", "_")
