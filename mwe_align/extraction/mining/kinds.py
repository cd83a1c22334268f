"""Sorts candidates into kinds by their tags.

Each rule is a function that gives a flag for each candidate. Its thresholds stand above it. A share is a
fraction of a candidate's occurrences.
"""

from enum import IntEnum

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints
from mwe_align.base.settings import KINDS, VERBAL_KINDS, Mining
from mwe_align.base.tags import NOUNS, Tag
from mwe_align.extraction.candidates import Candidates
from mwe_align.extraction.lemmas import Lemmas, passes_filters
from mwe_align.extraction.words import gaps_of
from mwe_align.kernels.statistics import LEFT, RIGHT, Stat


class Kind(IntEnum):
    """In the order of `settings.KINDS`, which has the names that are printed."""

    NOUN = 0
    NAME = 1
    VERB_PARTICLE = 2
    VERB_OBJECT = 3
    VERB_PREPOSITION = 4
    PREPOSITIONAL = 5
    OTHER = 6
    FUNCTION = 7
    FRAME = 8
    WORD = 9
    BUNDLE = 10


VERBAL = tuple(Kind(KINDS.index(name)) for name in VERBAL_KINDS)
CLOSED = (Tag.ADP, Tag.DET, Tag.PRON, Tag.PART, Tag.CCONJ, Tag.SCONJ)

_NO_OBJECT = (Tag.PUNCT, Tag.ADP, Tag.CCONJ, Tag.SCONJ)  # after these, a preposition has no object


def kinds_of(table: Candidates, lemmas: Lemmas) -> Ints:
    """The Kind of each candidate: the first that fits. Without tags, it is FUNCTION, NAME or OTHER."""
    is_function = ~passes_filters(table.words, lemmas) & ~table.holds(Tag.VERB, Tag.AUX)
    is_function |= is_compound_postposition(table, lemmas)
    if not lemmas.tagged:
        is_name = is_capitalised(table) & (not lemmas.profile.capital_nouns)
        return np.select([is_function, is_name], [Kind.FUNCTION, Kind.NAME], Kind.OTHER)
    is_noun = is_noun_phrase(table, lemmas)
    is_verbal = is_verb_phrase(table) & ~opens_with_modifier(table, lemmas)
    particle = has_particle(table, lemmas)
    preposition = (table.tags[:, 1] == Tag.ADP) & ~particle
    verb_last, opens_with_preposition = ends_in_verb(table, lemmas), table.tags[:, 0] == Tag.ADP
    choices = {
        Kind.FUNCTION: is_function,
        Kind.NAME: is_noun & is_capitalised(table) & table.holds(Tag.PROPN),
        Kind.NOUN: is_noun,
        Kind.PREPOSITIONAL: (opens_with_preposition & ~verb_last)
        | (is_verbal & preposition & is_participial(table)),
        Kind.VERB_OBJECT: (is_verbal & ~preposition & table.holds(*NOUNS) & ~is_separable(table, lemmas))
        | (verb_last & ~opens_with_preposition & table.holds(Tag.NOUN)),
        Kind.VERB_PARTICLE: is_verbal & particle,
        Kind.VERB_PREPOSITION: (is_verbal & preposition) | (verb_last & opens_with_preposition),
    }
    lexical = *NOUNS, Tag.VERB, Tag.AUX, Tag.ADJ, Tag.X, Tag.INTJ
    is_closed = ~table.holds(*lexical) & table.holds(*CLOSED)
    return np.select(list(choices.values()), list(choices), np.where(is_closed, Kind.FUNCTION, Kind.OTHER))


OWN_VERB_SHARE = 0.3  # of the verb's uses; a particle may have two forms
SENTENCE_END_SHARE = 0.2
LINKS_AUXILIARY_SHARE = 0.2
# Per word of the corpus: the least for a pair, for one with a conjunction, and for one with a common verb.
PAIR_RATE, LINKED_RATE, COMMON_RATE = 3e-4, 1e-4, 2e-3


