"""Exact counts and statistics of patterns, by the matcher."""

import numpy as np

from mwe_align.base.arrays import Ints, expand_ranges
from mwe_align.extraction.mining.pool import Pool
from mwe_align.extraction.mining.table import Candidates
from mwe_align.kernels.frame_search import find_frames
from mwe_align.kernels.seeds import group_by_value
from mwe_align.kernels.statistics import Citing, gather_statistics
from mwe_align.patterns.matcher import TrieMatcher, unpack_positions
from mwe_align.patterns.pattern import Patterns

DESCRIBING = 5  # with fewer matches in the pattern's own order, the others help to describe it
MOST_DESCRIBING = 200  # evenly spaced matches stand for more


def count_candidates(pool: Pool, patterns: Patterns, min_count: int) -> Candidates:
    """Match distinct patterns, and return as Candidates those that occur `min_count` times or more."""
    packed, moved = _find_packed(pool, patterns)
    in_order, reordered = (_counts(pool, rows, len(patterns)) for rows in (packed, moved))
    gapped = _counts(pool, packed[np.flatnonzero(packed[:, 3])], len(patterns))
    frequent = in_order + reordered >= min_count
    new_number = np.where(frequent, np.cumsum(frequent) - 1, -1).astype(np.int32)
    distinct = [np.bincount(rows[:, 0], minlength=len(patterns)) for rows in (packed, moved)]
    patterns, width = patterns[frequent], patterns.words.shape[1]
    moved = moved[(frequent & (distinct[0] < DESCRIBING))[moved[:, 0]]]
    places = moved[:, 1:].take(np.arange(width), 1, mode="clip")
    if len(moved):
        packed = np.vstack(
            [packed, np.column_stack([moved[:, :2], moved[:, -1], -1 - np.arange(len(moved))])]
        )
    order, bounds = group_by_value(new_number[packed[:, 0]], len(patterns))
    order, bounds = _sample(order, bounds)
    packed = packed.take(order, 0)
    rows = np.column_stack([packed[:, 1:], pool.in_corpus(packed[:, 1])])
    profile = pool.lemmas.profile
    citing = Citing(
        profile.head_last, profile.base_form_votes, profile.declines, bool(profile.any_possessive)
    )
    length = patterns.length.astype(np.int32)
    seen = gather_statistics(pool.text, rows, places, bounds, length, citing)

    def positions(rows: Ints) -> Ints:
        unpacked, is_moved = unpack_positions(rows, width), rows[:, 3] < 0
        unpacked[is_moved] = places[-1 - rows[is_moved, 3]]
        return pool.in_corpus(unpacked).astype(np.int32)

    model, example = (positions(packed[at]) for at in seen.chosen.T)
    totals = np.stack([in_order + reordered, gapped, reordered, distinct[0] + distinct[1]])[:, frequent]
    count, gapped, reordered, in_distinct = totals.astype(np.int32)
    return Candidates(
        patterns.words,
        patterns.slots,
        length,
        seen.tags,
        count=count,
        gapped=gapped,
        reordered=reordered,
        joined=np.zeros_like(count),
        distinct=in_distinct,
        position=example[:, 0].copy(),
        stats=seen.stats,
        edge_tags=seen.edge_tags,
        possessive=seen.possessive,
        model=model,
        example=np.column_stack([example.min(axis=1), example.max(axis=1)]),
    )


def _sample(order: Ints, bounds: Ints) -> tuple[Ints, Ints]:
    sizes = np.diff(bounds)
    taken = np.minimum(sizes, MOST_DESCRIBING)
    place, new_bounds = expand_ranges(np.zeros_like(taken), taken)
    return order[
        np.repeat(bounds[:-1], taken) + place * np.repeat(sizes, taken) // np.repeat(taken, taken)
    ], new_bounds


def count_patterns(pool: Pool, patterns: Patterns, any_order: bool) -> Ints:
    """The counts of distinct patterns of two words or more. Reordered matches count only with `any_order`."""
    if not any_order:
        starts, _ = pool.positions_of(np.unique(patterns.words[:, 0]))
        return TrieMatcher(patterns, pool.lemmas.possessive).count_in_order(pool.words, starts)
    in_order, reordered = (_counts(pool, rows, len(patterns)) for rows in _find_packed(pool, patterns))
    return in_order + reordered


def count_frames(pool: Pool, frames: Patterns) -> Ints:
    """How often each frame occurs in a pool of sentences."""
    return _counts(pool, frame_matches(pool, frames, width=1), len(frames))


def frame_matches(pool: Pool, frames: Patterns, width: int = 0) -> Ints:
    """Rows of (frame, then each word's position, or `width` of them). All the words must be frequent."""
    return find_frames(
        pool.words.lemma, frames.words, frames.slots, pool.positions, pool.position_bounds, width
    )


def _find_packed(pool: Pool, patterns: Patterns) -> tuple[Ints, Ints]:
    starts, _ = pool.positions_of(np.unique(patterns.words[:, 0]))
    return TrieMatcher(patterns, pool.lemmas.possessive).find_packed(pool.words, starts)


def _counts(pool: Pool, packed: Ints, patterns: int) -> Ints:
    return np.bincount(packed[:, 0], pool.words.weight.take(packed[:, 1]), patterns).astype(np.int64)
