"""A corpus that a cluster's workers read and analyse in parts, in order and under a local run's names."""

import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import getitem
from typing import TYPE_CHECKING, Any

from mwe_align.base.parallel import Result, Workers, look_ahead
from mwe_align.base.settings import Analysis
from mwe_align.cluster.connection import worker_path
from mwe_align.cluster.given_names import given_names
from mwe_align.cluster.parts import Batch, Notice, Relay, count_parts, find_batches, stream_part, with_notices
from mwe_align.formats.corpora.index import names_held
from mwe_align.formats.corpora.sources import Reading, no_text_error
from mwe_align.formats.naming import SourceNames
from mwe_align.text.corpus import Corpus
from mwe_align.text.parts import check_same_language

if TYPE_CHECKING:
    from distributed import Client, Future

PART_CHARACTERS = 4_000_000  # marked text may be eight times as long, and the client holds that
_PARTS_AHEAD = 2  # for each of the workers' threads


@dataclass(frozen=True)
class Part:
    """Some of a corpus, analysed. It stays on its worker."""

    pieces: list[Corpus]
    said: list[Notice]


class Cluster:
    """A client, with the means to keep its workers busy and to pass their notices on."""

    def __init__(self, client: "Client", workers: Workers) -> None:
        self._client, self._relay = client, Relay()
        self.submit, self.track = partial(client.submit, pure=False), workers.track

    def ahead(self) -> int:
        """How many later tasks keep the workers busy."""
        return _PARTS_AHEAD * sum(self._client.nthreads().values())

    def share(self, value: object) -> "Future":
        """A value that many tasks need. As a task's result, it outlives the workers that hold it."""
        return self.submit(getitem, [value], 0)

    def told(self, future: "Future") -> Any:
        """The result of a task that comes with notices, each of which is passed on once."""
        return self._relay(future.result())


def check_paths(paths: Sequence[str]) -> None:
    """Refuse what no worker can read, before a cluster is started for it."""
    for path in paths:
        worker_path(path)


class RemoteCorpus:
    """The parts of a corpus. Bad files are refused when it is made, and so before there is any output."""

    def __init__(self, cluster: Cluster, paths: Sequence[str], reading: Reading, analysis: Analysis) -> None:
        self._cluster, self._paths, remote = cluster, paths, list(map(worker_path, paths))
        run, submit = uuid.uuid4().hex, partial(cluster.submit, with_notices)
        listed = cluster.told(submit(find_batches, run, remote, reading, analysis, PART_CHARACTERS))
        batches = [replace(batch, is_alone=False) for batch in listed]  # nothing is sorted here
        self._typed = given_names((source for batch in batches for source in batch.sources), paths)
        self._typed |= dict(zip(remote, paths, strict=True))
        held = cluster.told(submit(_names_held, remote))
        indexes = [self._typed[batch.index] for batch in batches if batch.index]
        self._names = SourceNames(dict(zip(paths, held, strict=True)), indexes)
        counted = [submit(count_parts, batch) for batch in batches]
        sizes = cluster.track(map(cluster.told, counted), "reading", len(batches))
        self._parts = [(batch, at) for batch, size in zip(batches, sizes, strict=True) for at in range(size)]
        self.lang = ""  # known once a part is read

    def outlined(
        self, outline: Callable[[list[Corpus]], Result], label: str
    ) -> Iterator[tuple["Future", Result]]:
        """Yield each Part's future, with what `outline` makes of its pieces. Progress shows under `label`."""
        cluster, has_text = self._cluster, False
        for part, future in cluster.track(
            look_ahead(self._read(outline), cluster.ahead), label, len(self._parts)
        ):
            pieces, result = cluster.told(future)
            for name, lang, tokens in pieces:
                self.lang, has_text = self.lang or lang, has_text or tokens > 0
                check_same_language(name, lang, self.lang)
            yield part, result
        if not has_text:
            raise no_text_error(self._paths)

    def _read(self, outline: Callable[[list[Corpus]], object]) -> Iterator[tuple["Future", "Future"]]:
        """Earlier parts go first, so that no worker opens a file twice."""
        for at, (batch, number) in enumerate(self._parts):
            files = [batch.index] if batch.index else [source.path for source in batch.sources]
            typed = {file: self._typed.get(file, file) for file in files}
            part = self._cluster.submit(_analyse, batch, number, typed, self._names, priority=-at)
            yield part, self._cluster.submit(_outlined, outline, part, priority=1)


def _names_held(paths: Sequence[str]) -> list[list[str] | None]:
    return list(map(names_held, paths))


def _analyse(batch: Batch, number: int, typed: Mapping[str, str], names: SourceNames) -> Part:
    def renamed(piece: Corpus) -> Corpus:
        if batch.index:
            return names.named(piece, typed[batch.index])
        passages = [replace(each, source=typed.get(each.source, each.source)) for each in piece.passages]
        return names.named(replace(piece, passages=passages))

    return Part(*with_notices(lambda: list(map(renamed, stream_part(batch, number)))))


def _outlined(outline: Callable[[list[Corpus]], object], part: Part) -> tuple[object, list[Notice]]:
    pieces = [(piece.passages[0].place, piece.lang, len(piece.form)) for piece in part.pieces]
    return (pieces, outline(part.pieces)), part.said
