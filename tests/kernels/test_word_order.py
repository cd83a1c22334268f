"""The kernels that link words to verbs, and that match patterns in other orders and as frames."""

import re
from dataclasses import replace
from itertools import accumulate
from unittest import mock

import naive
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwe_align.base.settings import Gaps
from mwe_align.base.tags import Tag
from mwe_align.kernels.frame_search import find_frames
from mwe_align.kernels.links import ALWAYS, HEAD, OPENS, TO_EARLIER, TO_LATER
from mwe_align.kernels.partners import AFTER, BEFORE, SLOT_WIDTHS, count_partners
from mwe_align.kernels.seeds import group_by_value
from mwe_align.kernels.stream import measure_reach
from mwe_align.languages.profile import profile_of
from mwe_align.patterns import words as words_module
from mwe_align.patterns.matcher import Matcher
from mwe_align.patterns.pattern import Patterns
from mwe_align.patterns.words import Words, words_of
from mwe_align.text.corpus import Corpus, Vocabulary

LETTERS = {"v": Tag.VERB, "n": Tag.NOUN, "a": Tag.ADJ, "d": Tag.DET}
items = st.tuples(st.booleans(), st.sets(st.sampled_from("nad"), min_size=1, max_size=2).map(sorted))
streams = st.lists(st.sampled_from([0, 1, 2, 0, 1, 2, 3, 3, -1]), max_size=70).map(
    lambda words: [-1, *words, -1]
)


def written(item):
    negated, letters = item
    return "!" * negated + "|".join(LETTERS[letter].name for letter in letters)


def as_regex(item, others):
    negated, letters = item
    return "[" + "".join(set("nad" + others) - set(letters) if negated else letters) + "]"


@settings(max_examples=200)
@given(
    st.text("vnnaadd", min_size=1, max_size=14),
    st.lists(st.tuples(items, st.sampled_from(["", "?", "*"])), max_size=3),
    items,
    items,
    st.booleans(),
)
def test_links_equal_a_regular_expression(text, passed, moved, beyond, is_after):
    rule = ["<>", *(written(item) + times for item, times in passed), f"[{written(moved)}]", written(beyond)]
    profile = replace(profile_of("xx"), moves=" ".join(rule if is_after else rule[::-1]))
    tags, zeros = np.array([LETTERS[letter] for letter in text], np.uint8), np.zeros(len(text), np.int32)
    bounds, vocabulary = np.array([0, len(text)]), Vocabulary(["word"])
    corpus = Corpus("xx", "", vocabulary, vocabulary, [], bounds, bounds, zeros, zeros, tags, zeros, zeros)
    with mock.patch.object(words_module, "profile_of", lambda lang: profile):
        links = words_of(corpus, Gaps()).links[1:-1]
    has_link = (links >> (TO_EARLIER if is_after else TO_LATER) & ALWAYS).tolist()[:: 1 if is_after else -1]
    text = text[:: 1 if is_after else -1] + "."
    regex = ".*v" + "".join(as_regex(item, "") + times for item, times in passed)
    regex += as_regex(moved, "v") + as_regex(beyond, "v.")
    assert has_link == [re.fullmatch(regex, text[: at + 2]) is not None for at in range(len(text) - 1)]


@settings(max_examples=300)
@given(
    st.lists(st.tuples(st.sampled_from([0, 1, 2, 0, 1, 2, -1]), *[st.booleans()] * 3), max_size=9),
    st.lists(st.integers(0, 2), min_size=2, max_size=3).map(tuple),
)
def test_reordered_matches_equal_their_twin(cells, pattern):
    cells = [(-1, 0, 0, 0), *cells, (-1, 0, 0, 0)]
    stream, heads = (
        [cell[0] for cell in cells],
        {at for at, cell in enumerate(cells) if cell[0] >= 0 and cell[1]},
    )
    links = [
        (word >= 0) * (OPENS | HEAD * head | earlier << TO_EARLIER | later << TO_LATER)
        for word, head, earlier, later in cells
    ]
    lemma, ones = np.array(stream, np.int32), np.ones(len(stream), np.int32)
    words = Words(
        ones,
        lemma,
        ones.astype(np.uint8),
        ones,
        measure_reach(lemma, 0),
        np.array(links, np.uint16),
        True,
        True,
    )
    found = Matcher(Patterns(np.array([pattern], np.int32), np.zeros(1, np.int32)), possessive=9).find(words)
    ours = list(map(tuple, found.positions[found.reordered].tolist()))
    possible = list(
        naive.reordered_matches(pattern, stream, heads, lambda at, verb: cells[at][2 if verb < at else 3])
    )
    assert set(ours) <= set(possible)
    assert len({row[0] for row in found.positions.tolist()}) == len(found)
    if found.reordered.all():
        assert min(map(np.ptp, ours), default=None) == min(map(np.ptp, possible), default=None)


@settings(max_examples=300)
@given(
    streams, st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=2).map(tuple), min_size=1, max_size=3)
)
def test_frames_equal_their_twin(stream, runs):
    ends = list(accumulate(map(len, runs)))
    words, slots = (
        np.array([[*sum(runs, ()), -1]], np.int32),
        np.array([sum(1 << end - 1 for end in ends[:-1])], np.int32),
    )
    lemma = np.array(stream, np.int32)
    rows = find_frames(lemma, words, slots, *group_by_value(lemma, 4))
    assert rows[:, [1, *(end + 1 for end in ends[:-1])]].tolist() == naive.frame_matches(runs, stream)


@pytest.mark.parametrize("rare", range(3))
def test_frames_in_a_sentence_far_longer_than_any_match(rare):
    shares = [0.02 if word == rare else 0.06 for word in range(3)]
    lemma = np.random.default_rng(rare).choice(4, 5000, p=[*shares, 1 - sum(shares)]).astype(np.int32)
    lemma[[0, 2500, -1]] = -1
    rows = find_frames(
        lemma, np.array([[0, 1, 2]], np.int32), np.array([3], np.int32), *group_by_value(lemma, 4)
    )
    assert rows[:, 1:].tolist() == naive.frame_matches([(0,), (1,), (2,)], lemma.tolist()) != []


def test_a_frames_slot_holds_from_one_to_twenty_words():
    def count(width):
        lemma = np.array([-1, 0, *[2] * width, 1, -1], np.int32)
        return len(
            find_frames(lemma, np.array([[0, 1]], np.int32), np.ones(1, np.int32), *group_by_value(lemma, 3))
        )

    assert list(map(count, (0, 1, 20, 21))) == [0, 1, 1, 0]


@given(streams)
def test_partners_equal_plain_counting(stream):
    lemma = np.array(stream, np.int32)
    places = np.flatnonzero(lemma == 0).astype(np.int32)
    bounds = np.array([0]), np.array([len(places)])
    found = count_partners(lemma, np.ones_like(lemma), np.column_stack([places] * 2), *bounds, 4, (1, 0), 100)
    assert set(found.word.tolist()) == set(naive.partners(stream, places, 1, SLOT_WIDTHS[-1]))
    for side, step in (AFTER, 1), (BEFORE, -1):
        for column, width in enumerate(SLOT_WIDTHS):
            expected = naive.partners(stream, places, step, width)
            assert found.counts[:, side, column].tolist() == [expected[word] for word in found.word.tolist()]
