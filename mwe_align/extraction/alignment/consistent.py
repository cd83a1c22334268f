"""Consistent sets: the seeds whose words are exactly what an alignment of two sentences shares.

Departure from Duan et al., Algorithm 1: a set holds every occurrence of its words, not only the segments
that were aligned, so that it does not depend on which partners were tried.
"""

import numpy as np

from mwe_align.base.arrays import Ints, expand_ranges, find
from mwe_align.base.errors import InputError
from mwe_align.base.parallel import Workers
from mwe_align.extraction.alignment.ranges import costs_of, points_of
from mwe_align.extraction.alignment.seed import Seeds
from mwe_align.extraction.index import InvertedIndex
from mwe_align.kernels.alignment import WINDOW, Rules, align_all_pairs, align_seeds, scratch_for
from mwe_align.patterns.pattern import keys_of
from mwe_align.patterns.words import BARRIER

MAX_EXHAUSTIVE_CLAUSES = 150_000
PARTNERS = 64  # pairs tried for a seed before it is given up
_PAIRS_PER_JOB = 2_000_000


def consistent_sets(index: InvertedIndex, seeds: Seeds, shared: Ints | None = None) -> Seeds:
    """The seeds for which aligning some pair of occurrences, with repair, gives exactly their words.

    With `shared`, the result of `align_everything`, they are looked up there instead.
    """
    if shared is not None:
        return seeds[find(keys_of(seeds.words), shared) >= 0]
    words, settings, confirmed = index.words, index.settings, np.zeros(len(seeds.words), np.bool_)
    align_seeds(
        index.seeding().general,
        words.fill,
        words.weight,
        (keys_of(seeds.words), seeds.low, seeds.high, seeds.spans),
        points_of(index.lemmas.is_content, settings.scoring),
        costs_of(settings.scoring),
        _rules(index),
        (PARTNERS, settings.gaps.max_gap + 1),
        scratch_for(WINDOW),
        np.empty(WINDOW, np.int64),
        confirmed,
    )
    return seeds[confirmed]


def align_everything(index: InvertedIndex, workers: Workers) -> Ints:
    """Align every clause with every other. Returns the sorted `keys_of` all that they share."""
    words, settings, windows = index.words, index.settings, _windows(index.words.lemma)
    if len(windows) > MAX_EXHAUSTIVE_CLAUSES:
        raise InputError(
            f"--exhaustive aligns at most {MAX_EXHAUSTIVE_CLAUSES:,} clauses, and the corpus has "
            f"{len(windows):,}; leave the flag out or take a sample"
        )
    points, rules = points_of(index.lemmas.is_content, settings.scoring), _rules(index)
    costs = costs_of(settings.scoring)
    step = _PAIRS_PER_JOB // (len(windows) + 1) + 1

    def job(low: int) -> Ints:
        own = (low, min(low + step, len(windows)))
        stream = index.seeding().general, words.fill, words.weight
        return align_all_pairs(*stream, windows, own, points, costs, rules, scratch_for(WINDOW))

    found = workers.map(job, range(0, len(windows), step), "aligning all pairs")
    return np.unique(np.concatenate([np.empty(0, np.int64), *found]))


def _rules(index: InvertedIndex) -> Rules:
    lemmas, least = index.lemmas, index.settings.min_score
    return Rules(lemmas.may_start, lemmas.may_end, lemmas.is_determiner, least, index.words.repairs)


def _windows(lemma: Ints) -> Ints:
    """Rows of (start, end): each clause of two words or more, in overlapping parts if it is very long."""
    barriers = np.flatnonzero(lemma == BARRIER)
    start, end = barriers[:-1] + 1, barriers[1:]
    stride = WINDOW // 2
    parts = np.where(end - start < 2, 0, np.maximum((end - start - 1) // stride, 1))
    low = np.repeat(start, parts) + stride * expand_ranges(np.zeros_like(parts), parts)[0]
    return np.column_stack([low, np.minimum(low + WINDOW, np.repeat(end, parts))])
