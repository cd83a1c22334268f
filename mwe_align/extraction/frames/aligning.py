"""Star-aligns the sentences of each seed. The columns in which most of them agree are its frame."""

from itertools import accumulate, pairwise

import numpy as np

from mwe_align.base.arrays import Flags, Ints, evenly_spaced, expand_ranges, run_bounds
from mwe_align.base.settings import MAX_FRAME_WORDS
from mwe_align.base.tags import Tag
from mwe_align.extraction.alignment.ranges import points_of
from mwe_align.extraction.candidates import Candidates
from mwe_align.extraction.frames.seeding import TOPICAL_TAGS
from mwe_align.extraction.index import InvertedIndex
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.mining.count import frame_matches
from mwe_align.kernels.alignment import star_align
from mwe_align.patterns.pattern import NO_WORD

SENTENCES = 24  # evenly spaced sentences that stand for a seed
CENTRES = 2  # sentences that compete to be the centre of a star
CONTEXT = 24  # words on each side of the seed
AGREEMENT = 0.65
LONE_AGREEMENT = 0.95  # for function words between two slots, since cheap gaps always find an article
GAP_DISCOUNT = 8  # a word of a gap costs this many times less than in an expression
_ANCHOR_POINTS = 100_000


def align_frames(index: InvertedIndex, seeds: Candidates) -> Candidates:
    """The seeds, each with the `words` and `slots` that its sentences share: its own, and perhaps more."""
    lemmas, scoring = index.lemmas, index.settings.scoring
    words, slots = np.full((len(seeds), MAX_FRAME_WORDS), NO_WORD, np.int32), np.zeros(len(seeds), np.int32)
    members = _members(index, seeds)
    if not len(members):
        return seeds.adding(words=words, slots=slots)
    sets = run_bounds(members[:, 0])
    positions, bounds = _windows(index.words.lemma, members)
    lemma, member = index.words.lemma[positions], np.repeat(np.arange(len(members)), np.diff(bounds))
    # The seed's own words are given ids of their own and many points, so that they meet.
    anchored, size = lemma.copy(), len(lemmas.strings)
    for place in range(members.shape[1] - 1, 0, -1):
        anchored[bounds[:-1] + members[:, place] - positions[bounds[:-1]]] = size + place
    own_points = GAP_DISCOUNT * points_of(lemmas.is_content, scoring)
    points = np.append(own_points, [_ANCHOR_POINTS] * members.shape[1])
    opening = GAP_DISCOUNT * (scoring.gap_open + scoring.gap_extend)
    costs = GAP_DISCOUNT * scoring.mismatch, opening, scoring.gap_extend, 0
    segments = np.column_stack([bounds[:-1], bounds[1:]])
    column, _, _ = star_align(anchored, segments, sets, points.astype(np.int32), costs, CENTRES)

    group = np.repeat(np.arange(len(sets) - 1), np.diff(sets))[member]
    cell_keys = (group << 12 | column) << 32 | lemma  # a cell is one lemma in one column of one star
    keys, cell, votes = np.unique(cell_keys, return_inverse=True, return_counts=True)
    share = (votes / np.diff(sets)[keys >> 44]) * ((keys & 0xFFFFFFFF) < lemmas.frequent)
    agreed = np.flatnonzero(share >= AGREEMENT)
    at = np.flatnonzero(share[cell] >= AGREEMENT)
    # Whether an agreed word is followed at once by the next agreed one, where a member has both.
    number = agreed.searchsorted(cell[at])
    has_next = (np.diff(number) == 1) & (np.diff(member[at]) == 0)
    both, next_to = (
        np.bincount(number[:-1], each, len(agreed)) for each in (has_next, has_next & (np.diff(at) == 1))
    )
    is_anchor = np.bincount(number, anchored[at] >= size, len(agreed)) > 0
    columns = keys[agreed] & 0xFFFFFFFF, share[agreed], 2 * next_to <= both, is_anchor
    cells, own = list(zip(*(each.tolist() for each in columns), strict=True)), run_bounds(keys[agreed] >> 44)
    for seed, (low, high) in zip(members[sets[:-1], 0].tolist(), pairwise(own.tolist()), strict=True):
        runs = _runs(cells[low:high], lemmas)
        if len(flat := [word for run in runs for word in run]) <= MAX_FRAME_WORDS:
            words[seed, : len(flat)] = flat
            slots[seed] = sum(1 << end - 1 for end in accumulate(map(len, runs[:-1])))
    return seeds.adding(words=words, slots=slots)


def is_frame(frames: Candidates, lemmas: Lemmas) -> Flags:
    """Whether a result of alignment has a slot, and is a template or else of function words alone.

    A template has five words, or four of which most are content words.
    """
    tags, length = lemmas.usual_tag[frames.words], frames.patterns.length
    topical = (np.isin(tags, TOPICAL_TAGS) & (frames.words != NO_WORD)).sum(axis=1)
    is_clause = np.isin(tags[:, 0], (Tag.PRON, Tag.AUX))
    is_template = (length >= 5) | ((length == 4) & (topical >= 3))
    is_one: Flags = (frames.slots != 0) & (is_template | ((topical == 0) & ~is_clause))
    return is_one


def _members(index: InvertedIndex, seeds: Candidates) -> Ints:
    """Rows of `frame_matches` for a sample of each seed's matches."""
    rows = frame_matches(index, seeds.patterns)
    rows = rows[np.diff(rows[:, 1:]).max(axis=1) <= seeds.width[rows[:, 0]] + 1]
    bounds = run_bounds(rows[:, 0])
    size = np.diff(bounds)
    members: Ints = rows[evenly_spaced(bounds[:-1], size, SENTENCES * (size > 1))[0]]
    return members


def _windows(lemma: Ints, members: Ints) -> tuple[Ints, Ints]:
    """The positions of the words around each member, end to end, and the bounds of each one's."""
    steps = np.arange(1, CONTEXT + 1)
    before, after = (
        (lemma.take(edge[:, None] + step * steps, mode="clip") >= 0).cumprod(axis=1).sum(axis=1)
        for edge, step in ((members[:, 1], -1), (members[:, -1], 1))
    )
    low = members[:, 1] - before
    return expand_ranges(low, members[:, -1] + after + 1 - low)


def _runs(cells: list[tuple[int, float, bool, bool]], lemmas: Lemmas) -> list[list[int]]:
    """The frame's words, as the runs between its slots: `[[not, only], [but, also]]`.

    Each agreed column is a cell: its lemma, the share that agrees, whether a slot follows, and whether the
    seed had it. A run of function words is left out, unless it is long or all the sentences have it between
    two others.
    """
    runs: list[list[tuple[int, float, bool, bool]]] = [[]]
    for cell in cells:
        runs[-1].append(cell)
        runs += [[]] * cell[2]
    runs = [run for run in runs if run]
    is_firm = [
        len(run) > 2 or any(seeded or lemmas.is_content[word] for word, _, _, seeded in run) for run in runs
    ]
    first, last = is_firm.index(True), len(runs) - is_firm[::-1].index(True)
    kept = zip(runs[first:last], is_firm[first:last], strict=True)
    return [
        [word for word, *_ in run]
        for run, firm in kept
        if firm or min(cell[1] for cell in run) >= LONE_AGREEMENT
    ]
