"""Which words of a segment translate which: IBM Model 1 in both directions, with a pull to the diagonal.

A cell is a source word and a target word of one segment. Those of a segment lie row by row, with a row for
each source word. A pair is two words as types, and a model has two chances for each: of its target word
given its source word, and the reverse. The two directions learn from the links on which they agree, as in
Liang et al. (2006).
"""

from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Floats, Ints
from mwe_align.kernels.jit import kernel, lean

FORWARD, BACKWARD = 0, 1  # a target word chooses a source word, and the reverse
UNLINKED = 0.002  # the weight of choosing no word
ONE_SIDED = 0.2  # what a link counts without agreement, so that `database` has both `base` and `données`
PULL = 6.0  # a link's weight is divided by 1 + this times its distance from the diagonal


class Grid(NamedTuple):
    """The cells of some segments. Each array but the last has a value for each segment."""

    source_start: Ints
    source_size: Ints
    target_start: Ints
    target_size: Ints
    first_cell: Ints
    pair: Ints  # of each cell


@kernel
def number_cells(grid: Grid, rows: Ints, row_segment: Ints, source: Ints, target: Ints, seen: Ints) -> int:
    """Fill `grid.pair`, and return the number of pairs.

    `rows` are the positions of the segments' source words, sorted by word, and `row_segment` their segments.
    `seen` has a -1 for each target word, and is overwritten.
    """
    pairs = first_own = 0
    for at in range(len(rows)):
        if at and source[rows[at]] != source[rows[at - 1]]:
            first_own = pairs
        segment = row_segment[at]
        size = grid.target_size[segment]
        cell = grid.first_cell[segment] + (rows[at] - grid.source_start[segment]) * size
        for j in range(size):
            word = target[grid.target_start[segment] + j]
            if seen[word] < first_own:
                seen[word] = pairs
                pairs += 1
            grid.pair[cell + j] = seen[word]
    return pairs


@lean
def link_chances(grid: Grid, segment: int, model: Floats, chances: Floats) -> None:
    """Set `chances[direction, i, j]` for a segment's source word i and target word j.

    `model` is [pair, direction]. `chances` needs one more row and column, which are overwritten.
    """
    height, width, first = grid.source_size[segment], grid.target_size[segment], grid.first_cell[segment]
    for j in range(width):
        chances[FORWARD, height, j] = UNLINKED
    for i in range(height):
        total = UNLINKED
        for j in range(width):
            pair = grid.pair[first + i * width + j]
            weight = 1 / (1 + PULL * abs((i + 0.5) / height - (j + 0.5) / width))
            chances[FORWARD, i, j] = weight * model[pair, FORWARD]
            chances[BACKWARD, i, j] = weight * model[pair, BACKWARD]
            chances[FORWARD, height, j] += chances[FORWARD, i, j]
            total += chances[BACKWARD, i, j]
        chances[BACKWARD, i, width] = total
    for i in range(height):
        for j in range(width):
            chances[FORWARD, i, j] /= chances[FORWARD, height, j]
            chances[BACKWARD, i, j] /= chances[BACKWARD, i, width]


@kernel
def count_links(grid: Grid, model: Floats, chances: Floats, counts: Floats) -> None:
    """Add to `counts[pair, direction]` the chances of its cells, each times ONE_SIDED plus the other's."""
    for segment in range(len(grid.first_cell)):
        link_chances(grid, segment, model, chances)
        width = grid.target_size[segment]
        for i in range(grid.source_size[segment]):
            for j in range(width):
                pair = grid.pair[grid.first_cell[segment] + i * width + j]
                forward, backward = chances[FORWARD, i, j], chances[BACKWARD, i, j]
                counts[pair, FORWARD] += forward * (backward + ONE_SIDED)
                counts[pair, BACKWARD] += backward * (forward + ONE_SIDED)


@kernel
def words_of_pairs(grid: Grid, source: Ints, target: Ints, words: Ints) -> None:
    """Set `words[pair]` to its source word and its target word."""
    for segment in range(len(grid.first_cell)):
        width = grid.target_size[segment]
        for i in range(grid.source_size[segment]):
            for j in range(width):
                pair = grid.pair[grid.first_cell[segment] + i * width + j]
                words[pair, FORWARD] = source[grid.source_start[segment] + i]
                words[pair, BACKWARD] = target[grid.target_start[segment] + j]


def scratch_chances(grid: Grid) -> Floats:
    """Room for `link_chances` of any segment of the grid."""
    return np.empty((2, grid.source_size.max(initial=0) + 1, grid.target_size.max(initial=0) + 1))
