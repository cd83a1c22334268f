"""Copy labels on a Dask cluster.

A compressed or quoted file can only be read from its start. So a shard is read by a lane: a chain of short
tasks that hand an open reader on. Results wait on the workers, which can spill them to disk, until the
client comes to write them. When there are fewer shards than threads, several lanes read one shard and
take turns at labelling it.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mwe_align.base.parallel import look_ahead
from mwe_align.cluster.connection import connect, worker_path
from mwe_align.formats.corpora.pairs import PairFiles
from mwe_align.spans.tagging import Chunk, Tagged, Tagger, read_chunks

if TYPE_CHECKING:
    from distributed import Client

_CHUNKS_IN_A_TASK = 16


@dataclass
class _Reader:
    """A lane's place in its shard. On another worker, it opens the file again and reads up to there."""

    files: PairFiles
    start: int  # the number of the next chunk to label
    stride: int  # chunks from one of this lane's tasks to the next; other lanes label those between
    open_chunks: Iterator[Chunk] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"open_chunks": None}

    def take(self) -> tuple[Iterator[Chunk], "_Reader"]:
        """This task's chunks, and the reader for the lane's next task."""
        chunks, self.open_chunks = self.open_chunks or read_chunks(self.files), None
        mine = islice((chunk for chunk in chunks if chunk.number >= self.start), _CHUNKS_IN_A_TASK)
        return mine, replace(self, start=self.start + self.stride, open_chunks=chunks)


class _Step(NamedTuple):
    """What one task of a lane gives: its labelled chunks, and the reader for the next task."""

    results: list[Tagged]
    reader: _Reader | None


class _LastStep(_Step):
    """The step that ends a lane. It is a class, as Dask tells the type of a result without fetching it."""


def _advance(tagger: Tagger, before: _Step) -> _Step:
    assert before.reader
    chunks, reader = before.reader.take()
    results = list(map(tagger, chunks))
    return _Step(results, reader) if len(results) == _CHUNKS_IN_A_TASK else _LastStep(results, None)


class _Lane:
    """The futures of a lane's steps that are not written yet, oldest first."""

    def __init__(self, client: "Client", tagger: Tagger, reader: _Reader) -> None:
        self._submit = partial(client.submit, _advance, tagger, pure=False)
        self.steps = deque([self._submit(_Step([], reader))])

    def keep_going(self) -> None:
        """Start the next step if the latest is done. If that failed, `pop` raises its error in turn."""
        if self.steps and self.steps[-1].done() and self.steps[-1].type is _Step:
            self.steps.append(self._submit(self.steps[-1]))

    def pop(self) -> _Step:
        future = self.steps.popleft()
        step: _Step = future.result()
        if step.reader and not self.steps:
            self.steps.append(self._submit(future))
        return step


@contextmanager
def tag_on_cluster(
    address: str, jobs: int | None, files: PairFiles, tagger: Tagger
) -> Iterator[Iterator[Tagged]]:
    """Connect to a cluster, and give the labelled chunks of `files` in the order of a local run."""
    files = replace(files, paths=list(map(worker_path, files.paths)))
    name = tagger.tokenizer.removeprefix("hf:")
    if name != tagger.tokenizer and Path(name).exists():
        tagger = replace(tagger, tokenizer=f"hf:{worker_path(name)}")
    with connect(address, jobs) as client:
        yield _results(client, client.submit(PairFiles.shards, files, pure=False).result(), tagger)


def _results(client: "Client", shards: list[PairFiles], tagger: Tagger) -> Iterator[Tagged]:
    threads = max(sum(client.nthreads().values()), 1)
    stride = _CHUNKS_IN_A_TASK * max(threads // len(shards), 1)
    lanes: list[_Lane] = []  # of all shards that are under way

    def start(shard: PairFiles) -> list[_Lane]:
        own = [
            _Lane(client, tagger, _Reader(shard, at, stride)) for at in range(0, stride, _CHUNKS_IN_A_TASK)
        ]
        lanes.extend(own)
        return own

    for own in look_ahead(map(start, shards), 2 * threads - 1):
        for lane in cycle(own):
            step = _next_step(lane, lanes)
            yield from step.results
            if not step.reader:
                break
        del lanes[: len(own)]


def _next_step(wanted: _Lane, lanes: list[_Lane]) -> _Step:
    """Wait for the oldest step of `wanted`, and keep all `lanes` going meanwhile."""
    from distributed import wait

    while True:
        for lane in lanes:
            lane.keep_going()
        if wanted.steps[0].done():
            return wanted.pop()
        running = [lane.steps[-1] for lane in lanes if lane.steps and not lane.steps[-1].done()]
        wait([wanted.steps[0], *running], return_when="FIRST_COMPLETED")
