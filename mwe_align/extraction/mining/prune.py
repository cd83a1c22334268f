"""Marks candidates by the soft filters, and drops those that another row stands for.

Each rule is a function that gives a flag for each pair of candidates that it is handed.
Its thresholds stand above it. A share is a fraction of a candidate's occurrences.
"""

from enum import IntEnum

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints
from mwe_align.base.tags import NOUNS, Tag
from mwe_align.extraction.candidates import BRIEF, Candidates
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.measures import pmi
from mwe_align.extraction.mining import soft_filters
from mwe_align.extraction.mining.kinds import VERBAL, Kind
from mwe_align.extraction.mining.nesting import insertions, nestings, rotated_prefixes, rotations
from mwe_align.kernels.statistics import LEFT, Stat
from mwe_align.patterns.pattern import NO_WORD


class PruneReason(IntEnum):
    """Why a candidate is dropped or marked by a soft filter, or else KEPT."""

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
    ALIKE = 10


DROPPED = (
    PruneReason.VARIANT,
    PruneReason.STRAY,
    PruneReason.FRAGMENT,
    PruneReason.REORDERED,
    PruneReason.ALIKE,
)
SOFT_FILTERS = (
    PruneReason.LOOSE,
    PruneReason.RAGGED,
    PruneReason.CLAUSE,
    PruneReason.CHANCE,
    PruneReason.ONE_WORD,
)

# Why a candidate is marked or dropped. The braces stand for the candidate that caused it.
REASONS = {
    PruneReason.LOOSE: "it has a slot where no object or modifier belongs",
    PruneReason.RAGGED: "it starts or ends in the middle of a phrase",
    PruneReason.CLAUSE: "it holds a subject or a second verb",
    PruneReason.VARIANT: "it is a variant, counted under {}",
    PruneReason.STRAY: "it is {} and a stray neighbour",
    PruneReason.FRAGMENT: "it is a fragment of {}",
    PruneReason.CHANCE: "its words meet hardly more often than by chance",
    PruneReason.REORDERED: "it is another word order of {}",
    PruneReason.ONE_WORD: "it is written as one word, or as a part of one",
    PruneReason.ALIKE: "it is written like {}, with other lemmas",
}


def soft_filter(table: Candidates, lemmas: Lemmas) -> Candidates:
    """Apply the rules that need no other row. The first that marks a candidate gives its `reason`.

    Of a classified table's columns, the result keeps just those that `prune` needs.
    """
    reason = np.zeros(len(table), np.uint8)
    may_mark = table.kind != Kind.FUNCTION  # a function word has open edges by its nature

    def mark(flags: Flags, why: PruneReason) -> None:
        reason[flags & (reason == PruneReason.KEPT) & may_mark] = why

    # The PMI for each joint between two words.
    bits = pmi(table.count, lemmas.counts_of(table.words), max(lemmas.size, 1)) / (table.length - 1)
    if lemmas.tagged:
        reason[soft_filters.has_stray_pronoun(table, lemmas)] = PruneReason.RAGGED
        mark(soft_filters.is_in_one_word(table, lemmas), PruneReason.ONE_WORD)
        mark(soft_filters.has_loose_slot(table, lemmas), PruneReason.LOOSE)
        mark(soft_filters.is_ragged(table, lemmas), PruneReason.RAGGED)
        mark(soft_filters.is_clause(table, bits), PruneReason.CLAUSE)
    return table.only(*BRIEF).adding(
        reason=reason,
        is_chance=soft_filters.is_chance(table, bits) & ~soft_filters.seldom_parts(table, lemmas) & may_mark,
        has_marker=soft_filters.holds_infinitive_marker(table, lemmas),
        links_nouns=table.tag_share(LEFT, *NOUNS) >= LINK_SHARE,
        is_complement=table.tag_share(LEFT, *NOUNS, Tag.ADJ) >= LINK_SHARE,
        unhyphenated=table.distinct * (1 - table.share(Stat.HYPHENATED)),
    )


