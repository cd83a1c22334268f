"""Sums the leaves of full decision trees."""

import numpy as np

from mwe_align.base.arrays import Floats, Ints
from mwe_align.kernels.jit import lean

_BLOCK = 256  # rows that descend a tree together, so that no step waits for the one before


def sum_leaves(columns: Floats, feature: Ints, threshold: Floats, leaves: Floats) -> Floats:
    """`columns` is [feature, row]; the others have a row for each tree.

    Node k has the children 2k + 1 and 2k + 2. A row goes to the second if its value is above the threshold.
    """
    total = np.zeros(columns.shape[1])
    _descend(
        np.ascontiguousarray(columns, np.float32),
        feature,
        threshold,
        leaves,
        np.empty(_BLOCK, np.uint32),
        total,
    )
    return total


@lean
def _descend(
    columns: Floats, feature: Ints, threshold: Floats, leaves: Floats, node: Ints, total: Floats
) -> None:
    inner = feature.shape[1]
    for low in range(0, len(total), len(node)):
        size = min(len(node), len(total) - low)
        for tree in range(len(feature)):
            for row in range(size):
                node[row] = 0
            while node[0] < inner:
                for row in range(size):
                    at = node[row]
                    node[row] = 2 * at + 1 + (columns[feature[tree, at], low + row] > threshold[tree, at])
            for row in range(size):
                total[low + row] += leaves[tree, node[row] - inner]
