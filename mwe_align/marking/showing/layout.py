"""What the terminal's text and the web page share: where marks open and close, and the glossary's order."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from mwe_align.base.settings import FOUND_KINDS
from mwe_align.formats.corpora.sources import STRINGS_NAME
from mwe_align.formats.documents.passages import NEW_PARAGRAPH
from mwe_align.formats.lists.lexicons import LexiconRow
from mwe_align.formats.reading import STDIN, display_name
from mwe_align.marking.marked import MarkedPassage
from mwe_align.marking.written import Written

Ends = tuple[str, str]  # what opens a stretch of text, and what closes it


class Mark(NamedTuple):
    """One match, as it is shown."""

    entry: LexiconRow
    place: int  # its first token's number in the whole output
    link: int  # if it has a gap, the number that its parts share, from 1 in each sentence; or else 0


class Gloss(NamedTuple):
    """One row of the glossary."""

    expression: str
    places: Sequence[int]


def with_marks(
    marked: MarkedPassage,
    written: Written,
    text: str,
    escape: Callable[[str], str],
    around: Callable[[Mark], tuple[Ends, Ends, Ends]],
) -> str:
    """A passage's text, escaped, with its matches marked. They are added to `written`.

    `around` gives what stands around a whole match, around its first run of words, and around each later run.
    """
    runs: list[tuple[int, int, str, str]] = []
    for sentence in marked.sentences():
        links = 0
        for entry, own in sentence.matches:
            links += len(own) > 1
            mark = Mark(entry, written.tokens + own[0][0], links * (len(own) > 1))
            written.places.setdefault((entry.kind, entry.expression), array("q")).append(mark.place)
            whole, first, later = around(mark)
            for number, (low, high) in enumerate(own):
                opening, closing = (later[0], later[1]) if number else (whole[0] + first[0], first[1])
                runs.append((low, high, opening, closing + whole[1] * (number == len(own) - 1)))
    written.tokens += len(marked.start)
    parts, done = list[str](), 0
    for low, high, opening, closing in sorted(runs):
        start = max(marked.start[low], done)  # the two words of `au` have the same letters
        parts += (
            escape(text[done:start]),
            opening,
            escape(text[start : (done := marked.end[high - 1])]),
            closing,
        )
    return "".join([*parts, escape(text[done:])])


def shown_text(marked: MarkedPassage) -> str:
    """A passage's text with the same offsets, and a space for each sign that is only ours."""
    return marked.passage.text.replace(NEW_PARAGRAPH, " ")


def heading_of(marked: MarkedPassage) -> str:
    """The name of the file that a passage opens, or nothing."""
    passage = marked.passage
    return "" if passage.offset or passage.source in (STRINGS_NAME, display_name(STDIN)) else passage.source


def kind_number(kind: str) -> int:
    """A kind's place in the glossary, which also gives its colour. A list's own kinds are like `other`."""
    return FOUND_KINDS.index(kind if kind in FOUND_KINDS else "other")


def glossary(written: Written) -> Iterator[tuple[str, list[Gloss]]]:
    """Each kind with its expressions, the commonest first."""
    places = written.places
    keys = sorted(
        places, key=lambda key: (kind_number(key[0]), key[0], -len(places[key]), key[1].lower(), key[1])
    )
    for kind, own in groupby(keys, lambda key: key[0]):
        yield kind, [Gloss(key[1], places[key]) for key in own]
