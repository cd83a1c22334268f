"""A Store holds a corpus for mining and ranking.

This file has the interface, and the Store in one process.
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.parallel import Result, Workers
from mwe_align.base.settings import Mining
from mwe_align.mining import display
from mwe_align.mining.count import count_patterns
from mwe_align.mining.lemmas import Lemmas, Share
from mwe_align.mining.pool import Pool, build_pool
from mwe_align.mining.table import Candidates
from mwe_align.patterns.pattern import Patterns, keys_of
from mwe_align.text.corpus import Corpus


class Store(Protocol):
    """All that mining and ranking ask of a corpus, so that it may be held here or on a cluster."""

    lemmas: Lemmas
    analyser: str
    workers: Workers  # of this process

    def map_shares(self, job: Callable[[Pool, Share], Result], label: str) -> list[Result]:
        """Run `job` for each of the lemmas' shares, on a pool that holds the contexts of that share."""

    def count_sorted(self, patterns: Patterns, any_order: bool) -> Ints:
        """Count distinct patterns of two words or more, which are sorted by their first word.

        Reordered matches count only with `any_order`.
        """

    def expressions(self, table: Candidates, kinds: Ints) -> list[str]:
        """The printed form of each candidate."""

    def examples(self, table: Candidates) -> list[str]:
        """A quotation for each candidate."""

    def map_text(self, job: Callable[[Corpus], Result]) -> list[Result]:
        """Run `job` on each part of the corpus. No result may depend on where the parts end."""


class LocalStore:
    """A Store in this process's memory."""

    def __init__(self, corpus: Corpus, settings: Mining, workers: Workers, pool: Pool | None = None) -> None:
        self.corpus, self.pool, self.workers = corpus, pool or build_pool(corpus, settings, workers), workers
        self.lemmas, self.analyser = self.pool.lemmas, corpus.analyser

    def map_shares(self, job: Callable[[Pool, Share], Result], label: str) -> list[Result]:
        return list(self.workers.map(lambda share: job(self.pool, share), self.pool.shares, label))

    def count_sorted(self, patterns: Patterns, any_order: bool) -> Ints:
        return count_by_share(self.pool, patterns, any_order, self.workers)

    def expressions(self, table: Candidates, kinds: Ints) -> list[str]:
        return display.expressions(self.corpus, self.pool, table, kinds)

    def examples(self, table: Candidates) -> list[str]:
        return display.examples(self.corpus, self.pool, table)

    def map_text(self, job: Callable[[Corpus], Result]) -> list[Result]:
        return [job(self.corpus)]


def count_by_share(pool: Pool, patterns: Patterns, any_order: bool, workers: Workers) -> Ints:
    """The counts of patterns that are sorted by their first word, with each share as one job."""
    cuts = patterns.words[:, 0].searchsorted([high for _, high in pool.lemmas.shares[:-1]])
    parts = np.split(np.arange(len(patterns)), cuts)
    counts = workers.map(lambda rows: count_patterns(pool, patterns[rows], any_order), parts, "counting")
    return np.concatenate(list(counts))


def count_any(store: Store, patterns: Patterns, any_order: bool = False) -> Ints:
    """The count of each pattern. They may repeat, and may be single words."""
    keys = keys_of(patterns.words) * 4099 + patterns.slots
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    distinct = patterns[first]
    counts = store.lemmas.count[distinct.words[:, 0]]
    longer = np.flatnonzero(distinct.length > 1)
    longer = longer[np.argsort(distinct.words[longer, 0], kind="stable")]
    counts[longer] = store.count_sorted(distinct[longer], any_order)
    return counts[inverse]
