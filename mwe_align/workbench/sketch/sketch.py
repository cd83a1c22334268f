"""A word's sketch: its rows, and the groups in which a screen or a page shows them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from mwe_align.base.settings import FRAME_KIND
from mwe_align.workbench.sketch.collocates import RELATIONS, WINDOW, Collocation
from mwe_align.workbench.sketch.holding import EXPRESSION

SHARED_WITHIN = 2.0  # of logDice, which is a factor of four
_ORDER = [*dict.fromkeys(name for name, *_ in RELATIONS), WINDOW, EXPRESSION, FRAME_KIND]


class SketchRow(NamedTuple):
    """One collocate's figures with the word, and with the word of --versus. One of the two may be None."""

    own: Collocation | None
    other: Collocation | None

    @property
    def found(self) -> list[Collocation]:
        """The one or two that there are, the stronger first."""
        return sorted(filter(None, self), key=lambda each: -each.measures["logdice"])

    @property
    def side(self) -> int:
        """-1 if it goes mostly with the word, 1 if mostly with the other, and 0 if they share it."""
        if not self.own or not self.other:
            return -1 if self.own else 1
        difference = self.other.measures["logdice"] - self.own.measures["logdice"]
        return 0 if abs(difference) <= SHARED_WITHIN else int(math.copysign(1, difference))


class SketchGroup(NamedTuple):
    """The rows of one relation, and with --versus of one side, best first."""

    relation: str
    side: int
    rows: list[SketchRow]


def usual_min_count(frequency: int) -> int:
    """The default for a word that occurs so often: 1 up to 31 times, 2 up to 316, and so on."""
    return max(round(math.log10(max(frequency, 1))), 1)


def grouped(
    own: Iterable[Collocation], other: Iterable[Collocation], least: Sequence[int], rank_by: str
) -> Iterator[SketchGroup]:
    """The collocations of a word and of any other, in groups. `least` is the minimum count for each word."""
    by_key = [{each[:2]: each for each in found} for found in (own, other)]
    rows = [SketchRow(*(found.get(key) for found in by_key)) for key in by_key[0] | by_key[1]]

    def is_common(row: SketchRow) -> bool:
        return any(each and each.total >= count for each, count in zip(row, least, strict=False))

    def place(row: SketchRow) -> tuple[int, int]:
        return _ORDER.index(row.found[0].relation), row.side

    def merit(row: SketchRow) -> tuple[object, ...]:
        best = row.found[0]
        score = max(each.measures.get(rank_by, each.measures["logdice"]) for each in row.found)
        return place(row), -score, -best.total, best.text, best.tokens[0, 0]

    for (relation, side), own_rows in groupby(sorted(filter(is_common, rows), key=merit), place):
        yield SketchGroup(_ORDER[relation], side, list(own_rows))
