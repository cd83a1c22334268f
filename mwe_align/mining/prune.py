"""Merges variants, and drops candidates that are only a part of an expression or more than one.

Each rule is a function that gives a flag for each candidate, or for each pair of candidates that it is
handed. Its thresholds stand above it. A share is a fraction of a candidate's occurrences.
"""

from enum import IntEnum

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints
from mwe_align.base.parallel import Workers
from mwe_align.base.tags import Tag
from mwe_align.kernels.statistics import LAST, LEFT, RIGHT, Stat
from mwe_align.mining.kinds import NOMINAL, VERBAL, Kind, is_gappy, is_hyphenated, is_modifier
from mwe_align.mining.lemmas import Lemmas
from mwe_align.mining.nesting import insertions, nestings, rotations
from mwe_align.mining.pmi import pmi
from mwe_align.mining.table import Candidates
from mwe_align.patterns.pattern import NO_WORD


class Verdict(IntEnum):
    """What pruning made of a candidate."""

    KEPT = 0
    LOOSE = 1
    RAGGED = 2
    CLAUSE = 3
    VARIANT = 4
    STRAY = 5
    FRAGMENT = 6
    CHANCE = 7
    REORDERED = 8
    ONE_WORD = 9


# Why a candidate is not listed. The braces stand for the candidate that caused it.
REASONS = {
    Verdict.LOOSE: "it has a slot where no object or modifier belongs",
    Verdict.RAGGED: "it starts or ends in the middle of a phrase",
    Verdict.CLAUSE: "it holds a subject or a second verb",
    Verdict.VARIANT: "it is a variant, counted under {}",
    Verdict.STRAY: "it is {} and a stray neighbour",
    Verdict.FRAGMENT: "it is a fragment of {}",
    Verdict.CHANCE: "its words meet hardly more often than by chance",
    Verdict.REORDERED: "it is another word order of {}",
    Verdict.ONE_WORD: "hyphens make it one word, or a part of one",
}


def prune(lemmas: Lemmas, table: Candidates, kinds: Ints, workers: Workers) -> tuple[Ints, Ints]:
    """Apply the rules in order. Returns each candidate's Verdict, and the row that caused it or -1.

    The first rule that drops a candidate gives the verdict.
    """
    find_nested = workers.start(lambda: list(nestings(table)))
    verdict, cause = np.zeros(len(table), np.uint8), np.full(len(table), -1)

    def drop(rows: Ints, reason: Verdict, because: Ints | None = None) -> None:
        fresh = verdict[rows] == Verdict.KEPT
        verdict[rows[fresh]] = reason
        if because is not None:
            cause[rows[fresh]] = because[fresh]

    # The PMI for each joint between two words.
    bits = pmi(table.count, lemmas.counts_of(table.words), max(lemmas.size, 1)) / (table.length - 1)
    if lemmas.tagged:
        drop(np.flatnonzero(is_in_one_word(lemmas, table)), Verdict.ONE_WORD)
        drop(np.flatnonzero(has_loose_slot(lemmas, table)), Verdict.LOOSE)
        drop(np.flatnonzero(is_ragged(lemmas, table)), Verdict.RAGGED)
        drop(np.flatnonzero(is_clause(table, kinds, bits)), Verdict.CLAUSE)
    for fixed, slotted, places in insertions(table):
        alive = (verdict[slotted] == Verdict.KEPT) | (verdict[slotted] == Verdict.VARIANT)
        is_variant = alive & spells_out_filler(lemmas, table, fixed, slotted, places)
        fixed, slotted = fixed[is_variant], slotted[is_variant]
        prevails = filler_prevails(lemmas, table, fixed, slotted)
        drop(slotted[prevails], Verdict.VARIANT, fixed[prevails])
        drop(fixed[~prevails], Verdict.VARIANT, slotted[~prevails])
    if lemmas.tagged and lemmas.profile.verb_last:
        verb_first, verb_last = rotations(table)
        is_cited = verdict[verb_last] == Verdict.KEPT
        drop(verb_first[is_cited], Verdict.REORDERED, verb_last[is_cited])
    nested = find_nested()
    content_words = (lemmas.is_content[table.words] & table.is_word).sum(axis=1)
    for longer, shorter, start in nested:
        stray = is_stray(table, kinds, content_words, longer, shorter, start)
        drop(longer[stray], Verdict.STRAY, shorter[stray])
    is_host = np.isin(verdict, (Verdict.KEPT, Verdict.REORDERED))
    for longer, shorter, _ in nested:
        inside = is_host[longer] & is_fragment(table, kinds, longer, shorter)
        if lemmas.tagged:
            inside &= may_absorb(table, kinds, longer, shorter)
        drop(shorter[inside], Verdict.FRAGMENT, longer[inside])
    drop(np.flatnonzero(is_chance(table, kinds, bits) & ~seldom_parts(lemmas, table)), Verdict.CHANCE)
    return verdict, cause


