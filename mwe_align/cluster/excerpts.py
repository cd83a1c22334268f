"""Gathers on one worker, from every shard, the contexts of the lemmas that it is to mine."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from mwe_align.base.arrays import bounds_of, split_groups
from mwe_align.base.parallel import Result
from mwe_align.base.settings import Mining
from mwe_align.cluster.shards import Stream
from mwe_align.kernels.links import CROSSED
from mwe_align.mining.lemmas import Lemmas, Share
from mwe_align.mining.pool import Pool
from mwe_align.patterns.words import BARRIER

BUCKETS = 64  # more would not help: one preposition can hold a fortieth of the words


def buckets_of(lemmas: Lemmas) -> list[list[Share]]:
    """Group the lemmas' shares into buckets with about as many words in each. A bucket is one task."""
    shares, words_before = lemmas.shares, bounds_of(lemmas.tags.sum(axis=1))
    bounds = words_before[[0, *(high for _, high in shares)]]
    return [shares[low:high] for low, high in split_groups(bounds, int(bounds[-1]) // BUCKETS + 1)]


def excerpt(stream: Stream, offset: int, bucket: Sequence[Share]) -> Stream:
    """All that mining sees of the bucket's lemmas in this stream, which starts at `offset` of the whole.

    That is each of their clauses, with those that a link joins to it.
    In the result, `token` holds each word's position in the whole.
    """
    lemma = stream.words.lemma
    found = np.flatnonzero((lemma >= bucket[0][0]) & (lemma < bucket[-1][1]))
    barriers = np.flatnonzero((lemma == BARRIER) & (stream.words.links & CROSSED == 0))
    is_wanted = np.zeros(len(barriers) - 1, np.bool_)
    is_wanted[barriers.searchsorted(found) - 1] = True
    rows = np.flatnonzero(np.concatenate([[True], np.repeat(is_wanted, np.diff(barriers))]))
    return stream.with_columns(
        [(rows + offset).astype(np.int32), *(each[rows] for each in stream.columns()[1:])]
    )


def mine_bucket(
    job: Callable[[Pool, Share], Result],
    lemmas: Lemmas,
    settings: Mining,
    bucket: Sequence[Share],
    *parts: Stream,
) -> list[Result]:
    """Join the excerpts of all shards, and return the result of `job` for each share of the bucket."""
    columns = zip(*(part.columns() for part in parts), strict=True)
    joined = parts[0].with_columns(
        [np.concatenate([each[0][:1], *(part[1:] for part in each)]) for each in columns]
    )
    pool = replace(joined.pool(lemmas, settings), origin=joined.words.token)
    return [job(pool, share) for share in bucket]
