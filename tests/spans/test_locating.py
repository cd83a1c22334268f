import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq

from mwe_align import InputError, copy_spans, locate

SOURCE = """Los Alamos is far, and the Kings of old are dead. The Los Angeles
   Kings won the ﬁnal in 2012, at a cafe\u0301 in the Große Straße.
They beat the very tired New Jersey Devils.
上海的大桥于1932年正式开通。 A scat singer has a cat, or a Cat."""


@pytest.mark.parametrize(
    ("string", "text", "is_exact"),
    [
        ("Los Angles Kings", "Los Angeles\n   Kings", False),
        (" los angeles kings\n", "Los Angeles\n   Kings", True),
        ("final in 2012", "ﬁnal in 2012", True),
        ("a CAFÉ", "a cafe\u0301", True),
        ("GROSSE STRASSE", "Große Straße", True),
        ("New Jersey Devil", "New Jersey Devils", False),
        ("ew Jersey Devilss", "New Jersey Devils", False),
        ("They beat the New Jersey Devils", "They beat the very tired New Jersey Devils", False),
        ("大桥1932年正式开通", "大桥于1932年正式开通", False),
        ("Cat", "Cat", True),
    ],
)
def test_an_altered_string_is_found(string, text, is_exact):
    (found,) = locate(SOURCE, [string])
    assert found.text == text == SOURCE[slice(*found.source_chars)] and (found.score == 1) == is_exact


def test_what_is_not_there_has_no_place():
    assert locate(SOURCE, ["Boston Bruins", "2013", "", " ", None, "Kings Kings Kings"]) == [None] * 6
    assert locate("", "cat") == [None] and locate(SOURCE, []) == []
    assert locate(SOURCE, "cat")[0].source_chars[0] == SOURCE.index("a cat") + 2
    with pytest.raises(InputError, match="give one text"):
        locate([SOURCE], ["cat"])


@given(st.text("abc é", max_size=40), st.lists(st.text("abc é", max_size=12), max_size=4))
def test_a_place_shares_most_of_its_string_whatever_the_others_are(source, strings):
    found = locate(source, strings)
    assert found == [locate(source, [each])[0] for each in strings]
    for string, place in zip(strings, found, strict=True):
        if place:
            wanted, text = (" ".join(each.split()) for each in (string, place.text))
            assert 0.8 <= place.score <= LCSseq.similarity(wanted, f" {text} ") / len(wanted) + 1e-4


def test_a_long_quote_in_a_long_text():
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghijklmnop", k=5)) for _ in range(60_000)]
    quote = " ".join(word for at, word in enumerate(words[20_000:40_000]) if at % 50 != 25)
    assert locate(" ".join(words), quote)[0].source_chars == (120_000, 239_999)


def test_a_fuzzy_span_goes_through_a_typo():
    (span,) = copy_spans(SOURCE, "Los Angles Kings", fuzzy=True).spans
    assert SOURCE[slice(*span.source_chars)] == "Los Angeles\n   Kings"
    assert [(each.kind, each.source_text, each.text) for each in span.differences] == [
        ("changed", "Angeles", "Angles")
    ]


@pytest.mark.parametrize("lang", ["en", "de"])
def test_altered_answers_of_xquad(shared, lang):
    command = [sys.executable, shared / "yardstick/located.py", shared / f"data/pairs/xquad-{lang}.jsonl"]
    printed = subprocess.run(command, capture_output=True, check=True, text=True).stdout.split()
    figures = dict(zip(printed[::2], map(float, printed[1::2]), strict=True))
    assert (
        min(figures["typo"], figures["ending"]) >= 0.98 and min(figures["dropped"], figures["absent"]) >= 0.95
    )