def is_compound_postposition(table: Candidates, lemmas: Lemmas) -> Flags:
    """Whether a particle and a verb that seldom lacks it act as one particle: `に対して`, `에 대한`."""
    if not (lemmas.profile.syllabic and lemmas.profile.postpositions):
        return np.zeros(len(table), np.bool_)
    rate = table.count / max(lemmas.size, 1)
    is_linked = (table.length == 3) & (table.at_end(table.tags) == Tag.SCONJ) & (rate >= LINKED_RATE)
    is_pair = (
        (table.length == 2) & (table.tag_share(RIGHT, Tag.PUNCT) < SENTENCE_END_SHARE) & (rate >= PAIR_RATE)
    )
    is_compound: Flags = (
        (table.tags[:, 0] == Tag.ADP) & (table.tags[:, 1] == Tag.VERB) & (is_linked | is_pair)
    )
    is_compound &= table.tag_share(RIGHT, Tag.AUX) < LINKS_AUXILIARY_SHARE
    is_own = table.count >= OWN_VERB_SHARE * lemmas.count[table.words[:, 1]]
    is_compound &= is_own | (is_linked & (rate >= COMMON_RATE))
    return is_compound & (table.distinct >= 2 * lemmas.min_count)


ONE_WORD_SHARE = 0.8


def listed_kinds(table: Candidates, lemmas: Lemmas) -> Ints:
    """The column `listed_kind` where single words are listed too: `kind`, but WORD for `E-Mail`."""
    is_one = (table.share(Stat.ONE_WORD) >= ONE_WORD_SHARE) & lemmas.profile.hyphens_make_words
    return np.where(is_one, np.uint8(Kind.WORD), table.kind)


def capital_share(table: Candidates) -> Floats:
    """How often the first word has a capital in mid-clause or, if it is never there, the last word has."""
    mid_clause = table.stat(Stat.MID_CLAUSE)
    first = table.stat(Stat.CAPITAL_FIRST) / np.maximum(mid_clause, 1)
    return np.where(mid_clause > 0, first, table.share(Stat.CAPITAL_LAST))


NAME_CAPITAL_SHARE = 0.8


def is_capitalised(table: Candidates) -> Flags:
    """Whether the first and the last word mostly have capitals: `Bank of England`."""
    return np.minimum(capital_share(table), table.share(Stat.CAPITAL_LAST)) >= NAME_CAPITAL_SHARE


HYPHENATED_SHARE = 0.3


def is_hyphenated(table: Candidates) -> Flags:
    """Whether hyphens often join the words, which makes them one compound: `long-term`."""
    return table.share(Stat.HYPHENATED) >= HYPHENATED_SHARE


def is_noun_phrase(table: Candidates, lemmas: Lemmas) -> Flags:
    """Whether a candidate is a noun with what modifies it: `interest rate`, `assemblée générale`."""
    first, last = table.tags[:, 0], table.at_end(table.tags)
    opens_noun = np.isin(first, (*NOUNS, Tag.ADJ, Tag.X))
    opens_noun |= is_modifier(table, lemmas) & (table.slots == 0)
    postposed = np.isin(first, NOUNS) & (last == Tag.ADJ) & lemmas.profile.adjectives_after_noun
    is_noun: Flags = ((opens_noun & np.isin(last, NOUNS)) | postposed) & ~holds_clause(table)
    is_action = np.isin(first, NOUNS) & (last == Tag.VERB) & (table.length == 2)
    is_noun |= is_action & lemmas.profile.verbs_as_nouns
    return is_noun


def holds_clause(table: Candidates) -> Flags:
    """Whether a word shows that a clause runs through a candidate. The verb of `state-owned` does not."""
    has_later_verb = table.holds(Tag.VERB, skip=1) & ~is_hyphenated(table)
    return table.holds(Tag.AUX, Tag.PRON, Tag.SCONJ) | has_later_verb


def is_verb_phrase(table: Candidates) -> Flags:
    """Whether a candidate opens with its only verb."""
    is_verbal: Flags = (table.tags[:, 0] == Tag.VERB) & ~table.holds(Tag.VERB, Tag.AUX, skip=1)
    return is_verbal


