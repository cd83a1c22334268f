"""Scores of a ranked list."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mwe_align.formats.lists.lexicons import LexiconRow
from mwe_align.languages.profile import profile_of
from mwe_align.marking.evaluation.gold import Gold
from mwe_align.marking.evaluation.keys import Key, key_of
from mwe_align.marking.evaluation.tally import Tally
from mwe_align.patterns.notation import has_slot


@dataclass(frozen=True)
class RankedTally(Tally):
    """The Tally of a ranked list, which also knows where its correct rows stand."""

    ranks: Sequence[int]  # of the correct rows, from 1

    @property
    def average_precision(self) -> float:
        """The mean, over all gold, of the precision down to its row. Gold that is never found adds 0."""
        return sum(hit / rank for hit, rank in enumerate(self.ranks, 1)) / self.gold if self.gold else 0.0

    def precision_at(self, rows: int) -> float:
        """The share of the first `rows` rows that are correct."""
        return sum(rank <= rows for rank in self.ranks) / rows


def score_list(gold: Gold, ranked: Iterable[LexiconRow | str]) -> dict[str, RankedTally]:
    """The scores of `all` rows, best first, and of the `gappy` ones. Only an entry's first row is correct.

    A row that is gold is gappy if the gold says so, and any other row if it has a slot.
    """
    seen: set[Key] = set()
    every, gappy = [], []
    for row in ranked:
        entry = LexiconRow(row) if isinstance(row, str) else row
        key = key_of(entry.expression, gold.lang)
        if key not in gold.entries and entry.pattern and not profile_of(gold.lang).omits_slots:
            key = key_of(entry.pattern, gold.lang)  # which lacks the article of `prendre une décision`
        every.append(key in gold.entries and key not in seen)
        seen.add(key)
        if key in gold.gappy if key in gold.entries else has_slot(entry):
            gappy.append(every[-1])
    return {"all": _tally(len(gold.entries), every), "gappy": _tally(len(gold.gappy), gappy)}


def _tally(gold: int, is_correct: Sequence[bool]) -> RankedTally:
    ranks = [rank for rank, correct in enumerate(is_correct, 1) if correct]
    return RankedTally(gold, len(is_correct), len(ranks), ranks)
