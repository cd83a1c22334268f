"""From the model's odds to `score`: the chance of being an expression, times its weight in this corpus."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints
from mwe_align.base.logistic import probability
from mwe_align.languages.profile import Profile
from mwe_align.mining.kinds import Kind
from mwe_align.ranking.features import Features


class Offsets(NamedTuple):
    """What is added to the model's log odds, where the lists that it learned from serve a reader badly."""

    by_kind: Mapping[Kind, float]
    formula: float  # per bit of evidence, for a wholly bound formula; dictionaries miss `in spite of`
    evidence_power: float


# Dictionaries list nearly every phrasal verb, but few verbs with their objects.
USUAL = Offsets({Kind.NAME: -0.3, Kind.VERB_PARTICLE: -1.0, Kind.VERB_OBJECT: 0.5}, 0.1, 1 / 5)
FEW_FORMULAS = Offsets(
    {Kind.NAME: -0.5, Kind.VERB_PARTICLE: -1.0, Kind.VERB_OBJECT: 1.5, Kind.VERB_PREPOSITION: -1.0},
    0.4,
    1 / 3,
)
COMPLEMENT_COVERAGE = 1.0
# The model takes a noun without an article for a sign of a fixed phrase, but some languages have none.
NO_ARTICLES_ODDS = -1.5
NO_TERM_ODDS = -9.0


def general_score(
    log_odds: Floats, features: Features, kinds: Ints, tagged: bool, profile: Profile
) -> Floats:
    """Each candidate's score: the chance that it is an expression, times a root of its evidence.

    The model's `log_odds` are first shifted for the kinds that dictionaries cover too well or too badly.
    """
    offsets = FEW_FORMULAS if profile.few_formulas_listed or not tagged else USUAL
    coverage = np.array([offsets.by_kind.get(kind, 0.0) for kind in Kind])[kinds]
    has_complement = (kinds == Kind.VERB_PREPOSITION) & (features["content words"] > 1)  # `keep … in mind`
    coverage[has_complement] = COMPLEMENT_COVERAGE
    if tagged and not profile.articles:
        coverage[~np.isin(kinds, (Kind.NOUN, Kind.NAME))] += NO_ARTICLES_ODDS
    boundness = np.exp2(np.maximum(features["given rarest"], features["expectation"]), dtype=np.float64)
    # `in order` owes its bond to `in order to`.
    independence = 1 - np.minimum(features["in one host"], 1) ** 2
    formula = (_is_formula(features, kinds, tagged) | has_complement) * boundness * independence
    chance = probability(log_odds + coverage + offsets.formula * formula * features["evidence"])
    score: Floats = chance * np.exp2(offsets.evidence_power * features["evidence"], dtype=np.float64)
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