ONE_WORD_SHARE = 0.8


def is_in_one_word(lemmas: Lemmas, table: Candidates) -> Flags:
    """Whether hyphens mostly make a candidate one word, or join it to a neighbour: `E-Mail`."""
    share = np.maximum(table.share(Stat.ONE_WORD), table.share(Stat.CUTS_WORD))
    in_one: Flags = (share >= ONE_WORD_SHARE) & lemmas.profile.hyphens_make_words
    return in_one


def has_loose_slot(lemmas: Lemmas, table: Candidates) -> Flags:
    """Whether a slot stands where no object or possessive belongs, as in `big … house`."""
    has_slot = table.slots[:, None] >> np.arange(table.words.shape[1]) & 1 > 0
    return np.asarray(
        (has_slot & ~takes_object(lemmas, table) & ~takes_possessive(table, has_slot)).any(axis=1)
    )


def takes_object(lemmas: Lemmas, table: Candidates) -> Flags:
    """For each word, whether it is a verb that an object may follow: not that of `existing … rules`."""
    is_verb = (table.tags == Tag.VERB) & ~np.isin(table.tags[:, :1], NOMINAL)
    takes: Flags = is_verb & ~is_modifier(lemmas, table)[:, None]
    return takes


POSSESSIVE_GAP_SHARE = 0.7


def takes_possessive(table: Candidates, has_slot: Flags) -> Flags:
    """For each word, whether it is a preposition in a candidate like `on one's own`, which has one slot."""
    is_owned = (table.share(Stat.GAP_POSSESSIVE) >= POSSESSIVE_GAP_SHARE) & (has_slot.sum(axis=1) == 1)
    takes: Flags = (table.tags == Tag.ADP) & is_owned[:, None]
    return takes


def is_ragged(lemmas: Lemmas, table: Candidates) -> Flags:
    """Whether a candidate starts or ends in the middle of a phrase."""
    is_open = (
        (has_open_edge(lemmas, table) & ~is_aside(table)) | opens_infinitive(table) | opens_clause(table)
    )
    return is_open | holds_infinitive_marker(lemmas, table) | cuts_noun_phrase(table)


def has_open_edge(lemmas: Lemmas, table: Candidates) -> Flags:
    """Whether a function word at an edge needs more words beyond it: `and white`, `part of the`."""
    # Without spaces, a first particle may be a prefix that the word was cut from: `副总统`.
    opens = np.isin(table.tags[:, 0], (Tag.AUX, Tag.CCONJ, *[Tag.PART] * lemmas.profile.spaces))
    return opens | np.isin(table.at_end(table.tags), (Tag.AUX, Tag.DET, Tag.CCONJ))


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


def opens_clause(table: Candidates) -> Flags:
    """Whether a verb has only the conjunction of the clause after it: `dire que`."""
    opens: Flags = (table.tags[:, 0] == Tag.VERB) & (table.tags[:, 1] == Tag.SCONJ) & (table.length == 2)
    return opens


def holds_infinitive_marker(lemmas: Lemmas, table: Candidates) -> Flags:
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
    before_noun = table.tag_share(RIGHT, *NOMINAL, Tag.ADJ) >= BEFORE_NOUN_SHARE
    is_attribute = is_hyphenated(table) | (table.share(Stat.CAPITAL_LAST) >= TITLE_CAPITAL_SHARE)
    is_open = (last == Tag.ADJ) | (np.isin(last, NOMINAL) & np.isin(first, (Tag.ADP, Tag.DET)))
    cuts: Flags = before_noun & ~is_attribute & is_open
    return cuts


