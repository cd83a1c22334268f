"""Seeding: the chains of words that reach the minimum count, each with all its occurrences."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.extraction.mining.pool import Pool
from mwe_align.kernels.seeds import extend_seeds
from mwe_align.patterns.pattern import NO_WORD


@dataclass(frozen=True)
class Seeds:
    """Chains of one length. Chain k occurs at the (first, last) rows `low[k]:high[k]` of `spans`."""

    words: Ints  # padded with NO_WORD
    counts: Ints  # in the whole corpus, overlapping occurrences too
    low: Ints
    high: Ints
    spans: Ints

    def __getitem__(self, rows: Ints | Flags) -> "Seeds":
        return Seeds(self.words[rows], self.counts[rows], self.low[rows], self.high[rows], self.spans)


def single_words(pool: Pool, first_words: Ints, width: int) -> Seeds:
    """Each of these lemmas as a chain of one word, with room for `width`."""
    positions, bounds = pool.positions_of(first_words)
    words = np.full((len(first_words), width), NO_WORD, np.int32)
    words[:, 0] = first_words
    return Seeds(
        words, pool.lemmas.count[first_words], bounds[:-1], bounds[1:], np.column_stack([positions] * 2)
    )


def find_seeds(pool: Pool, first: Seeds, min_count: int, max_length: int, max_gap: int) -> Iterator[Seeds]:
    """Yield the chains of two words that start with a result of `single_words`, then of three, and so on."""
    words, bounds, spans = first.words, np.append(0, first.high), first.spans
    stream = pool.seeding().general, pool.seeding().skips, pool.words.weight
    for place in range(1, max_length):
        longer = extend_seeds(stream, bounds, spans, min_count, pool.lemmas.frequent, max_gap)
        words, bounds, spans = words[longer.parents], longer.bounds, longer.spans
        words[:, place] = longer.words
        yield Seeds(words, longer.counts, bounds[:-1], bounds[1:], spans)
