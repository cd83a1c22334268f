"""Local alignment with repair, and star alignment, of ranges of a word stream."""

from dataclasses import dataclass

import numpy as np

from mwe_align.base.arrays import Flags, Ints, bounds_of
from mwe_align.base.settings import Scoring
from mwe_align.kernels import alignment
from mwe_align.patterns.words import Words

AGREEMENT_PERCENT = 80  # in a star alignment, a column with one lemma in this share of the members is a word

Span = tuple[int, int]


@dataclass(frozen=True)
class Fragment:
    """One local alignment of two ranges.

    `pairs` are the positions of the matched words. `repaired` numbers those pairs after which repair bridged
    a gap.
    """

    score: int
    pairs: list[tuple[int, int]]
    repaired: list[int]


@dataclass(frozen=True)
class Star:
    """Several ranges aligned to one of them, whose number is `centre`."""

    score: int  # of all members against the centre
    centre: int
    rows: Ints  # [member, column]: a position in the stream, or -1 for a blank


def points_of(is_content: Flags, scoring: Scoring) -> Ints:
    """The points for a match of each lemma, given which lemmas are content words."""
    return np.where(is_content, scoring.content_match, scoring.function_match).astype(np.int32)


def costs_of(scoring: Scoring) -> alignment.Costs:
    """The penalties, in the order that the kernels take."""
    return scoring.mismatch, scoring.gap_open, scoring.gap_extend, scoring.repair_penalty


def align_pair(words: Words, s: Span, t: Span, points: Ints, scoring: Scoring) -> list[Fragment]:
    """All local alignments of the ranges `s` and `t` of `words`, best first.

    Neither range may hold a barrier. If `words` was made with a grammar, repair joins fragments across base
    phrases.
    """
    table, work = alignment.scratch_for(max(s[1] - s[0], t[1] - t[0]))
    costs = costs_of(scoring)
    count = alignment.find_fragments(words.lemma, s, t, points, costs, table, work)
    if words.repairs:
        alignment.repair_gaps(count, words.fill, s[0], t[0], costs, work)
    owner, partner = work[alignment.FRAGMENT, : s[1] - s[0]], work[alignment.PARTNER].tolist()
    scores, following = work[alignment.SCORE, :count].tolist(), work[alignment.NEXT, :count].tolist()
    fragments = []
    for part in sorted(set(range(count)) - set(following)):
        score, pairs, seams = scoring.repair_penalty, [], []
        while part >= 0:
            score += scores[part] - scoring.repair_penalty
            pairs += [(s[0] + i, t[0] + partner[i]) for i in np.flatnonzero(owner == part).tolist()]
            seams.append(len(pairs) - 1)
            part = following[part]
        fragments.append(Fragment(score, pairs, seams[:-1]))
    return sorted(fragments, key=lambda fragment: -fragment.score)


def align_star(lemma: Ints, segments: list[Span], points: Ints, scoring: Scoring) -> Star:
    """Align one or more non-empty ranges around the one that scores best against the others."""
    ranges = np.array(segments, np.int64)
    column, centres, scores = alignment.star_align(
        lemma, ranges, np.array([0, len(ranges)]), points, costs_of(scoring), len(ranges)
    )
    rows = np.full((len(ranges), column.max() + 1), -1)
    bounds = bounds_of(ranges[:, 1] - ranges[:, 0])
    for member, (start, end) in enumerate(segments):
        rows[member, column[bounds[member] : bounds[member + 1]]] = range(start, end)
    return Star(int(scores[0]), int(centres[0]), rows)
