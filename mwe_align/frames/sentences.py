"""A corpus as whole sentences without punctuation, which is how frames see it."""

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.kernels.frame_search import find_frames
from mwe_align.kernels.seeds import group_by_value
from mwe_align.kernels.stream import measure_reach
from mwe_align.mining.pool import Pool
from mwe_align.patterns.matcher import without_punctuation
from mwe_align.patterns.pattern import Patterns
from mwe_align.patterns.words import Words


def sentences_of(pool: Pool) -> Pool:
    """The pool with barriers only between sentences. Its `origin` leads back to the words of `pool`."""
    kept, own = without_punctuation(pool.words), pool.words
    token, lemma, tag, weight, links = (
        each[kept] for each in (own.token, own.lemma, own.tag, own.weight, own.links)
    )
    words = Words(token, lemma, tag, weight, measure_reach(token, 0), links, False, False)
    positions, bounds = group_by_value(lemma, pool.lemmas.frequent)
    return Pool(
        pool.lemmas, words, lemma, pool.form[kept], pool.marks[kept], words.fill, positions, bounds, kept
    )


def frame_matches(sentences: Pool, frames: Patterns) -> Ints:
    """Rows of (frame, then each word's position in `sentences`). All the frames' words must be frequent."""
    index = sentences.positions, sentences.position_bounds
    return find_frames(sentences.words.lemma, frames.words, frames.slots, *index)


def frame_counts(sentences: Pool, frames: Patterns) -> Ints:
    """How often each frame occurs."""
    index = sentences.positions, sentences.position_bounds
    rows = find_frames(sentences.words.lemma, frames.words, frames.slots, *index, width=1)
    return np.bincount(rows[:, 0], sentences.words.weight[rows[:, 1]], len(frames)).astype(np.int64)
