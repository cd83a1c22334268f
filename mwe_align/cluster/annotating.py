"""`mwe annotate` and `mwe find` on a Dask cluster.

A worker analyses a part and keeps it. From an outline of each part, the client works out what has been
written before it, such as the number of sentences. The worker then marks the part and writes its text.
"""

import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.garbage import seldom_collecting
from mwe_align.base.parallel import Workers, look_ahead
from mwe_align.base.settings import Analysis
from mwe_align.cluster.connection import connect, worker_analysis, worker_path
from mwe_align.cluster.parts import with_notices
from mwe_align.cluster.reading import Cluster, Part, RemoteCorpus, check_paths
from mwe_align.formats.corpora.sources import Reading
from mwe_align.formats.lists.lexicons import NO_LEXICON, Lexicon, read_lexicon
from mwe_align.marking.marked import MarkedPassage, mark
from mwe_align.marking.marker import Marker
from mwe_align.marking.marking import Marking, marker_of
from mwe_align.marking.written import Written
from mwe_align.text.corpus import Corpus
from mwe_align.text.parts import join_small_parts

if TYPE_CHECKING:
    from distributed import Client, Future


@dataclass(frozen=True)
class AnnotationJob:
    """All that a worker must know, with paths as it must spell them."""

    run: str  # sets it apart from an earlier run, whose lexicon may have changed since
    lexicon: str | None
    reading: Reading
    analysis: Analysis
    marking: Marking

    @staticmethod
    def for_workers(
        lexicon: str | None, reading: Reading, analysis: Analysis, marking: Marking
    ) -> "AnnotationJob":
        grammar = marking.search.gaps.grammar
        gaps = replace(marking.search.gaps, grammar=grammar and worker_path(grammar))
        marking = replace(marking, search=replace(marking.search, gaps=gaps))
        return AnnotationJob(
            uuid.uuid4().hex, lexicon and worker_path(lexicon), reading, worker_analysis(analysis), marking
        )


@dataclass(frozen=True)
class _Output:
    texts: list[str]
    matched: Ints  # the numbers of the entries
    counts: Ints  # for each of those
    written: Written


@contextmanager
def annotate_on_cluster(
    address: str, workers: Workers, job: AnnotationJob, paths: Sequence[str]
) -> Iterator[tuple[Iterator[str], Ints]]:
    """A local run's output in pieces, from a cluster, and the entries' counts, which grow with it."""
    check_paths(paths)
    with connect(address, workers.jobs) as client:
        try:
            run = _Run(client, workers, job, paths)
            written = Written()
            yield job.marking.whole(run.texts(written), written), run.counts
        finally:
            if client.status == "running":
                client.run(_forget, job, on_error="ignore")


class _Run:
    """The client's side. Bad files and a bad lexicon are refused before there is any output."""

    def __init__(self, client: "Client", workers: Workers, job: AnnotationJob, paths: Sequence[str]) -> None:
        self._job, self._cluster = job, Cluster(client, workers)
        entries = self._cluster.submit(with_notices, _count_entries, job)
        self.counts = np.zeros(self._cluster.told(entries) + 1, np.int64)
        self._corpus = RemoteCorpus(self._cluster, paths, job.reading, job.analysis)

    def texts(self, written: Written) -> Iterator[str]:
        for future in look_ahead(self._marked(), self._cluster.ahead):
            output: _Output = self._cluster.told(future)
            self.counts[output.matched] += output.counts
            written.take_over(output.written)
            yield from output.texts

    def _marked(self) -> Iterator["Future"]:
        """Yield the task that marks each part."""
        written = Written()
        for part, own in self._corpus.outlined(_written, "marking"):
            yield self._cluster.submit(with_notices, _output, self._job, written, part)
            written = written.followed_by(own)


class _WorkerLexicon:
    """A worker's one copy of a run's lexicon, which its threads take turns at."""

    def __init__(self, job: AnnotationJob) -> None:
        self._job, self._lock = job, threading.Lock()
        self._lexicon = NO_LEXICON if job.lexicon is None else None
        self._marker: Marker | None = None

    def read(self) -> Lexicon:
        with self._lock:
            self._lexicon = self._lexicon or read_lexicon(self._job.lexicon or "", self._job.reading)
            return self._lexicon

    def mark(self, batch: Corpus, counts: Ints) -> list[MarkedPassage]:
        """The batch's passages with their matches, which are added to `counts`."""
        lexicon, marking = self.read(), self._job.marking
        with self._lock:
            self._marker = self._marker or marker_of(lexicon, batch.lang, marking.search)
            self._marker.counts = counts
            return list(mark([batch], self._marker))


_lexicons: dict[AnnotationJob, _WorkerLexicon] = {}
_MOST_LEXICONS = 4  # since a client that is killed cannot have its own forgotten


def _lexicon_of(job: AnnotationJob) -> _WorkerLexicon:
    held = _lexicons.setdefault(job, _WorkerLexicon(job))
    for old in list(_lexicons)[:-_MOST_LEXICONS]:
        _forget(old)
    return held


def _forget(job: AnnotationJob) -> None:
    _lexicons.pop(job, None)


@seldom_collecting()
def _count_entries(job: AnnotationJob) -> int:
    return len(_lexicon_of(job).read().entries)


def _written(pieces: list[Corpus]) -> Written:
    return reduce(Written.followed_by, map(Written.of, pieces))


@seldom_collecting()
def _output(job: AnnotationJob, written: Written, part: Part) -> _Output:
    lexicon, written = _lexicon_of(job), replace(written, places={})
    counts = np.zeros(len(lexicon.read().entries) + 1, np.int64)
    batches = join_small_parts(part.pieces)
    texts = ["".join(job.marking.text(lexicon.mark(each, counts), written)) for each in batches]
    return _Output(texts, np.flatnonzero(counts), counts[counts > 0], written)