def prune(table: Candidates, lemmas: Lemmas) -> Candidates:
    """Apply the rules for pairs to all rows of `soft_filter`, and give each its final `reason` and `cause`.

    The first rule that drops a candidate gives the reason, or else the first that marked it. No row is
    removed, so that `explain` can say what became of it. A stump stays, and its `cause` is its whole.
    """
    reason, cause, kinds = table.reason.copy(), np.full(len(table), -1, np.int32), table.kind

    def drop(rows: Ints, why: PruneReason, because: Ints) -> None:
        fresh = (cause[rows] < 0) & (cause[because] != rows)
        reason[rows[fresh]], cause[rows[fresh]] = why, because[fresh]

    is_sound, has_marker = reason == PruneReason.KEPT, table.has_marker
    for fixed, slotted, places in insertions(table):
        # In other orders, a longer pattern may match where a shorter does not.
        alive = (is_sound[slotted] | ~is_sound[fixed]) & (table.count[fixed] <= table.count[slotted])
        is_variant = alive & spells_out_filler(table, lemmas, fixed, slotted, places)
        is_marked = has_marker[fixed] & (table.length[fixed] == places.stop + 1)
        is_marked &= places.stop == places.start + 1
        drop(fixed[is_marked], PruneReason.VARIANT, slotted[is_marked])
        fixed, slotted = fixed[is_variant], slotted[is_variant]
        prevails = filler_prevails(table, lemmas, fixed, slotted)
        drop(slotted[prevails], PruneReason.VARIANT, fixed[prevails])
        drop(fixed[~prevails], PruneReason.VARIANT, slotted[~prevails])
    if lemmas.tagged and lemmas.profile.verb_moves:
        verb_first, verb_last = rotations(table)
        is_separable = kinds[verb_first] == Kind.VERB_PARTICLE
        drop(verb_last[is_separable], PruneReason.REORDERED, verb_first[is_separable])
        is_cited = (is_sound[verb_last] | ~is_sound[verb_first]) & ~is_separable
        # Of two verbs, either may be taken for the last.
        is_commoner = table.count[verb_last] > table.count[verb_first]
        is_cited &= ~table.holds(Tag.VERB, skip=1)[verb_first] | is_commoner
        drop(verb_first[is_cited], PruneReason.REORDERED, verb_last[is_cited])
    nested = list(nestings(table))
    content_words = (lemmas.is_content[table.words] & table.is_word).sum(axis=1)
    for longer, shorter, start in nested:
        stray = is_stray(table, content_words, longer, shorter, start)
        is_bare = (content_words[longer] == content_words[shorter]) & (content_words[shorter] >= 2)
        stray |= is_bare & (reason[longer] == PruneReason.RAGGED)  # however usual: `to keep … in mind`
        stray &= ~adds_own_preposition(table, lemmas, longer, shorter, start)
        drop(longer[stray], PruneReason.STRAY, shorter[stray])
    is_whole = np.isin(reason, (PruneReason.KEPT, PruneReason.REORDERED))
    is_listed = cause < 0
    for longer, shorter, start in nested:
        may_host = is_listed[longer] & ~is_sound[shorter] & (reason[longer] != PruneReason.RAGGED)
        inside = (is_whole[longer] | may_host) & is_fragment(table, longer, shorter)
        governs = adds_own_preposition(table, lemmas, longer, shorter, start)
        inside &= ~(governs & stands_alone(table, lemmas, longer, shorter))
        if lemmas.tagged:
            inside &= may_absorb(table, longer, shorter)
        drop(shorter[inside], PruneReason.FRAGMENT, longer[inside])
    if lemmas.tagged and lemmas.profile.verb_moves:
        longer, shorter = rotated_prefixes(table)
        inside = is_whole[longer] & is_fragment(table, longer, shorter)
        inside &= ~stands_alone(table, lemmas, longer, shorter)
        drop(shorter[inside], PruneReason.FRAGMENT, longer[inside])
    reason[table.is_chance & (reason == PruneReason.KEPT)] = PruneReason.CHANCE
    bound = [np.zeros((2, 0), np.int64)]
    for longer, shorter, _ in nested:
        may = (reason[longer] == PruneReason.KEPT) & (cause[shorter] < 0)
        stump = may & is_stump(table, content_words, longer, shorter)
        cause[shorter[stump]] = longer[stump]
        may &= binds_phrase(table, content_words, longer, shorter)
        bound.append(np.stack([longer[may], shorter[may]]))
    longer, shorter = hardly_free(table, *np.hstack(bound))
    cause[shorter] = longer
    return table.adding(reason=reason, cause=cause)


def spells_out_filler(table: Candidates, lemmas: Lemmas, fixed: Ints, slotted: Ints, places: slice) -> Flags:
    """Whether the words that `fixed` has at `places` are only a filler of the slot of `slotted`.

    `give it up` is a variant of `give … up`, but `look forward to` is none of `look … to`.
    """
    fits: Flags = table.slots[slotted] >> places.start - 1 & 1 > 0
    if lemmas.tagged:
        filler = table.tags[fixed, places]
        is_light = np.isin(filler, (Tag.DET, Tag.PRON, Tag.ADV)).all(axis=1)
        has_noun_after = np.isin(table.tags[slotted, places.start :], NOUNS).any(axis=1)
        is_link = np.isin(filler, (Tag.ADP, Tag.CCONJ, Tag.PART))
        is_link |= lemmas.listed(lemmas.profile.particles)[table.words[fixed, places]] & (filler != Tag.DET)
        is_link &= table.words[fixed, places] != lemmas.ids.get(lemmas.profile.possessive_clitic, NO_WORD)
        fits &= (is_light | has_noun_after) & ~is_link.any(axis=1)
    return fits


