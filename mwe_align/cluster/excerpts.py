"""Gathers on one worker, from every shard, the contexts of the words that it is to work on.

An excerpt is a Stream of whole clauses, whose `token` has each word's position in the whole corpus.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mwe_align.base.arrays import Ints, positions_within
from mwe_align.base.parallel import Result
from mwe_align.base.rows import join_rows
from mwe_align.base.settings import Mining
from mwe_align.kernels.stream import rows_around
from mwe_align.mining.lemmas import Lemmas
from mwe_align.mining.pool import Pool, pool_of
from mwe_align.mining.shares import Bucket, Share, lemmas_in
from mwe_align.mining.stream import Stream


def excerpt_of_lemmas(stream: Stream, offset: int, share: Share) -> Stream:
    """The clauses with these lemmas, of a stream that starts at `offset` of the whole."""
    return _around(stream, offset, positions_within(stream.words.lemma, *share))


def excerpt_at(stream: Stream, offset: int, positions: Ints) -> Stream:
    """The clauses with those positions of the whole that are words of this stream."""
    own = positions[slice(*positions.searchsorted([offset, offset + len(stream)]))] - offset
    return _around(stream, offset, own[stream.words.lemma[own] >= 0])


def _around(stream: Stream, offset: int, positions: Ints) -> Stream:
    words = stream.words
    rows = rows_around(words.lemma, words.links, positions)[offset > 0 :]  # neighbours share a barrier
    columns = [column.take(rows) for column in words.columns[1:]]
    return Stream(words.with_columns([(rows + offset).astype(np.int32), *columns]), stream.marks.take(rows))


def on_bucket(
    job: Callable[..., Result],
    lemmas: Lemmas,
    settings: Mining,
    bucket: Bucket,
    given: Sequence[Any],
    *parts: Stream,
) -> Result:
    """The results of `job` for the shares of a bucket, joined."""
    pool = _pool(lemmas, settings, parts)
    pool = pool.indexed() if settings.frames else pool.indexed_for(lemmas_in(bucket), lemmas.occurrences)
    return join_rows([job(pool, share, *given) for share in bucket])


def on_sample(
    job: Callable[[Pool, Ints], Result], lemmas: Lemmas, settings: Mining, positions: Ints, *parts: Stream
) -> Result:
    """The result of `job` for those of the positions that are words."""
    pool = _pool(lemmas, settings, parts)
    return job(pool, np.flatnonzero(np.isin(pool.words.token, positions)).astype(np.int32))


def _pool(lemmas: Lemmas, settings: Mining, parts: Sequence[Stream]) -> Pool:
    columns = zip(*(part.words.columns for part in parts), strict=True)
    words = parts[0].words.with_columns(list(map(np.concatenate, columns)))
    marks = np.concatenate([part.marks for part in parts])
    return pool_of(lemmas, Stream(words, marks, origin=words.token), settings)
