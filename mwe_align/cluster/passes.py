"""The passes over a corpus's words, which the workers hold as one stream for each shard.

A job that needs all occurrences of some lemmas gets an excerpt: their clauses, gathered from every stream.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from mwe_align.base.arrays import Ints, positions_within
from mwe_align.base.parallel import Result, Workers, look_ahead
from mwe_align.base.settings import Mining
from mwe_align.extraction.mining.lemmas import Lemmas
from mwe_align.extraction.mining.pool import Pool, pool_of
from mwe_align.extraction.mining.shares import Bucket, Share, buckets_of, lemmas_in
from mwe_align.extraction.mining.store import evenly_spaced
from mwe_align.extraction.mining.stream import Stream
from mwe_align.kernels.stream import rows_around

if TYPE_CHECKING:
    from distributed import Client, Future

_MOST_BUCKETS = 256
_BUCKETS_A_THREAD = 4  # at the least, so that the threads end together
_COPIES = 12  # the excerpts of all buckets hold each word about so many times
_WORD_BYTES = 40  # while streams are joined
_MEMORY_SHARE = 0.3  # of what a thread has, for the words of one job
_UNSTATED_MEMORY = 4e9


class Passes:
    """`offsets` says where each stream starts in the whole, and then where the last ends."""

    def __init__(
        self, client: "Client", streams: Sequence["Future"], offsets: Ints, lemmas: "Future", settings: Mining
    ) -> None:
        self._client, self._start = client, partial(client.submit, pure=False)
        self._streams, self._offsets, self._facts = streams, offsets[:-1].tolist(), (lemmas, settings)
        self._size = int(offsets[-1]) + 1

    def map_shares(
        self, job: Callable[..., Any], occurrences: Ints, held: Sequence[Any]
    ) -> tuple[Iterator["Future"], int]:
        """The result for each bucket, once it is there, and their number. See `Store.map_shares`."""
        workers = self._client.scheduler_info(n_workers=-1)["workers"]
        room = _MEMORY_SHARE * min(
            ((each["memory_limit"] or _UNSTATED_MEMORY) / each["nthreads"] for each in workers.values()),
            default=_UNSTATED_MEMORY,
        )
        parts = _WORD_BYTES * self._size / room
        # If all the words fit, each worker takes them once, which is far less to copy than excerpts are.
        whole = self._start(Stream.join, self._streams) if parts <= 1 else None
        wanted = max(_BUCKETS_A_THREAD * self._threads(), 0 if whole else int(_COPIES * parts))
        buckets = buckets_of(occurrences, min(wanted, _MOST_BUCKETS))

        def submit(bucket: Bucket, worker: str | None) -> "Future":
            words = whole or self._excerpt(_with_lemmas, lemmas_in(bucket))
            # Left to itself, Dask would run every job on the one worker that has the whole.
            place = {"workers": worker, "allow_other_workers": True} if whole and worker else {}
            return self._start(_on_bucket, job, words, *self._facts, bucket, *held, **place)

        # Excerpts add up to several times the corpus, so they are made only as threads become free.
        futures = look_ahead(map(submit, buckets, cycle(workers or [None])), self._threads)
        return map(_done, futures), len(buckets)

    def map_pools(self, job: Callable[..., Any], held: Sequence[Any]) -> list["Future"]:
        """Begin `job(pool, workers, *held)` for each stream."""
        return [self._start(_on_stream, job, stream, *self._facts, *held) for stream in self._streams]

    def sample(self, job: Callable[[Pool, Ints], Any], size: int) -> "Future":
        """See `Store.sample`."""
        positions = self._start(evenly_spaced, self._size, size)
        return self._start(
            _on_sample, job, self._excerpt(_with_positions, positions), *self._facts, positions
        )

    def _threads(self) -> int:
        return max(sum(self._client.nthreads().values()), 1)

    def _excerpt(self, cut: Callable[..., Stream], wanted: Any) -> "Future":
        parts = self._client.map(cut, self._streams, self._offsets, [wanted] * len(self._streams), pure=False)
        return self._start(Stream.join, parts)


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
    job: Callable[..., Result], stream: Stream, lemmas: Lemmas, settings: Mining, bucket: Bucket, *held: Any
) -> Result:
    pool = pool_of(lemmas, stream, settings)
    return pool.map_shares(lambda *own: job(*own, *held), [bucket], Workers(1), "")[0]


def _on_stream(
    job: Callable[..., Result], stream: Stream, lemmas: Lemmas, settings: Mining, *held: Any
) -> Result:
    return job(pool_of(lemmas, stream, settings, stream.occurrences(lemmas)), Workers(1), *held)


def _on_sample(
    job: Callable[[Pool, Ints], Result], excerpt: Stream, lemmas: Lemmas, settings: Mining, positions: Ints
) -> Result:
    places = np.flatnonzero(np.isin(excerpt.words.token, positions)).astype(np.int32)
    return job(pool_of(lemmas, excerpt, settings), places)
