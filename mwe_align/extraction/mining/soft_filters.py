"""Soft filters: a candidate that one of them marks stays in the list, and the ranking sinks it.

Each rule is a function that gives a flag for each candidate. Its thresholds stand above it. A share is a
fraction of a candidate's occurrences.
"""

import numpy as np

from mwe_align.base.arrays import Flags, Floats
from mwe_align.base.tags import NOUNS, Tag
from mwe_align.extraction.candidates import Candidates
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.mining.function_words import is_prefixed_word
from mwe_align.extraction.mining.kinds import (
    ONE_WORD_SHARE,
    Kind,
    ends_in_verb,
    is_gappy,
    is_hyphenated,
    is_modifier,
)
from mwe_align.kernels.statistics import LAST, LEFT, RIGHT, Stat


def is_in_one_word(table: Candidates, lemmas: Lemmas) -> Flags:
    """Whether hyphens mostly make a candidate one word, or join it to a neighbour: `E-Mail`.

    Where tokens are cut from runs of letters, a noun with single letters added is one word too: `警視庁`.
    """
    share = np.maximum(table.share(Stat.ONE_WORD), table.share(Stat.CUTS_WORD))
    in_one: Flags = (share >= ONE_WORD_SHARE) & lemmas.profile.hyphens_make_words
    if lemmas.profile.syllabic:
        stems = ((lemmas.letters[table.words] > 1) & table.is_word).sum(axis=1)
        has_affix = (stems <= 1) & ~table.holds(Tag.ADP)
        is_other = (table.kind == Kind.OTHER) & (not lemmas.profile.spaces)  # where no space shows two words
        in_one |= has_affix & (np.isin(table.kind, (Kind.NOUN, Kind.NAME)) | is_other)
    return in_one | is_prefixed_word(table.words, lemmas)


def has_loose_slot(table: Candidates, lemmas: Lemmas) -> Flags:
    """Whether a slot stands where no object belongs, as in `big … house`."""
    has_slot = table.slots[:, None] >> np.arange(table.words.shape[1]) & 1 > 0
    return np.asarray((has_slot & ~takes_object(table, lemmas)).any(axis=1))


def takes_object(table: Candidates, lemmas: Lemmas) -> Flags:
    """For each word, whether it is a verb that an object may follow: not that of `existing … rules`."""
    is_verb = (table.tags == Tag.VERB) & ~np.isin(table.tags[:, :1], NOUNS)
    takes: Flags = is_verb & ~is_modifier(table, lemmas)[:, None]
    return takes


def is_ragged(table: Candidates, lemmas: Lemmas) -> Flags:
    """Whether a candidate starts or ends in the middle of a phrase."""
    has_edge = has_open_edge(table, lemmas) & ~is_aside(table)
    goes_on = opens_infinitive(table) | opens_clause(table) | cuts_noun_phrase(table)
    if lemmas.profile.syllabic:
        goes_on |= (lacks_noun(table) & lemmas.profile.postpositions) | opens_with_suffix(table, lemmas)
    return has_edge | goes_on | holds_infinitive_marker(table, lemmas)


LEADS_ON_SHARE = 0.6


def has_stray_pronoun(table: Candidates, lemmas: Lemmas) -> Flags:
    """Whether a pronoun at an edge belongs to the sentence around: `if you`, `give him`, `his wife`."""
    following = Tag.VERB, Tag.AUX, Tag.ADV, Tag.DET, Tag.ADJ, Tag.NOUN
    leads_on = table.tag_share(RIGHT, *following) >= LEADS_ON_SHARE
    is_personal = lemmas.listed(lemmas.profile.never_first_or_last | lemmas.profile.common_words)
    ends = (table.at_end(table.tags) == Tag.PRON) & is_personal[table.at_end(table.words)] & leads_on
    is_stray: Flags = ends | (lemmas.is_possessive[table.words[:, 0]] & (table.length == 2))
    return is_stray


def has_open_edge(table: Candidates, lemmas: Lemmas) -> Flags:
    """Whether a function word at an edge needs more words beyond it: `and white`, `part of the`."""
    # Without spaces, a first particle may be a prefix that the word was cut from: `副总统`.
    opens = np.isin(table.tags[:, 0], (Tag.AUX, Tag.CCONJ, *[Tag.PART] * lemmas.profile.spaces))
    closes = np.isin(table.at_end(table.tags), (Tag.AUX, Tag.DET, Tag.CCONJ)) & ~ends_in_verb(table, lemmas)
    is_open: Flags = opens | closes
    return is_open


ASIDE_OPENS_SHARE = 0.4
ASIDE_CLOSES_SHARE = 0.6


def is_aside(table: Candidates) -> Flags:
    """Whether punctuation tends to set a candidate off on both sides: `first of all`, `to be sure`."""
    is_first = table.tag_share(LEFT, Tag.PUNCT) >= ASIDE_OPENS_SHARE
    return is_first & (table.tag_share(RIGHT, Tag.PUNCT) >= ASIDE_CLOSES_SHARE)


def opens_infinitive(table: Candidates) -> Flags:
    """Whether a candidate with a slot ends in a particle that belongs to the next verb: `ask … to`."""
    opens: Flags = (table.at_end(table.tags) == Tag.PART) & (table.slots != 0)
    return opens


