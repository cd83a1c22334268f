import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mwe_align.base.tags import Tag
from mwe_align.kernels.links import CROSSED
from mwe_align.kernels.statistics import AFTER_HYPHEN, IN_TOKEN, IS_LEMMA
from mwe_align.kernels.stream import mark_words, positions_by_lemma, rows_around

tokens = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2), st.sampled_from([Tag.NOUN, Tag.HYPHEN])))


@given(tokens.filter(bool), st.data())
def test_the_marks_equal_their_twin(tokens, data):
    token = [-1, *data.draw(st.lists(st.integers(-1, len(tokens) - 1))), -1]
    form_marks, same_lemma = [1, 16, 1024], [0, -1, 1]

    def marks_at(at):
        form, lemma, _ = tokens[token[at]]
        is_after_hyphen = token[at] > 0 and tokens[token[at] - 1][2] == Tag.HYPHEN
        marks = IS_LEMMA * (same_lemma[form] == lemma) + AFTER_HYPHEN * is_after_hyphen
        return form_marks[form] + marks + IN_TOKEN * (token[at] == token[at - 1])

    corpus = [np.array(column, kind) for column, kind in zip(zip(*tokens, strict=True), "iiB", strict=True)]
    found = mark_words(np.int32(token), corpus, np.uint32(form_marks), np.int32(same_lemma))
    assert found.tolist() == [marks_at(at) if token[at] >= 0 else 0 for at in range(len(token))]


@given(st.text("wW|+", max_size=30))
def test_the_rows_around_words_are_their_whole_clauses(text):
    """`W` is a word that is asked for, `|` a barrier, and `+` one that a link crosses."""
    text, expected, at = f"|{text}|", [0], 1
    for clause in text[1:-1].split("|"):
        expected += range(at, at + len(clause) + 1) if "W" in clause else []
        at += len(clause) + 1
    cells = np.array(list(text))
    lemma, links = np.int32(np.isin(cells, ["w", "W"])) - 1, np.uint16(CROSSED * (cells == "+"))
    assert rows_around(lemma, links, np.int32(np.flatnonzero(cells == "W"))).tolist() == expected


@given(st.lists(st.integers(-1, 5)), st.integers(0, 5), st.integers(0, 3))
def test_the_positions_of_a_range_of_lemmas(lemma, first, size):
    expected = [
        [at for at, own in enumerate(lemma) if own == wanted] for wanted in range(first, first + size)
    ]
    bounds = np.cumsum([0, *map(len, expected)])
    assert positions_by_lemma(np.int32(lemma), first, bounds).tolist() == [
        at for own in expected for at in own
    ]
