import naive
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mwe_align.base.arrays import bounds_of
from mwe_align.kernels import word_links

SIDE = st.lists(st.integers(0, 3), max_size=5)


@given(st.lists(st.tuples(SIDE, SIDE), min_size=1, max_size=5))
def test_a_round_of_counting_is_that_of_the_naive_twin(segments):
    source, target = (
        np.array([word for pair in segments for word in pair[side]], np.int32) for side in (0, 1)
    )
    heights, widths = (np.array([len(pair[side]) for pair in segments]) for side in (0, 1))
    cells = bounds_of(heights * widths)
    grid = word_links.Grid(
        bounds_of(heights)[:-1],
        heights,
        bounds_of(widths)[:-1],
        widths,
        cells[:-1],
        np.empty(cells[-1], np.int32),
    )
    order, segment = np.argsort(source, kind="stable"), np.repeat(np.arange(len(segments)), heights)
    pairs = word_links.number_cells(grid, order, segment[order], source, target, np.full(4, -1))
    words, counts = np.empty((pairs, 2), np.int32), np.zeros((pairs, 2))
    word_links.words_of_pairs(grid, source, target, words)
    keys = list(map(tuple, words.tolist()))
    model = np.random.default_rng(0).random((pairs, 2), np.float32)
    word_links.count_links(grid, model, word_links.scratch_chances(grid), counts)
    constants = word_links.UNLINKED, word_links.PULL, word_links.ONE_SIDED
    expected = naive.link_counts(segments, dict(zip(keys, model.tolist(), strict=True)), *constants)
    assert sorted(keys) == sorted(expected)
    assert np.allclose(counts, np.reshape([expected[key] for key in keys], (-1, 2)))
