"""Counts the words that stand at some distance after a phrase, and at the same distance before it."""

from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.kernels.frame_search import WIDEST_SLOT
from mwe_align.kernels.jit import lean

SLOT_WIDTHS = (1, 3, 8, WIDEST_SLOT)  # a partner is counted for each of these that has room for its slot
AFTER, BEFORE = range(2)
_WIDTHS = len(SLOT_WIDTHS)
_LATEST, _WEIGHT = 2 * _WIDTHS, 2 * _WIDTHS + 1


class Partners(NamedTuple):
    """Words that follow phrases across a slot. The first three arrays have a row for each such pair."""

    phrase: Ints
    word: Ints
    counts: Ints  # [pair, side, width]: the occurrences of the phrase that have the word there
    seen: Ints  # [phrase, side, width]: how many words stand there, in all
    sampled: Ints  # for each phrase, the occurrences that were looked at


def count_partners(
    lemma: Ints,
    weight: Ints,
    spans: Ints,
    low: Ints,
    high: Ints,
    lemmas: int,
    least: tuple[int, float],
    most: Ints | int,
) -> Partners:
    """The partners below `lemmas` of each phrase k, which occurs at the rows `low[k]:high[k]` of `spans`.

    `lemma` is negative between sentences. Of each phrase, `most` evenly spaced occurrences are looked at.
    A partner follows `least` of them: a count, and a share. A word next to the phrase does not count.
    """
    sampled, room = np.minimum(high - low, most), 4 * len(low) + 16
    width_of = np.searchsorted(SLOT_WIDTHS, np.arange(WIDEST_SLOT + 1))
    while True:
        rows, seen = np.empty((room, 2 + 2 * _WIDTHS), np.int32), np.zeros((len(low), 2, _WIDTHS), np.int64)
        scratch = np.zeros((lemmas, _WEIGHT + 1), np.int32), np.empty(lemmas, np.int32)
        count = _count(
            lemma,
            weight,
            spans,
            low,
            high,
            sampled,
            least[0],
            float(least[1]),
            width_of,
            *scratch,
            seen,
            rows,
        )
        if count <= room:
            counts = rows[:count, 2:].reshape(-1, 2, _WIDTHS).cumsum(axis=2)
            return Partners(rows[:count, 0], rows[:count, 1], counts, seen.cumsum(axis=2), sampled)
        room = count


@lean
def _count(
    lemma: Ints,
    weight: Ints,
    spans: Ints,
    low: Ints,
    high: Ints,
    sampled: Ints,
    min_count: int,
    min_share: float,
    width_of: Ints,
    tally: Ints,
    touched: Ints,
    seen: Ints,
    rows: Ints,
) -> int:
    count = 0
    for phrase in range(len(low)):
        used = 0
        for member in range(sampled[phrase]):
            row = low[phrase] + member * (high[phrase] - low[phrase]) // sampled[phrase]
            for side in range(2):
                step, at, stamp = 1 - 2 * side, spans[row, 1 - side], 2 * member + side + 1
                for slot in range(WIDEST_SLOT + 1):
                    at += step
                    word = lemma[at]
                    if word < 0:
                        break
                    seen[phrase, side, width_of[slot]] += slot > 0
                    if word >= len(tally) or tally[word, _LATEST] == stamp:
                        continue
                    if tally[word, _LATEST] == 0:
                        touched[used] = word
                        used += 1
                    tally[word, _LATEST] = stamp
                    if slot:
                        tally[word, side * _WIDTHS + width_of[slot]] += 1
                        tally[word, _WEIGHT] += weight[at] * (side == AFTER)
        for word in touched[:used]:
            after = 0
            for width in range(_WIDTHS):
                after += tally[word, width]
            if tally[word, _WEIGHT] >= min_count and after >= min_share * sampled[phrase]:
                if count < len(rows):
                    rows[count, 0], rows[count, 1] = phrase, word
                    for column in range(2 * _WIDTHS):
                        rows[count, 2 + column] = tally[word, column]
                count += 1
            for column in range(tally.shape[1]):
                tally[word, column] = 0
    return count
