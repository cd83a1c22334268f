"""Runs the stages of mining frames: seed, align, count, score and merge."""

from dataclasses import replace

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints, bounds_of
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Mining
from mwe_align.base.tags import Tag
from mwe_align.frames.aligning import align_frames
from mwe_align.frames.seeding import TOPICAL_TAGS, FrameSeeds, frame_seeds, rates_after_tags
from mwe_align.frames.store import FrameStore
from mwe_align.kernels.statistics import CAPITALISED, Stat
from mwe_align.mining.kinds import Kind
from mwe_align.mining.lemmas import Share
from mwe_align.mining.pool import Pool
from mwe_align.mining.prune import Verdict
from mwe_align.mining.stages import Mined, without_alike
from mwe_align.mining.table import Candidates
from mwe_align.patterns.pattern import NO_WORD, Patterns, keys_of
from mwe_align.text.corpus import Corpus

MOST_BITS = 5.0
WORD_BITS = 0.5  # what each word after the second adds to a frame's strength
COVERED_WORDS, COVERED_MATCHES = 0.6, 0.6


def mine_frames(corpus: Corpus, settings: Mining, workers: Workers, aligns: bool = True) -> Mined:
    """The frames of a corpus. Without `aligns` they are the seeds, which shows what alignment adds."""
    return frames_in(FrameStore(corpus, settings, workers), settings, aligns)


def frames_in(store: FrameStore, settings: Mining, aligns: bool = True, holding: int | None = None) -> Mined:
    """`mine_frames`, for a Store. With the lemma `holding`, only the phrases that have it are seeds."""
    sentences, rates = store.sentences, rates_after_tags(store.sentences)

    def job(share: Share) -> FrameSeeds:
        seeds = FrameSeeds.join(frame_seeds(sentences, share, rates, holding))
        return replace(seeds, patterns=align_frames(sentences, seeds, settings.scoring)) if aligns else seeds

    found = FrameSeeds.join(list(store.workers.map(job, sentences.shares, "aligning")))
    found = found[_is_frame(store, found.patterns)]
    # Several seeds may lead to one frame, and the strongest speaks for it.
    found = found[np.argsort(-_score(found, found.hits), kind="stable")]
    keys = keys_of(found.patterns.words) * 4099 + found.patterns.slots
    found = found[np.sort(np.unique(keys, return_index=True)[1])]
    matches = store.matches(found.patterns)
    table, counted = _described(sentences, found.patterns, matches)
    scores = _score(found[counted], table.distinct)
    cause = _covering(len(sentences.form), matches[np.isin(matches[:, 0], counted), 1:], table, scores)
    verdict = np.where((cause < 0) | settings.unpruned, Verdict.KEPT, Verdict.VARIANT)
    kinds = np.full(len(table), Kind.FRAME)
    mined = Mined(settings, store, table, np.zeros((0, 4), np.int64), kinds, verdict, cause, {}, scores)
    return mined if settings.unpruned else without_alike(mined)


def _score(frames: FrameSeeds, distinct: Ints | Floats) -> Floats:
    """The square of the log of a frame's sentences, times the root of its strength in bits."""
    strength = np.clip(frames.bits, 1, MOST_BITS) + WORD_BITS * np.minimum(frames.patterns.length - 2, 10)
    score: Floats = np.log2(1 + np.minimum(frames.hits, distinct)) ** 2 * np.sqrt(strength)
    return score


def _is_frame(store: FrameStore, frames: Patterns) -> Flags:
    """Whether a result of alignment has a slot, and is long or else of function words alone.

    A template has five words, or four of which most are content words.
    """
    topical = (np.isin(store.lemmas.usual_tag[frames.words], TOPICAL_TAGS) & (frames.words != NO_WORD)).sum(
        axis=1
    )
    is_clause = np.isin(store.lemmas.usual_tag[frames.words[:, 0]], (Tag.PRON, Tag.AUX))
    is_template = (frames.length >= 5) | ((frames.length == 4) & (topical >= 3))
    is_frame: Flags = (frames.slots != 0) & (is_template | ((topical == 0) & ~is_clause))
    return is_frame


def _described(sentences: Pool, frames: Patterns, matches: Ints) -> tuple[Candidates, Ints]:
    """The frames that reach the minimum count, as Candidates, and their rows.

    Of the statistics they have only the counts. A frame's model is its shortest match in its usual spelling.
    """
    frame, positions = matches[:, 0], matches[:, 1:]
    count = np.bincount(frame, sentences.words.weight[positions[:, 0]], len(frames))
    counted = np.flatnonzero(count >= sentences.lemmas.min_count)
    stats = np.zeros((len(frames), len(Stat)), np.int32)
    stats[:, Stat.COUNT] = stats[:, Stat.GAPPED] = count
    stats[:, Stat.DISTINCT] = stats[:, Stat.DESCRIBED] = np.bincount(frame, minlength=len(frames))
    _, spelling, votes = np.unique(
        keys_of(sentences.form[positions]) + frame, return_inverse=True, return_counts=True
    )
    has_capital = sentences.marks[positions[:, 0]] & CAPITALISED
    order = np.lexsort((positions[:, -1] - positions[:, 0], -votes[spelling], has_capital, frame))
    model = positions[order[frame[order].searchsorted(counted)]]
    kept = frames[counted]
    edges = np.zeros((len(kept), 4, len(Tag)), np.uint8)
    placed = sentences.in_corpus(model)
    table = Candidates(
        kept.words, kept.slots, kept.length, stats[counted], sentences.words.tag[model], edges, placed, placed
    )
    return table, counted


def _covering(size: int, positions: Ints, table: Candidates, scores: Floats) -> Ints:
    """For each frame, the better one that has most of its words in most of its matches, or -1."""
    owner, cause, bounds = np.full(size, -1, np.int32), np.full(len(table), -1), bounds_of(table.distinct)
    for row in np.argsort(-scores, kind="stable").tolist():
        own = positions[bounds[row] : bounds[row + 1], : table.length[row]]
        owners = owner[own]
        if ((owners >= 0).mean(axis=1) >= COVERED_WORDS).mean() >= COVERED_MATCHES:
            cause[row] = np.bincount(owners[owners >= 0]).argmax()
        else:
            owner[own] = np.where(owners < 0, row, owners)
    return cause
