"""Seeds: chains of words, with or without gaps between them, that occur often enough to be worth aligning."""

from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.kernels.instructions import prefetch
from mwe_align.kernels.jit import lean

_AHEAD = 16
# What is noted for each word that follows the seed at hand.
_COUNT, _SIZE, _LATEST, _GAP_START, _GAP_LENGTH, _CURSOR = range(6)


class Extended(NamedTuple):
    """Seed k is seed `parents[k]` and then `words[k]`. It occurs at `spans[bounds[k]:bounds[k + 1]]`."""

    parents: Ints
    words: Ints
    counts: Ints
    bounds: Ints
    spans: Ints


def group_by_value(values: Ints, size: int) -> tuple[Ints, Ints]:
    """A stable counting sort: the indices of each value in `range(size)`, and where each value's start."""
    order, bounds = np.empty(len(values), np.int32), np.zeros(size + 2, np.int64)
    _group(values.astype(np.int32, copy=False), order, bounds)
    return order[: bounds[-1]], bounds[:-1]


def extend_seeds(
    stream: tuple[Ints, Ints, Ints], bounds: Ints, spans: Ints, min_count: int, lemmas: int, max_gap: int
) -> Extended:
    """Lengthen each seed by every lemma below `lemmas` that often follows it, at once or after a filler.

    `stream` is (lemma, fill, weight); bit k of `fill[p]` says that the k words from p may be skipped.
    Seed k occurs at the (first, last) rows `bounds[k]:bounds[k + 1]` of `spans`.
    A seed that skips the same words everywhere is left out: no alignment would leave them unmatched.
    """
    room = len(spans) * (max_gap + 1)  # pages that are never touched cost nothing
    seeds, new_bounds = np.empty((room, 3), np.int32), np.zeros(room + 1, np.int64)
    new_spans, links = np.empty((room, 2), np.int32), np.empty((room, 3), np.int32)
    tally = np.zeros((lemmas, 6), np.int32)
    found = _extend(*stream, bounds, spans, min_count, max_gap, tally, links, seeds, new_bounds, new_spans)
    parents, words, counts = seeds[:found].T.copy()
    return Extended(parents, words, counts, new_bounds[: found + 1].copy(), new_spans[: new_bounds[found]])


@lean
def _group(values: Ints, order: Ints, bounds: Ints) -> None:
    for at in range(len(values)):
        if 0 <= values[at] < len(bounds) - 2:
            bounds[values[at] + 2] += 1
    for value in range(2, len(bounds)):
        bounds[value] += bounds[value - 1]
    for at in range(len(values)):
        if 0 <= values[at] < len(bounds) - 2:
            order[bounds[values[at] + 1]] = at
            bounds[values[at] + 1] += 1


@lean
def _extend(
    lemma: Ints,
    fill: Ints,
    weight: Ints,
    bounds: Ints,
    spans: Ints,
    min_count: int,
    max_gap: int,
    tally: Ints,
    links: Ints,
    seeds: Ints,
    new_bounds: Ints,
    new_spans: Ints,
) -> int:
    """A link is a word that follows one occurrence, with that occurrence's new first and last positions."""
    found = 0
    for seed in range(len(bounds) - 1):
        used = 0
        for member in range(bounds[seed], bounds[seed + 1]):
            if member + _AHEAD < len(spans):
                prefetch(lemma, spans[member + _AHEAD, 1] + 2)
                prefetch(fill, spans[member + _AHEAD, 1] + 1)
                prefetch(weight, spans[member + _AHEAD, 1] + 1)
            after = spans[member, 1] + 1
            allowed = fill[after] & (2 << max_gap) - 1
            gap = -1
            while allowed >> gap + 1:
                gap += 1
                word = lemma[after + gap]
                if not allowed >> gap & 1 or word >= len(tally) or tally[word, _LATEST] == member + 1:
                    continue
                if tally[word, _SIZE] == 0:
                    tally[word, _GAP_START], tally[word, _GAP_LENGTH] = after, gap
                elif tally[word, _GAP_LENGTH]:
                    same = gap == tally[word, _GAP_LENGTH]
                    for offset in range(gap * same):
                        same &= lemma[tally[word, _GAP_START] + offset] == lemma[after + offset]
                    tally[word, _GAP_LENGTH] *= same
                tally[word, _COUNT] += weight[after]
                tally[word, _SIZE] += 1
                tally[word, _LATEST] = member + 1
                links[used, 0], links[used, 1], links[used, 2] = word, spans[member, 0], after + gap
                used += 1
        for link in range(used):
            word = links[link, 0]
            if tally[word, _COUNT] < min_count or tally[word, _GAP_LENGTH]:
                continue
            if tally[word, _SIZE]:
                seeds[found, 0], seeds[found, 1], seeds[found, 2] = seed, word, tally[word, _COUNT]
                tally[word, _CURSOR] = new_bounds[found]
                new_bounds[found + 1] = new_bounds[found] + tally[word, _SIZE]
                tally[word, _SIZE] = 0
                found += 1
            row = tally[word, _CURSOR]
            new_spans[row, 0], new_spans[row, 1] = links[link, 1], links[link, 2]
            tally[word, _CURSOR] += 1
        for link in range(used):
            tally[links[link, 0], _COUNT] = tally[links[link, 0], _SIZE] = 0
    return found
