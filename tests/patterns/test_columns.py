"""Matrices of words behave as lists of lists."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mwe_align.patterns.columns import at, padded, slots_after, without
from mwe_align.patterns.notation import mark_slots, split_words
from mwe_align.patterns.pattern import Patterns, keys_of
from mwe_align.patterns.tokens import split_at_spaces
from mwe_align.text.corpus import Vocabulary

ROWS = st.lists(st.text("abc", max_size=4), max_size=6)


def spelled(matrix):
    return ["".join("abc"[each] for each in row if each >= 0) for row in matrix]


@given(ROWS, st.integers(-3, 3))
def test_padded_rows_behave_as_lists(rows, place):
    values = np.array(["abc".index(letter) for row in rows for letter in row], np.int32)
    matrix = padded(values, np.array(list(map(len, rows)), int))
    assert spelled(matrix) == rows
    assert at(matrix, place).tolist() == [
        "abc".index(row[place]) if -len(row) <= place < len(row) else -1 for row in rows
    ]
    assert slots_after(matrix == 0, matrix).tolist() == [
        sum(1 << at for at, each in enumerate(row[:-1]) if each == "a") for row in rows
    ]
    shorter = without(matrix, matrix == 0)
    assert spelled(shorter) == [row.replace("a", "") for row in rows]
    assert (np.diff((shorter >= 0).astype(int)) <= 0).all()
    assert len({*keys_of(matrix).tolist()}) == len({*rows})


@given(ROWS)
def test_texts_are_split_together_as_one_by_one(rows):
    texts, vocabulary = [mark_slots(" ".join(row).replace("c", "…")) for row in rows], Vocabulary()
    patterns = list(map(split_words, texts))
    assert split_at_spaces(texts, vocabulary).unpacked(vocabulary.strings) == patterns
    halves = [Patterns.of(half, vocabulary.add) for half in (patterns[:2], patterns[2:])]
    assert Patterns.join(halves).unpacked(vocabulary.strings) == patterns
