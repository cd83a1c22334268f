"""Collocates in a window, their measures, and the word frequency list."""

import math
import random
from collections import Counter

import pytest
from nltk.collocations import BigramCollocationFinder
from nltk.metrics import BigramAssocMeasures, TrigramAssocMeasures
from prose import rows_of

from mwe_align import InputError, extract, sketch

NLTK = {
    "pmi": BigramAssocMeasures.pmi,
    "tscore": BigramAssocMeasures.student_t,
    "loglik": BigramAssocMeasures.likelihood_ratio,
    "logdice": lambda *counts: 14 + math.log2(BigramAssocMeasures.dice(*counts)),
}


@pytest.fixture(scope="module")
def sentences():
    choose = random.Random(1).choices
    words = [f"w{letter}{other}" for letter in "abcde" for other in "abcdef"]
    return [choose(words, range(1, 31), k=3 + at % 9) for at in range(500)]


@pytest.mark.parametrize("measure", NLTK)
@pytest.mark.parametrize("window", [1, 3])
def test_window_collocates_equal_nltks(sentences, measure, window):
    pairs, words = Counter(), Counter(word for each in sentences for word in each)
    for each in sentences:
        pairs.update(BigramCollocationFinder.from_words(each, window + 1).ngram_fd)
    rows = sketch("wcc", sentences, lang="xx", window=window, rank_by=measure, min_count=1)
    counts = {word: pairs["wcc", word] + pairs[word, "wcc"] for word in words}
    assert {row.collocate: row.count for row in rows} == {
        word: count for word, count in counts.items() if count
    }
    for row in rows:
        given = row.count, (words["wcc"], words[row.collocate]), words.total()
        sign = math.copysign(1, NLTK["pmi"](*given)) if measure == "loglik" else 1  # NLTK's has none
        assert getattr(row, measure) == pytest.approx(sign * NLTK[measure](*given))
    values = [getattr(row, measure) for row in rows]
    assert values == sorted(values, reverse=True)


def test_the_t_score_of_extract_equals_nltks(sentences):
    words = Counter(word for each in sentences for word in each)
    entries = extract(sentences, lang="xx", bundles=True, max_length=3, rank_by="tscore")
    for entry in entries:
        own = [words[word] for word in entry.pattern.split()]
        counts = (own, words.total()) if len(own) == 2 else ((0, 0, 0), own, words.total())
        measures = BigramAssocMeasures if len(own) == 2 else TrigramAssocMeasures
        assert entry.tscore == pytest.approx(measures.student_t(entry.count, *counts))
    assert entries[0].tscore == max(each.tscore for each in entries)
    assert {len(each.pattern.split()) for each in entries} == {2, 3}


TEXT = "They plan trips, sadly. Good plans fail. Then, plans of the town changed.\n"


def test_a_window_has_any_word_of_its_sentence(mwe, save):
    def near(*flags):
        return {row["collocate"]: row["count"] for row in rows_of(mwe("sketch", *flags, save("a.txt", TEXT)))}

    assert near("plan", "--window", "1") == dict.fromkeys("they trip good fail then of".split(), "1")
    assert near("plan", "--window", "2", "--pos", "verb") == dict.fromkeys(["they", "trip", "sadly"], "1")
    assert near("of", "--window", "1") == {"plan": "1", "the": "1"}


def test_the_columns_and_the_screen(mwe, save, tmp_path):
    def header(*flags):
        return mwe("sketch", "plan", save("a.txt", TEXT), *flags).stdout.partition("\n")[0].split("\t")[5:]

    assert header() == [] and header("--rank-by", "pmi") == ["pmi"]
    assert (
        header("--window", "2", "--versus", "town") == "versus_count versus_logdice pmi tscore loglik".split()
    )
    rows = sketch("plan", [TEXT], window=2, rank_by="tscore")
    assert str(rows).startswith("plan (3 times)\n\nwithin 2 words\n")
    rows.save(tmp_path / "a.html")
    assert "<span>t-score</span>" in (tmp_path / "a.html").read_text("utf-8")


@pytest.mark.parametrize("keywords", [{"window": 0}, {"window": 51}, {"rank_by": "me"}, {"lang": "xx"}])
def test_bad_settings(keywords):
    with pytest.raises(InputError, match=r"window|rank_by"):
        sketch("plan", [TEXT], **keywords)


def test_a_word_frequency_list(mwe, save, sentences):
    path = save("a.txt", "".join(" ".join(each) + "\n" for each in [*sentences, ["Once", "WCC"]]))
    rows = rows_of(mwe("extract", path, "--bundles", "--min-length", 1, "--max-length", 1))
    counts = [int(row["count"]) for row in rows]
    assert dict(zip((row["pattern"] for row in rows), counts, strict=True)) == Counter(
        path.read_text().lower().split()
    )
    assert counts == sorted(counts, reverse=True)
    assert "needs --min-length 1" in mwe("extract", path, "--max-length", 1, code=2).stderr


def test_single_words_without_bundles():
    entries = extract(
        ["The heat pump failed.", "A heat pump hums."] * 3, min_length=1, max_length=1, keep_all=True
    )
    assert {each.kind for each in entries} == {"word"} and "pump" in [each.expression for each in entries]
