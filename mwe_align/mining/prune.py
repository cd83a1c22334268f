"""Merges variants, and drops candidates that are only a part of an expression or more than one."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from mwe_align.arrays import Flags, Ints, find
from mwe_align.kernels.profile import LAST, RIGHT, Stat
from mwe_align.match import NO_WORD, keys_of
from mwe_align.mining.kinds import NOMINAL, VERBAL, Kind
from mwe_align.mining.lemmas import Lemmas
from mwe_align.mining.table import Candidates
from mwe_align.tags import Tag

INSIDE_SHARE = 0.87  # a candidate with this share of its occurrences in one longer candidate is a fragment
STRAY_SHARE = 0.5  # a function word next to less than this share of an expression is no part of it
HABIT = 12  # with fewer occurrences, a noun phrase may keep to one preposition by chance


class Verdict(IntEnum):
    KEPT = 0
    LOOSE = 1
    RAGGED = 2
    CLAUSE = 3
    VARIANT = 4
    STRAY = 5
    FRAGMENT = 6


# Why a candidate is not listed. The braces stand for the candidate that caused it.
REASONS = {
    Verdict.LOOSE: "it has a slot where no object or modifier belongs",
    Verdict.RAGGED: "it starts or ends in the middle of a phrase",
    Verdict.CLAUSE: "it holds a subject or a second verb",
    Verdict.VARIANT: "it is a variant, counted under {}",
    Verdict.STRAY: "it is {} and a stray neighbour",
    Verdict.FRAGMENT: "it is a fragment of {}",
}


def prune(lemmas: Lemmas, table: Candidates, kinds: Ints) -> tuple[Ints, Ints]:
    """A Verdict for each candidate, and the candidate that caused it, or -1."""
    verdict, cause = np.zeros(len(table), np.uint8), np.full(len(table), -1)

    def drop(rows: Ints, reason: Verdict, because: Ints | None = None) -> None:
        fresh = verdict[rows] == Verdict.KEPT
        verdict[rows[fresh]] = reason
        if because is not None:
            cause[rows[fresh]] = because[fresh]

    if lemmas.tagged:
        drop(np.flatnonzero(_is_loose(lemmas, table)), Verdict.LOOSE)
        drop(np.flatnonzero(_is_ragged(table)), Verdict.RAGGED)
        drop(np.flatnonzero(_is_clause(table, kinds)), Verdict.CLAUSE)

    index = _Index(table)
    for fixed, slotted in _variants(lemmas, index):
        alive = (verdict[slotted] == Verdict.KEPT) | (verdict[slotted] == Verdict.VARIANT)
        fixed, slotted = fixed[alive], slotted[alive]
        # Without tags anything fills a slot, so a filler that most occurrences share is part of the expression.
        prevails = (2 * table.count[fixed] > table.count[slotted]) & (not lemmas.tagged)
        drop(slotted[prevails], Verdict.VARIANT, fixed[prevails])
        drop(fixed[~prevails], Verdict.VARIANT, slotted[~prevails])

    nested = list(nestings(table))
    content_words = (lemmas.is_content[table.words] & (table.words != NO_WORD)).sum(axis=1)
    for longer, shorter, start in nested:
        stray = _is_stray(table, kinds, content_words, longer, shorter, start)
        drop(longer[stray], Verdict.STRAY, shorter[stray])

    is_host = verdict == Verdict.KEPT
    for longer, shorter, _ in nested:
        inside = is_host[longer] & (table.count[longer] >= INSIDE_SHARE * table.count[shorter])
        if lemmas.tagged:
            inside &= _may_absorb(kinds, longer, shorter)
        drop(shorter[inside], Verdict.FRAGMENT, longer[inside])
    return verdict, cause


class _Index:
    """Finds candidates by some of the words of others."""

    def __init__(self, table: Candidates) -> None:
        self.table = table
        self._keys = keys_of(table.words)

    def without(self, rows: Ints, places: list[int]) -> tuple[Ints, Ints]:
        """The rows that are still a candidate without the words at `places`, and those candidates."""
        words = self.table.words[rows]
        words[:, places] = NO_WORD
        found = find(keys_of(words), self._keys)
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
                fits &= (is_light | has_noun_after) & ~np.isin(filler, (Tag.ADP, Tag.CCONJ, Tag.PART)).any(
                    axis=1
                )
            yield fixed[fits], slotted[fits]


def _is_loose(lemmas: Lemmas, table: Candidates) -> Flags:
    """A slot belongs after a verb, or holds a possessive after a preposition: `on one's own`."""
    has_slot = table.slots[:, None] >> np.arange(table.words.shape[1]) & 1 > 0
    owned = (table.tags[:, 0] == Tag.ADP) & (table.slots == 1) & (table.share(Stat.GAP_POSSESSIVE) >= 0.7)
    loose: Flags = (has_slot & (table.tags != Tag.VERB)).any(axis=1) & ~owned
    return loose


def _is_ragged(table: Candidates) -> Flags:
    first, last = table.tags[:, 0], table.at_end(table.tags)
    before_noun = table.tag_share(RIGHT, *NOMINAL, Tag.ADJ) >= 0.85
    is_modifier = table.share(Stat.HYPHENATED) >= 0.3
    cuts_noun_phrase = (
        before_noun
        & ~is_modifier
        & ((last == Tag.ADJ) | (np.isin(last, NOMINAL) & np.isin(first, (Tag.ADP, Tag.DET))))
    )
    ragged: Flags = (
        np.isin(first, (Tag.AUX, Tag.PART, Tag.CCONJ))
        | np.isin(last, (Tag.AUX, Tag.DET, Tag.CCONJ))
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
    needed = np.select(
        [
            (kinds[shorter] == Kind.NAME) | (is_noun & (table.distinct[longer] < HABIT)),
            is_tail & (kinds[shorter] == Kind.VERB_PARTICLE),  # `put up with`
            np.isin(kinds[shorter], VERBAL) & (not is_tail) & (table.tags[longer, start] != Tag.VERB),
            is_tail & (is_noun | (kinds[shorter] == Kind.VERB_OBJECT)),
        ],
        [np.inf, 0, 0, INSIDE_SHARE],
        STRAY_SHARE,
    )
    stray: Flags = adds_function_words & (share < needed)
    return stray


def _is_clause(table: Candidates, kinds: Ints) -> Flags:
    """Such as `spokesman said` and `want to know`. A gerund after a noun may be a term: `money laundering`."""
    inside = np.arange(table.tags.shape[1]) < table.length[:, None]
    has_later_verb = (np.isin(table.tags, (Tag.VERB, Tag.AUX)) & inside)[:, 1:].any(axis=1)
    is_pair = (table.length == 2) & (
        ~np.isin(table.tags[:, 0], NOMINAL) | (table.tag_share(LAST, *NOMINAL) >= 0.2)
    )
    is_clause: Flags = (
        has_later_verb & ~is_pair & (kinds == Kind.OTHER) & (table.share(Stat.HYPHENATED) < 0.3)
    )
    return is_clause


def _may_absorb(kinds: Ints, longer: Ints, shorter: Ints) -> Flags:
    """A name is a fragment only of a name, and a noun phrase is none of a verb phrase."""
    host = kinds[longer]
    hosts_noun = ~np.isin(host, (*VERBAL, Kind.OTHER))
    absorbs: Flags = np.select(
        [kinds[shorter] == Kind.NAME, kinds[shorter] == Kind.NOUN], [host == Kind.NAME, hosts_noun], True
    )
    return absorbs
