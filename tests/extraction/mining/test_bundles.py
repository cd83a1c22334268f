import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from prose import TEXT, counts_of, rows_of

from mwe_align import Annotator, concordance, explain, extract, write_lexicon

WORD = r"\w+(?:['-]\w+)*"


def naive_bundles(lines, min_count, lengths):
    counts = Counter()
    for line in lines:
        for run in re.findall(rf"{WORD}(?: +{WORD})*", line.casefold()):
            words = run.split()
            counts.update(" ".join(words[at : at + n]) for n in lengths for at in range(len(words) - n + 1))
    return {bundle: count for bundle, count in counts.items() if count >= min_count}


def bundles(texts, **keywords):
    return {entry.pattern: entry.count for entry in extract(texts, bundles=True, **keywords)}


TOKENS = st.sampled_from(
    ["the", "The", "ha", "HA", "of", "don't", "long-term", "12", ",", "(", "%", "is", "are"]
)


@settings(max_examples=40)
@given(st.lists(st.lists(TOKENS, min_size=1, max_size=30).map(" ".join), min_size=1, max_size=12))
def test_counts_are_those_of_a_naive_count(lines):
    assert bundles(lines, min_count=2, min_length=1, max_length=4) == naive_bundles(lines, 2, range(1, 5))


def test_on_real_text(shared):
    lines = (shared / "data/terms/corruption.txt").read_text("utf-8").splitlines()
    lines = [line for line in lines if re.fullmatch(r"[A-Za-z ,;:()]+\.?", line)]
    assert bundles(lines, min_count=3) == naive_bundles(lines, 3, range(2, 7)) and len(lines) > 200


def test_they_are_listed_by_frequency_in_their_usual_spelling(mwe):
    text = (
        "It is important to go.\n"
        + "Well, it is important to I. Newton. It was, to be sure, important.\n" * 2
    )
    rows = rows_of(mwe("extract", "-", "--bundles", "--min-count", 2, "--min-length", 3, stdin=text))
    assert {(row["kind"], row["count"]) for row in rows[:3]} == {("bundle", "3")}
    assert {row["expression"] for row in rows[:3]} == {
        "it is important",
        "it is important to",
        "is important to",
    }
    assert [int(row["count"]) for row in rows] == sorted((int(row["count"]) for row in rows), reverse=True)


def test_overlapping_occurrences_count_everywhere():
    texts, keywords = ["Ha ha ha ha, one's own ha ha.", "one's own"], {"bundles": True, "min_count": 2}
    entry, *_ = entries = extract(texts, reference=["ha ha ha"], **keywords)
    assert (entry.pattern, entry.count, entry.reference_count) == ("ha ha", 4, 2)
    assert len(concordance("HA ha", texts, **keywords)) == explain("ha ha", texts, **keywords).count == 4
    assert {each.expression: each.count for each in entries}["one's own"] == 2


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("fr", "C'est à l'ordre du jour", "l'ordre du jour"),
        ("de", "in der großen Straße", "der großen Straße"),
        ("zh", "我们喜欢红茶", "我们喜欢"),
    ],
)
def test_words_are_as_written(lang, text, expected):
    texts = [text, text, text.upper()]
    found = {entry.expression: entry.count for entry in extract(texts, bundles=True, lang=lang, min_count=2)}
    assert (
        found[expected] >= 2 and len(concordance(expected, texts, bundles=True, lang=lang)) == found[expected]
    )


def test_they_go_where_other_rows_do(mwe, save, tmp_path):
    entries = extract([TEXT], bundles=True, min_count=3)
    write_lexicon(entries, tmp_path / "report.html", corpus=[TEXT], bundles=True)
    assert "the board's decision" in (tmp_path / "report.html").read_text("utf-8")
    assert Annotator(entries).join("Ask the board's decision.") == "Ask the_board's_decision."
    review = save("review.tsv", "expression\tstatus\nThe board's decision\trejected\n")
    listed = counts_of(mwe("extract", "-", "--bundles", "--min-count", 3, "--known", review, stdin=TEXT))
    assert {entry.expression for entry in entries} - listed.keys() == {"the board's decision"}


@pytest.mark.parametrize("flag", ["--frames", "--terms", "--gappy", "--exhaustive"])
def test_flags_that_make_no_sense_are_refused(mwe, flag):
    assert flag in mwe("extract", "-", "--bundles", flag, stdin=TEXT, code=2).stderr
