"""Merges variants, and drops candidates that are only a part of an expression or more than one."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from mwe_align import measures
from mwe_align.arrays import Finder, Flags, Floats, Ints
from mwe_align.kernels.profile import LAST, LEFT, RIGHT, Stat
from mwe_align.match import NO_WORD, keys_of
from mwe_align.mining.kinds import NOMINAL, VERBAL, Kind, is_gappy, is_modifier
from mwe_align.mining.lemmas import Lemmas
from mwe_align.mining.table import Candidates
from mwe_align.parallel import Workers
from mwe_align.tags import Tag

INSIDE_SHARE = 0.87  # a candidate with this share of its occurrences in one longer candidate is a fragment
STRAY_SHARE = 0.5  # a function word next to less than this share of an expression is no part of it
CHANCE_BITS = 2.0  # of PMI for each joint between two words
BOUND_BITS = 5.0  # likewise; words this closely bound may be an idiom, whatever their tags
HABIT = 12  # with fewer occurrences, a noun phrase may keep to one preposition by chance


class Verdict(IntEnum):
    KEPT = 0
    LOOSE = 1
    RAGGED = 2
    CLAUSE = 3
    VARIANT = 4
    STRAY = 5
    FRAGMENT = 6
    CHANCE = 7


# Why a candidate is not listed. The braces stand for the candidate that caused it.
REASONS = {
    Verdict.LOOSE: "it has a slot where no object or modifier belongs",
    Verdict.RAGGED: "it starts or ends in the middle of a phrase",
    Verdict.CLAUSE: "it holds a subject or a second verb",
    Verdict.VARIANT: "it is a variant, counted under {}",
    Verdict.STRAY: "it is {} and a stray neighbour",
    Verdict.FRAGMENT: "it is a fragment of {}",
    Verdict.CHANCE: "its words meet hardly more often than by chance",
}


def prune(lemmas: Lemmas, table: Candidates, kinds: Ints, workers: Workers) -> tuple[Ints, Ints]:
    """A Verdict for each candidate, and the candidate that caused it, or -1."""
    find_nested = workers.start(lambda: list(nestings(table)))
    verdict, cause = np.zeros(len(table), np.uint8), np.full(len(table), -1)

    def drop(rows: Ints, reason: Verdict, because: Ints | None = None) -> None:
        fresh = verdict[rows] == Verdict.KEPT
        verdict[rows[fresh]] = reason
        if because is not None:
            cause[rows[fresh]] = because[fresh]

    bits = measures.pmi(table.count, lemmas.counts_of(table.words), max(lemmas.size, 1)) / (table.length - 1)
    if lemmas.tagged:
        drop(np.flatnonzero(_is_loose(table)), Verdict.LOOSE)
        drop(np.flatnonzero(_is_ragged(table)), Verdict.RAGGED)
        drop(np.flatnonzero(_is_clause(table, kinds, bits)), Verdict.CLAUSE)

    index = _Index(table)
    for fixed, slotted in _variants(lemmas, index):
        alive = (verdict[slotted] == Verdict.KEPT) | (verdict[slotted] == Verdict.VARIANT)
        fixed, slotted = fixed[alive], slotted[alive]
        # Without tags anything fills a slot, so a filler that most occurrences share is part of the phrase.
        prevails = (2 * table.count[fixed] > table.count[slotted]) & (not lemmas.tagged)
        drop(slotted[prevails], Verdict.VARIANT, fixed[prevails])
        drop(fixed[~prevails], Verdict.VARIANT, slotted[~prevails])

    nested = find_nested()
    content_words = (lemmas.is_content[table.words] & (table.words != NO_WORD)).sum(axis=1)
    for longer, shorter, start in nested:
        stray = _is_stray(table, kinds, content_words, longer, shorter, start)
        drop(longer[stray], Verdict.STRAY, shorter[stray])

    is_host = verdict == Verdict.KEPT
    for longer, shorter, _ in nested:
        inside = is_host[longer] & (table.count[longer] >= INSIDE_SHARE * table.count[shorter])
        if lemmas.tagged:
            inside &= _may_absorb(table, kinds, longer, shorter)
        drop(shorter[inside], Verdict.FRAGMENT, longer[inside])
    # In a tiny corpus nothing is unlikely, so words that seldom part are spared whatever their PMI.
    often_part = 2 * table.count < lemmas.count[table.words.max(axis=1)]
    drop(np.flatnonzero(_is_chance(table, kinds, bits) & often_part), Verdict.CHANCE)
    return verdict, cause


class _Index:
    """Finds candidates by some of the words of others."""

    def __init__(self, table: Candidates) -> None:
        self.table = table
        self._find = Finder(keys_of(table.words))

    def without(self, rows: Ints, places: list[int]) -> tuple[Ints, Ints]:
        """The rows that are still a candidate without the words at `places`, and those candidates."""
        words = self.table.words[rows]
        words[:, places] = NO_WORD
        found = self._find(keys_of(words))
        return rows[found >= 0], found[found >= 0]


def nestings(table: Candidates) -> Iterator[tuple[Ints, Ints, int]]:
    """Batches of (longer, shorter, start): the shorter's words are the longer's from word `start` on."""
    index, width = _Index(table), table.words.shape[1]
    for length in range(2, width):
        for start in range(width - length + 1):
            rows = np.flatnonzero(table.length >= max(start + length, length + 1))
            yield *index.without(rows, [*range(start), *range(start + length, width)]), start


def _variants(lemmas: Lemmas, index: _Index) -> Iterator[tuple[Ints, Ints]]:
    """Batches of (fixed, slotted), where the fixed candidate spells out a filler of the other's slot."""
    table = index.table
    for start in range(1, table.words.shape[1] - 1):
        for end in range(start + 1, table.words.shape[1]):
            fixed, slotted = index.without(np.flatnonzero(table.length > end), list(range(start, end)))
            filler = table.tags[fixed, start:end]
            fits = table.slots[slotted] >> start - 1 & 1 > 0
            if lemmas.tagged:
                # `take care of` is no variant of `take … of`, but `give it up` is one of `give … up`.
                is_light = np.isin(filler, (Tag.DET, Tag.PRON, Tag.ADV)).all(axis=1)
                has_noun_after = np.isin(table.tags[slotted, start:], NOMINAL).any(axis=1)
                is_link = np.isin(filler, (Tag.ADP, Tag.CCONJ, Tag.PART))
                is_link &= table.words[fixed, start:end] != lemmas.ids.get("'s", NO_WORD)
                fits &= (is_light | has_noun_after) & ~is_link.any(axis=1)
            yield fixed[fits], slotted[fits]


