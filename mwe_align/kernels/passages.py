"""The edges of shared passages, and their clusters.

A passage is a row of integers: its range of tokens here, its range there, and then the columns below.
"""

from mwe_align.base.arrays import Flags, Ints
from mwe_align.kernels.jit import lean, plain

SCORE, MATCHES, PAIR = 4, 5, 6  # PAIR is a number for its two documents
_GIVE_UP = 10  # words


@lean
def grow_edges(
    passages: Ints, limits: Ints, tokens: Ints, is_rare: Flags, margin: int, chance: int, seen: Ints
) -> None:
    """Move each passage's edges outwards over words that lie, in any order, near an edge of its other side.

    Rewording moves words about, which an alignment cannot follow. `limits` has the ranges of each passage's
    two documents. `seen` is scratch: a zero for each token id.
    """
    stamp = 0
    for row in range(len(passages)):
        side, still = 0, 0
        while still < 2:
            stamp, other = stamp + 1, 2 - side
            for edge in range(other, other + 2):
                at = passages[row, edge]
                for place in range(
                    max(at - margin, limits[row, other]), min(at + margin, limits[row, other + 1])
                ):
                    seen[tokens[place]] = stamp
            still += 1
            for edge in range(side, side + 2):
                moved = _best_edge(
                    passages[row, edge], limits[row, edge], edge & 1, tokens, is_rare, chance, seen, stamp
                )
                if moved != passages[row, edge]:
                    passages[row, edge], still = moved, 0
            side = other


@plain
def _best_edge(
    at: int, limit: int, is_end: int, tokens: Ints, is_rare: Flags, chance: int, seen: Ints, stamp: int
) -> int:
    """Where the rare words that were seen lead most over those that were not, if by more than `chance`."""
    best, lead, best_at = chance, 0, at
    while at != limit and lead > best - _GIVE_UP:
        token = tokens[at + is_end - 1]
        at += 2 * is_end - 1
        if is_rare[token]:
            lead += 1 if seen[token] == stamp else -1
            if lead > best:
                best, best_at = lead, at
    return best_at


@lean
def number_copies(sides: Ints, copy: Ints, held: Ints) -> None:
    """Give each range the number, in `copy`, of the first that it overlaps by two thirds of the longer one.

    `sides` are rows of a start and an end, sorted. `held` is scratch of the same length.
    """
    count = 0
    for row in range(len(sides)):
        start, end, kept = sides[row, 0], sides[row, 1], 0
        copy[row] = row
        for at in range(count):
            first = held[at]
            length = sides[first, 1] - sides[first, 0]
            if 3 * (sides[first, 1] - start) >= 2 * length:  # or else no later range can overlap it so far
                held[kept], kept = first, kept + 1
                if copy[row] == row and 3 * (min(end, sides[first, 1]) - start) >= 2 * max(
                    length, end - start
                ):
                    copy[row] = first
        held[kept], count = row, kept + (copy[row] == row)


@lean
def span_forest(edges: Ints, root: Ints, is_needed: Flags) -> None:
    """Kruskal's algorithm: mark the edges that join two parts of a graph, and give each node its part's root.

    `root` starts as each node's own number.
    """
    for edge in range(len(edges)):
        one, other = _root_of(root, edges[edge, 0]), _root_of(root, edges[edge, 1])
        root[max(one, other)], is_needed[edge] = min(one, other), one != other
    for node in range(len(root)):
        root[node] = _root_of(root, node)


@plain
def _root_of(root: Ints, node: int) -> int:
    while root[node] != node:
        root[node] = root[root[node]]
        node = root[node]
    return node