def is_clause(table: Candidates, kinds: Ints, bits: Floats) -> Flags:
    """Whether a candidate of no kind has a verb after its first word: `spokesman said`, `want to know`."""
    has_later_verb = table.holds(Tag.VERB, Tag.AUX, skip=1) & (kinds == Kind.OTHER)
    clause: Flags = has_later_verb & ~(is_plain_pair(table) | is_idiom(table, bits) | is_hyphenated(table))
    return clause


GERUND_AS_NOUN_SHARE = 0.2


def is_plain_pair(table: Candidates) -> Flags:
    """Whether two words are other than a subject and its verb: `let go`, `money laundering`."""
    ends_in_gerund = table.tag_share(LAST, *NOMINAL) >= GERUND_AS_NOUN_SHARE
    plain: Flags = (table.length == 2) & (~np.isin(table.tags[:, 0], NOMINAL) | ends_in_gerund)
    return plain


IDIOM_BITS = 5.0


def is_idiom(table: Candidates, bits: Floats) -> Flags:
    """Whether words are closely bound, and open with no subject: `get rid of`, `value added tax`."""
    first, last = table.tags[:, 0], table.at_end(table.tags)
    has_subject = np.isin(first, (*NOMINAL, Tag.PRON)) & ~np.isin(last, NOMINAL)
    return (bits >= IDIOM_BITS) & ~has_subject


def spells_out_filler(lemmas: Lemmas, table: Candidates, fixed: Ints, slotted: Ints, places: slice) -> Flags:
    """Whether the words that `fixed` has at `places` are only a filler of the slot of `slotted`.

    `give it up` is a variant of `give … up`, but `take care of` is none of `take … of`.
    """
    fits: Flags = table.slots[slotted] >> places.start - 1 & 1 > 0
    if lemmas.tagged:
        filler = table.tags[fixed, places]
        is_light = np.isin(filler, (Tag.DET, Tag.PRON, Tag.ADV)).all(axis=1)
        has_noun_after = np.isin(table.tags[slotted, places.start :], NOMINAL).any(axis=1)
        is_link = np.isin(filler, (Tag.ADP, Tag.CCONJ, Tag.PART))
        is_link &= table.words[fixed, places] != lemmas.ids.get(lemmas.profile.possessive_clitic, NO_WORD)
        fits &= (is_light | has_noun_after) & ~is_link.any(axis=1)
    return fits


PREVAILING_SHARE = 0.5


def filler_prevails(lemmas: Lemmas, table: Candidates, fixed: Ints, slotted: Ints) -> Flags:
    """Whether the variant is the one to keep. Without tags any word fills a slot, so a usual one belongs."""
    prevails: Flags = (table.count[fixed] > PREVAILING_SHARE * table.count[slotted]) & (not lemmas.tagged)
    return prevails


def is_stray(
    table: Candidates, kinds: Ints, content_words: Ints, longer: Ints, shorter: Ints, start: int
) -> Flags:
    """Whether the longer only adds function words that are not usual there: `in the United States`."""
    adds_function_words = (content_words[longer] == content_words[shorter]) & (content_words[shorter] >= 2)
    # `long-term` as a modifier says nothing against `in the long term`.
    share = table.distinct[longer] / np.maximum(table.distinct - table.stats[:, Stat.HYPHENATED], 1)[shorter]
    stray: Flags = adds_function_words & (share < share_to_belong(table, kinds, longer, shorter, start))
    return stray


NEIGHBOUR_SHARE = 0.5
NOUN_NEIGHBOUR_SHARE = 0.87
BARE_PHRASE_SHARE = 0.6
LINK_SHARE = 0.7  # so often after a noun, a preposition only links the two: `joueur de hockey`
HABIT_COUNT = 12  # with fewer occurrences, a noun phrase may keep to one preposition by chance


