"""The dictionary's kernels, the word classifier's, and the rules for endings."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from simplemma.strategies import DefaultDictionaryFactory

from mwe_align.kernels.dictionary import PREFIXES, SUFFIXES, fold_table, hash_affixes, hash_lines
from mwe_align.kernels.softmax import CLASSES, learn_softmax, sum_weights
from mwe_align.languages.profile import profile_of
from mwe_align.text.analysis.dictionary import NO_LEMMA, Dictionary, as_lines, read_entries, simplemma_file
from mwe_align.text.analysis.suffix_rules import edited, learn_rules

STEP = 7
word_lists = st.lists(st.text("aé中😀", max_size=7), max_size=30)


@pytest.mark.parametrize("lang", ["fr", "el", "sw"])  # the last is stored backwards
def test_the_entries_are_those_that_simplemma_reads(lang):
    profile = profile_of(lang)
    entries = read_entries(simplemma_file(profile), fold_table(profile.same_letters))
    lemmas, theirs = entries.lemmas.decode().split("\n"), DefaultDictionaryFactory().get_dictionary(lang)
    assert len(entries.forms) == len(theirs)
    forms = list(islice(theirs, 0, None, STEP))  # both keep the file's order
    assert (entries.forms[::STEP] == hash_lines(as_lines(list(map(profile.fold, forms))))).all()
    assert [lemmas[run] for run in entries.run[::STEP]] == [theirs[form] for form in forms]


def test_a_dictionary_finds_folded_words_and_spells_them_exactly():
    french = Dictionary(profile_of("fr"))
    assert french.spell(french.lemmas_of(["oeuvres", "chevaux", "zzzz"])) == ["œuvre", "cheval", ""]
    verb, noun, form = french.ids_of(["chanter", "cheval", "chantions"])
    endings = np.bitwise_count(french.endings.view(np.uint64))
    assert form == NO_LEMMA and endings[verb] > 15 and 1 <= endings[noun] <= 3


def groups(values):
    """For each value, the place of the first that equals it."""
    values = list(values)
    return list(map(values.index, values))


@given(word_lists)
def test_hashes_are_equal_just_where_words_and_their_ends_are(words):
    assert groups(hash_lines(as_lines(words))) == groups(words)
    folded = [word.replace("é", "aa").replace("中", "") for word in words]
    assert groups(hash_lines(as_lines(words), fold_table({"é": "aa", "中": ""}))) == groups(folded)
    ends = [[word[-length:] for word in words] for length in range(1, SUFFIXES + 1)]
    starts = [[word[:length] for word in words] for length in range(1, PREFIXES + 1)]
    assert list(map(groups, hash_affixes(as_lines(words)))) == list(map(groups, ends + starts))


def test_the_sum_of_weights_equals_numpys():
    rng = np.random.default_rng(0)
    weights, rows = rng.integers(-127, 128, (50, CLASSES), np.int8), rng.integers(0, 50, (9, 200), np.int32)
    assert (sum_weights(weights, rows) == weights[rows].sum(axis=0)).all()


def test_softmax_regression_reaches_the_shares_of_its_answers():
    rows, counts = np.array([[0, 1], [-1, -1]], np.int32), np.zeros((2, CLASSES), np.float32)
    counts[0, :2], counts[1, 5] = (3, 1), 2
    weights, squares = np.zeros((2, CLASSES), np.float32), np.ones((2, CLASSES), np.float32)
    learn_softmax(rows, counts, np.tile([0, 1], 3000), 1.0, weights, squares, np.empty(CLASSES))
    chances = np.exp(weights) / np.exp(weights).sum(axis=1, keepdims=True)
    assert chances == pytest.approx(counts / counts.sum(axis=1, keepdims=True), abs=0.01)


def test_rules_carry_over_by_ending_and_keep_exceptions():
    pairs = [(f"{stem}ies", f"{stem}y") for stem in ("cit", "bod", "lad", "pon")]
    rules = learn_rules([*pairs, ("cats", "cat"), ("dogs", "dog"), ("hens", "hen"), ("mice", "mouse")])
    assert [edited(word, rules)[0] for word in ("babies", "pigs", "mice")] == ["baby", "pig", "mouse"]
    assert edited("fish", rules) == []


@given(st.dictionaries(st.text("ab", min_size=1, max_size=8), st.text("ab", max_size=8)))
def test_rules_give_back_what_they_learned(results):
    rules = learn_rules(results.items())
    assert {word: edited(word, rules)[0] for word in results} == results
