"""A corpus's stream of words, in a few large sections on the workers, and the passes over it.

A job that needs all occurrences of some lemmas gets an excerpt: their clauses, gathered from every section.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from mwe_align.base.arrays import Ints, positions_within, split_groups
from mwe_align.base.parallel import Result, Workers
from mwe_align.base.settings import Mining
from mwe_align.kernels.stream import rows_around
from mwe_align.mining.lemmas import Lemmas
from mwe_align.mining.pool import Pool, pool_of
from mwe_align.mining.shares import Bucket, Share, buckets_of, lemmas_in
from mwe_align.mining.store import evenly_spaced
from mwe_align.mining.stream import Stream

if TYPE_CHECKING:
    from distributed import Client, Future

SECTION_WORDS = 6_000_000
_MOST_SECTIONS = 64  # each one builds the trie of all patterns that are counted
_MOST_BUCKETS = 256
# The excerpts of all buckets hold each word about 12 times, and a word takes 40 bytes while they are joined.
_EXCERPT_BYTES = 12 * 40
_MEMORY_SHARE = 0.3  # of what a worker's thread has, for one excerpt
_UNSTATED_MEMORY = 4e9


class Sections:
    """The shards' streams, joined with their neighbours. `offsets` says where each shard's starts."""

    def __init__(
        self, client: "Client", streams: Sequence["Future"], offsets: Ints, lemmas: "Future", settings: Mining
    ) -> None:
        self._client, self._start = client, partial(client.submit, pure=False)
        self._facts, self._size = (lemmas, settings), int(offsets[-1]) + 1
        size = max(min(SECTION_WORDS, self._size // (2 * self._threads())), self._size // _MOST_SECTIONS)
        groups = split_groups(offsets, size + 1)
        self._streams = [self._start(Stream.join, streams[low:high]) for low, high in groups]
        self._offsets = offsets[[low for low, _ in groups]]

    def holding(self, position: int) -> tuple["Future", int]:
        """The section with this word, and where it starts."""
        at = int(self._offsets.searchsorted(position, "right")) - 1
        return self._streams[at], int(self._offsets[at])

    def map_shares(
        self, job: Callable[..., Any], occurrences: Ints, held: Sequence[Any]
    ) -> tuple[Iterator["Future"], int]:
        """The result for each bucket, once it is there, and their number. See `Store.map_shares`."""

        def submit(bucket: Bucket) -> "Future":
            parts = self._excerpts(_with_lemmas, lemmas_in(bucket))
            return self._start(_on_bucket, job, *self._facts, bucket, list(held), *parts)

        buckets = buckets_of(occurrences, self._buckets_that_fit())
        return self._few_at_a_time(map(submit, buckets)), len(buckets)

    def map_pools(self, job: Callable[..., Any], held: Sequence[Any]) -> list["Future"]:
        """Begin `job(pool, workers, *held)` for each section."""
        return [self._start(_on_section, job, stream, *self._facts, *held) for stream in self._streams]

    def sample(self, job: Callable[[Pool, Ints], Any], size: int) -> "Future":
        """See `Store.sample`."""
        positions = self._start(evenly_spaced, self._size, size)
        return self._start(
            _on_sample, job, *self._facts, positions, *self._excerpts(_with_positions, positions)
        )

    def _threads(self) -> int:
        return max(sum(self._client.nthreads().values()), 1)

    def _buckets_that_fit(self) -> int:
        """The fewer the buckets, the less is copied. But each must fit, and every thread wants a few."""
        workers = self._client.scheduler_info(n_workers=-1)["workers"].values()
        memory = min(
            ((each["memory_limit"] or _UNSTATED_MEMORY) / each["nthreads"] for each in workers),
            default=_UNSTATED_MEMORY,
        )
        needed = int(_EXCERPT_BYTES * self._size / (_MEMORY_SHARE * memory)) + 1
        return min(max(needed, 4 * self._threads()), _MOST_BUCKETS)

    def _excerpts(self, cut: Callable[..., Stream], wanted: Any) -> list["Future"]:
        every = self._streams, self._offsets.tolist(), [wanted] * len(self._streams)
        parts: list[Future] = self._client.map(cut, *every, pure=False)
        return parts

    def _few_at_a_time(self, futures: Iterable["Future"]) -> Iterator["Future"]:
        """Each once it is done. Excerpts add up to several times the corpus, so they are made as needed."""
        running: deque[Future] = deque()
        for future in futures:
            running.append(future)
            while sum(not each.done() for each in running) > self._threads():
                yield _done(running.popleft())
        yield from map(_done, running)


def _done(future: "Future") -> "Future":
    if error := future.exception():
        raise error
    return future


def _with_lemmas(stream: Stream, offset: int, share: Share) -> Stream:
    """The excerpt for these lemmas, of a stream that starts at `offset` of the whole."""
    return _around(stream, offset, positions_within(stream.words.lemma, *share))


def _with_positions(stream: Stream, offset: int, positions: Ints) -> Stream:
    """The excerpt for those positions of the whole that are words of this stream."""
    own = positions[slice(*positions.searchsorted([offset, offset + len(stream)]))] - offset
    return _around(stream, offset, own[stream.words.lemma[own] >= 0])


def _around(stream: Stream, offset: int, positions: Ints) -> Stream:
    words = stream.words
    rows = rows_around(words.lemma, words.links, positions)
    columns = [column.take(rows) for column in words.columns[1:]]
    origin = np.add(rows, offset, dtype=np.int32, casting="unsafe")
    return Stream(words.with_columns([origin, *columns]), stream.marks.take(rows), is_excerpt=True)


def _on_bucket(
    job: Callable[..., Result],
    lemmas: Lemmas,
    settings: Mining,
    bucket: Bucket,
    held: list[Any],
    *parts: Stream,
) -> Result:
    pool = pool_of(lemmas, Stream.join(parts), settings)
    return pool.map_shares(lambda *own: job(*own, *held), [bucket], Workers(1), "")[0]


def _on_section(
    job: Callable[..., Result], stream: Stream, lemmas: Lemmas, settings: Mining, *held: Any
) -> Result:
    return job(pool_of(lemmas, stream, settings, stream.occurrences(lemmas)), Workers(1), *held)


def _on_sample(
    job: Callable[[Pool, Ints], Result], lemmas: Lemmas, settings: Mining, positions: Ints, *parts: Stream
) -> Result:
    pool = pool_of(lemmas, Stream.join(parts), settings)
    return job(pool, np.flatnonzero(np.isin(pool.words.token, positions)).astype(np.int32))
