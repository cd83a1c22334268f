"""Grows exact copies across changed, dropped and added words, with the aligner of `reuse` and `locate`."""

import numpy as np

from mwe_align.base.arrays import Flags, Ints, run_bounds
from mwe_align.spans.seeding import Aligner, Texts

# One more equal word pays for one changed, dropped or added word. A gap of k words costs 1 + 2k.
_MATCH, _COSTS, _WINDOW = 4, (3, 1, 2, 0), 32
_FIRM_LENGTH = 4  # an exact copy of so many tokens is not chance, so no neighbour may take it apart


def grow(origin: Ints, copy: Ints, sources: Texts, target: Ints, is_joined: Flags) -> None:
    """Extend each exact copy, longest first, on both sides for as long as it aligns with its source.

    So all of `it closed in May` is one span from `it opened in May`. Tokens are numbered as for
    `kernels/copy_matching.py`. For each of the target's, `origin` has its place in the sources or -1, and
    `copy` a number for its copy. Both are changed in place. `is_joined` says which continue a word.
    """
    aligner = Aligner.of(np.full(len(target), _MATCH), _COSTS, _WINDOW)
    bounds, exact, old = run_bounds(copy), origin.copy(), copy.copy()
    lengths = np.diff(bounds) * (exact[bounds[:-1]] >= 0)
    is_firm, taken = np.repeat(lengths >= _FIRM_LENGTH, np.diff(bounds)), bytearray(len(target))
    origin[:] = -1
    for number in np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)].tolist():
        if (start := taken.find(0, bounds[number], bounds[number + 1])) < 0:
            continue
        low, high = taken.rfind(1, 0, start) + 1, taken.find(1, start) % (len(target) + 1)
        if min(high, bounds[number + 1]) - start == 1:
            low, high = start, start + 1
        while True:
            room, anchor = Texts(target[low:high], np.array([0, high - low])), np.array([start - low])
            ((first, last, *_),), partner = aligner.extend(
                room, sources, anchor, anchor, exact[start : start + 1]
            )
            reached = (old[low:high] >= old[low + first]) & (old[low:high] <= old[low + last - 1])
            broken = low + np.flatnonzero(reached & is_firm[low:high] & (partner < 0))
            if not len(broken):
                break
            low = max([low, *old.searchsorted(old[broken[broken < start][-1:]], "right")])
            high = min([high, *old.searchsorted(old[broken[broken > start][:1]])])
        drop_parts_of_words(partner, is_joined[low:high])
        first, last = np.flatnonzero(partner >= 0)[[0, -1]] + [0, 1]
        own = slice(low + first, low + last)
        origin[own], copy[own], taken[own] = partner[first:last], old[start], b"\1" * (last - first)


def drop_parts_of_words(origin: Ints, is_joined: Flags) -> None:
    """Take the origins from each word of several tokens, as in Chinese, that is not copied in one piece."""
    if is_joined.any():
        word, before = np.cumsum(~is_joined), np.roll(origin, 1)
        origin[np.isin(word, word[is_joined & ((before < 0) | (origin != before + 1))])] = -1