def _is_loose(table: Candidates) -> Flags:
    """A slot belongs after a verb, or holds a possessive after a preposition: `on one's own`."""
    has_slot = table.slots[:, None] >> np.arange(table.words.shape[1]) & 1 > 0
    owned = (table.tags == Tag.ADP) & (table.share(Stat.GAP_POSSESSIVE) >= 0.7)[:, None]
    owned &= np.count_nonzero(has_slot, axis=1, keepdims=True) == 1
    governs = (table.tags == Tag.VERB) & ~np.isin(table.tags[:, :1], NOMINAL)
    governs &= ~is_modifier(table)[:, None]  # `existing … instruments`
    loose: Flags = (has_slot & ~governs & ~owned).any(axis=1)
    return loose


def _is_ragged(table: Candidates) -> Flags:
    first, last = table.tags[:, 0], table.at_end(table.tags)
    before_noun = table.tag_share(RIGHT, *NOMINAL, Tag.ADJ) >= 0.85
    is_attribute = (table.share(Stat.HYPHENATED) >= 0.3) | (table.share(Stat.CAPITAL_LAST) >= 0.9)
    cuts_noun_phrase = (
        before_noun
        & ~is_attribute
        & ((last == Tag.ADJ) | (np.isin(last, NOMINAL) & np.isin(first, (Tag.ADP, Tag.DET))))
    )
    ends_clause = table.tag_share(RIGHT, Tag.PUNCT) >= 0.6  # `first of all`, `to be sure`
    is_aside = ends_clause & (table.tag_share(LEFT, Tag.PUNCT) >= 0.4)
    ragged: Flags = (
        (np.isin(first, (Tag.AUX, Tag.PART, Tag.CCONJ)) & ~is_aside)
        | (np.isin(last, (Tag.AUX, Tag.DET, Tag.CCONJ)) & ~is_aside)
        | ((last == Tag.PART) & (table.slots != 0))
        | cuts_noun_phrase
    )
    return ragged


