"""A Store holds a corpus and runs jobs on it. This is the interface, and the Store in one process."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Protocol

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.futures import Future, PartitionedTable, Submit, ready, submit_to
from mwe_align.base.garbage import release_free_memory
from mwe_align.base.parallel import Result, Workers
from mwe_align.base.settings import Mining
from mwe_align.extraction.candidates import Candidates
from mwe_align.extraction.index import InvertedIndex, partitions_of
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.words import mined_words, occurrences_in
from mwe_align.patterns.words import Words
from mwe_align.text.corpus import Corpus, Vocabulary


class Store(Protocol):
    """All that the driver asks of a corpus, so that it may be here or on a cluster.

    A job gets the value of each of its `futures`.
    """

    settings: Mining
    lemmas: Lemmas
    future_lemmas: Future[Lemmas]  # to pass to a job, so that they are not sent anew with each
    analyser: str
    submit: Submit  # begins a job where the corpus is

    def map_ranges(self, job: Callable[..., Result], label: str, *futures: Any) -> list[Future[Result]]:
        """Run `job(index, lemma_range, *futures)` for each range, and join its rows for each partition.

        The index has every occurrence of the range's lemmas.
        """

    def add_up(self, job: Callable[..., Ints], *futures: Any) -> Future[Ints]:
        """The sum of `job(index, workers, *futures)` over indexes that together have each word once."""

    def sample(self, job: Callable[[InvertedIndex, Ints], Result], size: int) -> Future[Result]:
        """Begin `job(index, positions)` for at most `size` evenly spaced words of the corpus."""

    def quote(
        self, job: Callable[..., Result], rows: PartitionedTable[Candidates], column: str
    ) -> PartitionedTable[Result]:
        """`rows.apply(job, corpus, index)`, on the text to which their `column` of positions points."""

    def map_text(self, job: Callable[[Corpus], Result]) -> list[Result]:
        """Run `job` on each part of the corpus. No result may depend on where the parts end."""


class LocalStore:
    """A Store in this process's memory. `some` is a result of `mined_words` that has only some sentences."""

    def __init__(
        self, corpus: Corpus, settings: Mining, workers: Workers, some: tuple[Lemmas, Words] | None = None
    ) -> None:
        self.corpus, self.settings, self.workers, self.analyser = corpus, settings, workers, corpus.analyser
        self.lemmas, self.words = some or mined_words(corpus, settings, workers)
        self.future_lemmas = ready(self.lemmas)
        self._occurrences = occurrences_in(self.words, self.lemmas) if some else self.lemmas.occurrences
        self.partitions = partitions_of(self._occurrences)
        threads = workers.threads if workers.threads > 1 else 0
        self.submit = submit_to(threads)
        # Quoting is Python code, which a second thread would not speed up.
        self._submit_quoting = submit_to(min(threads, 1))

    @property
    def index(self) -> InvertedIndex:
        """A new one each time, so that what it works out for one pass is freed after it."""
        return InvertedIndex(self.lemmas, self.words, self.settings, self._occurrences)

    def map_ranges(self, job: Callable[..., Result], label: str, *futures: Any) -> list[Future[Result]]:
        values = [each.result() for each in futures]
        parts = self.index.map_ranges(lambda *own: job(*own, *values), self.partitions, self.workers, label)
        release_free_memory()
        return list(map(ready, parts))

    def add_up(self, job: Callable[..., Ints], *futures: Any) -> Future[Ints]:
        return self.submit(job, self.index, self.workers, *futures)

    def sample(self, job: Callable[[InvertedIndex, Ints], Result], size: int) -> Future[Result]:
        return self.submit(job, self.index, sampled_positions(len(self.words), size))

    def quote(
        self, job: Callable[..., Result], rows: PartitionedTable[Candidates], column: str
    ) -> PartitionedTable[Result]:
        quoted = replace(rows, submit=self._submit_quoting).apply(job, self.corpus, self.index)
        return replace(quoted, submit=self.submit)

    def map_text(self, job: Callable[[Corpus], Result]) -> list[Result]:
        assert len(self.corpus.lemma) == len(self.corpus.form), "called after `forget_lemmas`"
        return [job(self.corpus)]

    def forget_lemmas(self) -> None:
        """Free the corpus's lemmas, which only `map_text` needs, since the words have their own."""
        self.corpus.forms.shrink()
        self.corpus = replace(self.corpus, lemmas=Vocabulary(), lemma=np.zeros(0, np.int32))
        release_free_memory()


def sampled_positions(words: int, most: int) -> Ints:
    """The positions that `Store.sample` takes from so many words and barriers."""
    return np.arange(0, words, words // most + 1, dtype=np.int32)
