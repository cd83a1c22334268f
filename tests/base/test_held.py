"""Rows that are held in parts behave like one array."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mwe_align.base.held import HeldRows, ready, start_now, start_on_threads

parts = st.lists(st.lists(st.integers(0, 99), max_size=5), min_size=1, max_size=4)


def held(start, parts):
    return HeldRows.whole(start, [ready(np.array(part, np.int64)) for part in parts])


@pytest.mark.parametrize("start", [start_now, start_on_threads(2)])
@given(parts, parts, st.data())
def test_choosing_joining_and_applying(start, first, later, data):
    whole = np.array([value for part in first + later for value in part], np.int64)
    rows = np.array(data.draw(st.lists(st.sampled_from(range(len(whole))))) if len(whole) else [], np.int64)
    chosen = held(start, first).then(held(start, later))[rows]
    assert chosen.fetch().tolist() == chosen.gather().result().tolist() == whole[rows].tolist()

    def job(own, column, other_rows, factor):
        return {"sum": own + column + factor * other_rows}

    found = chosen.apply(job, rows, chosen[::-1], ready(1000)).fetch()
    assert found["sum"].tolist() == (whole[rows] + rows + 1000 * whole[rows[::-1]]).tolist()


def test_a_fault_reaches_whoever_fetches_a_later_result():
    start = start_on_threads(2)
    with pytest.raises(ZeroDivisionError):
        start(abs, start(divmod, 1, 0)).result()
