"""Keyword-in-context lines, and how they are set in columns on a screen."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from wcwidth import ljust, rjust, wcswidth

from mwe_align.formats.escaping import printable
from mwe_align.formats.results.grid import clip, shortened

_LEAST_CONTEXT = 10


@dataclass(frozen=True)
class ConcordanceLine:
    """One occurrence of an expression, with the text of its sentence on either side."""

    file: str  # "texts" if the corpus was strings
    line: int  # from 1; or the number of the string
    left: str
    match: str  # with each gap in square brackets
    right: str
    filler: str  # what stands in the gaps and in any open words

    if TYPE_CHECKING:  # which must see it, though a data frame of plain lines has no such column

        @property
        def fields(self) -> Mapping[str, str]: ...


@dataclass(frozen=True)
class DescribedLine(ConcordanceLine):
    """A ConcordanceLine with some fields of its document."""

    fields: Mapping[str, str] = field(hash=False)


def in_columns(lines: Sequence[ConcordanceLine], width: int) -> Iterator[tuple[str, str, str]]:
    """Each line for a screen of `width` cells, in three parts: before the match, the match, and after it."""
    places = [printable(f"{line.file}:{line.line}") for line in lines]
    shown = [printable(line.match) for line in lines]
    place_width = min(max(map(wcswidth, places), default=0), width // 5)
    match_width = min(max(map(wcswidth, shown), default=0), width // 3)
    values = [
        [shortened(printable(each), width // 6) for each in getattr(line, "fields", {}).values()]
        for line in lines
    ]
    widths = [max(map(wcswidth, column)) + 2 for column in zip(*values, strict=True)]
    side = max((width - place_width - sum(widths) - match_width - 6) // 2, _LEAST_CONTEXT)
    for line, place, match, own in zip(lines, places, shown, values, strict=True):
        if wcswidth(place) > place_width:
            place = "…" + clip(place[::-1], max(place_width, len(str(line.line)) + 2) - 1)[::-1]
        left = clip(printable(line.left)[::-1], side)[::-1]
        spare = match_width - wcswidth(match)
        right = clip(printable(line.right), max(side + min(spare, 0), 0))
        before = f"{ljust(place, place_width)}  {''.join(map(ljust, own, widths))}{rjust(left, side)}  "
        yield before, match, f"{' ' * spare}  {right}".rstrip()
