"""Runs the stages of mining frames: seed, align, count, score and merge."""

from dataclasses import replace
from functools import partial
from operator import attrgetter

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints
from mwe_align.base.held import HeldRows
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Mining, Scoring
from mwe_align.base.tags import Tag
from mwe_align.extraction.frames.aligning import align_frames
from mwe_align.extraction.frames.matching import covering, in_own_order, match_share
from mwe_align.extraction.frames.seeding import (
    TAG_SAMPLE,
    TOPICAL_TAGS,
    FrameSeeds,
    frame_seeds,
    rates_after_tags,
)
from mwe_align.extraction.mining.alike import without_alike
from mwe_align.extraction.mining.kinds import Kind
from mwe_align.extraction.mining.lemmas import Lemmas
from mwe_align.extraction.mining.mined import Mined
from mwe_align.extraction.mining.pool import Pool
from mwe_align.extraction.mining.prune import Verdict
from mwe_align.extraction.mining.shares import Share
from mwe_align.extraction.mining.store import LocalStore, Store
from mwe_align.extraction.mining.table import Counted
from mwe_align.patterns.pattern import NO_WORD, Patterns
from mwe_align.text.corpus import Corpus

MOST_BITS = 5.0
WORD_BITS = 0.5  # what each word after the second adds to a frame's strength


def mine_frames(corpus: Corpus, settings: Mining, workers: Workers, aligns: bool = True) -> Mined:
    """The frames of a corpus. Without `aligns` they are the seeds, which shows what alignment adds."""
    return frames_in(LocalStore(corpus, settings, workers), aligns)


def frames_in(store: Store, aligns: bool = True, holding: int | None = None) -> Mined:
    """`mine_frames`, for a Store. With the lemma `holding`, only the phrases that have it are seeds."""
    settings, rates = store.settings, store.sample(rates_after_tags, TAG_SAMPLE)
    job = partial(_frames_of_share, scoring=settings.scoring if aligns else None, holding=holding)
    found = FrameSeeds.join([each.result() for each in store.map_shares(job, "aligning", rates)])
    # Several seeds may lead to one frame, and the strongest speaks for it.
    found = found[np.argsort(-_score(found, found.hits), kind="stable")]
    found = found[np.sort(np.unique(found.patterns.keys, return_index=True)[1])]
    frames = store.start(Patterns, *found.patterns.columns)
    matched = store.start(in_own_order, *store.map_shares(match_share, "matching", frames))
    candidates = HeldRows.whole(store.start, [store.start(attrgetter("table"), matched)])
    table = candidates.apply(Counted.counted).fetch()
    scores = _score(found[store.start(attrgetter("rows"), matched).result()], table.distinct)
    cause = store.start(covering, matched, scores).result()
    verdict = np.where((cause < 0) | settings.unpruned, Verdict.KEPT, Verdict.VARIANT)
    no_ngrams = HeldRows.of(store.start, [store.start(np.asarray, np.zeros((0, 4), np.int32))], [0])
    mined = Mined(
        store, table, candidates, no_ngrams, np.full(len(table), Kind.FRAME), verdict, cause, {}, scores
    )
    return mined if settings.unpruned else without_alike(mined)


def _frames_of_share(
    sentences: Pool, share: Share, rates: Floats, scoring: Scoring | None, holding: int | None
) -> FrameSeeds:
    seeds = FrameSeeds.join(frame_seeds(sentences, share, rates, holding))
    if scoring:
        seeds = replace(seeds, patterns=align_frames(sentences, seeds, scoring))
    return seeds[_is_frame(sentences.lemmas, seeds.patterns)]


def _score(frames: FrameSeeds, distinct: Ints | Floats) -> Floats:
    """The square of the log of a frame's sentences, times the root of its strength in bits."""
    strength = np.clip(frames.bits, 1, MOST_BITS) + WORD_BITS * np.minimum(frames.patterns.length - 2, 10)
    score: Floats = np.log2(1 + np.minimum(frames.hits, distinct)) ** 2 * np.sqrt(strength)
    return score


def _is_frame(lemmas: Lemmas, frames: Patterns) -> Flags:
    """Whether a result of alignment has a slot, and is long or else of function words alone.

    A template has five words, or four of which most are content words.
    """
    topical = (np.isin(lemmas.usual_tag[frames.words], TOPICAL_TAGS) & (frames.words != NO_WORD)).sum(axis=1)
    is_clause = np.isin(lemmas.usual_tag[frames.words[:, 0]], (Tag.PRON, Tag.AUX))
    is_template = (frames.length >= 5) | ((frames.length == 4) & (topical >= 3))
    is_frame: Flags = (frames.slots != 0) & (is_template | ((topical == 0) & ~is_clause))
    return is_frame
