"""From the two halves of a memory to each entry's translations: link words, propose, count and choose."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import sqrt
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Ints, bounds_of
from mwe_align.base.entry import LIST_SEPARATOR, Equivalent
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import MAX_GAP, Gaps, Mining
from mwe_align.bilingual.citing import Rendering, cite
from mwe_align.bilingual.halves import Half, with_usual_lemmas
from mwe_align.bilingual.linking import WordLinks
from mwe_align.bilingual.occurrences import Occurrence, SourceEntry, find_entries
from mwe_align.bilingual.proposing import Proposer
from mwe_align.formats.lexicons import LexiconRow
from mwe_align.kernels.stream import measure_reach
from mwe_align.mining.pool import build_pool
from mwe_align.patterns.matcher import Matcher, Matches
from mwe_align.patterns.pattern import Pattern
from mwe_align.text.corpus import Corpus, Vocabulary

VOTERS = 24  # occurrences of an entry that propose translations
ENOUGH_VOTERS = 5  # to do without the less plain ones
PROPOSALS = 6  # of an entry, that are counted in the whole memory
MOST_ALTERNATIVES = 5
LEAST_MERIT, LEAST_ALTERNATIVE_MERIT = 0.03, 0.4
LONE_VOTE = 0.6  # the least for a translation that only one segment has


class _Counted(NamedTuple):
    """The matches of a pattern in the whole target half."""

    matches: Matches
    segments: Ints  # of each match
    spread: int  # how many distinct segments have one


class _Vote(NamedTuple):
    """The share of a vote that a pattern got from an entry's occurrences."""

    mean: float
    largest: float


@dataclass
class _Search:
    """What is known so far of one entry's translations."""

    entry: SourceEntry
    open: list[Occurrence]  # those whose segments have none of the `renderings`
    renderings: list[Rendering]


def find_equivalents(
    entries: Sequence[LexiconRow],
    source: Corpus,
    target: Corpus,
    is_first: Flags,
    gaps: Gaps,
    workers: Workers,
) -> list[Equivalent]:
    """A row for each entry. `is_first` says of each segment whether no earlier one is just like it."""
    source_half, found = find_entries(entries, source, len(is_first), gaps)
    target = with_usual_lemmas(target)
    pool = build_pool(target, Mining(min_count=1), workers, merge_repeats=False)
    # The links vouch for a translation's words, so anything may stand between them.
    target_half = Half(
        target, replace(pool.words, fill=measure_reach(pool.words.token, MAX_GAP)), len(is_first)
    )
    links = WordLinks(source_half, target_half, np.flatnonzero(is_first))
    proposer = Proposer(source_half, target_half, pool.lemmas, links)
    may_vote = links.knows(np.arange(len(is_first))).tolist()
    searches = [_Search(entry, entry.occurrences, []) for entry in found]
    for label in "translating", "finding alternatives":
        votes = [
            proposer.votes(_voters([each for each in search.open if may_vote[each.segment]]))
            for search in workers.track(searches, label, len(searches))
        ]
        proposals = list(map(_leading, votes))
        counted = _count(
            target_half, pool.lemmas.strings, {each for own in proposals for each in own}, is_first
        )
        for search, own in zip(searches, proposals, strict=True):
            _choose(search, own, counted, is_first)
    cited = iter(cite([each for search in searches for each in search.renderings], target_half, pool))
    return [
        _row(search, [next(cited) for _ in search.renderings], source_half, target_half)
        for search in searches
    ]


