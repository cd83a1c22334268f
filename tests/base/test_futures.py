"""A partitioned table behaves like one table."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mwe_align.base.futures import PartitionedTable, ready, submit_to
from mwe_align.base.rows import Table

parts = st.lists(st.lists(st.integers(0, 99), max_size=5), min_size=1, max_size=8)


@pytest.mark.parametrize("submit", [submit_to(0), submit_to(2)])
@given(parts, st.data())
def test_choosing_joining_and_applying(submit, parts, data):
    whole = np.array([value for part in parts for value in part], np.int64)
    rows = np.array(data.draw(st.lists(st.sampled_from(range(len(whole))))) if len(whole) else [], np.int64)
    chosen = PartitionedTable.of(submit, [ready(Table(own=np.array(part, np.int64))) for part in parts])[rows]
    assert chosen.fetch().own.tolist() == chosen.gather().result().own.tolist() == whole[rows].tolist()

    def job(table, factor):
        return {"sum": table.own + table.column + factor * table.other_rows.own}

    found = chosen.apply(job, ready(1000), column=rows, other_rows=chosen[::-1]).fetch()
    assert found["sum"].tolist() == (whole[rows] + rows + 1000 * whole[rows[::-1]]).tolist()


def test_a_fault_reaches_whoever_fetches_a_later_result():
    submit = submit_to(2)
    with pytest.raises(ZeroDivisionError):
        submit(abs, submit(divmod, 1, 0)).result()
