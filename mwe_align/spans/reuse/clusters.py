"""Groups the passages that are copies of one another."""

import numpy as np

from mwe_align.base.arrays import Ints, firsts
from mwe_align.kernels.passages import MATCHES, number_copies, span_forest
from mwe_align.spans.reuse.search import PARTNERS


def clustered(rows: Ints) -> tuple[Ints, Ints]:
    """The rows that are reported, by their place, and the cluster of each, numbered from 1 in that order.

    A small cluster keeps all its pairs. A larger one keeps the closest pairs that hold it together, which are
    one fewer than its copies.
    """
    rows = rows[np.lexsort((rows[:, 0], rows[:, 2], -rows[:, MATCHES]))]
    sides = rows[:, :4].reshape(-1, 2)
    order = np.lexsort(sides.T[::-1])
    in_order, copy, held = np.empty((3, len(sides)), np.int64)
    number_copies(sides[order], in_order, held)
    copy[order] = in_order
    root, is_needed = np.arange(len(copy)), np.empty(len(rows), np.bool_)
    span_forest(copy.reshape(-1, 2), root, is_needed)
    cluster = root[copy[::2]]
    kept = np.flatnonzero(is_needed | (np.bincount(root)[cluster] <= PARTNERS))
    kept = kept[np.lexsort((rows[kept, 2], rows[kept, 0]))]
    opening = firsts(cluster[kept])
    root[cluster[kept][opening]] = np.arange(1, len(opening) + 1)
    return rows[kept], root[cluster[kept]]