def opens_with_modifier(table: Candidates, lemmas: Lemmas) -> Flags:
    """Whether a first verb only modifies the rest, since its own words would stand before it: `볼 때`."""
    opens: Flags = (table.tags[:, 0] == Tag.VERB) & (table.length > 1)
    return opens & (lemmas.profile.verb_last and not lemmas.profile.verb_moves)


CLAUSE_FINAL_SHARE = 0.5  # with less, the noun is likelier the subject


def ends_in_verb(table: Candidates, lemmas: Lemmas) -> Flags:
    """Whether a verb is last and ends its clause, in a language that cites it so: `Rolle spielen`."""
    verbs = (np.isin(table.tags, (Tag.VERB, Tag.AUX)) & table.is_word).sum(axis=1)
    last = table.at_end(table.tags)
    final = table.tag_share(RIGHT, Tag.PUNCT, Tag.AUX, Tag.CCONJ, Tag.SCONJ, Tag.VERB)
    # Where the verb has moved to the front, the noun's own preposition may follow.
    final = final + table.tag_share(RIGHT, Tag.ADP) * table.share(Stat.DESCRIBED_REORDERED)
    ends: Flags = (last == Tag.VERB) | ((last == Tag.AUX) & (verbs == 1) & (table.reordered > 0))
    is_final = final >= CLAUSE_FINAL_SHARE
    if lemmas.profile.verbal_adjectives:  # where a clause may stand before any noun, as an adjective does
        is_predicate = (last == Tag.ADJ) & (table.tags[:, 1] == Tag.ADP)
        ends, verbs = ends | is_predicate, verbs + is_predicate
        is_final |= table.tags[:, 1] == Tag.ADP
    ends &= ((verbs == 1) | (table.length == 2)) & is_final & lemmas.profile.verb_last
    return ends


def stranded_share(lemmas: Lemmas, words: Ints) -> Floats:
    """For each of these lemmas, how often no object follows it. Particles score high and prepositions low."""
    next_tags = lemmas.next_tags[words]
    share: Floats = next_tags[:, list(_NO_OBJECT)].sum(axis=1) / next_tags.sum(axis=1)
    return share


STRANDED_IN_CORPUS_SHARE = 0.3
STRANDED_AFTER_VERB_SHARE = 0.4


def has_particle(table: Candidates, lemmas: Lemmas) -> Flags:
    """Whether the second word is a listed particle, or a preposition that often lacks an object."""
    second = table.words[:, 1]
    if lemmas.profile.separable_verbs:
        return is_separable(table, lemmas)
    in_corpus = stranded_share(lemmas, second) >= STRANDED_IN_CORPUS_SHARE
    after_verb = (table.length == 2) & (table.tag_share(RIGHT, *_NO_OBJECT) >= STRANDED_AFTER_VERB_SHARE)
    is_stranded = (table.tags[:, 1] == Tag.ADP) & (in_corpus | after_verb)
    particle: Flags = lemmas.listed(lemmas.profile.particles)[second] | is_stranded
    return particle


SEPARABLE_SHARE = 0.5


def is_separable(table: Candidates, lemmas: Lemmas) -> Flags:
    """Whether a candidate is a verb and a particle that mostly has no noun phrase after it: `fangen … an`."""
    is_pair = (table.length == 2) & (table.tags[:, 0] == Tag.VERB) & lemmas.profile.separable_verbs
    is_pair &= lemmas.listed(lemmas.profile.particles)[table.words[:, 1]]
    moved = table.reordered / table.count  # the rules move a particle only where it is one
    stranded = moved + (1 - moved) * table.tag_share(RIGHT, *_NO_OBJECT)
    separable: Flags = is_pair & (stranded >= SEPARABLE_SHARE)
    return separable


def joined_lemmas(table: Candidates, lemmas: Lemmas) -> dict[int, str]:
    """By row, each separable verb as one word: `anfangen` for `fangen … an`."""
    rows = np.flatnonzero((table.kind == Kind.VERB_PARTICLE) & lemmas.profile.separable_verbs)
    pairs = zip(rows.tolist(), table.words[rows, :2].tolist(), strict=True)
    return {row: lemmas.strings[particle] + lemmas.strings[verb] for row, (verb, particle) in pairs}


