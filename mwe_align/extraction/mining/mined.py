"""The result of mining, and how to ask it for the texts of its rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mwe_align.base.arrays import Floats, Ints
from mwe_align.base.held import HeldRows
from mwe_align.base.settings import Mining
from mwe_align.extraction.mining import display
from mwe_align.extraction.mining.kinds import Kind
from mwe_align.extraction.mining.lemmas import Lemmas
from mwe_align.extraction.mining.prune import DROPPED
from mwe_align.extraction.mining.single_words import is_compound
from mwe_align.extraction.mining.store import Store
from mwe_align.extraction.mining.table import Candidates, Counted
from mwe_align.patterns.pattern import SLOT, WIDE_SLOT, Pattern

Texts = NDArray[Any]  # of strings


@dataclass(frozen=True)
class Mined:
    """Every candidate that passed the paper's filters, and what pruning made of it.

    What is large stays with the store, as HeldRows.
    """

    store: Store
    table: Counted  # no two rows have the same words
    candidates: HeldRows[Candidates]  # the same rows, with all their columns
    ngrams: HeldRows[Ints]  # see Found
    kinds: Ints
    verdict: Ints
    cause: Ints  # the candidate behind a verdict, or -1
    joined: dict[int, str]  # by row, each separable verb as one word; its count includes that word's
    scores: Floats | None = None  # of frames and bundles, which no model ranks
    printed: HeldRows[Texts] | None = None  # the expression of each kept row
    reductions: HeldRows[Ints] | None = None  # `count_reductions` of the phrases, if it has begun
    phrases: "Mined | None" = None  # if single words follow in the table, all that comes before them

    @property
    def settings(self) -> Mining:
        return self.store.settings

    @property
    def lemmas(self) -> Lemmas:
        return self.store.lemmas

    @cached_property
    def kept(self) -> Ints:
        """The rows of the table that pruning kept, doubtful or not."""
        return np.flatnonzero(~np.isin(self.verdict, DROPPED)).astype(np.int32)

    @cached_property
    def listed_kinds(self) -> Ints:
        """`kinds`, but a compound is a word where single words are listed."""
        if not self.phrases or self.settings.bundles:
            return self.kinds
        return np.where(
            self.candidates.apply(is_compound, self.store.held_lemmas).fetch(), Kind.WORD, self.kinds
        )


def held_expressions(mined: Mined, rows: Ints) -> HeldRows[Texts]:
    """Begin to spell the candidates in these rows as they are printed."""
    if mined.settings.frames:
        return mined.store.quote(
            partial(_as_array, display.frame_expressions), mined.candidates[rows], "model"
        )
    job = partial(_as_array, display.expressions)
    return mined.store.quote(job, mined.candidates[rows], "model", mined.kinds[rows])


def held_examples(mined: Mined, rows: Ints) -> HeldRows[Texts]:
    """Begin to quote an occurrence of each of these rows."""
    return mined.store.quote(partial(_as_array, display.examples), mined.candidates[rows], "example")


def _as_array(spell: Callable[..., list[str]], *arguments: Any) -> Texts:
    return np.array(spell(*arguments), object)


def expressions_of(mined: Mined, rows: Ints) -> list[str]:
    """The printed form of the candidates in these rows."""
    texts: list[str] = held_expressions(mined, rows).fetch().tolist()
    return texts


def patterns_as_text(mined: Mined, rows: Ints) -> list[str]:
    """The pattern of each of these rows, as the column `pattern` has it."""
    return mined.table.patterns[rows].spell(mined.lemmas.strings, slot_mark(mined.settings))


def slot_mark(settings: Mining) -> str:
    """How the column `pattern` shows a slot."""
    return WIDE_SLOT if settings.frames else SLOT


def pattern_at(mined: Mined, row: int) -> Pattern:
    """The pattern of the candidate in this row."""
    words = mined.table.words[row, : mined.table.length[row]].tolist()
    lemmas = tuple(mined.lemmas.strings[word] for word in words)
    return Pattern(
        lemmas, int(mined.table.slots[row]), frame=mined.settings.frames, joined=mined.joined.get(row, "")
    )
