"""Counts the proposed translations in the whole memory, and chooses among them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Ints, bounds_of
from mwe_align.base.tags import Tag
from mwe_align.patterns.matcher import Matcher, Matches
from mwe_align.patterns.pattern import Pattern
from mwe_align.workbench.equivalents.citing import Rendering
from mwe_align.workbench.equivalents.occurrences import Occurrence, SourceEntry
from mwe_align.workbench.equivalents.sides import Side

PROPOSALS = 6  # of an entry, that are counted in the whole memory
MOST_ALTERNATIVES = 5
LEAST_MERIT, LEAST_ALTERNATIVE_MERIT = 0.04, 0.4
# A longer proposal replaces the best if it has nearly all its segments, and this share of its merit.
SHARED_SHARE, LONGER_MERIT = 0.9, 0.3
LONE_VOTE = 0.6  # the least for a translation that only one segment has


class CountedPattern(NamedTuple):
    """The matches of a pattern in the whole target side."""

    matches: Matches
    segments: Ints  # of each match
    is_verb: bool  # whether its matches mostly hold one
    spread: int  # how many distinct segments have one


class Vote(NamedTuple):
    """The share of a vote that a pattern got from an entry's occurrences."""

    mean: float
    largest: float


Proposals = Mapping[Pattern, Vote]
Counts = Mapping[Pattern, CountedPattern]


@dataclass
class EntrySearch:
    """What is known so far of one entry's translations."""

    entry: SourceEntry
    open: list[Occurrence]  # those whose segments have none of the `renderings`
    renderings: list[Rendering]


def leading_proposals(votes: Sequence[Mapping[Pattern, float]]) -> dict[Pattern, Vote]:
    """The patterns with most votes."""
    shares = defaultdict[Pattern, list[float]](list)
    for own in votes:
        for pattern, share in own.items():
            shares[pattern].append(share)
    leading = sorted(shares, key=lambda pattern: -sum(shares[pattern]))[:PROPOSALS]
    return {each: Vote(sum(shares[each]) / len(votes), max(shares[each])) for each in leading}


def count_proposals(
    side: Side, lemmas: Sequence[str], wanted: set[Pattern], is_first: Flags
) -> dict[Pattern, CountedPattern]:
    """Match patterns in the target side, whose words have the ids of `lemmas`."""
    distinct = {(each.words, each.slots): each for each in sorted(wanted)}
    matches = Matcher.of(list(distinct.values()), lemmas).find(side.words)
    matches = matches[np.lexsort((matches.positions[:, 0], matches.pattern))]
    bounds, counted = bounds_of(np.bincount(matches.pattern, minlength=len(distinct))).tolist(), {}
    for key, low, high in zip(distinct, bounds, bounds[1:], strict=False):
        own = matches[np.arange(low, high)]
        segments = side.segment[own.positions[:, 0]]
        is_verb = 2 * (side.words.tag[own.positions] == Tag.VERB).any(axis=1).sum() > len(own)
        counted[key] = CountedPattern(own, segments, is_verb, int(is_first[np.unique(segments)].sum()))
    return {each: counted[each.words, each.slots] for each in wanted}


def choose_renderings(search: EntrySearch, proposals: Proposals, counted: Counts, is_first: Flags) -> None:
    """Take the best proposal as the translation or, if there is one, the good ones as alternatives."""
    segments = np.unique([each.segment for each in search.entry.occurrences])
    together = {
        each: int(is_first[np.intersect1d(counted[each].segments, segments)].sum()) for each in proposals
    }
    if search.renderings:
        is_verb = counted[search.renderings[0].pattern].is_verb
        alike = {each: vote for each, vote in proposals.items() if counted[each].is_verb == is_verb}
        chosen = _alternatives(alike, together, counted)
    else:
        chosen = _usual(proposals, together, counted, int(is_first[segments].sum())) if proposals else []
    for pattern in chosen:
        own = counted[pattern]
        has_it = set(np.intersect1d(own.segments, [each.segment for each in search.open]).tolist())
        if has_it and not any(_is_akin(pattern, each.pattern) for each in search.renderings):
            occurrences = [each for each in search.open if each.segment in has_it]
            search.renderings.append(Rendering(search.entry, pattern, occurrences, own.matches, own.segments))
            search.open = [each for each in search.open if each.segment not in has_it]
    if not search.renderings:
        search.open = []


def _usual(
    proposals: Proposals, together: Mapping[Pattern, int], counted: Counts, size: int
) -> list[Pattern]:
    """The best proposal, if it is good. Of the entry's `size` segments, `together` have each proposal.

    A proposal's merit is its vote, times the cosine between its segments and the entry's.
    """
    merits = {
        each: vote.mean * together[each] / sqrt(counted[each].spread * size)
        for each, vote in proposals.items()
        if together[each] > 1 or (together[each] and vote.largest >= LONE_VOTE and size <= 2)
    }
    ranked = sorted(merits, key=merits.__getitem__, reverse=True)
    if not ranked or merits[best := ranked[0]] < LEAST_MERIT:
        return []
    longer = (
        each
        for each in ranked
        if set(best.words) < set(each.words)
        and together[each] >= max(SHARED_SHARE * together[best], 2)
        and merits[each] >= LONGER_MERIT * merits[best]
    )
    return [next(longer, best)]


def _alternatives(proposals: Proposals, together: Mapping[Pattern, int], counted: Counts) -> list[Pattern]:
    """The proposals that got most of some occurrence's vote, and that seldom occur without the entry."""
    merits = {
        each: vote.largest * sqrt(together[each] / counted[each].spread)
        for each, vote in proposals.items()
        if together[each] > 1 or (together[each] and vote.largest >= LONE_VOTE)
    }
    ranked = sorted(merits, key=merits.__getitem__, reverse=True)[:MOST_ALTERNATIVES]
    return [each for each in ranked if merits[each] >= LEAST_ALTERNATIVE_MERIT]


def _is_akin(pattern: Pattern, other: Pattern) -> bool:
    """Whether one is only a compound or a phrase that is built on the other."""
    shorter, longer = sorted((each.joined or "".join(each.words) for each in (pattern, other)), key=len)
    return shorter in longer
