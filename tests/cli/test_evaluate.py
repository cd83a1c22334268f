from pathlib import Path

import nltk
import pytest
from prose import TEXT, rows_of

NLTK_DATA = Path(__file__).parents[2] / ".models" / "nltk_data"


def scores_of(result):
    return {row.pop("scope"): {name: float(value) for name, value in row.items()} for row in rows_of(result)}


def cupt(codes):
    rows = (f"{at}\tw{at}\t{code}\n" for at, code in enumerate(codes.split(), 1))
    return f"# global.columns = ID FORM PARSEME:MWE\n{''.join(rows)}\n"


def test_a_ranked_list(mwe, save):
    gold = save("gold", "interest rate\nmake ... decision\ngive … up\nnew york\n")
    ranked = save("list", "Interest Rates\nof the\nmade a decision\nmake … decision\nsay … of\n")
    scores = scores_of(mwe("evaluate", gold, ranked, "--at", "1,4"))
    expected = {"gold": 4, "predicted": 5, "correct": 2, "precision": 0.4, "recall": 0.5, "f": 4 / 9}
    assert scores["all"] == pytest.approx(expected | {"p@1": 1, "p@4": 0.5, "ap": (1 + 2 / 3) / 4}, abs=1e-4)
    assert [scores["gappy"][name] for name in ("gold", "predicted", "correct", "ap")] == [2, 3, 1, 0.5]
    assert scores_of(mwe("evaluate", gold, ranked, "--top", 2))["all"]["correct"] == 1


def test_a_corpus_narrows_the_gold(mwe, save):
    gold, ranked = (
        save("gold", "interest rate\ntake into account\nharbour board\n"),
        save("list", "interest rate"),
    )
    scores = scores_of(mwe("evaluate", gold, ranked, "--corpus", "-", "--min-count", 3, stdin=TEXT))
    assert (scores["all"]["gold"], scores["gappy"]["gold"], scores["all"]["recall"]) == (2, 1, 0.5)


def test_wordnet(mwe, save, monkeypatch):
    ranked = save("list", "interest rate\nharbour board\n")
    monkeypatch.setattr(nltk.data, "path", [])
    assert "nltk.downloader wordnet" in mwe("evaluate", "wordnet", ranked, code=1).stderr
    if not NLTK_DATA.is_dir():
        pytest.skip("needs WordNet in .models; .ci/run installs it")
    monkeypatch.setattr(nltk.data, "path", [str(NLTK_DATA)])
    scores = scores_of(mwe("evaluate", "wordnet", ranked))["all"]
    assert scores["gold"] > 50_000 and scores["correct"] == 1


def test_parsemes_scores(mwe, save):
    gold = save("gold.cupt", cupt("1:VID * 1 2:LVC 2 2 3:VID * 3"))
    result = save("result.cupt", cupt("1:X * 1 2:X 2 3:X 3 * *"))
    counts = {
        scope: [row[name] for name in ("gold", "predicted", "correct")]
        for scope, row in scores_of(mwe("evaluate", gold, result)).items()
    }
    assert counts == {"mwe-based": [3, 3, 1], "token-based": [7, 6, 5], "discontinuous": [2, 1, 1]}
    assert (
        "annotate the gold file itself" in mwe("evaluate", gold, save("b.cupt", cupt("* *")), code=1).stderr
    )
