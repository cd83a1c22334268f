"""The matcher's kernel for frames, whose slots are wide and never empty. It sees no punctuation."""

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.kernels.instructions import prefetch
from mwe_align.kernels.jit import lean, plain
from mwe_align.kernels.search import ANY_WORD, WordClasses

WIDEST_SLOT = 20
_AHEAD = 12


def find_frames(
    lemma: Ints,
    words: Ints,
    slots: Ints,
    positions: Ints,
    bounds: Ints,
    width: int = 0,
    classes: WordClasses | None = None,
) -> Ints:
    """Rows of (frame, then each word's position), cut or padded with the last to `width`, or that of `words`.

    `lemma` is negative between sentences and at both ends. Lemma x stands at the ascending
    `positions[bounds[x]:bounds[x + 1]]`. A frame's matches do not overlap. Each run of its words takes the
    nearest place after the run before, and the first run the nearest before the second.
    """
    # Only the words before one run are searched: that of a rare word, which is rarer still in company.
    counts = np.where(words < 0, np.inf, np.diff(bounds).take(words, mode="clip"))
    is_tied = (
        (slots[:, None] >> np.arange(words.shape[1] - 1) & 1 == 0)
        & (words[:, :-1] >= 0)
        & (words[:, 1:] >= 0)
    )
    counts[:, :-1] /= 1 + 3 * is_tied
    counts[:, 1:] /= 1 + 3 * is_tied
    anchor, room = counts.argmin(axis=1), 1 << 21  # pages that are never touched cost nothing
    while True:
        found = np.empty((room, 1 + (width or words.shape[1])), np.int32)
        count = _find(
            lemma, classes, words, slots, positions, bounds, anchor, np.empty(words.shape[1], np.int64), found
        )
        if count <= room:
            return found[:count]
        room = count


@lean
def _find(
    lemma: Ints,
    classes: WordClasses | None,
    words: Ints,
    slots: Ints,
    positions: Ints,
    bounds: Ints,
    anchor: Ints,
    path: Ints,
    found: Ints,
) -> int:
    count = 0
    for frame in range(len(words)):
        own, at, length = words[frame], 0, 0
        while length < len(own) and own[length] != -1:
            length += 1
        place = first = last = anchor[frame]
        while first > 0 and not slots[frame] >> first - 1 & 1:
            first -= 1
        while last + 1 < length and not slots[frame] >> last & 1:
            last += 1
        reach = 0  # how far before that run a match may start, however long the sentence is
        for word in range(first):
            reach += 1 + WIDEST_SLOT * (slots[frame] >> word & 1)
        for row in range(bounds[own[place]], bounds[own[place] + 1]):
            prefetch(lemma, positions[min(row + _AHEAD, len(positions) - 1)])
            start = positions[row] - (place - first)
            if start < at or not _stands_at(lemma, classes, own, first, last + 1 - first, start):
                continue
            earliest, at = max(at, start - reach), start
            while at > earliest and lemma[at - 1] >= 0:
                at -= 1
            while at <= start - first:
                if _is(lemma[at], classes, own[0]) and _match(
                    lemma, classes, own, length, slots[frame], at, path
                ):
                    if count < len(found):
                        found[count, 0] = frame
                        for column in range(found.shape[1] - 1):
                            found[count, 1 + column] = path[min(column, length - 1)]
                    count += 1
                    at = path[length - 1]
                at += 1
    return count


@plain
def _is(lemma: int, classes: WordClasses | None, word: int) -> bool:
    if classes is not None:
        met = False
        for each in range(classes.bounds[max(lemma, 0)], classes.bounds[lemma + 1]):
            met |= classes.words[each] == word
        return met
    return lemma == word or (word == ANY_WORD and lemma >= 0)


@plain
def _stands_at(lemma: Ints, classes: WordClasses | None, own: Ints, first: int, size: int, at: int) -> bool:
    for step in range(size):  # noqa: SIM110 (Numba has no generators)
        if not _is(lemma[at + step], classes, own[first + step]):
            return False
    return True


@plain
def _match(
    lemma: Ints, classes: WordClasses | None, own: Ints, length: int, slots: int, start: int, path: Ints
) -> bool:
    """Whether the frame stands in the text from `start` on. If so, `path` has its words' positions."""
    first = opening = 0
    while first < length:
        size = 1
        while first + size < length and not slots >> first + size - 1 & 1:
            size += 1
        at = path[first - 1] + 1 if first else start
        if first == 0:
            opening = size
            if not _stands_at(lemma, classes, own, 0, size, at):
                return False
        else:
            while True:
                if lemma[at] < 0 or at - path[first - 1] > WIDEST_SLOT:
                    return False
                at += 1
                if _stands_at(lemma, classes, own, first, size, at):
                    break
        for step in range(size):
            path[first + step] = at + step
        first += size
    if opening < length:
        for at in range(start + 1, path[opening] - opening):
            if _stands_at(lemma, classes, own, 0, opening, at):
                for step in range(opening):
                    path[step] = at + step
    return True
