import json
import random
import subprocess
import sys

import naive_copy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq

from mwe_align import InputError, allowed_tokens, bio_tags, bio_tags_batch
from mwe_align.spans.labels import METHODS, find_spans, match_positions, number_pairs


def positions(source, target, method):
    found = [-1] * len(target)
    for start, origin, length in zip(*find_spans(*number_pairs([(source, target)]), method), strict=True):
        found[start : start + length] = range(origin, origin + length)
    return found


@pytest.mark.parametrize(
    ("source", "target", "options", "tags"),
    [
        ("new york is not old york", "new york", {}, "BI"),
        ("new york is not old york", "new york", {"method": "reference"}, "BB"),
        ("a b c", "a c", {}, "BB"),
        ("a b c", "a x b c", {}, "BOBI"),
        ("a", "a a", {}, "BO"),
        ("in paris on monday", "on monday in paris", {}, "OOBI"),
        ("in paris on monday", "on monday in paris", {"method": "fragments"}, "BIBI"),
        ("a a a b", "a a b", {"method": "fragments"}, "BII"),
        ("a b c d", "a x c d", {"min_span": 2}, "OOBI"),
        ("In Paris", "in PARIS", {"equivalence": str.casefold}, "BI"),
        ("", "a", {}, "O"),
        ("a", "", {}, ""),
    ],
)
def test_examples(source, target, options, tags):
    assert bio_tags(source.split(), target.split(), **options) == list(tags)


def test_any_hashable_tokens():
    assert bio_tags([(1, 2), None, -1], [None, -1, "x"]) == ["B", "I", "O"]
    assert bio_tags(np.array([5, 6, 7]), range(6, 9)) == ["B", "I", "O"]
    assert match_positions(np.array([5, 6, 7]), np.array([9, 7])).tolist() == [-1, 2]


def test_lcs_is_the_best_by_brute_force_with_the_stated_tie_rule():
    rng = random.Random(0)
    for _ in range(1500):
        source, target = (rng.choices("abc"[: rng.randint(1, 3)], k=rng.randint(0, 7)) for _ in "st")
        assert positions(source, target, "lcs") == naive_copy.brute_force(source, target), (source, target)


TOKENS = st.text("abAB", max_size=25)


@settings(max_examples=300)
@given(TOKENS, TOKENS)
def test_methods_equal_their_naive_twins(source, target):
    assert positions(source, target, "reference") == naive_copy.reference(source, target)
    assert positions(source, target, "fragments") == naive_copy.fragments(source, target)
    check_lcs(source, target)


def check_lcs(source, target):
    found, tags = positions(source, target, "lcs"), bio_tags(source, target)
    copied = [(i, j) for j, i in enumerate(found) if i >= 0]
    assert tags == naive_copy.tags(found)
    assert all(source[i] == target[j] for i, j in copied) and sorted(dict(copied).items()) == copied
    assert (len(copied), tags.count("B")) == naive_copy.length_and_spans(source, target)
    assert len(copied) == LCSseq.similarity(source, target)


@pytest.mark.parametrize("name", ["cnndm.jsonl", "csl-zh.tsv", "jfleg", "nyt24-dev", "nyt24-test"])
def test_lcs_on_real_pairs(shared, name):
    def lines(file):
        return (shared / f"data/pairs/{file}").read_text("utf-8").removesuffix("\n").split("\n")

    if name == "cnndm.jsonl":
        pairs = [(row["article"].split(), row["highlights"].split()) for row in map(json.loads, lines(name))]
    elif name == "csl-zh.tsv":
        pairs = [line.split("\t")[1:] for line in lines(name)]
    else:
        pairs = zip(map(str.split, lines(f"{name}.src")), map(str.split, lines(f"{name}.tgt")), strict=True)
    for source, target in random.Random(0).sample(list(pairs), 60):
        check_lcs(source, target)


@given(st.lists(st.tuples(TOKENS, TOKENS), max_size=6), st.sampled_from(list(METHODS)))
def test_a_batch_equals_its_pairs_one_by_one(pairs, method):
    batch = bio_tags_batch([pair[0] for pair in pairs], [pair[1] for pair in pairs], method=method)
    assert batch == [bio_tags(*pair, method=method) for pair in pairs]


def test_a_span_ends_with_its_pair():
    assert bio_tags_batch(["ab", "ab"], ["a", "b"]) == [["B"], ["B"]]


@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory from /proc")
def test_long_pairs_fit_in_a_gigabyte():
    script = """
import random
from mwe_align import bio_tags
assert bio_tags([0] * 50_000, [0] * 5_000) == ["B"] + ["I"] * 4_999
source = random.Random(0).choices(range(2_000), k=50_000)
assert bio_tags(source, source[:2_500] + source[-2_500:]) == (["B"] + ["I"] * 2_499) * 2
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
    assert int(subprocess.check_output([sys.executable, "-c", script])) < 1_000_000


def test_bad_arguments():
    with pytest.raises(InputError, match="50,000 source by 10,001 target tokens"):
        bio_tags([0] * 50_000, [0] * 10_001)
    with pytest.raises(InputError, match="unknown method 'LCS'"):
        bio_tags("a", "a", method="LCS")
    with pytest.raises(InputError, match="2 sources but 1 targets"):
        bio_tags_batch(["a", "b"], ["a"])
    with pytest.raises(InputError, match="unknown tag 'X'"):
        allowed_tokens("a", "X")


def test_the_mask_of_the_papers_figure():
    source = ["SpaceX", "launches", "Falcon", "9", "as", "NASA", "launches", "Orion"]
    assert allowed_tokens(source, "O") is None
    assert allowed_tokens(source, "B") == allowed_tokens(source, 1) == set(source)
    assert allowed_tokens(source, "I", ["SpaceX", "launches"]) == {"Falcon"}
    assert allowed_tokens(source, "I", ["launches"]) == {"Falcon", "Orion"}
    for run in [], ["Orion"], ["Boeing"], ["NASA", "Falcon"]:
        assert allowed_tokens(source, "I", run) == set()


def test_the_mask_under_an_equivalence():
    allowed = allowed_tokens(["New", "York", "City"], "I", ["NEW"], equivalence=str.casefold)
    assert list(allowed) == ["York"] and "YORK" in allowed and "City" not in allowed
    assert allowed & {"york", "city"} == {"york"}


@settings(max_examples=300)
@given(TOKENS, TOKENS, st.sampled_from(list(METHODS)), st.integers(1, 3), st.sampled_from([None, str.lower]))
def test_the_mask_allows_every_target_under_its_own_labels(source, target, method, min_span, equivalence):
    tags = bio_tags(source, target, method=method, min_span=min_span, equivalence=equivalence)
    start = 0
    for place, tag in enumerate(tags):
        allowed = allowed_tokens(source, tag, target[start:place], equivalence=equivalence)
        assert allowed is None if tag == "O" else target[place] in allowed
        start = start if tag == "I" else place
