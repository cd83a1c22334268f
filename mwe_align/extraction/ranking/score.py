"""From the model's odds to `score`: the chance of being an expression, times its weight in this corpus."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints
from mwe_align.base.logistic import probability
from mwe_align.extraction.candidates import Features
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.mining.kinds import Kind
from mwe_align.extraction.mining.prune import SOFT_FILTERS, PruneReason
from mwe_align.extraction.ranking.features import soft_filter_feature
from mwe_align.extraction.ranking.model import PHRASES_MODEL, built_in_forest
from mwe_align.languages.profile import Profile


class Offsets(NamedTuple):
    """What is added to the model's estimate, where the lists that it learned from serve a reader badly."""

    by_kind: Mapping[Kind, float]  # log odds
    complement: float  # log odds, beside those of a verb and its object, for a phrase like `keep … in mind`
    bare_verb: float  # log odds, for a verb with no more than a function word after a gap: `use … to`
    apart: float  # the most that is added to the chance of a verb phrase whose words mostly stand apart


# Dictionaries list nearly every phrasal verb, but few verbs with their objects.
USUAL = Offsets(
    {Kind.NAME: -0.3, Kind.VERB_OBJECT: 0.5, Kind.PREPOSITIONAL: 0.2, Kind.OTHER: 0.1, Kind.FUNCTION: 0.2},
    0.0,
    0.0,
    0.04,
)
FEW_FORMULAS = Offsets(
    {
        Kind.NAME: 0.2,
        Kind.VERB_PARTICLE: 0.8,
        Kind.VERB_OBJECT: 1.6,
        Kind.VERB_PREPOSITION: -0.5,
        Kind.PREPOSITIONAL: -0.5,
        Kind.OTHER: 0.3,
        Kind.FUNCTION: 0.8,
    },
    0.9,
    -1.5,
    0.1,
)
APART_HALF = 0.006  # the chance that earns half of `apart`
PHRASE_LIFT, PHRASE_HALF, PHRASE_WEIGHT = 0.28, 0.04, 0.3
PREPOSITION_LIFT = 0.15  # neither English list has the plain ones: `according to`, `regardless of`
SOFT_FILTER_ODDS = {reason: -4.0 if reason == PruneReason.ONE_WORD else -1.0 for reason in SOFT_FILTERS}
SEPARABLE_ODDS, NEVER_JOINED_ODDS = -1.2, -3.5  # in place of the model's, which has no such example
# The model takes a noun without an article for a sign of a fixed phrase, but some languages have none.
NO_ARTICLES_ODDS = -1.5
COPULA_ODDS = -1.5  # a bilingual dictionary lists `müde sein`, which is no expression to a reader
NO_TERM_ODDS = -9.0
# The power of the evidence in the score, by the corpus's size. In a small one, the model has less to go by.
EVIDENCE_POWER = {2**14: 1 / 2, 2**19: 1 / 6}
# However far a reader goes, at most one row in so many is of this kind.
ONE_IN = {Kind.FUNCTION: 6, Kind.VERB_PARTICLE: 4}


def phrase_scores(log_odds: Floats, features: Features, kinds: Ints, lemmas: Lemmas, terms: bool) -> Features:
    """From the model's odds, each phrase's "score", and "as term": its log odds of having a term's form."""
    tagged, profile = lemmas.tagged, lemmas.profile
    if terms:
        score = term_score(log_odds, features, kinds, tagged)
    else:
        has_few = tagged and profile.few_formulas_listed
        phrase_odds = built_in_forest(PHRASES_MODEL).log_odds(features) if has_few else None
        score = general_score(log_odds, phrase_odds, features, kinds, profile, lemmas.size)
    return {"score": score, "as term": term_odds(log_odds, features, kinds, tagged)}