def _voters(occurrences: Sequence[Occurrence]) -> list[Occurrence]:
    """Evenly spaced occurrences. Those that stand alone, spelled as the entry is, are taken first."""
    voters: list[Occurrence] = []
    for plainness in 2, 1, 0:
        own = [each for each in occurrences if each.is_as_typed + each.is_whole == plainness]
        taken = min(len(own), VOTERS - len(voters)) if len(voters) < ENOUGH_VOTERS else 0
        voters += [own[place * len(own) // taken] for place in range(taken)]
    return voters


def _leading(votes: Sequence[Mapping[Pattern, float]]) -> dict[Pattern, _Vote]:
    shares = defaultdict[Pattern, list[float]](list)
    for own in votes:
        for pattern, share in own.items():
            shares[pattern].append(share)
    leading = sorted(shares, key=lambda pattern: -sum(shares[pattern]))[:PROPOSALS]
    return {each: _Vote(sum(shares[each]) / len(votes), max(shares[each])) for each in leading}


def _count(
    half: Half, lemmas: Sequence[str], wanted: set[Pattern], is_first: Flags
) -> dict[Pattern, _Counted]:
    distinct = {(each.words, each.slots): each for each in sorted(wanted)}
    matches = Matcher(list(distinct.values()), Vocabulary(lemmas)).find(half.words)
    matches = matches[np.lexsort((matches.positions[:, 0], matches.pattern))]
    bounds, counted = bounds_of(np.bincount(matches.pattern, minlength=len(distinct))).tolist(), {}
    for key, low, high in zip(distinct, bounds, bounds[1:], strict=False):
        own = matches[np.arange(low, high)]
        segments = half.segment[own.positions[:, 0]]
        counted[key] = _Counted(own, segments, int(is_first[np.unique(segments)].sum()))
    return {each: counted[each.words, each.slots] for each in wanted}


def _choose(
    search: _Search, proposals: Mapping[Pattern, _Vote], counted: Mapping[Pattern, _Counted], is_first: Flags
) -> None:
    """Take the best proposal as the translation or, if there is one, the good ones as alternatives."""
    segments = np.unique([each.segment for each in search.entry.occurrences])
    size, has_one, merits = int(is_first[segments].sum()) if proposals else 0, bool(search.renderings), {}
    for pattern, vote in proposals.items():
        together = int(is_first[np.intersect1d(counted[pattern].segments, segments)].sum())
        if together > 1 or (together and vote.largest >= LONE_VOTE and (has_one or size <= 2)):
            # How seldom it stands without the entry and, for the first, how seldom the entry without it.
            alone = together / counted[pattern].spread
            merits[pattern] = (
                vote.largest * sqrt(alone) if has_one else vote.mean * sqrt(alone * together / size)
            )
    least, most = (LEAST_ALTERNATIVE_MERIT, MOST_ALTERNATIVES) if has_one else (LEAST_MERIT, 1)
    for pattern in sorted(merits, key=merits.__getitem__, reverse=True)[:most]:
        own = counted[pattern]
        has_it = set(np.intersect1d(own.segments, [each.segment for each in search.open]).tolist())
        if (
            merits[pattern] >= least
            and has_it
            and not any(_is_akin(pattern, each.pattern) for each in search.renderings)
        ):
            occurrences = [each for each in search.open if each.segment in has_it]
            search.renderings.append(Rendering(search.entry, pattern, occurrences, own.matches, own.segments))
            search.open = [each for each in search.open if each.segment not in has_it]
    if not search.renderings:
        search.open = []


def _is_akin(pattern: Pattern, other: Pattern) -> bool:
    """Whether one is only a compound or a phrase that is built on the other."""
    shorter, longer = sorted(
        (pattern.joined or "".join(pattern.words), other.joined or "".join(other.words)), key=len
    )
    return shorter in longer


def _row(
    search: _Search, cited: Sequence[tuple[str, Occurrence, int]], source: Half, target: Half
) -> Equivalent:
    entry = search.entry
    if not cited:
        example = source.sentence(entry.occurrences[0].positions[0]) if entry.occurrences else ""
        return Equivalent(expression=entry.expression, count=len(entry.occurrences), source_example=example)
    counts = Counter[str]()
    for (text, *_), rendering in zip(cited, search.renderings, strict=True):
        counts[text] += len({each.segment for each in rendering.occurrences})
    translation, occurrence, position = cited[0]
    share = counts.pop(translation) / len({each.segment for each in entry.occurrences})
    return Equivalent(
        expression=entry.expression,
        translation=translation,
        count=len(entry.occurrences),
        share=round(share, 3),
        alternatives=LIST_SEPARATOR.join(f"{text} ({count})" for text, count in counts.most_common()),
        source_example=source.sentence(occurrence.positions[0]),
        target_example=target.sentence(position),
    )
