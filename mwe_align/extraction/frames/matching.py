"""Counts frames, chooses how each is spelled, and finds those that a better one covers."""

from dataclasses import dataclass

import numpy as np

from mwe_align.base.arrays import Floats, Ints, bounds_of, expand_ranges, positions_within
from mwe_align.base.rows import Table
from mwe_align.base.tags import Tag
from mwe_align.extraction.mining.count import frame_matches
from mwe_align.extraction.mining.pool import Pool
from mwe_align.extraction.mining.shares import Share
from mwe_align.extraction.mining.table import Candidates
from mwe_align.kernels.statistics import CAPITALISED, SPELLING, Stat
from mwe_align.patterns.pattern import NO_WORD, Patterns, keys_of

COVERED_WORDS, COVERED_MATCHES = 0.6, 0.6


@dataclass(frozen=True)
class Matched(Table):
    """Frames that reach the minimum count."""

    rows: Ints  # among all frames
    table: Candidates  # of the statistics, they have only the counts
    positions: Ints  # in the corpus, of the words of all matches: frame by frame, and then match by match


def match_share(sentences: Pool, share: Share, frames: Patterns) -> Matched:
    """The frames that start with a lemma of the share. A model is the shortest usual spelling."""
    rows = positions_within(frames.words[:, 0], *share)
    frames, words, stream = frames[rows], sentences.words, sentences.stream
    matches = frame_matches(sentences, frames)
    frame, positions = matches[:, 0], matches[:, 1:]
    count = np.bincount(frame, words.weight[positions[:, 0]], len(frames)).astype(np.int32)
    is_counted = count >= sentences.lemmas.min_count
    _, spelling, votes = np.unique(
        keys_of(stream.marks[positions].astype(np.int64) & SPELLING) + frame,
        return_inverse=True,
        return_counts=True,
    )
    has_capital = stream.marks[positions[:, 0]] & CAPITALISED
    order = np.lexsort((positions[:, -1] - positions[:, 0], -votes[spelling], has_capital, frame))
    model = positions[order[frame[order].searchsorted(np.flatnonzero(is_counted))]]
    kept, count, placed = frames[is_counted], count[is_counted], sentences.in_corpus(model)
    none = np.zeros_like(count)
    table = Candidates(
        kept.words,
        kept.slots,
        kept.length,
        words.tag[model],
        count=count,
        gapped=count,
        reordered=none,
        joined=none,
        distinct=np.bincount(frame, minlength=len(frames))[is_counted],
        position=placed[:, 0],
        stats=np.zeros((len(kept), len(Stat)), np.int16),
        edge_tags=np.zeros((len(kept), 4, len(Tag)), np.uint8),
        possessive=none,
        model=placed,
        example=placed[:, [0, -1]],
    )
    is_word = (frames.words != NO_WORD) & is_counted[:, None]
    return Matched(rows[is_counted], table, sentences.in_corpus(positions[is_word[frame]]))


def in_own_order(*parts: Matched) -> Matched:
    """The frames of all shares, in the order in which they were given."""
    matched = Matched.join(parts)
    order, sizes = np.argsort(matched.rows), matched.table.distinct * matched.table.length
    places, _ = expand_ranges(bounds_of(sizes)[order], sizes[order])
    return Matched(matched.rows[order], matched.table[order], matched.positions[places])


def covering(matched: Matched, scores: Floats) -> Ints:
    """For each frame, the better one that has most of its words in most of its matches, or -1."""
    table, (words, word) = matched.table, np.unique(matched.positions, return_inverse=True)
    owner, cause = np.full(len(words), -1, np.int32), np.full(len(table), -1)
    bounds = bounds_of(table.distinct * table.length)
    for row in np.argsort(-scores, kind="stable").tolist():
        own = word[bounds[row] : bounds[row + 1]].reshape(-1, table.length[row])
        owners = owner[own]
        if ((owners >= 0).mean(axis=1) >= COVERED_WORDS).mean() >= COVERED_MATCHES:
            cause[row] = np.bincount(owners[owners >= 0]).argmax()
        else:
            owner[own] = np.where(owners < 0, row, owners)
    return cause
