"""Reads the columns of star alignments: which are words, and what stands between those."""

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.tags import Tag
from mwe_align.kernels.instructions import prefetch
from mwe_align.kernels.jit import lean

# What is counted for each word of a pattern: the members in which it is a verb, those with any word
# between it and the next, and those with more there than adverbs.
AS_VERB, GAPPED, FILLED = range(3)
_TOO_LONG = -2
_VERB, _ADV = int(Tag.VERB), int(Tag.ADV)


def agree_columns(
    lemma: Ints,
    tag: Ints,
    segments: Ints,
    bounds: Ints,
    column: Ints,
    percent: int,
    seeds: Ints,
    optional: Flags,
) -> tuple[Ints, Ints]:
    """For each set, the lemmas that `percent` (over 50) of its members have in one column, and their counts.

    An `optional` lemma counts only if it is in the set's row of `seeds`, of shape (sets, max_length).
    Returns lemmas of shape (sets, max_length), padded with -1 and empty if there are too many,
    and counts of shape (sets, max_length, 3). `column` is as `star_align` returns it.
    """
    sets, max_length = seeds.shape
    words = np.full((sets, max_length), -1, np.int32)
    counts = np.zeros((sets, max_length, 3), np.int32)
    scratch = np.empty((3, column.max(initial=0) + 1), np.int32)
    _agree(lemma, tag, segments, bounds, column, percent, seeds, optional, scratch, words, counts)
    words[words[:, -1] == _TOO_LONG] = -1
    return words, counts


@lean
def _agree(
    lemma: Ints,
    tag: Ints,
    segments: Ints,
    bounds: Ints,
    column: Ints,
    percent: int,
    seeds: Ints,
    optional: Flags,
    scratch: Ints,
    words: Ints,
    counts: Ints,
) -> None:
    leader, lead, place = scratch[0], scratch[1], scratch[2]
    max_length, done = words.shape[1], 0
    for group in range(len(words)):
        low, high = bounds[group], bounds[group + 1]
        end, width = done, 0
        for member in range(low, high):
            prefetch(lemma, segments[member, 0])
            prefetch(tag, segments[member, 0])
            end += segments[member, 1] - segments[member, 0]
            width = max(width, column[end - 1] + 1)

        # Boyer and Moore's majority vote, then a count of the one lemma that can have a majority.
        for counting in range(2):
            for here in range(width):
                lead[here] = 0
            at = done
            for member in range(low, high):
                for position in range(segments[member, 0], segments[member, 1]):
                    here = column[at]
                    if not counting and lead[here] == 0:
                        leader[here] = lemma[position]
                    lead[here] += 1 if leader[here] == lemma[position] else counting - 1
                    at += 1
        length = 0
        for here in range(width):
            agreed = lead[here] * 100 >= percent * (high - low)
            if agreed and optional[leader[here]]:
                agreed = False
                for word in range(max_length):
                    agreed |= seeds[group, word] == leader[here]
            length += agreed
            place[here] = length - 1  # the last word at or before this column
            if not agreed:
                leader[here] = -1
            elif length <= max_length:
                words[group, length - 1] = leader[here]

        at, done = done, end
        if length > max_length:
            words[group, max_length - 1] = _TOO_LONG
            continue
        for member in range(low, high):
            gapped = filled = -1
            for position in range(segments[member, 0], segments[member, 1]):
                word = place[column[at]]
                if leader[column[at]] >= 0:
                    counts[group, word, AS_VERB] += tag[position] == _VERB
                elif word >= 0:
                    counts[group, word, GAPPED] += gapped != word
                    gapped = word
                    if tag[position] != _ADV:
                        counts[group, word, FILLED] += filled != word
                        filled = word
                at += 1