def lacks_noun(table: Candidates) -> Flags:
    """Whether a verb has only the particle of the noun before it: `と思う`, `に行く`."""
    lacks: Flags = (table.tags[:, 0] == Tag.ADP) & (table.tags[:, 1] == Tag.VERB)
    lacks &= (table.at_end(table.tags) != Tag.ADP) | table.holds(Tag.AUX)  # `というのも` is whole
    return lacks


AFTER_NOUN_SHARE = 0.8


def opens_with_suffix(table: Candidates, lemmas: Lemmas) -> Flags:
    """Whether the first word is one letter that ends a noun or counts a number: `者による`, `月1日`."""
    is_bound = table.tag_share(LEFT, *NOUNS, Tag.NUM) >= AFTER_NOUN_SHARE
    opens: Flags = is_bound & (lemmas.letters[table.words[:, 0]] == 1) & (table.tags[:, 0] == Tag.NOUN)
    return opens


def opens_clause(table: Candidates) -> Flags:
    """Whether a verb has only the conjunction of the clause after it: `dire que`."""
    opens: Flags = (table.tags[:, 0] == Tag.VERB) & (table.tags[:, 1] == Tag.SCONJ) & (table.length == 2)
    return opens


def holds_infinitive_marker(table: Candidates, lemmas: Lemmas) -> Flags:
    """Whether a last verb has the marker that only its sentence needs: `Rolle zu spielen`."""
    before_last = np.roll(table.words, 1, axis=1)
    is_marked = lemmas.listed(lemmas.profile.infinitive_markers)[table.at_end(before_last)]
    holds: Flags = is_marked & (table.at_end(table.tags) == Tag.VERB) & lemmas.profile.verb_last
    return holds


BEFORE_NOUN_SHARE = 0.85
TITLE_CAPITAL_SHARE = 0.9


def cuts_noun_phrase(table: Candidates) -> Flags:
    """Whether a candidate stops short of its noun: `of the new`. A `long-term` or a title is whole."""
    first, last = table.tags[:, 0], table.at_end(table.tags)
    before_noun = table.tag_share(RIGHT, *NOUNS, Tag.ADJ) >= BEFORE_NOUN_SHARE
    is_attribute = is_hyphenated(table) | (table.share(Stat.CAPITAL_LAST) >= TITLE_CAPITAL_SHARE)
    is_open = (last == Tag.ADJ) | (np.isin(last, NOUNS) & np.isin(first, (Tag.ADP, Tag.DET)))
    cuts: Flags = before_noun & ~is_attribute & is_open
    return cuts


def is_clause(table: Candidates, bits: Floats) -> Flags:
    """Whether a candidate of no kind has a verb after its first word: `spokesman said`, `want to know`."""
    has_later_verb = table.holds(Tag.VERB, Tag.AUX, skip=1) & (table.kind == Kind.OTHER)
    clause: Flags = has_later_verb & ~(is_plain_pair(table) | is_idiom(table, bits) | is_hyphenated(table))
    return clause


GERUND_AS_NOUN_SHARE = 0.2


def is_plain_pair(table: Candidates) -> Flags:
    """Whether two words are other than a subject and its verb: `let go`, `money laundering`."""
    ends_in_gerund = table.tag_share(LAST, *NOUNS) >= GERUND_AS_NOUN_SHARE
    plain: Flags = (table.length == 2) & (~np.isin(table.tags[:, 0], NOUNS) | ends_in_gerund)
    return plain


IDIOM_BITS = 5.0


def is_idiom(table: Candidates, bits: Floats) -> Flags:
    """Whether words are closely bound, and open with no subject: `get rid of`, `value added tax`."""
    first, last = table.tags[:, 0], table.at_end(table.tags)
    has_subject = np.isin(first, (*NOUNS, Tag.PRON)) & ~np.isin(last, NOUNS)
    return (bits >= IDIOM_BITS) & ~has_subject


# The least PMI for each joint: in a candidate of no kind, between a verb and a preposition that follows its
# object, and between those two if that object is always a noun.
CHANCE_BITS = 2.0
AFTER_OBJECT_BITS = 3.5
AFTER_NOUN_BITS = 4.5


def is_chance(table: Candidates, bits: Floats) -> Flags:
    """Whether the words meet hardly more often than by chance, as in `make … of`.

    A light verb or a preposition is common enough to hide a real bond, so other kinds are left to ranking.
    """
    after_object = (table.kind == Kind.VERB_PREPOSITION) & (table.length == 2) & is_gappy(table, table.kind)
    # A verb's own preposition also follows a passive or a pronoun: `accused of`, `accuse him of`.
    needs_noun = (table.gapped == table.count) & (table.stat(Stat.GAP_PRONOUN) == 0)
    cases = [after_object & needs_noun, after_object, table.kind == Kind.OTHER]
    chance: Flags = bits < np.select(cases, [AFTER_NOUN_BITS, AFTER_OBJECT_BITS, CHANCE_BITS], -np.inf)
    return chance


TOGETHER_SHARE = 0.5


def seldom_parts(table: Candidates, lemmas: Lemmas) -> Flags:
    """Whether the rarest word mostly stands in this candidate. In a tiny corpus, PMI would miss that."""
    rarest = table.words.max(axis=1)  # ids ascend with rarity
    seldom: Flags = table.count >= TOGETHER_SHARE * lemmas.count[rarest]
    return seldom
