"""A lexicon is read as columns, and each row must come out as it would alone."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mwe_align.formats.lists.lexicons import LexiconRow
from mwe_align.patterns.parser import language_of, mark_slots, split_all, split_words
from mwe_align.patterns.ragged import Ragged
from mwe_align.patterns.readings import readings_of
from mwe_align.text.corpus import Vocabulary

ROWS = st.lists(st.text("abc", max_size=4), max_size=6)


@given(ROWS, st.integers(-3, 3))
def test_ragged_rows_behave_as_lists(rows, place):
    vocabulary = Vocabulary("abc")
    ragged = Ragged.of(rows, vocabulary)
    is_a = ragged.values == 0
    assert ragged.at(place).tolist() == [
        "abc".index(row[place]) if -len(row) <= place < len(row) else -1 for row in rows
    ]
    assert ragged.first(is_a).tolist() == [max(row.find("a"), 0) for row in rows]
    assert ragged.count(is_a).tolist() == [row.count("a") for row in rows]
    assert ragged.bits(is_a).tolist() == [
        sum(1 << at for at, each in enumerate(row[:-1]) if each == "a") for row in rows
    ]
    assert ragged.without(is_a).tuples("abc") == [tuple(row.replace("a", "")) for row in rows]
    assert ragged[np.arange(len(rows))[::-1]].tuples("abc") == list(map(tuple, rows[::-1]))
    assert ["".join("abc"[each] for each in row if each >= 0) for row in ragged.padded()] == rows
    assert len({*ragged.keys().tolist()}) == len({*rows})


@given(ROWS)
def test_texts_are_split_together_as_one_by_one(rows):
    texts = [mark_slots(" ".join(row).replace("c", "…")) for row in rows]
    assert split_all(texts, Vocabulary()).numbered() == list(enumerate(map(split_words, texts)))


@pytest.mark.parametrize(
    ("lang", "expressions"),
    [
        ("en", "give up|red, white|!|, long-term plan ,|make up one's mind|play a role|take sth in|a b|…"),
        ("de", "anfangen|eine Rolle spielen|sich freuen|fangen ... an|zum Beispiel|in Gefahr geraten|,"),
        ("fr", "se souvenir|en été|au moins|été indien|jouer un rôle|.|il y a"),
    ],
)
def test_a_row_has_the_patterns_that_it_has_alone(lang, expressions):
    rows = list(map(LexiconRow, [*expressions.split("|"), "very " * 70 + "... long"]))
    rows.append(LexiconRow("made a decision", "make … decision"))
    together = readings_of(rows, language_of(lang))
    assert together == [readings_of([row], language_of(lang))[0] for row in rows]
    assert sum(len(each) > 1 for each in together) >= 3
