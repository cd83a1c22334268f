from collections import Counter
from statistics import geometric_mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics import BigramAssocMeasures, TrigramAssocMeasures
from pytest import approx

from mwe_align import extract
from mwe_align.extraction import measures
from mwe_align.extraction.measures import pmi
from mwe_align.extraction.ranking.rank_ratio import rank_ratio


def row(*values):
    return np.array([values])


@pytest.mark.parametrize(
    ("count", "words", "pairs", "size", "g2", "tmi"),
    [
        (10, (20, 20), (), 60, 3.669001, 0.0974937501),
        (5, (13, 5), (), 17, 3.273875, 0.1138303303),
        (1, (1, 5), (), 17, 2.602390, 0.1038549851),
        (1, (20, 20), (), 60, -13.089358, -0.0456160932),
        (10, (40, 45, 42), (20, 23, 21), 100, 11.182845, 0.0403541860),
        (4, (16, 13, 23), (4, 9, 11), 35, 8.849386, 0.0039502125),
    ],
)
def test_check_values_and_nltk(count, words, pairs, size, g2, tmi):
    oracle, given = (TrigramAssocMeasures, (pairs, words)) if pairs else (BigramAssocMeasures, (words,))
    subsets = row(size, *words[:2], *((pairs[0], words[2], *pairs[1:]) if pairs else ()), count)
    assert measures.log_likelihood(subsets) == approx([g2], abs=1e-6)
    assert abs(g2) == approx(oracle.likelihood_ratio(count, *given, size), abs=1e-6)
    assert measures.tmi(np.array([count]), row(*words), size) == approx([tmi], abs=1e-10)
    assert pmi(np.array([count]), row(*words, 0), size) == approx([oracle.pmi(count, *given, size)])


def test_dice():
    expected = 14 + np.log2(BigramAssocMeasures.dice(30, (100, 50), 10_000))
    assert measures.log_dice(np.array([30]), row(100, 50, 0)) == approx([expected])


def test_mutual_expectation():
    reductions = np.array([[2, 3, 3], [3, 4, 0], [3, 3, 0], [1, 3, 1]])
    found = measures.mutual_expectation(np.array([2, 3, 2, 1]), reductions, 12)
    assert found == approx([0.125, 0.214286, 0.111111, 0.05], abs=1e-6)


def test_mutual_expectation_of_a_gapped_pattern_in_text():
    texts = ["take a look", "take a look", "take another look", "take a seat"]
    entries = {each.pattern: each for each in extract(texts, min_count=2, unpruned=True, repair=False)}
    assert (entries["take … look"].count, entries["take … look"].me) == (3, approx(0.214286, abs=1e-6))


def test_rank_ratio():
    east, end, side, the, west = range(5)
    pairs = np.array([[east, end], [east, side], [the, east], [the, end], [the, side], [west, side]])
    found = rank_ratio(pairs, np.array([3, 2, 2, 6, 8, 1]))
    assert found == approx([1.732051, 0.894427, 0.632456, 1, 1, 1], abs=1e-6)


def test_c_value_subtracts_the_mean_count_of_the_longer_candidates():
    found = measures.c_value(
        np.array([20, 6, 2]), np.array([2, 3, 4]), np.array([1, 2, 2]), np.array([0, 0, 0])
    )
    assert found == approx([16, np.log2(3) * 6, 4])


@pytest.mark.parametrize(
    ("measure", "oracle"),
    [("pmi", BigramAssocMeasures.pmi), ("loglik", BigramAssocMeasures.likelihood_ratio)],
)
def test_a_run_gives_the_measures_the_right_counts(measure, oracle):
    texts = [f"{verb} red wine" for verb in ("buy", "sell", "pour")] + [
        "red cars",
        "wine",
        "cold tea",
        "wine",
    ]
    (entry,) = (each for each in extract(texts, min_count=3, rank_by=measure) if each.pattern == "red wine")
    assert getattr(entry, measure) == approx(oracle(3, (4, 5), 15))


@given(
    st.dictionaries(
        st.lists(st.integers(0, 3), min_size=2, max_size=4).map(tuple), st.integers(1, 4), min_size=1
    )
)
def test_rank_ratio_equals_its_definition(counts):
    def context(words, place):
        return place, words[:place] + words[place + 1 :]

    def rank(value, values):
        return sum(each > value for each in values) + (values.count(value) + 1) / 2

    cells = [
        (words[at], context(words, at), count) for words, count in counts.items() for at in range(len(words))
    ]
    frequency = Counter()
    for _, own, count in cells:
        frequency[own] += count

    def ratio(words, place):
        rivals = [(frequency[own], count) for word, own, count in cells if word == words[place]]
        expected, actual = map(list, zip(*rivals, strict=True))
        return rank(frequency[context(words, place)], expected) / rank(counts[words], actual)

    def table(rows, width):
        words = np.array([[*each, -1, -1][:width] for each in rows], np.int32).reshape(-1, width)
        return words, np.array([counts[each] for each in rows], np.int32)

    others = [words for words in list(counts)[1::2] if len(words) < 4]
    listed = [words for words in counts if words not in others]
    expected = [geometric_mean(ratio(words, at) for at in range(len(words))) for words in listed]
    assert rank_ratio(*table(listed, 4), table(others, 3)) == approx(expected)
