"""The result of mining, and how to ask it for the texts of its rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mwe_align.base.arrays import Ints
from mwe_align.base.futures import Future, PartitionedTable
from mwe_align.base.parallel import Result
from mwe_align.base.settings import Mining
from mwe_align.extraction.candidates import Candidates
from mwe_align.extraction.driver.store import Store
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.mining.kinds import VERBAL, joined_lemmas
from mwe_align.extraction.mining.prune import DROPPED
from mwe_align.extraction.spelling import display
from mwe_align.extraction.words import gaps_of
from mwe_align.patterns.pattern import Needs, Pattern

Texts = PartitionedTable[NDArray[Any]]  # of strings


@dataclass(frozen=True)
class Mined:
    """Every candidate that passed the paper's filters, and what pruning made of it.

    No two rows have the same words, and any single words come last. Only `table` is in this process.
    """

    store: Store
    table: Candidates  # the BRIEF columns, with `listed_kind`, `reason`, `cause` and any `score`
    candidates: PartitionedTable[Candidates]  # the same rows, with all that counting found
    ngrams: list[Future[Ints]]  # see `find_candidates`

    @property
    def settings(self) -> Mining:
        return self.store.settings

    @property
    def lemmas(self) -> Lemmas:
        return self.store.lemmas

    @cached_property
    def kept(self) -> Ints:
        """The rows that pruning did not drop, with those that a soft filter marked."""
        return np.flatnonzero(~np.isin(self.table.reason, DROPPED)).astype(np.int32)

    def pattern(self, row: int) -> Pattern:
        """The pattern of the candidate in this row."""
        words = self.table.words[row, : self.table.length[row]].tolist()
        lemmas, slots = tuple(self.lemmas.strings[word] for word in words), int(self.table.slots[row])
        needs = Needs.VERB if self.table.kind[row] in VERBAL else Needs.NOTHING
        return Pattern(lemmas, slots, needs, self.settings.frames, self._joined.get(row, ""))

    def pattern_texts(self, rows: Ints) -> list[str]:
        """The column `pattern` for these rows: `make … decision`."""
        return display.pattern_texts(self.table.only("words", "slots")[rows], self.lemmas, self.settings)

    def expressions(self, rows: Ints) -> list[str]:
        """The column `expression` for these rows: `make a decision`."""
        texts: list[str] = self.spell(rows).fetch().tolist()
        return texts

    def column(self, rows: Ints, job: Callable[..., Result], *arguments: Any) -> Result:
        """`job(candidates, *arguments)` for these rows, worked out where all their columns are."""
        return self.candidates[rows].apply(job, *arguments).fetch()

    def spell(self, rows: Ints) -> Texts:
        """Begin to spell the expressions of these rows."""
        job = display.frame_expressions if self.settings.frames else display.expressions
        return self.store.quote(partial(_as_array, job), self.candidates[rows], "model")

    def quote(self, rows: Ints, job: Callable[..., list[str]] = display.examples) -> Texts:
        """Begin to quote an example of each of these rows."""
        return self.store.quote(partial(_as_array, job), self.candidates[rows], "example")

    @cached_property
    def _joined(self) -> dict[int, str]:
        return joined_lemmas(self.table, self.lemmas) if gaps_of(self.settings).moves else {}


def _as_array(job: Callable[..., list[str]], *arguments: Any) -> NDArray[Any]:
    return np.array(job(*arguments), object)
