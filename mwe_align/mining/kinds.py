"""Sorts candidates into kinds by their tags."""

from enum import IntEnum

import numpy as np

from mwe_align.arrays import Flags, Floats, Ints
from mwe_align.kernels.profile import LEFT, RIGHT, Stat
from mwe_align.mining.lemmas import Lemmas
from mwe_align.mining.table import Candidates
from mwe_align.tags import Tag


class Kind(IntEnum):
    """In the order of `settings.KINDS`."""

    NOUN = 0
    NAME = 1
    VERB_PARTICLE = 2
    VERB_OBJECT = 3
    VERB_PREPOSITION = 4
    PREPOSITIONAL = 5
    OTHER = 6


VERBAL = (Kind.VERB_PARTICLE, Kind.VERB_OBJECT, Kind.VERB_PREPOSITION)
NOMINAL = (Tag.NOUN, Tag.PROPN)
GAPPY_SHARE = 0.1
OBJECT_SHARE = 0.3  # the same for a verb and its preposition, which the odd object parts anyway
_NO_OBJECT = (Tag.PUNCT, Tag.ADP, Tag.CCONJ, Tag.SCONJ)  # after these, a preposition has no object
_VERB_FINAL = frozenset(["af", "bn", "de", "fa", "hi", "ja", "ko", "nl", "tr", "ur"])
_CAPITAL_NOUNS = frozenset(["de", "lb"])


def stranded_share(lemmas: Lemmas) -> Floats:
    """For each lemma, how often no object follows it. Particles score high and prepositions low."""
    next_tags = lemmas.next_tags
    share: Floats = next_tags[:, list(_NO_OBJECT)].sum(axis=1) / next_tags.sum(axis=1)
    return share


def capital_share(table: Candidates) -> Floats:
    """How often the first word has a capital where it need not, or else the last word."""
    mid_clause = table.stats[:, Stat.MID_CLAUSE]
    first = table.stats[:, Stat.CAPITAL_FIRST] / np.maximum(mid_clause, 1)
    return np.where(mid_clause > 0, first, table.share(Stat.CAPITAL_LAST))


def is_participial(table: Candidates) -> Flags:
    """Whether a verb keeps one inflected form and tends to open its clause, as in `according to`."""
    keeps_form = (table.share(Stat.FIRST_IS_LEMMA) < 0.05) & (table.share(Stat.FIRST_FORM_TOP) >= 0.9)
    has_no_subject = (table.tag_share(LEFT, Tag.PUNCT) >= 0.5) & (table.tag_share(LEFT, Tag.AUX) < 0.1)
    return keeps_form & has_no_subject


def is_modifier(table: Candidates) -> Flags:
    """Whether a verb modifies the noun after it: `developing countries`, unlike `develop a plan`."""
    inner = np.where(np.arange(table.tags.shape[1]) < table.length[:, None], table.tags, Tag.NOUN)[:, 1:]
    keeps_form = (table.share(Stat.FIRST_FORM_TOP) >= 0.7) & (table.share(Stat.FIRST_IS_LEMMA) < 0.2)
    keeps_form |= table.stats[:, Stat.FIRST_IS_LEMMA] + table.stats[:, Stat.GAPPED] == 0
    has_subject = table.tag_share(LEFT, Tag.PRON, Tag.AUX, *NOMINAL) >= 0.4
    modifies: Flags = (
        (table.tags[:, 0] == Tag.VERB)
        & np.isin(inner, (*NOMINAL, Tag.ADJ)).all(axis=1)
        & (table.share(Stat.GAP_DETERMINER) < 0.25)
        & ((keeps_form & ~has_subject) | (table.tag_share(LEFT, Tag.DET, Tag.ADJ) >= 0.3))
    )
    return modifies


def classify(lemmas: Lemmas, table: Candidates) -> Ints:
    lang = lemmas.lang
    capitalised = (capital_share(table) >= 0.8) & (table.share(Stat.CAPITAL_LAST) >= 0.8)
    if not lemmas.tagged:
        return np.where(capitalised & (lang not in _CAPITAL_NOUNS), Kind.NAME, Kind.OTHER)

    first, second, last = table.tags[:, 0], table.tags[:, 1], table.at_end(table.tags)
    inside = np.arange(table.tags.shape[1]) < table.length[:, None]

    def holds(*tags: Tag, skip: int = 0) -> Flags:
        return np.asarray((np.isin(table.tags, tags) & inside)[:, skip:].any(axis=1))

    ends_in_noun = np.isin(last, NOMINAL)
    opens_noun = np.isin(first, (*NOMINAL, Tag.ADJ, Tag.X)) | (is_modifier(table) & (table.slots == 0))
    postposed = np.isin(first, NOMINAL) & (last == Tag.ADJ) & (lang != "en")
    has_clause = holds(Tag.AUX, Tag.PRON, Tag.SCONJ) | (
        holds(Tag.VERB, skip=1) & (table.share(Stat.HYPHENATED) < 0.3)
    )
    is_noun = ((opens_noun & ends_in_noun) | postposed) & ~has_clause
    is_name = is_noun & capitalised & holds(Tag.PROPN)

    is_verbal = (first == Tag.VERB) & ~holds(Tag.VERB, Tag.AUX, skip=1)
    stranded = (stranded_share(lemmas)[table.words[:, 1]] >= 0.3) | (
        (table.length == 2) & (table.tag_share(RIGHT, *_NO_OBJECT) >= 0.4)
    )
    has_particle = lemmas.listed("particles")[table.words[:, 1]] | ((second == Tag.ADP) & stranded)
    has_preposition = (second == Tag.ADP) & ~has_particle
    has_object = holds(*NOMINAL) & ~has_preposition
    object_first = (first == Tag.NOUN) & (last == Tag.VERB) & (lang in _VERB_FINAL)
    choices = {
        Kind.NAME: is_name,
        Kind.NOUN: is_noun,
        Kind.PREPOSITIONAL: (first == Tag.ADP) | (is_verbal & has_preposition & is_participial(table)),
        Kind.VERB_OBJECT: (is_verbal & has_object) | object_first,
        Kind.VERB_PARTICLE: is_verbal & has_particle,
        Kind.VERB_PREPOSITION: is_verbal & has_preposition,
    }
    return np.select(list(choices.values()), list(choices), Kind.OTHER)


def is_gappy(table: Candidates, kinds: Ints) -> Flags:
    """Whether a slot is in regular use, and not only open to the odd adverb."""
    needed = np.where((kinds == Kind.VERB_PREPOSITION) & (table.length == 2), OBJECT_SHARE, GAPPY_SHARE)
    gappy: Flags = table.stats[:, Stat.GAPPED] >= needed * table.count
    return gappy
