"""Seeds: chains of words, with or without gaps between them, that occur often enough to be worth aligning."""

import numpy as np

from mwe_align.arrays import Ints
from mwe_align.kernels.jit import inline, kernel


@kernel
def group_by_value(values: Ints, size: int) -> tuple[Ints, Ints]:
    """A stable counting sort: the indices of each value in `range(size)`, and where each value's start."""
    bounds = np.zeros(size + 2, np.int64)
    for value in values:
        if value >= 0:
            bounds[value + 2] += 1
    for value in range(size):
        bounds[value + 2] += bounds[value + 1]
    order = np.empty(bounds[-1], np.int32)
    for at, value in enumerate(values):
        if value >= 0:
            order[bounds[value + 1]] = at
            bounds[value + 1] += 1
    return order, bounds[:-1]


@inline
def _same_gap(lemma: Ints, one: int, other: int, length: int) -> bool:
    same = True
    for offset in range(length):
        same &= lemma[one + offset] == lemma[other + offset]
    return same


@kernel
def extend_seeds(
    lemma: Ints, fill: Ints, weight: Ints, bounds: Ints, spans: Ints, min_count: int, tally: Ints
) -> tuple[Ints, Ints, Ints, Ints]:
    """Lengthen each seed by every word that follows it often enough, at once or after a slot's filler.

    Seed k occurs at the (first, last) rows `bounds[k]:bounds[k + 1]` of `spans`. Bit k of `fill[p]` says
    that the k words from p may be skipped. `tally` is scratch, all zero, with a row of six per lemma.
    Returns the longer seeds' parents, last words, bounds and spans.

    A seed that skips the same words everywhere is left out: no alignment would leave them unmatched.
    """
    room = 0
    for member in range(len(spans)):
        allowed = fill[spans[member, 1] + 1]
        while allowed:
            room, allowed = room + 1, allowed & (allowed - 1)
    parents, words = np.empty(room, np.int32), np.empty(room, np.int32)
    new_bounds, new_spans = np.zeros(room + 1, np.int64), np.empty((room, 2), np.int32)
    links = np.empty((room, 3), np.int32)  # word, first, last
    count, size, latest, gap_start, gap_length, cursor = range(6)
    seeds = 0
    for seed in range(len(bounds) - 1):
        used = 0
        for member in range(bounds[seed], bounds[seed + 1]):
            after = spans[member, 1] + 1
            for gap in range(8):
                if not fill[after] >> gap & 1 or tally[lemma[after + gap], latest] == member + 1:
                    continue
                word = lemma[after + gap]
                if tally[word, size] == 0:
                    tally[word, gap_start], tally[word, gap_length] = after, gap
                elif gap != tally[word, gap_length] or not _same_gap(lemma, tally[word, gap_start], after, gap):
                    tally[word, gap_length] = 0
                tally[word, count] += weight[after]
                tally[word, size] += 1
                tally[word, latest] = member + 1
                links[used, 0], links[used, 1], links[used, 2] = word, spans[member, 0], after + gap
                used += 1
        for link in range(used):
            word = links[link, 0]
            if tally[word, count] < min_count or tally[word, gap_length]:
                continue
            if tally[word, size]:
                parents[seeds], words[seeds], tally[word, cursor] = seed, word, new_bounds[seeds]
                new_bounds[seeds + 1] = new_bounds[seeds] + tally[word, size]
                tally[word, size] = 0
                seeds += 1
            row = tally[word, cursor]
            new_spans[row, 0], new_spans[row, 1] = links[link, 1], links[link, 2]
            tally[word, cursor] += 1
        for link in range(used):
            word = links[link, 0]
            tally[word, count] = tally[word, size] = tally[word, latest] = 0
    return parents[:seeds].copy(), words[:seeds].copy(), new_bounds[: seeds + 1].copy(), new_spans[: new_bounds[seeds]]