def general_score(
    log_odds: Floats, phrase_odds: Floats | None, features: Features, kinds: Ints, profile: Profile, size: int
) -> Floats:
    """The scores for `mixed`: the chance that each is an expression, times a root of its evidence.

    `log_odds` are those of being in a dictionary, and are shifted for what dictionaries cover too well or too
    badly. `phrase_odds` are those of being in a list of formulas, for a language whose dictionary has few.
    `size` is the number of words in the corpus.
    """
    offsets, tagged = USUAL if phrase_odds is None else FEW_FORMULAS, "is noun" in features
    joined_odds = np.where(features["as one word"] > 0, SEPARABLE_ODDS, NEVER_JOINED_ODDS)
    log_odds = np.where(is_written_as_one(kinds, profile), joined_odds, log_odds)
    has_complement = (kinds == Kind.VERB_PREPOSITION) & (features["content words"] > 1)
    shift = np.array([offsets.by_kind.get(kind, 0.0) for kind in Kind])
    shift = shift[np.where(has_complement, Kind.VERB_OBJECT, kinds)] + _soft_filter_odds(features)
    shift += offsets.complement * has_complement
    if tagged:
        is_bare = (kinds == Kind.OTHER) & (features["content words"] == 1) & (features["distinct gapped"] > 0)
        shift += offsets.bare_verb * features["first VERB"] * is_bare
    if tagged and not profile.articles:
        shift[~np.isin(kinds, (Kind.NOUN, Kind.NAME))] += NO_ARTICLES_ODDS
    if tagged and profile.verb_last:
        shift += COPULA_ODDS * features["last AUX"] * (kinds == Kind.OTHER)
    chance, lift = probability(log_odds + shift), np.zeros(len(kinds))
    if tagged:
        in_place = (1 - features["distinct gapped"]) * (1 - features["reordered"])
        has_verb = features["first VERB"] + features["last VERB"] + features["last AUX"] >= 0.5
        is_apart = (in_place <= 0.5) & has_verb
        is_apart &= (kinds != Kind.VERB_PREPOSITION) | has_complement  # any object may part those two
        lift += is_apart * _lift(probability(log_odds), offsets.apart, APART_HALF)
    if phrase_odds is not None:
        phrase = probability(phrase_odds)
        chance += PHRASE_WEIGHT * phrase
        lift += _lift(phrase, PHRASE_LIFT, PHRASE_HALF) + PREPOSITION_LIFT * _as_preposition(features, kinds)
    power = np.interp(np.log2(size), np.log2(list(EVIDENCE_POWER)), list(EVIDENCE_POWER.values()))
    # The middle of a small corpus's list is on its first screens, so less is lifted there.
    chance += lift * (min(EVIDENCE_POWER.values()) / power) ** 3
    score: Floats = chance * np.exp2(power * features["evidence"], dtype=np.float64)
    return score


def _soft_filter_odds(features: Features) -> Floats:
    each = [odds * features[soft_filter_feature(reason)] for reason, odds in SOFT_FILTER_ODDS.items()]
    return np.asarray(np.sum(each, axis=0))


def _as_preposition(features: Features, kinds: Ints) -> Floats:
    """For a preposition of several words, the share of its rarest word's uses that are in it. Else 0."""
    is_one = np.isin(kinds, (Kind.FUNCTION, Kind.PREPOSITIONAL)) & (features["first DET"] < 0.5)
    share: Floats = np.where(is_one, features["last ADP"] * np.exp2(features["given rarest"]), 0.0)
    return share


def _lift(chance: Floats, most: float, half: float) -> Floats:
    """A bonus that is half of `most` at the chance `half`, and then levels off, so that the top stays."""
    return most * chance / (chance + half)


def mixed(score: Floats, kinds: Ints) -> Floats:
    """The scores, lowered just so far that no kind takes more than its share of any top of the list."""
    others = -np.sort(-score[~np.isin(kinds, list(ONE_IN))])
    for kind, one_in in ONE_IN.items():
        rows = np.flatnonzero(kinds == kind)
        rows = rows[np.argsort(-score[rows], kind="stable")]
        # Together the other kinds have this many rows for each of this one.
        each = one_in * (1 - sum(1 / every for every in ONE_IN.values()))
        places = (np.arange(len(rows)) * each).astype(np.int64)[1:]
        rows, places = rows[1:][places < len(others)], places[places < len(others)]
        score[rows] = np.minimum(score[rows], others[places])
    return score


def term_score(log_odds: Floats, features: Features, kinds: Ints, tagged: bool) -> Floats:
    """Each candidate's score as a term: the chance that it is one, times its count."""
    count: Floats = np.exp2(features["log count"]).round()
    return probability(term_odds(log_odds, features, kinds, tagged)) * count


def term_odds(log_odds: Floats, features: Features, kinds: Ints, tagged: bool) -> Floats:
    """Each candidate's log odds of having the form of a term."""
    if tagged:
        is_nominal = np.isin(kinds, (Kind.NOUN, Kind.NAME))
    else:
        is_nominal = (features["first is content"] > 0) & (features["last is content"] > 0)
    odds: Floats = log_odds + NO_TERM_ODDS * ~is_nominal + 3 * _soft_filter_odds(features)
    return odds


def is_written_as_one(kinds: Ints, profile: Profile) -> Flags:
    """Which candidates are separable verbs. Each is printed as one word, so lists lack them."""
    is_one: Flags = (kinds == Kind.VERB_PARTICLE) & profile.separable_verbs
    return is_one
