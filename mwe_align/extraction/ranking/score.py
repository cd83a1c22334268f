"""From the model's log odds to `score`. These few settings are all that is laid over the trees."""

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints
from mwe_align.base.tags import Tag
from mwe_align.extraction.candidates import Candidates
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.mining.kinds import Kind
from mwe_align.extraction.mining.prune import SOFT_FILTERS, PruneReason

CUT = 1.0  # the score of even odds, at which the list ends
SURE_ODDS = 8.0  # beyond these, odds tell little but how complete a dictionary is
# The power of the evidence, by the corpus's size. In a small one, the model has less to go by.
EVIDENCE_POWER = {2**14: 1 / 2, 2**19: 1 / 6, 2**22: 1 / 12}
SEPARABLE_ODDS, NEVER_JOINED_ODDS = 1.5, -0.5  # log odds in place of the model's, which has no such example
# For a verb with the start of a clause, as `dire que`, and for all but nouns in a language without articles,
# where every noun looks fixed.
DOUBT_FACTOR = 0.3
TERM_SLOPE, TERM_ODDS = 1.4, -3.5  # times and plus the log odds, so that a term's chance does not level off
NO_TERM_ODDS = -9.0  # added for what is no noun phrase, and in part for a soft filter's mark
TERM_CUT = 0.002  # the score at which a list of terms ends


def general_score(log_odds: Floats, evidence: Floats, table: Candidates, lemmas: Lemmas) -> Floats:
    """Each phrase's odds of being an expression, and above even odds a root of its evidence too.

    `evidence` is a logarithm to base 2. The table's `cause` has the row of each stump's whole.
    """
    joined_odds = np.where(table.joined > 0, SEPARABLE_ODDS, NEVER_JOINED_ODDS)
    odds = np.exp(np.where(is_written_as_one(table.kind, lemmas), joined_odds, log_odds))
    is_free = np.zeros(len(table), np.bool_)
    if lemmas.profile.cuts_words and lemmas.tagged:
        odds, is_free = _for_cut_words(odds, table, lemmas)
    most = np.interp(np.log2(lemmas.size), np.log2(list(EVIDENCE_POWER)), list(EVIDENCE_POWER.values()))
    power = most * (1 - CUT / np.maximum(odds, CUT))  # near the cut, the odds alone decide
    lead = (odds - CUT) / (1 + odds / SURE_ODDS) * np.exp2(power * evidence)
    is_bare = ~np.isin(table.kind, (Kind.NOUN, Kind.NAME)) & (lemmas.tagged and not lemmas.profile.articles)
    is_bare &= ~((table.kind == Kind.VERB_OBJECT) & lemmas.profile.verbal_adjectives)  # it has a particle
    is_open = (table.reason == PruneReason.RAGGED) & (table.tags[:, 0] == Tag.VERB)
    lead[is_bare | is_open | is_free] *= DOUBT_FACTOR
    return _with_stumps_after_wholes(np.where(odds > CUT, CUT + lead, odds), table)


def _for_cut_words(odds: Floats, table: Candidates, lemmas: Lemmas) -> tuple[Floats, Flags]:
    """The odds, mended for a language whose tokens are parts of written words, as the trees have seen none.

    Also returns the noun phrases to doubt: such a language makes its terms without a preposition.
    """
    is_postposition = (table.kind == Kind.FUNCTION) & table.holds(Tag.VERB)
    is_free = (table.kind == Kind.NOUN) & table.holds(Tag.ADP, Tag.CCONJ, Tag.PART)
    is_part = np.isin(table.reason, (PruneReason.ONE_WORD, PruneReason.RAGGED))
    is_part |= is_free & (table.distinct <= lemmas.min_count)
    odds = np.where(is_postposition, np.maximum(odds, np.exp(SEPARABLE_ODDS)), odds)
    return np.where(is_part, DOUBT_FACTOR * odds / (1 + odds), odds), is_free


def _with_stumps_after_wholes(score: Floats, table: Candidates) -> Floats:
    """A whole gets at least its stump's score, and the stump comes after it: far after, at the top."""
    stumps = np.flatnonzero(table.cause >= 0)
    for length in np.unique(table.length[stumps]).tolist():  # a whole may be a stump in its turn
        own = stumps[table.length[stumps] == length]
        np.maximum.at(score, table.cause[own], score[own])
    for length in np.unique(table.length[stumps])[::-1].tolist():
        own = stumps[table.length[stumps] == length]
        most = np.minimum(score[own], score[table.cause[own]])
        score[own] = most / (1 + most / SURE_ODDS)
    return score


def term_odds(log_odds: Floats, table: Candidates, lemmas: Lemmas) -> Floats:
    """Each phrase's log odds of having the form of a term."""
    if lemmas.tagged:
        is_nominal = np.isin(table.kind, (Kind.NOUN, Kind.NAME))
    else:
        is_nominal = lemmas.is_content[table.words[:, 0]] & lemmas.is_content[table.at_end(table.words)]
    against = ~is_nominal + np.isin(table.reason, SOFT_FILTERS) / 3
    odds: Floats = TERM_SLOPE * log_odds + TERM_ODDS + NO_TERM_ODDS * against
    return odds


def is_written_as_one(kinds: Ints, lemmas: Lemmas) -> Flags:
    """Which candidates are separable verbs. Each is printed as one word, so lists lack them."""
    is_one: Flags = (kinds == Kind.VERB_PARTICLE) & lemmas.profile.separable_verbs
    return is_one
