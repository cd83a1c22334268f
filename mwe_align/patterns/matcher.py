"""Finds patterns in a stream of words. Every count that the product reports comes from here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.tags import Tag
from mwe_align.kernels.frame_search import find_frames
from mwe_align.kernels.links import INNER
from mwe_align.kernels.search import (
    ANY_POSSESSIVE,
    GAP_BITS,
    WordStream,
    build_trie,
    count_in_trie,
    walk_reordered,
    walk_trie,
)
from mwe_align.kernels.seeds import group_by_value
from mwe_align.patterns.pattern import POSSESSIVE, Pattern, Patterns
from mwe_align.patterns.words import Words
from mwe_align.text.corpus import Vocabulary


@dataclass(frozen=True)
class Matches:
    """Where patterns occur: a row for each match. Matches of different patterns may overlap."""

    pattern: Ints  # the row in the table of patterns
    positions: Ints  # [match, word of the pattern], in the stream; columns past the last word repeat it
    reordered: Flags  # whether --fixed-order would miss it

    @staticmethod
    def join(parts: Sequence["Matches"]) -> "Matches":
        """Several sets of matches as one."""
        width = max(part.positions.shape[1] for part in parts)
        columns = np.arange(width)
        return Matches(
            np.concatenate([part.pattern for part in parts]),
            np.concatenate([each.positions.take(columns, 1, mode="clip") for each in parts]),
            np.concatenate([part.reordered for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.pattern)

    def __getitem__(self, rows: Ints | Flags) -> "Matches":
        return Matches(self.pattern[rows], self.positions[rows], self.reordered[rows])

    @cached_property
    def length(self) -> Ints:
        """The number of each match's words in the text."""
        words: Ints = np.count_nonzero(np.diff(self.positions), axis=1) + 1
        return words

    @property
    def gap(self) -> Ints:
        """The number of words in all of a match's gaps together."""
        words: Ints = np.ptp(self.positions, axis=1) + 1 - self.length
        return words

    @cached_property
    def text_order(self) -> Ints:
        """[match, k]: the column of `positions` that has the k-th word in the text, or else the last."""
        columns, length = np.arange(self.positions.shape[1]), self.length[:, None]
        order = np.where(columns < length, self.positions, np.iinfo(np.int32).max).argsort(axis=1)
        return np.take_along_axis(order, np.minimum(columns, length - 1), axis=1)

    def in_text_order(self) -> "Matches":
        """The same matches, with the positions of each ascending."""
        return Matches(self.pattern, np.take_along_axis(self.positions, self.text_order, 1), self.reordered)


class TrieMatcher:
    """Matches distinct patterns: each leftmost, shortest, without overlap, and whatever the others do.

    Where the words have links, it finds each in other orders too. `possessive` is the id of POSSESSIVE.
    """

    def __init__(self, patterns: Patterns, possessive: int) -> None:
        self._patterns, self._shapes = patterns, np.column_stack([patterns.length, patterns.slots])
        self._trie = build_trie(
            np.where(patterns.words == possessive, ANY_POSSESSIVE, patterns.words), patterns.slots
        )

    @cached_property
    def _is_first(self) -> Flags:
        """Which lemma ids start a pattern. The last flag is unset, and serves barriers and all higher ids."""
        return np.append(np.bincount(self._patterns.words[:, 0]) > 0, False)

    def find(self, words: Words) -> Matches:
        """All matches. `words` must have the lemma ids that the patterns have."""
        starts = self._is_first[np.minimum(words.lemma, len(self._is_first) - 1)].nonzero()[0]
        packed, moved = self.find_packed(words, starts.astype(np.int32))
        positions = unpack_positions(packed, self._patterns.words.shape[1])
        in_order = Matches(packed[:, 0], positions, np.zeros(len(packed), np.bool_))
        return Matches.join([in_order, Matches(moved[:, 0], moved[:, 1:], np.ones(len(moved), np.bool_))])

    def count_in_order(self, words: Words, starts: Ints) -> Ints:
        """Each pattern's weighted count, of the matches that start at `starts` and are not reordered."""
        stream = WordStream(words.lemma, words.tag, words.fill, words.links)
        return count_in_trie(self._trie, stream, words.weight, starts, len(self._patterns))

    def find_packed(self, words: Words, starts: Ints) -> tuple[Ints, Ints]:
        """The matches whose pattern starts at `starts`, as the rows of `walk_trie` and `walk_reordered`."""
        stream = WordStream(words.lemma, words.tag, words.fill, words.links)
        packed = walk_trie(self._trie, stream, starts, len(self._patterns))
        return packed, walk_reordered(self._trie, stream, starts, packed, self._shapes)


class Matcher:
    """Matches patterns of every sort, given as strings. No two may be the same.

    `vocabulary` has an id for each of their words, which is that word's id in any stream to be searched.
    """

    def __init__(self, patterns: Sequence[Pattern], vocabulary: Vocabulary) -> None:
        is_frame = np.array([pattern.frame for pattern in patterns], np.bool_)
        self._phrases, self._frames = np.flatnonzero(~is_frame), np.flatnonzero(is_frame)
        phrases = Patterns.of([each for each in patterns if not each.frame], vocabulary.add)
        self._trie = TrieMatcher(phrases, vocabulary.add(POSSESSIVE))
        self._frame_table = Patterns.of([each for each in patterns if each.frame], vocabulary.add)
        joined = {vocabulary.add(each.joined): row for row, each in enumerate(patterns) if each.joined}
        self._pattern_of_joined = np.full(max(joined, default=-1) + 2, -1)
        self._pattern_of_joined[list(joined)] = list(joined.values())

    def find(self, words: Words) -> Matches:
        """All matches, in no order. A separable verb that is written as one word has one position."""
        phrases = self._trie.find(words)
        parts = [Matches(self._phrases[phrases.pattern], phrases.positions, phrases.reordered)]
        if len(self._frames):
            rows = match_frames(self._frame_table, words)
            parts.append(Matches(self._frames[rows[:, 0]], rows[:, 1:], np.zeros(len(rows), np.bool_)))
        if words.moves and len(self._pattern_of_joined) > 1:
            pattern = self._pattern_of_joined[np.minimum(words.lemma, len(self._pattern_of_joined) - 1)]
            at = np.flatnonzero((pattern >= 0) & (words.tag == Tag.VERB))
            parts.append(Matches(pattern[at], at[:, None], np.ones(len(at), np.bool_)))
        return Matches.join(parts)


def without_punctuation(words: Words) -> Ints:
    """The positions of the words, and of the barriers between sentences."""
    return np.flatnonzero(words.links & INNER == 0).astype(np.int32)


def match_frames(frames: Patterns, words: Words) -> Ints:
    """Rows of (frame, then each word's position), by frame and then in the order of the text."""
    kept = without_punctuation(words)
    lemma = words.lemma[kept]
    index = group_by_value(lemma, int(frames.words.max(initial=0)) + 1)
    rows = find_frames(lemma, frames.words, frames.slots, *index)
    rows[:, 1:] = kept[rows[:, 1:]]
    return rows


def unpack_positions(packed: Ints, width: int) -> Ints:
    """`Matches.positions`, with `width` columns, from rows of `walk_trie`."""
    _, first, last, gaps = packed.T
    steps = np.empty((len(packed), width), np.int64)
    steps[:, 0] = first
    steps[:, 1:] = 1 + (gaps[:, None] >> GAP_BITS * np.arange(width - 1) & (1 << GAP_BITS) - 1)
    positions: Ints = np.minimum(steps.cumsum(axis=1), last[:, None])
    return positions
