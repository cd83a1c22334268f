"""Counts and scores frames, and drops those that a better one covers."""

import numpy as np

from mwe_align.base.arrays import Floats, Ints, bounds_of, expand_ranges, firsts, positions_within
from mwe_align.base.rows import join_rows
from mwe_align.base.settings import Mining
from mwe_align.base.tags import Tag
from mwe_align.extraction.candidates import Candidates
from mwe_align.extraction.index import InvertedIndex, LemmaRange
from mwe_align.extraction.mining.count import frame_matches
from mwe_align.extraction.mining.kinds import Kind
from mwe_align.extraction.mining.prune import PruneReason
from mwe_align.kernels.statistics import CAPITALISED, SPELLING, Stat
from mwe_align.patterns.pattern import NO_WORD, keys_of

COVERED_WORDS, COVERED_MATCHES = 0.6, 0.6
MOST_BITS = 5.0
WORD_BITS = 0.5  # what each word after the second adds to a frame's strength


def strongest_frames(*parts: Candidates) -> Candidates:
    """The aligned frames of all partitions, each once and the strongest first. Seeds may lead to the same."""
    frames = Candidates.join(parts)
    frames = frames[np.argsort(-_score(frames, frames.hits), kind="stable")]
    return frames[firsts(frames.patterns.identities())]


def count_frames(
    index: InvertedIndex, lemma_range: LemmaRange, frames: Candidates
) -> tuple[Candidates, Ints]:
    """Count the frames that start with a lemma of the range, and return those that reach the minimum count.

    Each one's model is its shortest match in the usual spelling. Also returns the positions of the words of
    all their matches: frame by frame, and then match by match.
    """
    rows = positions_within(frames.words[:, 0], *lemma_range)
    frames, words = frames[rows].adding(seed=rows), index.words
    matches = frame_matches(index, frames.patterns)
    frame, positions = matches[:, 0], matches[:, 1:]
    count = np.bincount(frame, words.weight[positions[:, 0]], len(frames)).astype(np.int32)
    is_counted = count >= index.lemmas.min_count
    spellings = keys_of(words.marks[positions].astype(np.int64) & SPELLING) + frame
    _, spelling, votes = np.unique(spellings, return_inverse=True, return_counts=True)
    has_capital = words.marks[positions[:, 0]] & CAPITALISED
    order = np.lexsort((positions[:, -1] - positions[:, 0], -votes[spelling], has_capital, frame))
    model = positions[order[frame[order].searchsorted(np.flatnonzero(is_counted))]]
    kept, count, placed = frames[is_counted], count[is_counted], index.in_corpus(model)
    none = np.zeros_like(count)
    table = kept.adding(
        length=kept.patterns.length,
        tags=words.tag[model],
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
        kind=np.full(len(kept), Kind.FRAME, np.uint8),
    )
    is_word = (frames.words != NO_WORD) & is_counted[:, None]
    return table, index.in_corpus(positions[is_word[frame]])


def merge_frames(settings: Mining, *parts: tuple[Candidates, Ints]) -> Candidates:
    """All results of `count_frames` as one table, with the columns `score`, `reason` and `cause`."""
    table, positions = join_rows(parts)
    order, sizes = np.argsort(table.seed), table.distinct * table.length
    table, positions = table[order], positions[expand_ranges(bounds_of(sizes)[order], sizes[order])[0]]
    score = _score(table, table.distinct)
    cause = _covering(table, positions, score)
    reason = np.where((cause < 0) | settings.unpruned, PruneReason.KEPT, PruneReason.VARIANT)
    return table.adding(score=score, reason=reason, cause=cause)


def _score(frames: Candidates, distinct: Ints | Floats) -> Floats:
    """The square of the log of a frame's sentences, times the root of its strength in bits."""
    strength = np.clip(frames.bits, 1, MOST_BITS) + WORD_BITS * np.minimum(frames.patterns.length - 2, 10)
    score: Floats = np.log2(1 + np.minimum(frames.hits, distinct)) ** 2 * np.sqrt(strength)
    return score


def _covering(table: Candidates, positions: Ints, scores: Floats) -> Ints:
    """For each frame, the better one that has most of its words in most of its matches, or -1."""
    words, word = np.unique(positions, return_inverse=True)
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
