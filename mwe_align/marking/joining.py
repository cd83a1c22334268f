"""Joins the words of each match into one token, and leaves the rest of the text as it was."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import regex

from mwe_align.base.errors import UsageError
from mwe_align.base.tags import Tag
from mwe_align.formats.corpora.sources import STRINGS_NAME
from mwe_align.formats.documents.passages import NEW_PARAGRAPH
from mwe_align.languages.profile import profile_of
from mwe_align.marking.marked import MarkedPassage
from mwe_align.marking.written import Written
from mwe_align.text.analysis.unwrapping import HIDDEN, hide_breaks_in_words

Edit = tuple[int, int, str]  # the start and end of a stretch of text, and what replaces it

# Spaces, or a hyphen after a word. So a minus sign stays, as in `at -5`, and so does the slash of `mg/kg`.
_JOINT = regex.compile(r" +|(?<=[^ \p{Pd}])[\p{Pd}−](?!\p{Pd}|$) *")


@dataclass(frozen=True)
class Joining:
    """How a match becomes a token."""

    close_gaps: bool = False  # `gave it up` becomes `gave_up it`
    delimiter: str = "_"
    lemmas: bool = False  # `took place` becomes `take_place`

    def __post_init__(self) -> None:
        if not isinstance(self.delimiter, str) or "\n" in self.delimiter:
            raise UsageError(f"cannot join words with {self.delimiter!r}; give a string such as _ or +")


def joined(passages: Iterable[MarkedPassage], written: Written, joining: Joining) -> Iterator[str]:
    """Each passage's text with its matches joined."""
    for marked in passages:
        passage, edits = marked.passage, edits_of(marked, joining)
        yield "\n" * (written.line_is_open and not passage.offset)  # the file before had no last line end
        yield "".join(_rows(marked, edits)) if passage.line_numbers else apply_edits(passage.text, edits)
        written.line_is_open = not passage.text.endswith("\n")


def _rows(marked: MarkedPassage, edits: list[Edit]) -> Iterator[str]:
    """One line for each row of a table or sentence of a tagged file. A string keeps its own line ends."""
    passage, low, done, taken = marked.passage, 0, 0, 0
    lines = zip(passage.line_numbers or (), passage.text.split("\n"), strict=False)
    for _, own in groupby(lines, itemgetter(0)):
        high = low + sum(len(line) + 1 for _, line in own)
        first, done = done, bisect_left(edits, (high,))
        low = max(low, taken)  # a match that runs on to the next page or cue is written where it starts
        taken = max([taken, *(end for _, end, _ in edits[first:done])])
        shifted = [(start - low, end - low, new) for start, end, new in edits[first:done]]
        text = apply_edits(passage.text[low:high], shifted).rstrip("\n")
        yield (text if passage.source == STRINGS_NAME else _on_one_line(text, marked)) + "\n"
        low = high


def _on_one_line(text: str, marked: MarkedPassage) -> str:
    if marked.passage.wrapped:
        text = hide_breaks_in_words(text, marked.lang).replace(HIDDEN, "")
    paragraphs = text.split(f"\n\n{NEW_PARAGRAPH}")
    return "\n".join(" ".join(filter(None, map(str.strip, each.splitlines()))) for each in paragraphs)


def edits_of(marked: MarkedPassage, joining: Joining) -> list[Edit]:
    """The edits that join a passage's matches, in the order of the text."""
    start, end, join = marked.start, marked.end, joining.delimiter.join
    edits: list[Edit] = []
    for entry, runs in marked.matches:
        if not joining.lemmas:
            texts = [_run_text(marked, *run) for run in runs]
        elif (joining.close_gaps or len(runs) == 1) and (lemmas := marked.marker.lemmas(entry)):
            # The text's own lemmas would vary with its tags, its articles and its word order.
            texts = [lemmas]
        else:
            words = ([at for at in range(*run) if marked.tag[at] != Tag.HYPHEN] for run in runs)
            texts = [" ".join(marked.lemmas[at] for at in run) for run in words]
        texts = [join(_JOINT.split(text)) for text in texts]
        for at, (low, high) in enumerate(runs):
            if not joining.close_gaps:
                edits.append((start[low], end[high - 1], texts[at]))
            elif at:
                edits.append((end[low - 1], end[high - 1], ""))
            else:
                edits.append((start[low], end[high - 1], join(texts)))
    return sorted(edits)


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """The text after these edits, which must be in its order."""
    parts: list[str] = []
    done = 0
    for low, high, new in edits:
        parts += text[done:low], new
        done = max(done, high)
    return "".join([*parts, text[done:]])


def _run_text(marked: MarkedPassage, low: int, high: int) -> str:
    """Some adjacent tokens on one line, with a space or their own hyphen between the words."""
    text, start, end = marked.passage.text, marked.start, marked.end
    spaces = profile_of(marked.lang).spaces
    parts = [text[start[low] : end[low]]]
    for token in range(low + 1, high):
        between = text[end[token - 1] : start[token]]
        is_hyphenated = marked.tag[token - 1] == Tag.HYPHEN and "\n" in between
        is_unspaced = not spaces and Tag.HYPHEN not in marked.tag[token - 1 : token + 1]
        parts.append(" " if (between and not is_hyphenated) or is_unspaced else "")
        parts.append(text[max(start[token], end[token - 1]) : end[token]])
    if "\n" not in (whole := "".join(parts)):
        return whole
    mended = (re.sub(r"\s*\n\s*", "", hide_breaks_in_words(part, marked.lang)) for part in parts)
    return "".join(mended).replace(HIDDEN, "")
