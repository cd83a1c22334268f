"""Lists of tokens in place of strings."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mwe_align import Annotator, InputError, Match, analyse, concordance, extract

LISTED = ["ice cream", "take ... into account", "long-term debt", "don't know"]
ODD = [
    "",
    " ",
    "\n",
    "New York",
    " a\tb ",
    "long-term",
    ",",
    ".",
    "n't",
    "a_b",
    "\u00ad",
    "x\u200by",
    "\x1b[0m",
]


@pytest.fixture(scope="module")
def annotator():
    return Annotator(LISTED)


def test_find_gives_the_numbers_of_tokens(annotator):
    tokens = ["", "They", "took", "New York", "into", "account", "."]
    assert annotator.find(tokens) == [Match("take ... into account", "", ((2, 3), (4, 6)))]


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        ("I|like|ice|creams|.", "I|like|ice_creams|."),
        ("I|do|n't|know|long-term|debt", "I|do_n't_know|long_term_debt"),
        ("ice||cream|\n", "ice_cream||\n"),
        (" took|it|into|account", " took|it|into_account"),
        ("ice|,|cream", "ice|,|cream"),
        ("dry ice|cream|ice cream", "dry ice|cream|ice cream"),
        ("\ufeffice| cream\u00ad|x", "ice_cream\u00ad|x"),
    ],
)
def test_join_gives_tokens(annotator, tokens, expected):
    assert annotator.join(tokens.split("|")) == expected.split("|")


def test_the_options_of_join(annotator):
    tokens = ["She", "took", "the", "costs", "", "into", "account", "."]
    expected = ["She", "take into account", "the", "costs", "", "."]
    assert annotator.join(tokens, close_gaps=True, delimiter=" ", lemmas=True) == expected


@given(st.lists(st.lists(st.sampled_from([*ODD, *["ice", "cream"] * 4]), max_size=10), max_size=4))
def test_only_joined_tokens_change(annotator, texts):
    for tokens, joined, found in zip(
        texts, annotator.join_batch(texts), annotator.find_batch(texts), strict=True
    ):
        expected = list(tokens)
        for match in reversed(found):
            ((low, high),) = match.spans
            assert (tokens[low], tokens[high - 1]) == ("ice", "cream")
            expected[low:high] = ["ice_cream", *tokens[low + 1 : high - 1]]
        assert joined == annotator.join(tokens) == expected


def test_any_sequence_and_missing_texts(annotator):
    texts = [None, ("ice", "cream"), [], np.array(["ice", "cream", "x"]), float("nan")]
    assert annotator.join_batch(iter(texts)) == [[], ["ice_cream"], [], ["ice_cream", "x"], []]
    assert annotator.join([]) == annotator.find([]) == []
    copy = pickle.loads(pickle.dumps(annotator))
    assert [copy.join("ice cream."), copy.join(["ice", "cream,"])] == ["ice_cream.", ["ice", "cream,"]]


def test_extract_reads_them_as_pretokenized(sample):
    lines = [" ".join(line.split()) for line in sample.read_text("utf-8").splitlines()]
    expected = extract(lines, min_count=3, pretokenized=True)
    assert extract((line.split() for line in lines), min_count=3) == expected != extract(lines, min_count=3)
    assert analyse([["ice cream.", "", "x"]]).tokens == 2
    assert [line.line for line in concordance("red wine", [["No"], ["red", "wines"]])] == [2]


@pytest.mark.parametrize(
    ("tokens", "text", "joined"),
    [
        (["long-term", "debt"], "long-term debt", "long_term_debt"),
        (["New York", "police"], "New York police", "New_York_police"),
        (["women", "'s", "rights"], "women's rights", "women's_rights"),
    ],
)
def test_an_extracted_list_matches_tokens_and_strings(tokens, text, joined):
    texts = [[*tokens, ",", word] for word in ("yes", "no", "perhaps")]
    annotator = Annotator(extract(texts, min_count=3))
    assert annotator.join(texts[0]) == [joined.replace("'", "_'"), ",", "yes"]
    assert annotator.join(text) == joined


def test_a_language_without_spaces():
    texts = [[word, "，", "自然", "语言"] for word in "甲乙丙"]
    annotator = Annotator(extract(texts, min_count=3, lang="zh"), lang="zh")
    assert annotator.join(texts[0]) == ["甲", "，", "自然_语言"]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["ice cream", ["ice"]], "texts:2: mixes"),
        ([["ice"], "ice cream"], "texts:2: mixes"),
        ([["ice"], ["ice", 3]], "texts:2: has a token that is int"),
        ([[["ice"]]], "is list"),
        ([["I like ice cream.", "So do I."]], "sentences in place of tokens"),
    ],
)
def test_a_mistake_is_named(annotator, texts, message):
    for function in extract, annotator.join_batch:
        with pytest.raises(InputError, match=message):
            function(texts)
