"""A Store holds a corpus for mining and ranking.

This file has the interface, and the Store in one process.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Protocol

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.garbage import release_free_memory
from mwe_align.base.held import Held, HeldRows, Start, ready, start_now, start_on_threads
from mwe_align.base.parallel import Result, Workers, available_cores
from mwe_align.base.settings import Mining
from mwe_align.extraction.mining.lemmas import Lemmas
from mwe_align.extraction.mining.pool import Pool, pool_of
from mwe_align.extraction.mining.shares import buckets_of
from mwe_align.extraction.mining.stream import Stream, build_stream
from mwe_align.extraction.mining.table import Candidates
from mwe_align.text.corpus import Corpus, Vocabulary


class Store(Protocol):
    """All that mining and ranking ask of a corpus, so that it may be held here or on a cluster."""

    settings: Mining
    lemmas: Lemmas
    held_lemmas: Held[Lemmas]  # the same, as an argument for a job
    analyser: str
    workers: Workers  # of this process

    @property
    def start(self) -> Start:
        """Begins a job where the corpus is."""

    def map_shares(self, job: Callable[..., Result], label: str, *held: Held[Any]) -> list[Held[Result]]:
        """Run `job(pool, share, *held)` for each share, on a pool that indexes all its occurrences.

        The results are rows, and those of each bucket are joined.
        """

    def add_up(self, job: Callable[..., Ints], *held: Held[Any]) -> Held[Ints]:
        """The sum of `job(pool, workers, *held)` over pools that together hold each word once."""

    def sample(self, job: Callable[[Pool, Ints], Result], size: int) -> Held[Result]:
        """Begin `job(pool, positions)` for at most so many evenly spaced words, on a pool that holds them."""

    def quote(
        self, job: Callable[..., Result], rows: HeldRows[Candidates], column: str, *more: Ints
    ) -> HeldRows[Result]:
        """`rows.apply(job, corpus, pool, *more)`, on the text to which their `column` points."""

    def map_text(self, job: Callable[[Corpus], Result]) -> list[Result]:
        """Run `job` on each part of the corpus. No result may depend on where the parts end."""


class LocalStore:
    """A Store in this process's memory.

    `built` is a result of `build_stream`, for one that is to hold only some sentences.
    """

    def __init__(
        self,
        corpus: Corpus,
        settings: Mining,
        workers: Workers,
        built: tuple[Lemmas, Stream] | None = None,
    ) -> None:
        self.corpus, self.settings, self.workers, self.analyser = corpus, settings, workers, corpus.analyser
        self.lemmas, self.stream = built or build_stream(corpus, settings, workers)
        self.held_lemmas = ready(self.lemmas)
        self._occurrences = self.stream.occurrences(self.lemmas) if built else self.lemmas.occurrences
        self.buckets = buckets_of(self._occurrences)
        threads = workers.jobs or available_cores()
        self.start: Start = start_now if threads == 1 else start_on_threads(threads)
        # Quoting is Python code, which a second thread would not speed up.
        self._start_quoting: Start = start_now if threads == 1 else start_on_threads(1)

    @property
    def pool(self) -> Pool:
        """A new Pool, so that what it works out for one pass is freed after it."""
        return pool_of(self.lemmas, self.stream, self.settings, self._occurrences)

    def map_shares(self, job: Callable[..., Result], label: str, *held: Held[Any]) -> list[Held[Result]]:
        values = [each.result() for each in held]
        parts = self.pool.map_shares(lambda *own: job(*own, *values), self.buckets, self.workers, label)
        release_free_memory()
        return list(map(ready, parts))

    def add_up(self, job: Callable[..., Ints], *held: Held[Any]) -> Held[Ints]:
        return self.start(job, self.pool, self.workers, *held)

    def sample(self, job: Callable[[Pool, Ints], Result], size: int) -> Held[Result]:
        return self.start(job, self.pool, evenly_spaced(len(self.stream), size))

    def quote(
        self, job: Callable[..., Result], rows: HeldRows[Candidates], column: str, *more: Ints
    ) -> HeldRows[Result]:
        quoted = replace(rows, start=self._start_quoting).apply(job, self.corpus, self.pool, *more)
        return replace(quoted, start=self.start)

    def map_text(self, job: Callable[[Corpus], Result]) -> list[Result]:
        assert len(self.corpus.lemma) == len(self.corpus.form), "called after `forget_lemmas`"
        return [job(self.corpus)]

    def forget_lemmas(self) -> None:
        """Free the corpus's lemmas, which only `map_text` needs, since the stream has its own."""
        self.corpus.forms.shrink()
        self.corpus = replace(self.corpus, lemmas=Vocabulary(), lemma=np.zeros(0, np.int32))
        release_free_memory()


def evenly_spaced(words: int, most: int) -> Ints:
    """The positions that `Store.sample` takes from a stream of so many words and barriers."""
    return np.arange(0, words, words // most + 1, dtype=np.int32)
