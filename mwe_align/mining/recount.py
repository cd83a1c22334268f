"""Counts any patterns in a Store, once mining is over: the parts of expressions, or another corpus's."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from mwe_align.base.arrays import Ints, positions_within
from mwe_align.base.held import Held
from mwe_align.base.rows import Table
from mwe_align.kernels.search import ANY_WORD
from mwe_align.mining.count import count_frames, count_patterns
from mwe_align.mining.lemmas import Lemmas
from mwe_align.mining.pool import Pool
from mwe_align.mining.shares import Share
from mwe_align.mining.store import Store
from mwe_align.patterns.pattern import NO_WORD, Patterns


@dataclass(frozen=True)
class _Asked(Table):
    rows: Ints  # among all the patterns
    patterns: Patterns


@dataclass(frozen=True)
class _Answered(Table):
    rows: Ints
    counts: Ints


def count_held(store: Store, patterns: Held[Patterns], any_order: bool = False) -> Held[Ints]:
    """The count of each pattern. They may repeat, and may be single words.

    Reordered matches count only with `any_order`.
    """
    job = partial(_count_share, frames=store.settings.frames, any_order=any_order)
    answered = store.map_shares(job, "counting", partial(store.start, _starting_in, patterns))
    return store.start(_in_own_order, store.held_lemmas, patterns, *answered)


def count_any(store: Store, patterns: Patterns, any_order: bool = False) -> Ints:
    """`count_held`, for patterns that are in this process."""
    return count_held(store, store.start(Patterns, patterns.words, patterns.slots), any_order).result()


def keep_words(patterns: Patterns, kept: int) -> Patterns:
    """The patterns with only the words whose bits are set in `kept`. All must be of one length.

    A word dropped from an end takes its slot with it. One dropped from the inside leaves room for any word.
    """
    first, end = (kept & -kept).bit_length() - 1, kept.bit_length()
    words = np.full_like(patterns.words, NO_WORD)
    for place in range(first, end):
        words[:, place - first] = patterns.words[:, place] if kept >> place & 1 else ANY_WORD
    return Patterns(words, patterns.slots >> first & (1 << end - first - 1) - 1)


def _starting_in(patterns: Patterns, share: Share) -> _Asked:
    rows = positions_within(patterns.words[:, 0], *share)
    rows = rows[patterns.words[rows, 1] != NO_WORD]
    return _Asked(rows, patterns[rows])


def _count_share(pool: Pool, share: Share, asked: _Asked, frames: bool, any_order: bool) -> _Answered:
    asked = asked[positions_within(asked.patterns.words[:, 0], *share)]
    _, first, inverse = np.unique(asked.patterns.keys, return_index=True, return_inverse=True)
    distinct = asked.patterns[first]
    counts = count_frames(pool, distinct) if frames else count_patterns(pool, distinct, any_order)
    return _Answered(asked.rows, counts[inverse])


def _in_own_order(lemmas: Lemmas, patterns: Patterns, *answered: _Answered) -> Ints:
    counts = np.where(patterns.words[:, 1] == NO_WORD, lemmas.count[patterns.words[:, 0]], 0)
    for each in answered:
        counts[each.rows] = each.counts
    return counts
