"""The sets of words that the judge is asked about: a lexicon's matches, and shapes that no list exhausts."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntFlag
from typing import Any

import numpy as np

from mwe_align.base.arrays import Flags, Ints, run_bounds
from mwe_align.base.rows import Table
from mwe_align.base.settings import FOUND_KINDS
from mwe_align.base.tags import Tag
from mwe_align.kernels.links import HEAD, TO_EARLIER, TO_LATER
from mwe_align.languages.profile import Profile
from mwe_align.marking.judging.traits import OPENING, Case, Trait
from mwe_align.patterns.matcher import Matches
from mwe_align.patterns.words import Words

WIDEST = 32  # words from a candidate's first to its last
NO_KIND = len(FOUND_KINDS)
KIND = {kind: number for number, kind in enumerate(FOUND_KINDS)}
_LONGEST_NAME, _LONGEST_COMPOUND = 8, 4
_NONE: Any = -1


class Group(IntFlag):
    """Where a candidate comes from. Each group has cues of its own, and a candidate may be in several."""

    SPAN = 1  # adjacent words that may be a name or a compound
    PAIR = 2  # a verb and one other word
    LISTED = 4  # the built-in lexicon has it
    IDIOM = 8  # as an idiom
    SEEN = 16  # the user's .cupt file marks it


@dataclass(frozen=True)
class Candidates(Table):
    """A row for each set of words. A column that is given as a single value has it in every row."""

    first: Ints  # among the Words
    shape: Ints  # bit k says that the k-th word from there is one of them
    groups: Ints
    kind: Ints  # its place in FOUND_KINDS, or NO_KIND
    head: Ints  # the verb of a pair, or the word that opens a list's pattern
    entry: Ints = _NONE  # in the built-in lexicon
    seen: Ints = _NONE  # likewise, in the user's .cupt file
    doubt: Ints = _NONE  # of a list's match: 1 if it is in another order, plus 2 if a rule finds it literal

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not isinstance(value, np.ndarray):
                object.__setattr__(self, name, np.full(len(self.first), value, np.int32))

    @property
    def identities(self) -> Ints:
        """A number that only the same words have."""
        return self.first.astype(np.int64) << WIDEST | self.shape

    @property
    def last(self) -> Ints:
        last: Ints = self.first + np.frexp(self.shape)[1] - 1
        return last

    def positions(self) -> Ints:
        """As `Matches.positions`, ascending."""
        columns, rest = [self.first], self.shape
        while (rest := rest & rest - 1).any():
            columns.append(np.where(rest > 0, self.first + np.frexp(rest & -rest)[1] - 1, columns[-1]))
        return np.column_stack(columns)


def of_matches(matches: Matches, is_literal: Flags, group: Any, kind: Any, **columns: Ints) -> Candidates:
    """The matches of a list, but for any that are wider than WIDEST."""
    positions = matches.positions
    first = positions.min(axis=1)
    shape = np.bitwise_or.reduce(1 << np.minimum(positions - first[:, None], WIDEST).astype(np.int64), axis=1)
    doubt = matches.reordered + 2 * is_literal
    return Candidates(first, shape, group, kind, positions[:, 0], doubt=doubt, **columns)[
        shape >> WIDEST == 0
    ]


def merged(parts: Sequence[Candidates]) -> Candidates:
    """One row for each set of words, with all its groups. Where the parts differ, the earlier counts."""
    every = Candidates.join(parts)
    order = (identities := every.identities).argsort(kind="stable")
    starts = run_bounds(identities[order])[:-1]
    if not len(starts):
        return every
    groups, seen = np.bitwise_or.reduceat(every.groups[order], starts), every.seen[order]
    return every[order[starts]].adding(groups=groups, seen=np.maximum.reduceat(seen, starts))


def _having(*tags: Tag) -> Flags:
    return np.isin(np.arange(len(Tag)), tags)


_NOUN = _having(Tag.NOUN, Tag.PROPN, Tag.X, Tag.WORD)
_MODIFIER = _having(Tag.ADJ, Tag.NUM)
_LINK = _having(Tag.ADP, Tag.DET, Tag.CCONJ, Tag.PART, Tag.SYM, Tag.STOP)
_GRAMMATICAL = _LINK | _having(Tag.SCONJ, Tag.AUX)


def spans(words: Words, traits: Ints, profile: Profile) -> Candidates:
    """Runs of nouns, adjectives and capitals: `ice cream`, `Bank of England`, `pomme de terre`."""
    padded = np.pad(traits[:, [Trait.TAG, Trait.CASE, Trait.HYPHEN]].T, ((0, 0), (0, _LONGEST_NAME)))
    tag, case, is_joined = padded[0], padded[1], padded[2] > 0
    tag = np.where((case % OPENING == Case.NO_WORD) & ~_LINK[tag], Tag.PUNCT, tag)
    joins, is_noun = np.roll(is_joined, -1), _NOUN[tag]
    is_name = (case % OPENING >= Case.CAPITAL) & (tag != Tag.PRON) & ((case < OPENING) | ~_GRAMMATICAL[tag])
    is_name |= tag == Tag.PROPN
    is_part = is_noun | _MODIFIER[tag] | is_name | is_joined | joins
    is_participle = (tag == Tag.VERB) & np.roll(is_noun, -1) & np.roll(tag != Tag.AUX, 1)
    is_participle[: len(traits)] &= traits[:, Trait.INFLECTED] > 0
    may_end = (is_noun | is_name | is_joined | (tag == Tag.ADJ) & profile.adjectives_after_noun) & ~joins
    may_end_name = (is_name | (tag == Tag.NUM) & np.roll(is_name, 1)) & ~joins
    first = np.flatnonzero((is_part | is_participle & profile.head_last) & ~is_joined)
    first = first[words.token[first] != words.token[first - 1]]  # not the `le` of `Au`
    has_link, is_chain, parts = np.zeros(len(first), np.bool_), np.ones(len(first), np.bool_), []
    for size in range(2, _LONGEST_NAME + 1):
        if size > 2 and not len(first):
            break
        last = first + size - 1
        is_chain &= is_joined[last]
        named = is_name[first] & may_end_name[last]
        is_compound = np.where(has_link, is_noun[first] & (not profile.head_last), size <= _LONGEST_COMPOUND)
        kind = np.where(named, KIND["name"], np.where(is_chain & ~is_noun[last], KIND["other"], KIND["noun"]))
        kept = (named | is_compound & may_end[last]) & ~(is_chain & profile.hyphens_make_words)
        parts.append((first[kept], np.full(kept.sum(), (1 << size) - 1), kind[kept]))
        has_link |= ~is_part[last]
        goes_on = (is_part[last] | _LINK[tag[last]]) & (~has_link | is_name[first] | (not profile.head_last))
        first, has_link, is_chain = first[goes_on], has_link[goes_on], is_chain[goes_on]
    first, shape, kind = map(np.concatenate, zip(*parts, strict=True))
    return Candidates(first, shape, Group.SPAN.value, kind, first)  # type: ignore[arg-type]


def verb_pairs(words: Words, parent: Ints, reach: int, moves: bool) -> tuple[Ints, Ints]:
    """Verbs, and for each a word that may belong to it. A pair may be there twice.

    A word goes with the nearest verb on each side, if at most `reach` words and no mark part them or the
    language's rules link them, and with its `parent` in a tree. Without `moves`, it must follow the verb.
    """
    places, is_word = np.arange(len(words)), words.token >= 0
    is_verb = (words.tag == Tag.VERB) | (words.links & HEAD > 0)
    stops = np.flatnonzero(is_stop := is_verb | words.ends_sentence)
    others, passed = places[is_word], np.cumsum(is_stop)
    sides = [(stops[passed[others - 1] - 1], TO_EARLIER), *[(stops[passed[others]], TO_LATER)] * moves]
    clause = np.cumsum(~is_word)
    pairs: list[tuple[Ints, Ints]] = []
    for verb, shift in sides:
        is_near = (abs(verb - others) <= reach + 1) & (clause[verb] == clause[others])
        is_near |= words.links[others] >> shift & 7 > 0
        pairs.append((verb[is_near], others[is_near]))
    children = places[(parent >= 0) & (moves | (parent < places))]
    pairs += [(parent[children], children), *[(children, parent[children])] * moves]
    verb, other = map(np.concatenate, zip(*pairs, strict=True))
    kept = is_verb[verb] & (abs(verb - other) < WIDEST) & (words.token[verb] != words.token[other])
    return verb[kept], other[kept]


def of_pairs(verb: Ints, other: Ints, group: Any, kind: Any) -> Candidates:
    """The candidates for some results of `verb_pairs`."""
    return Candidates(np.minimum(verb, other), 1 | 1 << abs(verb - other).astype(np.int64), group, kind, verb)
