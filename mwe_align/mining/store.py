"""A Store holds a corpus for mining and ranking.

This file has the interface, and the Store in one process.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, Protocol

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.held import Held, HeldRows, Start, ready, start_now, start_on_threads
from mwe_align.base.parallel import Result, Workers, available_cores
from mwe_align.base.rows import join_rows
from mwe_align.base.settings import Mining
from mwe_align.mining.lemmas import Lemmas
from mwe_align.mining.pool import Pool, pool_of
from mwe_align.mining.shares import Bucket, Share, buckets_of, lemmas_in
from mwe_align.mining.stream import Stream, build_stream
from mwe_align.mining.table import Candidates
from mwe_align.text.corpus import Corpus, Vocabulary

_BUCKETS = 12  # each takes a pass over the words, and its index a twelfth of the room of a whole one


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

    def map_shares(
        self, job: Callable[..., Result], label: str, given: Callable[[Share], Held[Any]] | None = None
    ) -> list[Held[Result]]:
        """Run `job(pool, share)` for each share, on a pool that holds and indexes all its occurrences.

        The results are rows, and those of each bucket are joined. With `given`, the job also gets what that
        makes of the bucket's range of lemmas.
        """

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
        lemma, frequent = self.stream.words.lemma, self.lemmas.frequent
        self._occurrences = (
            np.bincount(lemma + 1, minlength=frequent + 1)[1 : frequent + 1]
            if built
            else self.lemmas.occurrences
        )
        self.buckets = buckets_of(self._occurrences, _BUCKETS)
        threads = workers.jobs or available_cores()
        self.start: Start = start_now if threads == 1 else start_on_threads(threads)
        # Quoting is Python code, which a second thread would not speed up.
        self._start_quoting: Start = start_now if threads == 1 else start_on_threads(1)

    @property
    def pool(self) -> Pool:
        """A new Pool, so that what it works out for one pass is freed after it."""
        return pool_of(self.lemmas, self.stream, self.settings)

    def map_shares(
        self, job: Callable[..., Result], label: str, given: Callable[[Share], Held[Any]] | None = None
    ) -> list[Held[Result]]:
        # A frame is looked for by its rarest word, and not by its first.
        pool = self.pool.indexed() if self.settings.frames else self.pool

        def jobs_of(bucket: Bucket) -> Iterator[Sequence[Any]]:
            own = pool if self.settings.frames else pool.indexed_for(lemmas_in(bucket), self._occurrences)
            more = [given(lemmas_in(bucket)).result()] if given else []
            return ((own, share, *more) for share in bucket)

        jobs = (each for bucket in self.buckets for each in jobs_of(bucket))
        results = self.workers.map(lambda each: job(*each), jobs, label, sum(map(len, self.buckets)))
        parts = [ready(join_rows(list(islice(results, len(bucket))))) for bucket in self.buckets]
        next(results, None)  # which ends the progress bar
        return parts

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
        self.corpus = replace(self.corpus, lemmas=Vocabulary(), lemma=np.zeros(0, np.int32))


def evenly_spaced(words: int, most: int) -> Ints:
    """The positions that `Store.sample` takes from a stream of so many words and barriers."""
    return np.arange(0, words, words // most + 1, dtype=np.int32)
