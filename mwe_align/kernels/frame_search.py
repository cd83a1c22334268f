"""The matcher's kernel for frames, whose slots are wide and never empty. It sees no punctuation."""

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.kernels.jit import lean, plain
from mwe_align.kernels.search import ANY_WORD

WIDEST_SLOT = 20


def find_frames(lemma: Ints, words: Ints, slots: Ints, anchors: Ints, low: Ints, high: Ints) -> Ints:
    """Rows of (frame, then each word's position), with the last position repeated to the width of `words`.

    `lemma` is negative between sentences and at both ends. Only the sentences that hold the ascending
    positions `anchors[low[k]:high[k]]` are searched for frame k. Its matches do not overlap. Each run of its
    words takes the nearest place after the run before, and the first run the nearest before the second.
    """
    room = 1024
    while True:
        found = np.empty((room, 1 + words.shape[1]), np.int32)
        count = _find(lemma, words, slots, anchors, low, high, np.empty(words.shape[1], np.int64), found)
        if count <= room:
            return found[:count]
        room = count


@lean
def _find(
    lemma: Ints, words: Ints, slots: Ints, anchors: Ints, low: Ints, high: Ints, path: Ints, found: Ints
) -> int:
    count = 0
    for frame in range(len(words)):
        own, at, length = words[frame], 0, 0
        while length < len(own) and own[length] != -1:
            length += 1
        for anchor in anchors[low[frame] : high[frame]]:
            if anchor < at:
                continue
            at = anchor
            while lemma[at - 1] >= 0:
                at -= 1
            while lemma[at] >= 0:
                if lemma[at] == own[0] and _match(lemma, own, length, slots[frame], at, path):
                    if count < len(found):
                        found[count, 0] = frame
                        for place in range(len(own)):
                            found[count, 1 + place] = path[min(place, length - 1)]
                    count += 1
                    at = path[length - 1]
                at += 1
    return count


@plain
def _stands_at(lemma: Ints, own: Ints, first: int, size: int, at: int) -> bool:
    for step in range(size):
        if lemma[at + step] != own[first + step] and (own[first + step] != ANY_WORD or lemma[at + step] < 0):
            return False
    return True


@plain
def _match(lemma: Ints, own: Ints, length: int, slots: int, start: int, path: Ints) -> bool:
    """Whether the frame stands in the text from `start` on. If so, `path` has its words' positions."""
    first = opening = 0
    while first < length:
        size = 1
        while first + size < length and not slots >> first + size - 1 & 1:
            size += 1
        at = path[first - 1] + 1 if first else start
        if first == 0:
            opening = size
            if not _stands_at(lemma, own, 0, size, at):
                return False
        else:
            while True:
                if lemma[at] < 0 or at - path[first - 1] > WIDEST_SLOT:
                    return False
                at += 1
                if _stands_at(lemma, own, first, size, at):
                    break
        for step in range(size):
            path[first + step] = at + step
        first += size
    if opening < length:
        for at in range(start + 1, path[opening] - opening):
            if _stands_at(lemma, own, 0, opening, at):
                for step in range(opening):
                    path[step] = at + step
    return True