def share_to_belong(table: Candidates, kinds: Ints, longer: Ints, shorter: Ints, start: int) -> Floats:
    """The share of the shorter's occurrences in which function words must stand beside it to belong to it."""
    kind, adds_after = kinds[shorter], start == 0
    is_noun = np.isin(kind, (Kind.NOUN, Kind.NAME))
    is_bare_phrase = (table.tags[longer, 0] == Tag.ADP) & (table.length[longer] == table.length[shorter] + 1)
    always, never = 0.0, np.inf
    cases = [
        (is_noun & is_bare_phrase & (table.tag_share(LEFT, *NOMINAL)[longer] >= LINK_SHARE), never),
        # Without an article, a preposition is likelier to belong: `at first glance`.
        ((kind == Kind.NOUN) & is_bare_phrase, BARE_PHRASE_SHARE),
        ((kind == Kind.NAME) | (is_noun & (table.distinct[longer] < HABIT_COUNT)), never),
        (adds_after & (kind == Kind.VERB_PARTICLE), always),  # `put up with`
        # The verb is no verb in the longer: `in light of` beside `light of`.
        (np.isin(kind, VERBAL) & (not adds_after) & (table.tags[longer, start] != Tag.VERB), always),
        (adds_after & (is_noun | (kind == Kind.VERB_OBJECT)), NOUN_NEIGHBOUR_SHARE),
    ]
    return np.select([case for case, _ in cases], [share for _, share in cases], NEIGHBOUR_SHARE)


FRAGMENT_SHARE = 0.87
STUMP_SHARE = 0.6  # for a noun and its verb without their preposition: `Kraft setzen`


def is_fragment(table: Candidates, kinds: Ints, longer: Ints, shorter: Ints) -> Flags:
    """Whether the shorter hardly occurs outside the longer: `same time` in `at the same time`."""
    is_stump = (kinds[shorter] == Kind.VERB_OBJECT) & (kinds[longer] == Kind.VERB_PREPOSITION)
    is_stump &= table.tags[longer, 0] == Tag.ADP
    return table.count[longer] >= np.where(is_stump, STUMP_SHARE, FRAGMENT_SHARE) * table.count[shorter]


def may_absorb(table: Candidates, kinds: Ints, longer: Ints, shorter: Ints) -> Flags:
    """Whether kinds allow a fragment: a name is one only of a name, and a noun phrase none of a verb's."""
    host = kinds[longer]
    is_habit = (host == Kind.PREPOSITIONAL) & (table.distinct[longer] >= HABIT_COUNT)
    hosts_noun = np.isin(host, (Kind.NOUN, Kind.NAME)) | is_habit
    absorbs: Flags = np.select(
        [kinds[shorter] == Kind.NAME, kinds[shorter] == Kind.NOUN], [host == Kind.NAME, hosts_noun], True
    )
    return absorbs


# The least PMI for each joint: in a candidate of no kind, between a verb and a preposition that follows its
# object, and between those two if that object is always a noun.
CHANCE_BITS = 2.0
AFTER_OBJECT_BITS = 3.5
AFTER_NOUN_BITS = 4.5


def is_chance(table: Candidates, kinds: Ints, bits: Floats) -> Flags:
    """Whether the words meet hardly more often than by chance, as in `make … of`.

    A light verb or a preposition is common enough to hide a real bond, so other kinds are left to ranking.
    """
    after_object = (kinds == Kind.VERB_PREPOSITION) & (table.length == 2) & is_gappy(table, kinds)
    # A verb's own preposition also follows a passive or a pronoun: `accused of`, `accuse him of`.
    needs_noun = (table.stats[:, Stat.GAPPED] == table.count) & (table.stats[:, Stat.GAP_PRONOUN] == 0)
    cases = [after_object & needs_noun, after_object, kinds == Kind.OTHER]
    chance: Flags = bits < np.select(cases, [AFTER_NOUN_BITS, AFTER_OBJECT_BITS, CHANCE_BITS], -np.inf)
    return chance


TOGETHER_SHARE = 0.5


def seldom_parts(lemmas: Lemmas, table: Candidates) -> Flags:
    """Whether the rarest word mostly stands in this candidate. In a tiny corpus, PMI would miss that."""
    rarest = table.words.max(axis=1)  # ids ascend with rarity
    seldom: Flags = table.count >= TOGETHER_SHARE * lemmas.count[rarest]
    return seldom
