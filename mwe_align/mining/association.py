"""Gathers the counts that the association measures need."""

from functools import cached_property

import numpy as np

from mwe_align import measures
from mwe_align.arrays import Floats, Ints, find
from mwe_align.match import NO_WORD, keys_of
from mwe_align.mining.count import count_patterns, keep_words
from mwe_align.mining.pool import Pool
from mwe_align.mining.prune import nestings
from mwe_align.mining.seed import find_seeds
from mwe_align.mining.table import Candidates
from mwe_align.parallel import Workers

_SUBSETS_AT_ONCE = 1 << 20


class Association:
    """The measures of a table of candidates, each worked out when it is first asked for."""

    def __init__(self, pool: Pool, table: Candidates, min_count: int, workers: Workers) -> None:
        self._pool, self._table, self._min_count, self._workers = pool, table, min_count, workers

    @cached_property
    def word_counts(self) -> Ints:
        words = self._table.words
        return np.where(words == NO_WORD, 0, self._pool.lemmas.count[words])

    @cached_property
    def reduction_counts(self) -> Ints:
        """Column i counts the pattern without word i. It is never less than the pattern's own count."""
        table = self._table
        counts = np.zeros_like(self.word_counts)
        counts[:, :2] = self.word_counts[:, 1::-1]
        rows, places = np.nonzero((table.words != NO_WORD) & (table.length > 2)[:, None])
        reductions = keep_words(table.patterns[rows], ~(1 << places))
        counts[rows, places] = np.maximum(count_patterns(self._pool, reductions, self._workers), table.count[rows])
        return counts

    @property
    def frequency(self) -> Ints:
        return self._table.count

    @property
    def pmi(self) -> Floats:
        return measures.pmi(self._table.count, self.word_counts, self._pool.size)

    @property
    def tmi(self) -> Floats:
        return measures.tmi(self._table.count, self.word_counts, self._pool.size)

    @property
    def me(self) -> Floats:
        return measures.mutual_expectation(self._table.count, self.reduction_counts, self._pool.size)

    @property
    def logdice(self) -> Floats:
        return measures.log_dice(self._table.count, self.word_counts)

    @property
    def cvalue(self) -> Floats:
        table, none = self._table, np.empty((2, 0), np.int64)
        longer, shorter = np.hstack([none, *(pair[:2] for pair in nestings(table))])
        return measures.c_value(table.count, table.length, longer, shorter)

    @property
    def loglik(self) -> Floats:
        table, values = self._table, np.zeros(len(self._table))
        for length in np.unique(table.length).tolist():
            subsets, of_length = np.arange(1, 1 << length), np.flatnonzero(table.length == length)
            for rows in np.array_split(of_length, (len(of_length) << length) // _SUBSETS_AT_ONCE + 1):
                parts = keep_words(table.patterns[np.repeat(rows, len(subsets))], np.tile(subsets, len(rows)))
                counts = count_patterns(self._pool, parts, self._workers).reshape(-1, len(subsets))
                values[rows] = measures.log_likelihood(np.insert(counts, 0, self._pool.size, axis=1))
        return values

    @cached_property
    def rankratio(self) -> Floats:
        """Ranks are taken among the candidates and all pairs and triples that reach the minimum count."""
        pool, table = self._pool, self._table
        adjacent = pool.words.fill & 1
        width = max(table.words.shape[1], 3)

        def job(share: tuple[int, int]) -> Ints:
            first_words = np.arange(*share)
            first_words = first_words[pool.lemmas.count[first_words] >= self._min_count]
            levels = find_seeds(pool, first_words, adjacent, self._min_count, 3)
            return np.vstack([np.column_stack([seeds.words, seeds.counts(pool)]) for seeds in levels])

        def widened(words: Ints) -> Ints:
            return np.pad(words, ((0, 0), (0, width - words.shape[1])), constant_values=NO_WORD)

        ngrams = np.vstack(list(self._workers.map(job, pool.shares(), "ranking contexts")))
        ngrams = ngrams[find(keys_of(ngrams[:, :3]), keys_of(table.words)) < 0]
        words = np.vstack([widened(table.words), widened(ngrams[:, :3])])
        return measures.rank_ratio(words, np.append(table.count, ngrams[:, 3]))[: len(table)]
