"""From the model's odds to `score`: the chance of being an expression, times its weight in this corpus."""

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints
from mwe_align.base.logistic import probability
from mwe_align.mining.kinds import Kind
from mwe_align.ranking.features import Features

# Log odds added to a kind. Dictionaries list nearly every phrasal verb, but few verbs with their objects.
COVERAGE = {Kind.NAME: -0.5, Kind.VERB_PARTICLE: -1.0, Kind.VERB_OBJECT: 1.5, Kind.VERB_PREPOSITION: -1.0}
COMPLEMENT_COVERAGE = 1.0
FORMULA_ODDS = 0.4  # per bit of evidence, for a wholly bound formula; dictionaries miss `in spite of`
EVIDENCE_POWER = 1 / 3
NO_TERM_ODDS = -6.0


def general_score(log_odds: Floats, features: Features, kinds: Ints, tagged: bool) -> Floats:
    """Each candidate's score: the chance that it is an expression, times the cube root of its evidence.

    The model's `log_odds` are first shifted for the kinds that dictionaries cover too well or too badly.
    """
    coverage = np.array([COVERAGE.get(kind, 0.0) for kind in Kind])[kinds]
    has_complement = (kinds == Kind.VERB_PREPOSITION) & (features["content words"] > 1)  # `keep … in mind`
    coverage[has_complement] = COMPLEMENT_COVERAGE
    boundness = np.exp2(np.maximum(features["given rarest"], features["expectation"]), dtype=np.float64)
    # `in order` owes its bond to `in order to`.
    independence = 1 - np.minimum(features["in one host"], 1) ** 2
    formula = (_is_formula(features, kinds, tagged) | has_complement) * boundness * independence
    chance = probability(log_odds + coverage + FORMULA_ODDS * formula * features["evidence"])
    score: Floats = chance * np.exp2(EVIDENCE_POWER * features["evidence"], dtype=np.float64)
    return score


def term_score(log_odds: Floats, features: Features, kinds: Ints, tagged: bool) -> Floats:
    """Each candidate's score as a term: the chance that it is one, times its count."""
    is_nominal = np.isin(kinds, (Kind.NOUN, Kind.NAME)) if tagged else _has_content_edges(features)
    score: Floats = (
        probability(log_odds + NO_TERM_ODDS * ~is_nominal) * np.exp2(features["log count"]).round()
    )
    return score


def _is_formula(features: Features, kinds: Ints, tagged: bool) -> Flags:
    """A phrase that works as a function word or an adverb."""
    if not tagged:
        return np.asarray(features["first is content"] == 0)
    opens_phrase = features["first VERB"] + features["first NOUN"] + features["first ADJ"] >= 0.5
    is_formula: Flags = (kinds == Kind.PREPOSITIONAL) | ((kinds == Kind.OTHER) & ~opens_phrase)
    return is_formula


def _has_content_edges(features: Features) -> Flags:
    has_them: Flags = (features["first is content"] > 0) & (features["last is content"] > 0)
    return has_them
