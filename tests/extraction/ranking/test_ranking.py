"""Features, scores and the order of a list."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from candidates import candidate, tables
from pytest import approx

from mwe_align import extract
from mwe_align.base.logistic import fit_logistic, probability
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Analysis, Mining
from mwe_align.extraction.driver.mining import mine
from mwe_align.extraction.driver.scoring import Phrases
from mwe_align.extraction.mining.kinds import kinds_of
from mwe_align.extraction.mining.prune import PruneReason
from mwe_align.extraction.ranking.model import built_in_forest
from mwe_align.extraction.ranking.score import CUT, SURE_ODDS, general_score, term_odds
from mwe_align.formats.corpora.sources import passages_from_texts
from mwe_align.text.analysis.analyser import analyse_passages

SAMPLE = (Path(__file__).parents[3] / "data" / "sample.txt").read_text("utf-8")
WINE = ["We buy red wine", "We buy red wine", "They sell red wine", "Red wine stains", "red cars and red ink"]


def features_in(texts, lang="en"):
    corpus = analyse_passages(passages_from_texts(texts), Analysis(lang), Workers(1))
    mined = mine(corpus, Mining(min_count=3), Workers(1))
    return Phrases(mined).features()


def test_features_are_those_of_plain_counting():
    expected = {
        "log count": np.log2(3),  # a repeated sentence counts once
        "log rate": np.log2(4 / 20),
        "unrepeated": 3 / 4,
        "given first": np.log2(4 / 6),
        "given last": 0,
        "pmi per joint": np.log2(4 * 20 / (6 * 4)),
        "left barrier": 1 / 3,
        "right barrier": 2 / 3,
        "is noun": 1,
    }
    features = features_in(WINE)
    assert {name: features[name].item() for name in expected} == approx(expected, abs=1e-6)


@pytest.mark.parametrize(("lang", "tagged"), [("en", True), ("nl", True), ("xx", False)])
def test_a_model_reads_just_the_features_that_there_are(lang, tagged):
    features = features_in(SAMPLE, lang)
    assert built_in_forest(tagged).names == list(features)
    assert all(np.isfinite(column).all() for column in features.values())


NOUN, VERB = "interest/NOUN rate/NOUN", "make/VERB … decision/NOUN"


def table_of(patterns, lang="en", cause=-1, reason=PruneReason.KEPT):
    table, lemmas = tables(*map(candidate, patterns), lang=lang)
    given = {"cause": cause, "reason": reason}
    given = {name: np.broadcast_to(value, len(table)) for name, value in given.items()}
    return table.adding(kind=kinds_of(table, lemmas), **given), lemmas


def scores(patterns, odds, evidence=0.0, size=2**19, **given):
    table, lemmas = table_of(patterns, **given)
    return general_score(np.log(odds), np.array(evidence), table, replace(lemmas, size=size))


def test_below_the_cut_a_score_is_the_odds_whatever_the_evidence():
    assert scores([NOUN] * 3, [0.2, 0.99, 1.01], [20, 20, 0]) == approx([0.2, 0.99, 1.009], abs=1e-3)


def test_above_the_cut_the_odds_level_off_and_a_root_of_the_evidence_counts():
    plain, rooted = scores([NOUN] * 2, [1e9] * 2, [0, 6]) - CUT
    assert (plain, rooted) == approx((SURE_ODDS, 2 * SURE_ODDS))


def test_in_a_small_corpus_the_evidence_weighs_more():
    assert scores([NOUN], [1e9], 6, size=1000) - CUT == approx([8 * SURE_ODDS])


def test_nouns_lead_in_a_language_without_articles():
    with_articles, without = (scores([NOUN, VERB], [20] * 2, lang=lang) for lang in ("fr", "ru"))
    assert with_articles[0] == approx(with_articles[1]) == without[0] and without[0] > 2 * without[1]


@pytest.mark.parametrize("odds", [[20, 0.1, 0.1], [0.1, 20, 5], [0.5, 0.2, 0.1], [0.1, 5, 20]])
def test_each_stump_comes_after_its_whole_which_loses_nothing(odds):
    patterns = ["so/ADV long/ADV", "so/ADV long/ADV as/ADP", "for/ADP so/ADV long/ADV as/ADP"]
    chained, apart = scores(patterns, odds, cause=[1, 2, -1]), scores(patterns, odds)
    assert chained[0] < chained[1] < chained[2] == apart.max()


def test_only_a_sound_noun_phrase_has_the_form_of_a_term():
    reasons = [PruneReason.KEPT, PruneReason.RAGGED, PruneReason.KEPT]
    sound, ragged, verb = term_odds(np.zeros(3), *table_of([NOUN, NOUN, VERB], reason=reasons))
    assert sound > ragged + 2 > verb + 4


def test_ties_go_to_the_earlier_expression():
    texts = ["cold tea", "red wine"] * 3
    for given in texts, texts[::-1]:
        assert [entry.expression for entry in extract(given, min_count=3, rank_by="frequency")] == given[:2]


def test_a_filtered_list_keeps_its_scores_and_order():
    whole = extract(SAMPLE, min_count=3)
    nouns = [entry for entry in whole if entry.kind == "noun"]
    assert extract(SAMPLE, min_count=3, kind="noun", top=2) == nouns[:2] and 2 < len(nouns) < len(whole)
    assert [entry.score for entry in whole] == sorted((entry.score for entry in whole), reverse=True)


def test_keyness_is_a_ratio_of_smoothed_rates():
    for reference, there in (["red wine", "cold tea"], 1e6 / 4), (["cold tea"], 0):
        (entry,) = extract(WINE, min_count=3, reference=reference)
        assert entry.keyness == approx((1e6 * 4 / 20 + 1) / (there + 1))


def test_a_glossary_lifts_what_resembles_it():
    usual = {entry.expression: entry for entry in extract(SAMPLE, keep_all=True)}
    nouns = [name for name, entry in usual.items() if entry.kind == "noun"]
    refitted = extract(SAMPLE, keep_all=True, known=nouns[1:])
    assert {entry.expression for entry in refitted if not entry.new} == set(nouns[1:])
    gain = {entry.expression: entry.score / usual[entry.expression].score for entry in refitted}
    assert gain[nouns[0]] > 1 > gain["take … into account"]


@pytest.mark.parametrize("intercept", [False, True])
def test_the_logistic_fit_equals_scikit_learns(intercept):
    linear_model = pytest.importorskip("sklearn.linear_model", reason="needs the extra dev")
    rng = np.random.default_rng(0)
    features = rng.normal(size=(4, 300))
    labels = rng.random(300) < probability(np.array([2, -1, 0, 0.5]) @ features + 1)
    oracle = linear_model.LogisticRegression(C=1 / 5, fit_intercept=intercept, tol=1e-9).fit(
        features.T, labels
    )
    assert fit_logistic(features, labels, np.zeros(300), 5, intercept) == approx(oracle.coef_[0], abs=1e-3)


def test_the_logistic_fit_adds_nothing_to_odds_that_are_right():
    labels, features = np.array([True, True, True, False]), np.ones((1, 4))
    assert fit_logistic(features, labels, np.full(4, np.log(3)), 1) == approx([0], abs=1e-6)
