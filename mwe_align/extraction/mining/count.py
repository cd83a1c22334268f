"""Exact counts and statistics of patterns, by the matcher."""

import numpy as np

from mwe_align.base.arrays import Flags, Ints, evenly_spaced
from mwe_align.extraction.candidates import Candidates
from mwe_align.extraction.index import InvertedIndex, LemmaRange
from mwe_align.extraction.mining.kinds import VERBAL, Kind, kinds_of
from mwe_align.kernels.frame_search import find_frames
from mwe_align.kernels.seeds import group_by_value
from mwe_align.kernels.statistics import Citing, Text, gather_statistics
from mwe_align.patterns.matcher import Matcher, unpack_positions
from mwe_align.patterns.pattern import NO_WORD, Needs, Patterns

DESCRIBING = 5  # with fewer matches in the pattern's own order, the others help to describe it
MOST_DESCRIBING = 200  # evenly spaced matches stand for more


def count_candidates(index: InvertedIndex, patterns: Patterns) -> Candidates:
    """Match distinct patterns, and return a table of those that reach the minimum count, with their kinds.

    A verb phrase counts only where it has a verb, though all matches describe it.
    """
    found = _find_packed(index, patterns)
    totals, distinct_in_order = _totals(index, *found, len(patterns))
    frequent = totals[0] >= index.lemmas.min_count
    table = _described(index, patterns, *found, frequent, distinct_in_order).adding(
        **_columns(totals, frequent)
    )
    kind = np.full(len(table), Kind.BUNDLE) if index.settings.bundles else kinds_of(table, index.lemmas)
    is_verbal = frequent.copy()
    is_verbal[frequent] = np.isin(kind, VERBAL)
    totals -= _totals(index, *_without_verb(index, *found, is_verbal), len(patterns))[0]
    table = table.adding(kind=kind.astype(np.uint8), **_columns(totals, frequent))
    return table[table.count >= index.lemmas.min_count]


def _totals(index: InvertedIndex, packed: Ints, moved: Ints, patterns: int) -> tuple[Ints, Ints]:
    """[column of `_columns`, pattern], and each pattern's distinct matches in its own order."""
    in_order, reordered = (_counts(index, rows, patterns) for rows in (packed, moved))
    gapped = _counts(index, packed[np.flatnonzero(packed[:, 3])], patterns)
    distinct = [np.bincount(rows[:, 0], minlength=patterns) for rows in (packed, moved)]
    return np.stack([in_order + reordered, gapped, reordered, distinct[0] + distinct[1]]), distinct[0]


def _columns(totals: Ints, rows: Flags) -> dict[str, Ints]:
    return dict(
        zip(("count", "gapped", "reordered", "distinct"), totals[:, rows].astype(np.int32), strict=True)
    )


def _without_verb(index: InvertedIndex, packed: Ints, moved: Ints, is_verbal: Flags) -> tuple[Ints, Ints]:
    """The matches of the flagged patterns in which no word is a verb."""
    is_verb, width = index.words.is_verb, moved.shape[1] - 1
    packed, moved = (rows[np.flatnonzero(is_verbal[rows[:, 0]])] for rows in (packed, moved))
    packed = packed[~is_verb(packed[:, 1])]  # so that few are unpacked
    packed = packed[~is_verb(unpack_positions(packed, width)).any(axis=1)]
    return packed, moved[~is_verb(moved[:, 1:]).any(axis=1)]


def _described(
    index: InvertedIndex, patterns: Patterns, packed: Ints, moved: Ints, frequent: Flags, in_order: Ints
) -> Candidates:
    """The frequent patterns, with what a sample of their matches has in common."""
    new_number = np.where(frequent, np.cumsum(frequent) - 1, -1).astype(np.int32)
    patterns, width = patterns[frequent], patterns.words.shape[1]
    moved = moved[(frequent & (in_order < DESCRIBING))[moved[:, 0]]]
    places = moved[:, 1:].take(np.arange(width), 1, mode="clip")
    if len(moved):
        as_packed = np.column_stack([moved[:, :2], moved[:, -1], -1 - np.arange(len(moved))])
        packed = np.vstack([packed, as_packed])  # a negative last cell leads to the match's row of `places`
    order, bounds = group_by_value(new_number[packed[:, 0]], len(patterns))
    sampled, bounds = evenly_spaced(bounds[:-1], np.diff(bounds), MOST_DESCRIBING)
    packed = packed.take(order[sampled], 0)
    rows = np.column_stack([packed[:, 1:], index.in_corpus(packed[:, 1])])
    profile = index.lemmas.profile
    ids, has_placeholder = index.lemmas.ids, bool(profile.any_possessive)
    article = min((ids[each] for each in profile.articles if each in ids), default=NO_WORD)
    citing = Citing(profile.head_last, profile.base_form_votes, profile.declines, has_placeholder, article)
    length = patterns.length.astype(np.int32)
    text = Text(index.words.lemma, index.words.tag, index.words.marks)
    seen = gather_statistics(text, rows, places, bounds, length, citing)

    def positions(rows: Ints) -> Ints:
        unpacked, is_moved = unpack_positions(rows, width), rows[:, 3] < 0
        unpacked[is_moved] = places[-1 - rows[is_moved, 3]]
        return index.in_corpus(unpacked).astype(np.int32)

    model, example = (positions(packed[at]) for at in seen.chosen.T)
    return Candidates(
        words=patterns.words,
        slots=patterns.slots,
        length=length,
        tags=seen.tags,
        joined=np.zeros_like(length),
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
    words = np.full((len(listed), index.settings.width), NO_WORD, np.int32)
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
    found = _find_packed(index, patterns)
    lacking = _without_verb(index, *found, patterns.needs == Needs.VERB)
    every, unwanted = (sum(_counts(index, rows, len(patterns)) for rows in each) for each in (found, lacking))
    return np.asarray(every - unwanted)


def frame_matches(index: InvertedIndex, frames: Patterns, width: int = 0) -> Ints:
    """Rows of (frame, then each word's position, or `width` of them). All the words must be frequent."""
    return find_frames(index.words.lemma, frames.words, frames.slots, index.positions, index.bounds, width)


def _find_packed(index: InvertedIndex, patterns: Patterns) -> tuple[Ints, Ints]:
    starts, _ = index.positions_of(np.unique(patterns.words[:, 0]))
    return Matcher(patterns, index.lemmas.possessive).find_packed(index.words, starts)


def _counts(index: InvertedIndex, packed: Ints, patterns: int) -> Ints:
    return np.bincount(packed[:, 0], index.words.weight.take(packed[:, 1]), patterns).astype(np.int64)