def joined_counts(table: Candidates, lemmas: Lemmas, settings: Mining, counted_in: Lemmas) -> Ints:
    """How often each row's `joined_lemmas` is a verb in a corpus, which may be another: 0 for most rows."""
    joined = joined_lemmas(table, lemmas) if gaps_of(settings).moves else {}
    counts = np.zeros(len(table), np.int32)
    counts[list(joined)] = counted_in.verb_counts(joined.values())
    return counts


def with_joined_verbs(table: Candidates, lemmas: Lemmas, settings: Mining) -> Candidates:
    """The table with the occurrences of `anfangen` counted for `fangen … an`, as reordered ones."""
    joined = joined_counts(table, lemmas, settings, lemmas)
    return table.adding(count=table.count + joined, reordered=table.reordered + joined, joined=joined)


PARTICIPLE_FORM_SHARE = 0.9
PARTICIPLE_BASE_FORM_SHARE = 0.05
PARTICIPLE_OPENS_SHARE = 0.5
PARTICIPLE_AFTER_AUXILIARY_SHARE = 0.1


def is_participial(table: Candidates) -> Flags:
    """Whether a verb keeps one inflected form and tends to open its clause, as in `according to`."""
    return (
        (table.share(Stat.FIRST_FORM_TOP) >= PARTICIPLE_FORM_SHARE)
        & (table.share(Stat.FIRST_IS_LEMMA) < PARTICIPLE_BASE_FORM_SHARE)
        & (table.tag_share(LEFT, Tag.PUNCT) >= PARTICIPLE_OPENS_SHARE)
        & (table.tag_share(LEFT, Tag.AUX) < PARTICIPLE_AFTER_AUXILIARY_SHARE)
    )


MODIFIER_DETERMINER_SHARE = 0.25
MODIFIER_SUBJECT_SHARE = 0.4
MODIFIER_IN_PHRASE_SHARE = 0.3


def is_modifier(table: Candidates, lemmas: Lemmas) -> Flags:
    """Whether a verb modifies the noun after it: `developing countries`, unlike `develop a plan`."""
    then_nouns = (np.isin(table.tags, (*NOUNS, Tag.ADJ)) | ~table.is_word)[:, 1:].all(axis=1)
    has_no_determiner = table.share(Stat.GAP_DETERMINER) < MODIFIER_DETERMINER_SHARE
    has_subject = table.tag_share(LEFT, Tag.PRON, Tag.AUX, *NOUNS) >= MODIFIER_SUBJECT_SHARE
    in_noun_phrase = table.tag_share(LEFT, Tag.DET, Tag.ADJ) >= MODIFIER_IN_PHRASE_SHARE
    is_participle = keeps_inflection(table) & ~has_subject & bool(lemmas.profile.participle_endings)
    acts_as_adjective = is_participle | in_noun_phrase
    modifies: Flags = (table.tags[:, 0] == Tag.VERB) & then_nouns & has_no_determiner & acts_as_adjective
    return modifies


INFLECTED_FORM_SHARE = 0.7
INFLECTED_BASE_FORM_SHARE = 0.2


def keeps_inflection(table: Candidates) -> Flags:
    """Whether the first word mostly has one inflected form, or is always inflected and next to the second."""
    one_form = table.share(Stat.FIRST_FORM_TOP) >= INFLECTED_FORM_SHARE
    seldom_base_form = table.share(Stat.FIRST_IS_LEMMA) < INFLECTED_BASE_FORM_SHARE
    never_base_form_or_gap = table.stat(Stat.FIRST_IS_LEMMA) + table.gapped == 0
    keeps: Flags = (one_form & seldom_base_form) | never_base_form_or_gap
    return keeps


GAPPY_SHARE = 0.1
GAPPY_PREPOSITION_SHARE = 0.3  # the odd object parts a verb from its preposition anyway


def is_gappy(table: Candidates, kinds: Ints) -> Flags:
    """Whether the words often stand apart, and not only around the odd adverb."""
    is_pair = (kinds == Kind.VERB_PREPOSITION) & (table.length == 2)
    least = np.where(is_pair, GAPPY_PREPOSITION_SHARE, GAPPY_SHARE)
    gappy: Flags = table.gapped + table.reordered >= least * table.count
    return gappy
