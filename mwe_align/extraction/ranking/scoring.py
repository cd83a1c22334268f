"""Takes the kept rows from features to scores, by whichever model the run calls for."""

from functools import partial

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints
from mwe_align.base.logistic import probability
from mwe_align.extraction.mining.lemmas import Lemmas
from mwe_align.extraction.mining.mined import Mined
from mwe_align.extraction.ranking.association import Association
from mwe_align.extraction.ranking.features import features_of, map_features
from mwe_align.extraction.ranking.glossary import refit
from mwe_align.extraction.ranking.model import PHRASES_MODEL, built_in_forest, model_name
from mwe_align.extraction.ranking.score import general_score, mixed, term_odds, term_score
from mwe_align.extraction.ranking.standing import Features
from mwe_align.extraction.ranking.termhood import termhood


def scores_of(
    mined: Mined,
    association: Association,
    terms: bool,
    known: Flags | None,
    reference: Lemmas | None,
    with_features: bool,
) -> tuple[Floats, Features]:
    """Each kept row's score and, if they are asked for and a model made it, the features behind it."""
    if mined.scores is not None or not len(mined.kept):
        return np.zeros(0) if mined.scores is None else mined.scores[mined.kept], {}
    count = len(association.mined.kept)
    scores, odds, features = _of_phrases(
        association, terms, None if known is None else known[:count], with_features and not mined.phrases
    )
    if mined.phrases is None:
        return scores, features
    odds, features = termhood(mined, odds, reference)
    if known is not None:
        odds = refit(odds, features, mined.table[mined.kept], known)
    if terms or not count:
        return probability(odds), features
    # A word gets the score that phrases have at the rank at which it would stand among them as a term.
    return np.append(scores, np.interp(odds[count:], np.sort(odds[:count]), np.sort(scores))), features


def _of_phrases(
    association: Association, terms: bool, known: Flags | None, with_features: bool
) -> tuple[Floats, Floats, Features]:
    """Each kept phrase's score, its log odds of having the form of a term, and perhaps its features."""
    mined = association.mined
    if not len(mined.kept):
        return np.zeros(0), np.zeros(0), {}
    kinds, features = mined.kinds[mined.kept], {}
    if known is None and not with_features:
        scored = map_features(association, partial(_scored, terms=terms))
    else:  # only a refit needs the features of all rows at once
        features = features_of(association)
        log_odds = _log_odds(features, mined.lemmas)
        if known is not None:
            log_odds = refit(log_odds, features, mined.table[mined.kept], known)
        scored = _scored(features, kinds, mined.lemmas, terms, log_odds)
    return scored["score"] if terms else mixed(scored["score"], kinds), scored["as term"], features


def _log_odds(features: Features, lemmas: Lemmas) -> Floats:
    return built_in_forest(model_name(lemmas.tagged, lemmas.profile)).log_odds(features)


def _scored(
    features: Features, kinds: Ints, lemmas: Lemmas, terms: bool, log_odds: Floats | None = None
) -> Features:
    tagged, profile = lemmas.tagged, lemmas.profile
    log_odds = _log_odds(features, lemmas) if log_odds is None else log_odds
    if terms:
        score = term_score(log_odds, features, kinds, tagged)
    else:
        has_few = tagged and profile.few_formulas_listed
        phrase_odds = built_in_forest(PHRASES_MODEL).log_odds(features) if has_few else None
        score = general_score(log_odds, phrase_odds, features, kinds, profile, lemmas.size)
    return {"score": score, "as term": term_odds(log_odds, features, kinds, tagged)}