def _is_stray(
    table: Candidates, kinds: Ints, content_words: Ints, longer: Ints, shorter: Ints, start: int
) -> Flags:
    """Whether the longer only adds function words to an expression: `in the United States`."""
    adds_function_words = (content_words[longer] == content_words[shorter]) & (content_words[shorter] >= 2)
    # `long-term` as a modifier says nothing against `in the long term`.
    share = table.distinct[longer] / np.maximum(table.distinct - table.stats[:, Stat.HYPHENATED], 1)[shorter]
    is_noun = np.isin(kinds[shorter], (Kind.NOUN, Kind.NAME))
    is_tail = start == 0
    # Without an article, a preposition is likelier to belong: `at first glance`.
    is_bare_phrase = (table.tags[longer, 0] == Tag.ADP) & (table.length[longer] == table.length[shorter] + 1)
    needed = np.select(
        [
            (kinds[shorter] == Kind.NOUN) & is_bare_phrase,
            (kinds[shorter] == Kind.NAME) | (is_noun & (table.distinct[longer] < HABIT)),
            is_tail & (kinds[shorter] == Kind.VERB_PARTICLE),  # `put up with`
            np.isin(kinds[shorter], VERBAL) & (not is_tail) & (table.tags[longer, start] != Tag.VERB),
            is_tail & (is_noun | (kinds[shorter] == Kind.VERB_OBJECT)),
        ],
        [INSIDE_SHARE, np.inf, 0, 0, INSIDE_SHARE],
        STRAY_SHARE,
    )
    stray: Flags = adds_function_words & (share < needed)
    return stray


def _is_clause(table: Candidates, kinds: Ints, bits: Floats) -> Flags:
    """As in `spokesman said` or `want to know`. A gerund after a noun may be a term: `money laundering`."""
    inside = np.arange(table.tags.shape[1]) < table.length[:, None]
    has_later_verb = (np.isin(table.tags, (Tag.VERB, Tag.AUX)) & inside)[:, 1:].any(axis=1)
    is_pair = (table.length == 2) & (
        ~np.isin(table.tags[:, 0], NOMINAL) | (table.tag_share(LAST, *NOMINAL) >= 0.2)
    )
    has_subject = np.isin(table.tags[:, 0], (*NOMINAL, Tag.PRON)) & ~np.isin(
        table.at_end(table.tags), NOMINAL
    )
    is_idiom = (bits >= BOUND_BITS) & ~has_subject  # `get rid of`, `value added tax`
    is_compound = table.share(Stat.HYPHENATED) >= 0.3
    is_clause: Flags = has_later_verb & (kinds == Kind.OTHER) & ~(is_pair | is_idiom | is_compound)
    return is_clause


def _is_chance(table: Candidates, kinds: Ints, bits: Floats) -> Flags:
    """A light verb or a preposition is common enough to hide a real bond, so most kinds are left to ranking.

    In `make … of` the preposition belongs to the object.
    """
    after_object = (kinds == Kind.VERB_PREPOSITION) & (table.length == 2) & is_gappy(table, kinds)
    # A verb's own preposition also follows a passive or a pronoun: `accused of`, `accuse him of`.
    needs_noun = (table.stats[:, Stat.GAPPED] == table.count) & (table.stats[:, Stat.GAP_PRONOUN] == 0)
    least_bits = np.select([after_object, kinds == Kind.OTHER], [1.5 + needs_noun, 0], -np.inf) + CHANCE_BITS
    chance: Flags = bits < least_bits
    return chance


def _may_absorb(table: Candidates, kinds: Ints, longer: Ints, shorter: Ints) -> Flags:
    """A name is a fragment only of a name, and a noun phrase is none of a verb phrase."""
    host = kinds[longer]
    is_habit = (host == Kind.PREPOSITIONAL) & (table.distinct[longer] >= HABIT)
    hosts_noun = np.isin(host, (Kind.NOUN, Kind.NAME)) | is_habit
    absorbs: Flags = np.select(
        [kinds[shorter] == Kind.NAME, kinds[shorter] == Kind.NOUN], [host == Kind.NAME, hosts_noun], True
    )
    return absorbs
