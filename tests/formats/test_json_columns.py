import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mwe_align.base.arrays import bounds_of
from mwe_align.formats.json_columns import extended_lines, filled_lists, json_list, json_text
from mwe_align.formats.json_lines import json_line

TEXT = st.text('a%b"\\\n\0é😀\u2028\x85\ud800', max_size=6)
VALUE = st.recursive(TEXT | st.integers() | st.floats() | st.none() | st.booleans(), st.lists, max_leaves=4)


@given(st.lists(st.lists(st.tuples(st.booleans(), st.integers(0, 2**62), TEXT), max_size=3), max_size=4))
def test_filled_lists_are_what_json_would_write(groups):
    rows = [row for group in groups for row in group]
    table = np.array([(kind, number, 2 + at) for at, (kind, number, _) in enumerate(rows)], np.int64).reshape(
        -1, 3
    )
    bounds = bounds_of(np.array(list(map(len, groups)), np.int64))
    lists = filled_lists(["[%d]", '{"n": %d, "s": %s}'], [table], bounds, [json_text(row[2]) for row in rows])
    assert lists == [
        json_text([{"n": n, "s": s} if kind else [n] for kind, n, s in group]) for group in groups
    ]


@given(st.dictionaries(TEXT, VALUE, max_size=3), st.lists(TEXT, max_size=3))
def test_a_line_is_that_of_json_line(row, words):
    line = extended_lines([row], {"a": [json_list(words)], "b": [None]})
    own = {name: value for name, value in row.items() if name != "a"}
    assert line == json_line(own | {"a": words}).encode(errors="backslashreplace")
    assert json.loads(line)["a"] == words
