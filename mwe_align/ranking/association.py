"""Gathers the counts that the association measures need."""

from functools import cached_property

import numpy as np

from mwe_align.base.arrays import Floats, Ints, find
from mwe_align.kernels.statistics import Stat
from mwe_align.mining.count import keep_words
from mwe_align.mining.nesting import nestings
from mwe_align.mining.pmi import pmi
from mwe_align.mining.stages import Mined
from mwe_align.mining.store import count_any
from mwe_align.patterns.pattern import NO_WORD, keys_of
from mwe_align.ranking import measures

_SUBSETS_AT_ONCE = 1 << 20


class Association:
    """The measures of the candidates that pruning kept, each under the name that `--rank-by` takes.

    Each is an array with a value for each row of `table`, and is worked out when it is asked for.
    """

    def __init__(self, mined: Mined) -> None:
        self.table, self._store, self._ngrams = mined.table[mined.kept], mined.store, mined.ngrams
        self._joined = mined.joined_counts(mined.lemmas)[mined.kept, None]  # each is both words, too
        self.word_counts = mined.word_counts(mined.kept)
        self._size = max(mined.lemmas.size, 1)
        self._rankratio = mined.store.workers.start(self._find_rankratio)

    @cached_property
    def reduction_counts(self) -> Ints:
        """Column i counts the pattern without word i. It is never less than the pattern's own count.

        Of matches in other orders, a part of a pattern has just those of the whole.
        """
        table = self.table
        counts = np.zeros_like(self.word_counts)
        counts[:, :2] = self.word_counts[:, 1::-1]
        rows, places = np.nonzero((table.words != NO_WORD) & (table.length > 2)[:, None])
        reductions = keep_words(table.patterns[rows], ~(1 << places))
        in_order = count_any(self._store, reductions)
        counts[rows, places] = np.maximum(in_order + table.stats[rows, Stat.REORDERED], table.count[rows])
        return counts

    @property
    def frequency(self) -> Ints:
        return self.table.count

    @property
    def pmi(self) -> Floats:
        return pmi(self.table.count, self.word_counts, self._size)

    @property
    def tmi(self) -> Floats:
        return measures.tmi(self.table.count, self.word_counts, self._size)

    @property
    def me(self) -> Floats:
        return measures.mutual_expectation(self.table.count, self.reduction_counts, self._size)

    @property
    def logdice(self) -> Floats:
        return measures.log_dice(self.table.count, self.word_counts)

    @property
    def cvalue(self) -> Floats:
        table, none = self.table, np.empty((2, 0), np.int64)
        longer, shorter = np.hstack([none, *(pair[:2] for pair in nestings(table))])
        return measures.c_value(table.count, table.length, longer, shorter)

    @property
    def loglik(self) -> Floats:
        table, values = self.table, np.zeros(len(self.table))
        for length in np.unique(table.length).tolist():
            subsets, of_length = np.arange(1, 1 << length), np.flatnonzero(table.length == length)
            for rows in np.array_split(of_length, (len(of_length) << length) // _SUBSETS_AT_ONCE + 1):
                parts = keep_words(table.patterns[np.repeat(rows, len(subsets))], np.tile(subsets, len(rows)))
                counts = count_any(self._store, parts).reshape(-1, len(subsets))
                is_word = subsets & subsets - 1 == 0
                counts += np.where(is_word, self._joined[rows], table.stats[rows, Stat.REORDERED, None])
                values[rows] = measures.log_likelihood(np.insert(counts, 0, self._size, axis=1))
        return values

    @property
    def rankratio(self) -> Floats:
        return self._rankratio()

    def _find_rankratio(self) -> Floats:
        """Ranks are taken among the candidates and all pairs and triples that reach the minimum count."""
        table, ngrams = self.table, self._ngrams
        width = max(table.words.shape[1], 3)

        def widened(words: Ints) -> Ints:
            return np.pad(words, ((0, 0), (0, width - words.shape[1])), constant_values=NO_WORD)

        ngrams = ngrams[find(keys_of(ngrams[:, :3]), keys_of(table.words)) < 0]
        words = np.vstack([widened(table.words), widened(ngrams[:, :3])])
        return measures.rank_ratio(words, np.append(table.count, ngrams[:, 3]))[: len(table)]
