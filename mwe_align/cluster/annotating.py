"""`mwe annotate` and `mwe find` on a Dask cluster.

A worker analyses a part and keeps it. From an outline of each part, the client works out what has been
written before it, such as the number of sentences. The worker then marks the part and writes its text.
"""

import threading
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.garbage import seldom_collecting
from mwe_align.base.parallel import Workers, look_ahead
from mwe_align.base.settings import Analysis
from mwe_align.cluster.connection import connect, worker_analysis, worker_path
from mwe_align.cluster.given_names import given_names
from mwe_align.cluster.parts import Batch, Notice, Relay, count_parts, find_batches, stream_part, with_notices
from mwe_align.formats.corpora.index import names_held
from mwe_align.formats.corpora.sources import Reading, no_text_error
from mwe_align.formats.lists.lexicons import NO_LEXICON, Lexicon, read_lexicon
from mwe_align.formats.naming import SourceNames
from mwe_align.marking.marked import MarkedPassage, mark
from mwe_align.marking.marker import Marker
from mwe_align.marking.marking import Marking, marker_of
from mwe_align.marking.written import Written
from mwe_align.text.corpus import Corpus
from mwe_align.text.parts import (
    check_same_language,
    join_small_parts,
)

if TYPE_CHECKING:
    from distributed import Client, Future

MARKED_CHARACTERS = 4_000_000  # of a part; its output may be eight times as long, and the client holds that
_PARTS_AHEAD = 2  # for each of the workers' threads, both to be read and to be marked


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


class _Outline(NamedTuple):
    """What the client must know of a part."""

    languages: list[tuple[str, str]]  # the name and the language of each file that opens a piece
    written: Written


@dataclass(frozen=True)
class _Part:
    pieces: list[Corpus]
    said: list[Notice]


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
    remote = list(map(worker_path, paths))
    with connect(address, workers.jobs) as client:
        try:
            run = _Run(client, workers, job, paths, remote)
            written = Written()
            yield job.marking.whole(run.texts(written), written), run.counts
        finally:
            if client.status == "running":
                client.run(_forget, job, on_error="ignore")


class _Run:
    """The client's side. Bad files and a bad lexicon are refused before there is any output."""

    def __init__(
        self, client: "Client", workers: Workers, job: AnnotationJob, paths: Sequence[str], remote: list[str]
    ) -> None:
        self._client, self._workers, self._job, self._paths = client, workers, job, paths
        self._submit = partial(client.submit, pure=False)
        self._relay = Relay()
        entries = self._submit(with_notices, _count_entries, job)
        listed = self._submit(
            with_notices, find_batches, job.run, remote, job.reading, job.analysis, MARKED_CHARACTERS
        )
        self.counts = np.zeros(self._told(entries) + 1, np.int64)
        batches = [replace(batch, is_alone=False) for batch in self._told(listed)]  # nothing is sorted here
        self._typed = given_names((source for batch in batches for source in batch.sources), paths)
        self._typed |= dict(zip(remote, paths, strict=True))
        held = self._told(self._submit(with_notices, _names_held, remote))
        indexes = [self._typed[batch.index] for batch in batches if batch.index]
        self._names = SourceNames(dict(zip(paths, held, strict=True)), indexes)
        counted = [self._submit(with_notices, count_parts, batch) for batch in batches]
        sizes = workers.track(map(self._told, counted), "reading", len(batches))
        self._parts = [(batch, at) for batch, size in zip(batches, sizes, strict=True) for at in range(size)]

    def texts(self, written: Written) -> Iterator[str]:
        for future in look_ahead(self._marked(), self._ahead):
            output: _Output = self._told(future)
            self.counts[output.matched] += output.counts
            written.take_over(output.written)
            yield from output.texts

    def _marked(self) -> Iterator["Future"]:
        """Yield the task that marks each part."""
        written, first_lang = Written(), ""
        read = self._workers.track(look_ahead(self._read(), self._ahead), "marking", len(self._parts))
        for part, future in read:
            outline: _Outline = self._told(future)
            for name, lang in outline.languages:
                check_same_language(name, lang, first_lang := first_lang or lang)
            yield self._submit(with_notices, _output, self._job, written, part)
            written = written.followed_by(outline.written)
        if not written.sentences:
            raise no_text_error(self._paths)

    def _read(self) -> Iterator[tuple["Future", "Future"]]:
        """Yield each part and its outline. Earlier ones go first, so that no worker opens a file twice."""
        for at, (batch, number) in enumerate(self._parts):
            files = [batch.index] if batch.index else [source.path for source in batch.sources]
            typed = {file: self._typed.get(file, file) for file in files}
            part = self._submit(_analyse, batch, number, typed, self._names, priority=-at)
            yield part, self._submit(_outline, part, priority=1)

    def _ahead(self) -> int:
        """How many later tasks keep the workers busy."""
        return _PARTS_AHEAD * sum(self._client.nthreads().values())

    def _told(self, future: "Future") -> Any:
        """The result of a task that comes with notices, each of which is passed on once."""
        return self._relay(future.result())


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


def _names_held(paths: Sequence[str]) -> list[list[str] | None]:
    return list(map(names_held, paths))


def _analyse(batch: Batch, number: int, typed: Mapping[str, str], names: SourceNames) -> _Part:
    def renamed(piece: Corpus) -> Corpus:
        if batch.index:
            return names.named(piece, typed[batch.index])
        passages = [replace(each, source=typed.get(each.source, each.source)) for each in piece.passages]
        return names.named(replace(piece, passages=passages))

    return _Part(*with_notices(lambda: list(map(renamed, stream_part(batch, number)))))


def _outline(part: _Part) -> tuple[_Outline, list[Notice]]:
    languages = [(piece.passages[0].place, piece.lang) for piece in part.pieces]
    return _Outline(languages, reduce(Written.followed_by, map(Written.of, part.pieces))), part.said


@seldom_collecting()
def _output(job: AnnotationJob, written: Written, part: _Part) -> _Output:
    lexicon, written = _lexicon_of(job), replace(written, places={})
    counts = np.zeros(len(lexicon.read().entries) + 1, np.int64)
    batches = join_small_parts(part.pieces)
    texts = ["".join(job.marking.text(lexicon.mark(each, counts), written)) for each in batches]
    return _Output(texts, np.flatnonzero(counts), counts[counts > 0], written)
