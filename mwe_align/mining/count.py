"""Exact counts and statistics of patterns, by the matcher."""

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.kernels.search import ANY_WORD
from mwe_align.kernels.seeds import group_by_value
from mwe_align.kernels.statistics import Citing, gather_statistics
from mwe_align.mining.pool import Pool
from mwe_align.mining.table import Candidates
from mwe_align.patterns.matcher import Matcher, unpack_positions
from mwe_align.patterns.pattern import NO_WORD, Patterns


def count_candidates(pool: Pool, patterns: Patterns, min_count: int) -> Candidates:
    """Match distinct patterns, and return as Candidates those that occur `min_count` times or more."""
    packed = _find_packed(pool, patterns)
    frequent = _counts(pool, packed, len(patterns)) >= min_count
    new_number = np.where(frequent, np.cumsum(frequent) - 1, -1).astype(np.int32)
    patterns = patterns[frequent]
    order, bounds = group_by_value(new_number[packed[:, 0]], len(patterns))
    rows = np.column_stack([packed[:, 1:], pool.in_corpus(packed[:, 1])])
    profile = pool.lemmas.profile
    citing = Citing(profile.head_last, profile.base_form_votes, profile.declines)
    length, width = patterns.length.astype(np.int32), patterns.words.shape[1]
    stats, tags, edge_tags, chosen = gather_statistics(
        pool.text, rows.take(order, 0), bounds, length, width, citing
    )
    model, example = (
        pool.in_corpus(unpack_positions(packed[order[at]], width)).astype(np.int32) for at in chosen.T
    )
    return Candidates(patterns.words, patterns.slots, length, stats, tags, edge_tags, model, example)


def count_patterns(pool: Pool, patterns: Patterns) -> Ints:
    """The counts of distinct patterns of two words or more, each starting with a frequent lemma."""
    return _counts(pool, _find_packed(pool, patterns), len(patterns))


def keep_words(patterns: Patterns, kept: Ints) -> Patterns:
    """The patterns with only the words whose bits are set in `kept`.

    A word dropped from an end takes its slot with it. One dropped from the inside leaves room for any word.
    """
    places = np.arange(patterns.words.shape[1])
    is_kept = (kept[:, None] >> places & 1 > 0) & (patterns.words != NO_WORD)
    first = is_kept.argmax(axis=1)
    length = len(places) - is_kept[:, ::-1].argmax(axis=1) - first
    shifted = np.minimum(places + first[:, None], len(places) - 1)
    words = np.take_along_axis(np.where(is_kept, patterns.words, ANY_WORD), shifted, axis=1)
    words[places >= length[:, None]] = NO_WORD
    return Patterns(words, (patterns.slots >> first & (1 << length - 1) - 1).astype(np.int32))


def _find_packed(pool: Pool, patterns: Patterns) -> Ints:
    return Matcher(patterns).find_packed(pool.words, pool.positions_of(np.unique(patterns.words[:, 0]))[0])


def _counts(pool: Pool, packed: Ints, patterns: int) -> Ints:
    return np.bincount(packed[:, 0], pool.words.weight.take(packed[:, 1]), patterns).astype(np.int64)