PREVAILING_SHARE = 0.5


def filler_prevails(table: Candidates, lemmas: Lemmas, fixed: Ints, slotted: Ints) -> Flags:
    """Whether to keep `fixed` and drop `slotted`. Without tags, a filler that most matches have belongs."""
    prevails: Flags = (table.count[fixed] > PREVAILING_SHARE * table.count[slotted]) & (not lemmas.tagged)
    return prevails


def is_stray(table: Candidates, content_words: Ints, longer: Ints, shorter: Ints, start: int) -> Flags:
    """Whether the longer only adds function words that are not usual there: `in the United States`."""
    adds_function_words = (content_words[longer] == content_words[shorter]) & (content_words[shorter] >= 2)
    # `long-term` as a modifier says nothing against `in the long term`.
    share = table.distinct[longer] / np.maximum(table.unhyphenated[shorter], 1)
    stray: Flags = adds_function_words & (share < share_to_belong(table, longer, shorter, start))
    return stray


ALONE_SHARE = 0.1


def stands_alone(table: Candidates, lemmas: Lemmas, longer: Ints, shorter: Ints) -> Flags:
    """Whether a verb phrase is often without its preposition, and so keeps a row of its own: `take care`."""
    alone = table.count[shorter] - table.count[longer]
    is_often = (alone > 1) & (alone >= ALONE_SHARE * table.count[shorter])
    stands: Flags = (alone >= lemmas.min_count) | is_often
    return stands


GOVERNED_SHARE = 0.3
BARE_NOUN_SHARE = 0.5


def adds_own_preposition(table: Candidates, lemmas: Lemmas, longer: Ints, shorter: Ints, start: int) -> Flags:
    """Whether the longer is a verb phrase with the preposition that it governs: `take part in`.

    The commonest preposition follows any noun, so it counts only after a bare one: `take care of`.
    """
    last = table.length[longer] - 1
    adds: Flags = (start == 0) & (last == table.length[shorter]) & (table.tags[longer, last] == Tag.ADP)
    adds &= np.isin(table.kind[shorter], VERBAL)
    adds &= table.distinct[longer] >= GOVERNED_SHARE * table.distinct[shorter]
    is_bare = table.gapped[longer] < BARE_NOUN_SHARE * table.count[longer]
    adds &= is_bare | (table.words[longer, last] != np.argmax(lemmas.usual_tag == Tag.ADP))
    return adds


NEIGHBOUR_SHARE = 0.5
FUNCTION_NEIGHBOUR_SHARE = 0.1
NOUN_NEIGHBOUR_SHARE = 0.87
PHRASE_SHARE = 0.35
LINK_SHARE = 0.7  # so often after a noun, a preposition only links the two: `joueur de hockey`
HABIT_COUNT = 12  # with fewer occurrences, a noun phrase may keep to one preposition by chance


def share_to_belong(table: Candidates, longer: Ints, shorter: Ints, start: int) -> Floats:
    """The share of the shorter's occurrences in which function words must stand beside it to belong to it."""
    kind, adds_after = table.kind[shorter], start == 0
    is_noun = np.isin(kind, (Kind.NOUN, Kind.NAME))
    is_bare_phrase = (table.tags[longer, 0] == Tag.ADP) & (table.length[longer] == table.length[shorter] + 1)
    always, never = 0.0, np.inf
    cases = [
        (is_noun & is_bare_phrase & table.links_nouns[longer], never),
        (~table.holds(*NOUNS, Tag.VERB)[longer] & ~is_noun, FUNCTION_NEIGHBOUR_SHARE),  # `so far as`
        # The verb is no verb in the longer: `in light of` beside `light of`.
        (np.isin(kind, VERBAL) & (not adds_after) & (table.tags[longer, start] != Tag.VERB), always),
        # The ranking judges such a phrase better than a rule can: `at the end of the day`.
        ((kind != Kind.NAME) & (table.tags[longer, 0] == Tag.ADP) & (not adds_after), PHRASE_SHARE),
        ((kind == Kind.NAME) | (is_noun & (table.distinct[longer] < HABIT_COUNT)), never),
        (adds_after & (kind == Kind.VERB_PARTICLE), always),  # `put up with`
        (adds_after & (is_noun | (kind == Kind.VERB_OBJECT)), NOUN_NEIGHBOUR_SHARE),
    ]
    return np.select([case for case, _ in cases], [share for _, share in cases], NEIGHBOUR_SHARE)


