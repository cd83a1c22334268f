"""Features, scores and the order of a list."""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from mwe_align import extract
from mwe_align.base.logistic import fit_logistic, probability
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Analysis, Mining
from mwe_align.extraction.driver.mining import mine
from mwe_align.extraction.driver.ranking import Phrases
from mwe_align.extraction.mining.kinds import Kind
from mwe_align.extraction.mining.prune import SOFT_FILTERS
from mwe_align.extraction.ranking.features import soft_filter_feature
from mwe_align.extraction.ranking.model import built_in_forest, model_name
from mwe_align.extraction.ranking.score import general_score, mixed, term_score
from mwe_align.formats.corpora.sources import passages_from_texts
from mwe_align.languages.profile import profile_of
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
    assert built_in_forest(model_name(tagged, profile_of(lang))).names == list(features)
    assert all(np.isfinite(column).all() for column in features.values())


def scores(score, kinds, log_odds=0.0, lang="en", phrase_odds=None, size=10**6, **given):
    usual = {"content words": 1, "evidence": 0, "log count": 3, "is noun": 0, "as one word": 0}
    usual |= dict.fromkeys(["first VERB", "last VERB", "last AUX", "distinct gapped", "reordered"], 0)
    usual |= dict.fromkeys(["first DET", "last ADP", "given rarest"], 0)
    usual |= dict.fromkeys(map(soft_filter_feature, SOFT_FILTERS), 0)
    named = usual | {name.replace("_", " ").replace("verb", "VERB"): value for name, value in given.items()}
    features = {name: np.broadcast_to(value, len(kinds)) for name, value in named.items()}
    log_odds, kinds = np.broadcast_to(log_odds, len(kinds)), np.array(kinds)
    if score is term_score:
        return score(log_odds, features, kinds, True)
    phrase_odds = None if phrase_odds is None else np.array(phrase_odds)
    return mixed(score(log_odds, phrase_odds, features, kinds, profile_of(lang), size), kinds)


def test_a_score_is_a_probability_times_the_sixth_root_of_the_evidence():
    assert scores(general_score, [Kind.NOUN] * 2, [0, np.log(3)], evidence=[6, 12]) == approx(
        [0.5 * 2, 0.75 * 4]
    )


def test_in_a_small_corpus_the_evidence_weighs_more():
    assert scores(general_score, [Kind.NOUN], evidence=6, size=1000) == approx([0.5 * 8])


def test_kinds_that_dictionaries_miss_are_lifted():
    assert (np.diff(scores(general_score, [Kind.NAME, Kind.NOUN, Kind.VERB_OBJECT])) > 0).all()
    bare, with_noun = scores(general_score, [Kind.VERB_PREPOSITION] * 2, content_words=[1, 2])
    together, apart = scores(general_score, [Kind.VERB_OBJECT] * 2, first_verb=1, reordered=[0.4, 0.5])
    assert bare < with_noun == together < apart


def test_nouns_lead_in_a_language_without_articles():
    kinds = [Kind.NOUN, Kind.VERB_PREPOSITION]
    with_articles, without = (scores(general_score, kinds, lang=lang) for lang in ("fr", "ru"))
    assert with_articles[0] == approx(with_articles[1]) == without[0] and without[0] > 2 * without[1]


def test_a_likely_formula_is_lifted():
    unlikely, likely = scores(general_score, [Kind.PREPOSITIONAL] * 2, -5, phrase_odds=[-9, 0])
    assert likely > 0.3 > 10 * unlikely


def test_a_soft_filter_sinks_a_row():
    sound, doubtful = scores(general_score, [Kind.OTHER] * 2, doubt_ragged=[0, 1])
    assert doubtful < 0.6 * sound


def test_function_words_take_a_sixth_of_any_top_at_most():
    kinds = np.array([Kind.FUNCTION] * 100 + [Kind.VERB_PARTICLE] * 100 + [Kind.NOUN] * 400)
    ranked = kinds[np.argsort(-scores(general_score, kinds, np.linspace(3, -3, 600)), kind="stable")]
    assert [np.sum(ranked[:top] == Kind.FUNCTION) for top in (100, 300)] == approx([17, 50], abs=1)


def test_a_term_score_is_the_expected_count_of_a_noun_phrase():
    noun, verb = scores(term_score, [Kind.NOUN, Kind.VERB_OBJECT])
    assert noun == approx(4) and verb < 0.1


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
    usual = {entry.expression: entry for entry in extract(SAMPLE, min_count=2)}
    nouns = [name for name, entry in usual.items() if entry.kind == "noun"]
    refitted = extract(SAMPLE, min_count=2, known=nouns[1:])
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
