"""Exact counts and statistics of patterns, by the matcher."""

import numpy as np

from mwe_align.base.arrays import Ints, evenly_spaced
from mwe_align.extraction.candidates import Candidates
from mwe_align.extraction.index import InvertedIndex, LemmaRange
from mwe_align.extraction.mining.kinds import Kind
from mwe_align.kernels.frame_search import find_frames
from mwe_align.kernels.seeds import group_by_value
from mwe_align.kernels.statistics import Citing, Text, gather_statistics
from mwe_align.patterns.matcher import Matcher, unpack_positions
from mwe_align.patterns.pattern import NO_WORD, Patterns

DESCRIBING = 5  # with fewer matches in the pattern's own order, the others help to describe it
MOST_DESCRIBING = 200  # evenly spaced matches stand for more


def count_candidates(index: InvertedIndex, patterns: Patterns) -> Candidates:
    """Match distinct patterns, and return a table of those that reach the minimum count."""
    packed, moved = _find_packed(index, patterns)
    in_order, reordered = (_counts(index, rows, len(patterns)) for rows in (packed, moved))
    gapped = _counts(index, packed[np.flatnonzero(packed[:, 3])], len(patterns))
    frequent = in_order + reordered >= index.lemmas.min_count
    new_number = np.where(frequent, np.cumsum(frequent) - 1, -1).astype(np.int32)
    distinct = [np.bincount(rows[:, 0], minlength=len(patterns)) for rows in (packed, moved)]
    patterns, width = patterns[frequent], patterns.words.shape[1]
    moved = moved[(frequent & (distinct[0] < DESCRIBING))[moved[:, 0]]]
    places = moved[:, 1:].take(np.arange(width), 1, mode="clip")
    if len(moved):
        as_packed = np.column_stack([moved[:, :2], moved[:, -1], -1 - np.arange(len(moved))])
        packed = np.vstack([packed, as_packed])  # a negative last cell leads to the match's row of `places`
    order, bounds = group_by_value(new_number[packed[:, 0]], len(patterns))
    sampled, bounds = evenly_spaced(bounds[:-1], np.diff(bounds), MOST_DESCRIBING)
    packed = packed.take(order[sampled], 0)
    rows = np.column_stack([packed[:, 1:], index.in_corpus(packed[:, 1])])
    profile = index.lemmas.profile
    citing = Citing(
        profile.head_last, profile.base_form_votes, profile.declines, bool(profile.any_possessive)
    )
    length = patterns.length.astype(np.int32)
    text = Text(index.words.lemma, index.words.tag, index.words.marks)
    seen = gather_statistics(text, rows, places, bounds, length, citing)

    def positions(rows: Ints) -> Ints:
        unpacked, is_moved = unpack_positions(rows, width), rows[:, 3] < 0
        unpacked[is_moved] = places[-1 - rows[is_moved, 3]]
        return index.in_corpus(unpacked).astype(np.int32)

    model, example = (positions(packed[at]) for at in seen.chosen.T)
    totals = np.stack([in_order + reordered, gapped, reordered, distinct[0] + distinct[1]])[:, frequent]
    count, gapped, reordered, in_distinct = totals.astype(np.int32)
    return Candidates(
        words=patterns.words,
        slots=patterns.slots,
        length=length,
        tags=seen.tags,
        count=count,
        gapped=gapped,
        reordered=reordered,
        joined=np.zeros_like(count),
        distinct=in_distinct,
        position=example[:, 0].copy(),
        stats=seen.stats,
        edge_tags=seen.edge_tags,
        possessive=seen.possessive,
        model=model,
        example=np.column_stack([example.min(axis=1), example.max(axis=1)]),
    )


def count_words(index: InvertedIndex, lemma_range: LemmaRange) -> Candidates:
    """The range's lemmas as candidates, for `--min-length 1`.

    Every word is a bundle. Otherwise it must be a content word with a letter, and allowed at both edges.
    """
    lemmas, bundles = index.lemmas, index.settings.bundles
    is_free = (lemmas.is_content & lemmas.may_start & lemmas.may_end)[slice(*lemma_range)]
    free = (np.flatnonzero(is_free) + lemma_range[0]).tolist()
    listed = range(*lemma_range) if bundles else [k for k in free if any(map(str.isalpha, lemmas.strings[k]))]
    words = np.full((len(listed), index.settings.max_length), NO_WORD, np.int32)
    words[:, 0] = listed
    table = count_candidates(index, Patterns(words, np.zeros(len(words), np.int32)))
    return table.adding(kind=np.full(len(table), Kind.BUNDLE if bundles else Kind.WORD, np.uint8))


def counts_of(index: InvertedIndex, patterns: Patterns, any_order: bool) -> Ints:
    """Just the counts of distinct patterns of two words or more. Reordered matches need `any_order`."""
    if index.settings.frames:
        return _counts(index, frame_matches(index, patterns, width=1), len(patterns))
    if not any_order:
        starts, _ = index.positions_of(np.unique(patterns.words[:, 0]))
        return Matcher(patterns, index.lemmas.possessive).count_in_order(index.words, starts)
    in_order, reordered = (_counts(index, rows, len(patterns)) for rows in _find_packed(index, patterns))
    return in_order + reordered


def frame_matches(index: InvertedIndex, frames: Patterns, width: int = 0) -> Ints:
    """Rows of (frame, then each word's position, or `width` of them). All the words must be frequent."""
    return find_frames(index.words.lemma, frames.words, frames.slots, index.positions, index.bounds, width)


def _find_packed(index: InvertedIndex, patterns: Patterns) -> tuple[Ints, Ints]:
    starts, _ = index.positions_of(np.unique(patterns.words[:, 0]))
    return Matcher(patterns, index.lemmas.possessive).find_packed(index.words, starts)


def _counts(index: InvertedIndex, packed: Ints, patterns: int) -> Ints:
    return np.bincount(packed[:, 0], index.words.weight.take(packed[:, 1]), patterns).astype(np.int64)
