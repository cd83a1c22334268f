"""Sums the leaves of full decision trees."""

import numpy as np

from mwe_align.base.arrays import Floats, Ints
from mwe_align.kernels.jit import lean

_BLOCK = 512  # rows that descend a tree together


def sum_leaves(columns: Floats, feature: Ints, threshold: Floats, leaves: Floats) -> Floats:
    """`columns` is [feature, row]; the others have a row for each tree.

    Node k has the children 2k + 1 and 2k + 2. A row goes to the second if its value is above the threshold.
    """
    total = np.zeros(columns.shape[1])
    block, node = np.zeros((len(columns), _BLOCK), np.float32), np.empty(_BLOCK, np.int32)
    for low in range(0, len(total), _BLOCK):
        own = total[low : low + _BLOCK]
        block[:, : len(own)] = columns[:, low : low + _BLOCK]
        _descend(block, feature, threshold, leaves, node, own)
    return total


@lean
def _descend(
    block: Floats, feature: Ints, threshold: Floats, leaves: Floats, node: Ints, total: Floats
) -> None:
    """Every node tests every row and moves those that are at it, which suits vector instructions."""
    inner = feature.shape[1]
    for tree in range(len(feature)):
        for row in range(_BLOCK):
            node[row] = 0
        for at in range(inner):
            column, limit, left = feature[tree, at], threshold[tree, at], np.int32(2 * at + 1)
            for row in range(_BLOCK):
                child = np.int32(left + (block[column, row] > limit))
                node[row] = child if node[row] == np.int32(at) else node[row]
        for row in range(len(total)):
            total[row] += leaves[tree, np.uint32(node[row] - inner)]
