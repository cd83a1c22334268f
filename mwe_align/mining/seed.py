"""Seeding: the chains of words that reach the minimum count, each with all its occurrences."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mwe_align.arrays import Flags, Ints
from mwe_align.kernels.seeds import extend_seeds
from mwe_align.match import NO_WORD
from mwe_align.mining.pool import Pool


@dataclass(frozen=True)
class Seeds:
    """Chains of one length. Chain k occurs at the (first, last) rows `low[k]:high[k]` of `spans`."""

    words: Ints  # padded with NO_WORD
    low: Ints
    high: Ints
    spans: Ints

    def __getitem__(self, rows: Ints | Flags) -> "Seeds":
        return Seeds(self.words[rows], self.low[rows], self.high[rows], self.spans)

    def counts(self, pool: Pool) -> Ints:
        """Occurrences in the whole corpus, overlapping ones too."""
        running = np.append(0, np.cumsum(pool.words.weight[self.spans[:, 0]], dtype=np.int64))
        return running[self.high] - running[self.low]


def find_seeds(pool: Pool, first_words: Ints, fill: Ints, min_count: int, max_length: int) -> Iterator[Seeds]:
    """Yield the chains of two words that start with one of `first_words`, then those of three, and so on."""
    positions, bounds = pool.positions_of(first_words)
    spans = np.column_stack([positions, positions])
    words = np.full((len(first_words), max_length), NO_WORD, np.int32)
    words[:, 0] = first_words
    tally = np.zeros((len(pool.lemmas.strings), 6), np.int32)
    for place in range(1, max_length):
        parents, last_words, bounds, spans = extend_seeds(
            pool.words.lemma, fill, pool.words.weight, bounds, spans, min_count, tally
        )
        words = words[parents]
        words[:, place] = last_words
        yield Seeds(words, bounds[:-1], bounds[1:], spans)
