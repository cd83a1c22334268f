"""The matcher: a trie of patterns, walked from given positions of a word stream."""

from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.kernels.instructions import prefetch
from mwe_align.kernels.jit import inline, lean

ANY_WORD = -2  # in a pattern, after its first word
GAP_BITS = 3
_PLAIN, _SLOT, _WILD = 1, 2, 4  # kinds of edge that leave a node
_AHEAD = 8  # starts whose words are on their way from memory


class Trie(NamedTuple):
    """Patterns as a tree with a word on each edge, in flat arrays."""

    edges: Ints  # a hash table of rows (key, child); node 0 is the root
    leaving: Ints  # for each node, the kinds of edge that leave it
    pattern: Ints  # for each node, the pattern that ends there, or -1


def build_trie(words: Ints, slots: Ints) -> Trie:
    """The Trie of some patterns.

    `words` has a row for each, padded with -1, and `slots` a bit for each slot.
    """
    most = 1 + int(np.count_nonzero(words != -1))
    edges = np.zeros((2 << most.bit_length(), 2), np.int64)
    trie = Trie(edges, np.zeros(most, np.uint8), np.full(most, -1, np.int32))
    _insert(np.ascontiguousarray(words, np.int32), slots.astype(np.int32), *trie)
    return trie


def walk_trie(trie: Trie, lemma: Ints, fill: Ints, starts: Ints, patterns: int) -> Ints:
    """Rows of (pattern, first, last, gaps) for the matches that start at `starts`.

    Positions of one lemma must ascend. Each pattern's matches are leftmost, shortest and do not overlap;
    of equally short ones, that with the earliest words from the right wins. `gaps` holds the length of the
    gap after each word, GAP_BITS to a word. Bit k of `fill[p]` says that the k words from p may fill a slot.
    """
    room, depth = 3 * len(starts), 256
    while True:
        found, states = np.empty((room, 4), np.int64), np.empty((depth, 4), np.int64)
        count = _walk(*trie, lemma, fill, starts, np.zeros(patterns, np.int32), states, found)
        if 0 <= count <= room:
            return found[:count]
        room, depth = max(room, count), depth * (8 if count < 0 else 1)


@inline
def _key(node: int, word: int, slot: int) -> int:
    return (np.int64(node) << 32 | (word - ANY_WORD) << 1 | slot) + 1  # type: ignore[return-value]


@inline
def _cell(edges: Ints, key: int) -> int:
    cell = (key * 0x2545F4914F6CDD1D >> 34) & (len(edges) - 1)
    while edges[cell, 0] != key and edges[cell, 0] != 0:
        cell = (cell + 1) & (len(edges) - 1)
    return cell


@lean
def _insert(words: Ints, slots: Ints, edges: Ints, leaving: Ints, ends_here: Ints) -> None:
    nodes = 1
    for pattern in range(len(words)):
        node = 0
        for place in range(words.shape[1]):
            word = words[pattern, place]
            if word == -1:
                break
            slot = slots[pattern] << 1 >> place & 1
            leaving[node] |= (_SLOT if slot else _PLAIN) | (_WILD if word == ANY_WORD else 0)
            key = _key(node, word, slot)
            cell = _cell(edges, key)
            if edges[cell, 0] == 0:
                edges[cell, 0], edges[cell, 1] = key, nodes
                nodes += 1
            node = edges[cell, 1]
        ends_here[node] = pattern


@lean
def _walk(
    edges: Ints,
    leaving: Ints,
    ends_here: Ints,
    lemma: Ints,
    fill: Ints,
    starts: Ints,
    free_from: Ints,
    states: Ints,
    found: Ints,
) -> int:
    """The number of matches, even if `found` holds only some, or -1 if `states` is too small.

    A state is a node, the position of its word, the gaps so far and the depth.
    """
    count = 0
    for number in range(len(starts)):
        if number + _AHEAD < len(starts):
            prefetch(lemma, starts[number + _AHEAD])
            prefetch(fill, starts[number + _AHEAD])
        start = starts[number]
        states[0, 0], states[0, 1], states[0, 2], states[0, 3] = 0, start - 1, 0, 0
        oldest, live, at = 0, 1, np.int64(start)
        while oldest < live and lemma[at] >= 0:
            if live + 4 * (live - oldest) > len(states):
                return -1
            before = live
            for state in range(oldest, before):
                node, gap, depth = states[state, 0], at - states[state, 1] - 1, states[state, 3]
                kinds = leaving[node]
                usable = kinds & (_SLOT * (fill[at - gap] >> gap & 1) | _PLAIN * (gap == 0))
                for choice in range(4 if kinds & _WILD else 2):
                    slot = choice & 1
                    if not usable >> slot & 1:
                        continue
                    child = edges[_cell(edges, _key(node, ANY_WORD if choice > 1 else lemma[at], slot)), 1]
                    for rival in range(before, live):
                        child *= states[rival, 0] != child
                    if child == 0:
                        continue
                    gaps = states[state, 2] | gap << GAP_BITS * depth >> GAP_BITS
                    pattern = ends_here[child]
                    if pattern >= 0 and free_from[pattern] <= start:
                        if count < len(found):
                            found[count, 0], found[count, 1] = pattern, start
                            found[count, 2], found[count, 3] = at, gaps
                        free_from[pattern] = at + 1
                        count += 1
                    if leaving[child]:
                        states[live, 0], states[live, 1] = child, at
                        states[live, 2], states[live, 3] = gaps, depth + 1
                        live += 1
            at += 1
            while oldest < live:
                gap = at - states[oldest, 1] - 1
                if gap == 0 or (leaving[states[oldest, 0]] & _SLOT and fill[at - gap] >> gap):
                    break
                oldest += 1
    return count
