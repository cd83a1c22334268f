import naive
import numba
import numpy as np

from mwe_align.kernels.forest import sum_leaves
from mwe_align.kernels.instructions import best_column


def test_the_forest_equals_its_twin():
    rng = np.random.default_rng(0)
    columns = rng.integers(0, 4, (5, 600)).astype(np.float32)
    trees = (
        rng.integers(0, 5, (9, 7), np.uint32),
        rng.integers(0, 4, (9, 7)).astype(np.float32),
        rng.random((9, 8)),
    )
    assert sum_leaves(columns, *trees).tolist() == [naive.forest_sum(row, *trees) for row in columns.T]


def test_the_taggers_vector_sum_equals_numpys():
    choose = numba.njit(lambda table, a, b, c: best_column(table, (a, b, c)))
    rng = np.random.default_rng(0)
    table = rng.choice(np.array([-127, -1, 0, 1, 127], np.int8), (40, 16))
    for rows in rng.integers(0, 40, (300, 3)):
        assert choose(table, *rows) == 1 + table[rows, 1:].sum(axis=0).argmax()