FRAGMENT_SHARE = 0.87
BARE_SHARE = 0.6  # for a noun and its verb without their preposition: `Kraft setzen`


def is_fragment(table: Candidates, longer: Ints, shorter: Ints) -> Flags:
    """Whether the shorter hardly occurs outside the longer: `same time` in `at the same time`."""
    is_bare = (table.kind[shorter] == Kind.VERB_OBJECT) & (table.kind[longer] == Kind.VERB_PREPOSITION)
    is_bare &= table.tags[longer, 0] == Tag.ADP
    return table.count[longer] >= np.where(is_bare, BARE_SHARE, FRAGMENT_SHARE) * table.count[shorter]


STUMP_SHARE = 0.7
OBJECT_STUMP_SHARE = 0.8  # a verb and its object are more often complete: `play a role`
STUMP_DOUBT = 2  # occurrences that are added to the shorter's, so that 3 of 4 prove nothing


def is_stump(table: Candidates, content_words: Ints, longer: Ints, shorter: Ints) -> Flags:
    """Whether the shorter mostly goes on as the longer: `as long`, `lead up`.

    A noun phrase is whole by itself, unless the longer is one too or has it after a preposition.
    That preposition must not be the word before's: `déclaration universelle des droits de l'homme`.
    """
    is_noun = np.isin(table.kind[shorter], (Kind.NOUN, Kind.NAME))
    adds_function_words = content_words[longer] == content_words[shorter]
    is_phrase = (table.kind[shorter] == Kind.NOUN) & (table.kind[longer] == Kind.PREPOSITIONAL)
    hosts_noun = may_absorb(table, longer, shorter) | is_phrase & ~table.is_complement[longer]
    may: Flags = np.where(is_noun, hosts_noun, adds_function_words)
    least = np.where(table.kind[shorter] == Kind.VERB_OBJECT, OBJECT_STUMP_SHARE, STUMP_SHARE)
    return may & (table.distinct[longer] >= least * (table.distinct[shorter] + STUMP_DOUBT))


def binds_phrase(table: Candidates, content_words: Ints, longer: Ints, shorter: Ints) -> Flags:
    """Whether the longer adds a verb or a noun to a prepositional phrase: `in Betracht ziehen`."""
    binds: Flags = (table.kind[shorter] == Kind.PREPOSITIONAL) & (table.kind[longer] != Kind.PREPOSITIONAL)
    binds &= table.length[longer] == table.length[shorter] + 1
    binds &= content_words[longer] > content_words[shorter]
    binds &= np.isin(table.tags[shorter, table.length[shorter] - 1], NOUNS)
    binds &= (table.tags[longer] != Tag.AUX).all(axis=1)  # a copula takes any phrase
    return binds


BOUND_SHARE = 0.8


def hardly_free(table: Candidates, longer: Ints, shorter: Ints) -> tuple[Ints, Ints]:
    """The pairs whose shorter hardly occurs outside two longer rows, and whose longer is the commoner.

    `en œuvre` is half `mise en œuvre` and half `mettre en œuvre`, and so a stump too.
    """
    order = np.lexsort((longer, -table.distinct[longer], shorter))
    longer, shorter = longer[order], shorter[order]
    second = np.roll(table.distinct[longer], -1) * (np.diff(shorter, append=-1) == 0)
    is_bound = table.distinct[longer] + second >= BOUND_SHARE * (table.distinct[shorter] + STUMP_DOUBT)
    is_bound &= np.diff(shorter, prepend=-1) != 0
    return longer[is_bound], shorter[is_bound]


def may_absorb(table: Candidates, longer: Ints, shorter: Ints) -> Flags:
    """Whether the shorter may be dropped as a fragment of the longer, given their kinds.

    A name may only for a name, and a noun phrase never for a verb phrase. Nor may a function word for the
    verb or the noun that it happens to follow.
    """
    host = table.kind[longer]
    is_habit = (host == Kind.PREPOSITIONAL) & (table.distinct[longer] >= HABIT_COUNT)
    hosts_noun = np.isin(host, (Kind.NOUN, Kind.NAME)) | is_habit
    holds_content = table.holds(*NOUNS, Tag.ADJ)[shorter]
    absorbs: Flags = np.select(
        [table.kind[shorter] == kind for kind in (Kind.NAME, Kind.NOUN, Kind.FUNCTION)],
        [host == Kind.NAME, hosts_noun, holds_content | np.isin(host, (Kind.FUNCTION, Kind.PREPOSITIONAL))],
        True,
    )
    return absorbs
