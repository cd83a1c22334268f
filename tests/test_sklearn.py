import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("sklearn", reason="needs the extra sklearn")

from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from mwe_align import InputError, extract
from mwe_align.sklearn import ExpressionJoiner

TEXTS = ["They drink red wines", "Red wine stains", "We bought red wine today", "Nothing"]
JOINED = ["They drink red_wines", "Red_wine stains", "We bought red_wine today", "Nothing"]


@pytest.mark.parametrize("form", ["list", "iterator", "array", "series"])
@pytest.mark.parametrize("cut", [str, str.split])
def test_texts_in_any_form(form, cut):
    pandas, texts = pytest.importorskip("pandas", reason="needs the extra test"), list(map(cut, TEXTS))
    given = {
        "list": texts,
        "iterator": iter(texts),
        "array": np.array(texts, str if cut is str else object),
        "series": pandas.Series(texts, index=[9, 7, 5, 3]),
    }[form]
    assert ExpressionJoiner(min_count=3).fit_transform(given) == list(map(cut, JOINED))


def test_a_clone_is_unfitted_and_a_pickle_fitted():
    joiner = ExpressionJoiner(min_count=3, delimiter="+", lemmas=True, kind=["noun"]).fit(TEXTS)
    assert [entry.pattern for entry in joiner.entries_] == ["red wine"]
    assert pickle.loads(pickle.dumps(joiner)).transform(["Red wines", None]) == ["red+wine", ""]
    assert clone(joiner).get_params() == joiner.get_params()
    with pytest.raises(NotFittedError):
        clone(joiner).transform(TEXTS)


def test_before_a_vectorizer():
    for texts, vectorizer in (
        (TEXTS, CountVectorizer()),
        (map(str.split, TEXTS), CountVectorizer(analyzer=list)),
    ):
        make_pipeline(ExpressionJoiner(min_count=3, lemmas=True), vectorizer).fit(texts)
        assert [word for word in vectorizer.vocabulary_ if "wine" in word] == ["red_wine"]


def test_in_a_grid_search():
    pipeline = make_pipeline(ExpressionJoiner(), TfidfVectorizer(), LogisticRegression())
    grid = {"expressionjoiner__min_count": np.array([2, 50]), "expressionjoiner__lemmas": [False, True]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(TEXTS * 2, [1, 1, 0, 0] * 2)
    assert len(search.predict(TEXTS)) == len(TEXTS)


def test_the_list_is_that_of_extract():
    texts = [(Path(__file__).parents[1] / "data/sample.txt").read_text("utf-8")]
    usual, every = (ExpressionJoiner(**each).fit(texts).entries_ for each in ({}, {"keep_all": True}))
    assert usual == extract(texts) == every[: len(usual)] != every


def test_a_column_of_texts_in_two_dimensions_is_refused():
    with pytest.raises(InputError, match="one string"):
        ExpressionJoiner().fit(np.array(TEXTS)[:, None])


def test_scikit_learn_is_optional():
    script = "import sys; sys.modules['sklearn'] = None; from mwe_align import *; print('fine'); "
    run = subprocess.run(
        [sys.executable, "-c", script + "import mwe_align.sklearn"], capture_output=True, text=True
    )
    assert run.stdout == "fine\n" and 'pip install ".[sklearn]"' in run.stderr.splitlines()[-1]
