"""Gathers the counts that the association measures need."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mwe_align.base.arrays import Finder, Floats, Ints, blocks
from mwe_align.base.held import Held, HeldRows
from mwe_align.base.rows import AnyRows
from mwe_align.extraction.mining.lemmas import Lemmas
from mwe_align.extraction.mining.mined import Mined
from mwe_align.extraction.mining.nesting import nestings
from mwe_align.extraction.mining.pmi import pmi
from mwe_align.extraction.mining.recount import count_any, count_reductions, keep_words
from mwe_align.extraction.mining.table import Counted
from mwe_align.extraction.ranking import measures
from mwe_align.extraction.ranking.rank_ratio import rank_ratio
from mwe_align.patterns.pattern import Patterns, keys_of

_SUBSETS_AT_ONCE = 1 << 21


@dataclass(frozen=True)
class RowMeasures:
    """The measures that each row has by itself, under the names that `--rank-by` takes."""

    table: Counted
    lemmas: Lemmas
    in_order: Ints  # from `count_reductions`

    @cached_property
    def word_counts(self) -> Ints:
        return self.lemmas.word_counts(self.table)

    @cached_property
    def reduction_counts(self) -> Ints:
        """Column i counts the pattern without word i. It is never less than the pattern's own count.

        Of matches in other orders, a part of a pattern has just those of the whole.
        """
        table = self.table
        counts: Ints = np.maximum(
            self.in_order + table.reordered[:, None], table.count[:, None], dtype=np.int64
        )
        counts[table.length == 2, :2] = self.word_counts[table.length == 2, 1::-1]
        return counts * table.is_word

    @property
    def size(self) -> int:
        return max(self.lemmas.size, 1)

    @property
    def pmi(self) -> Floats:
        return pmi(self.table.count, self.word_counts, self.size)

    @property
    def tmi(self) -> Floats:
        return measures.tmi(self.table.count, self.word_counts, self.size)

    @property
    def me(self) -> Floats:
        return measures.mutual_expectation(self.table.count, self.reduction_counts, self.size)

    @property
    def logdice(self) -> Floats:
        return measures.log_dice(self.table.count, self.word_counts)


class Association:
    """Sets the store to work on the counts behind the measures, for the candidates that pruning kept."""

    def __init__(self, mined: Mined) -> None:
        self.mined, store = mined, mined.store
        self._rows = mined.candidates[mined.kept]
        self.table = mined.candidates.apply(Counted.counted)[mined.kept].gather()
        self.in_order = (
            mined.reductions[mined.kept] if mined.reductions else count_reductions(store, self._rows)
        )
        self.rankratio = self.by_row(store.start(_rankratio, self.table, mined.ngrams.gather()))

    def by_row(self, rows: Held[AnyRows]) -> HeldRows[AnyRows]:
        """The result of a job on `table`, ready to be cut up."""
        return HeldRows.of(self.mined.store.start, [rows], [len(self._rows)])

    def measures(self, names: Sequence[str]) -> dict[str, Floats]:
        """The measures that `--rank-by` knows by these names, each with a value for each kept row."""
        store = self.mined.store
        of_all = {
            "rankratio": self.rankratio.fetch,
            "cvalue": lambda: store.start(_cvalue, self.table).result(),
            "loglik": self._loglik,
        }
        own = frozenset(names) - of_all.keys()
        found = self._rows.apply(_row_measures, store.held_lemmas, self.in_order, own).fetch()
        return {name: found[name] if name in own else of_all[name]() for name in names}

    def _loglik(self) -> Floats:
        store, whole = self.mined.store, self.mined.table[self.mined.kept]
        values = np.zeros(len(whole))
        for length in np.unique(whole.length).tolist():
            subsets, of_length = np.arange(1, 1 << length), np.flatnonzero(whole.length == length)
            for rows in np.array_split(of_length, (len(of_length) << length) // _SUBSETS_AT_ONCE + 1):
                table = whole[rows]
                parts = Patterns.join([keep_words(table.patterns, kept) for kept in subsets.tolist()])
                counts = count_any(store, parts).reshape(len(subsets), -1).T
                is_word = subsets & subsets - 1 == 0
                counts = counts + np.where(is_word, table.joined[:, None], table.reordered[:, None])
                counts = np.insert(np.ascontiguousarray(counts), 0, max(store.lemmas.size, 1), axis=1)
                values[rows] = measures.log_likelihood(counts)
        return values


def _row_measures(table: Counted, lemmas: Lemmas, in_order: Ints, names: Iterable[str]) -> dict[str, Floats]:
    own = RowMeasures(table, lemmas, in_order)
    return {name: getattr(own, name) for name in names}


def _cvalue(table: Counted) -> Floats:
    longer, shorter = np.hstack([np.empty((2, 0), np.int64), *(pair[:2] for pair in nestings(table))])
    return measures.c_value(table.count, table.length, longer, shorter)


def _rankratio(table: Counted, ngrams: Ints) -> Floats:
    """Ranks are taken among the candidates and all pairs and triples that reach the minimum count."""
    find = Finder(keys_of(table.words))
    ngrams = ngrams[np.concatenate([find(keys_of(ngrams[block, :3])) < 0 for block in blocks(len(ngrams))])]
    return rank_ratio(table.words, table.count, (ngrams[:, :3], ngrams[:, 3]))
