"""Finds patterns in a stream of words. Every count that the product reports comes from here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from mwe_align.base.arrays import Flags, Ints, bounds_of, expand_ranges, find
from mwe_align.base.rows import Table
from mwe_align.base.tags import Tag
from mwe_align.kernels.frame_search import find_frames
from mwe_align.kernels.links import INNER
from mwe_align.kernels.search import (
    ANY_POSSESSIVE,
    GAP_BITS,
    WordClasses,
    WordStream,
    build_trie,
    count_in_trie,
    walk_reordered,
    walk_trie,
)
from mwe_align.kernels.seeds import group_by_value
from mwe_align.patterns.pattern import NO_WORD, POSSESSIVE, Needs, Pattern, Patterns
from mwe_align.patterns.words import Words
from mwe_align.text.corpus import Vocabulary


@dataclass(frozen=True)
class Matches(Table):
    """Where patterns occur: a row for each match. Matches of different patterns may overlap."""

    pattern: Ints  # the row in the table of patterns
    positions: Ints  # [match, word of the pattern], in the stream; columns past the last word repeat it
    reordered: Flags  # whether --fixed-order would miss it

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """One or more sets of matches as one, which is as wide as the widest."""
        columns = np.arange(max(part.positions.shape[1] for part in parts))
        return super().join(
            [replace(each, positions=each.positions.take(columns, 1, mode="clip")) for each in parts]
        )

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


class Matcher:
    """Finds each of some patterns: leftmost, shortest, without overlap, and whatever the others do.

    Where the words have links, it finds them in other orders too. Patterns and words must have their ids
    from one vocabulary, in which `possessive` is the id of POSSESSIVE.
    """

    def __init__(self, patterns: Patterns, possessive: int) -> None:
        self._patterns, self._frames = patterns, np.flatnonzero(patterns.frame)
        words, length = patterns.words, patterns.length
        if len(self._frames):  # they have a kernel of their own, and stay out of the trie
            length[self._frames] = 0
            words = np.where(patterns.frame[:, None], NO_WORD, words[:, : length.max(initial=1)])
        self._first_words, self._width = words[:, 0], words.shape[1]
        self._shapes = np.column_stack([length, patterns.slots])
        self._trie = build_trie(np.where(words == possessive, ANY_POSSESSIVE, words), patterns.slots)

    @staticmethod
    def of(patterns: Sequence[Pattern], lemmas: Iterable[str]) -> "Matcher":
        """For patterns in strings. `lemmas` has the string for each id in the words to be searched."""
        id_of = Vocabulary(lemmas).add
        return Matcher(Patterns.of(patterns, id_of), id_of(POSSESSIVE))

    def find(self, words: Words, classes: WordClasses | None = None) -> Matches:
        """All matches, in no order. A separable verb that is written as one word has one position.

        Of the Needs, this checks VERB: `hand … over` is not in `her hand over the phone`. With `classes`, the
        words have those in place of lemmas.
        """
        is_first = self._is_first
        if classes:
            opening = bounds_of(is_first.take(classes.words, mode="clip"))
            is_first = np.append(np.diff(opening[classes.bounds]) > 0, False)
        starts = is_first[np.minimum(words.lemma, len(is_first) - 1)].nonzero()[0]
        packed, moved = self.find_packed(words, starts.astype(np.int32), classes)
        parts = [
            Matches(packed[:, 0], unpack_positions(packed, self._width), np.zeros(len(packed), np.bool_)),
            Matches(moved[:, 0], moved[:, 1:], np.ones(len(moved), np.bool_)),
        ]
        if self._twins:
            parts += [self._twins.matches(part.pattern, part) for part in parts]
        if len(self._frames):
            rows = match_frames(self._patterns[self._frames], words, classes)
            parts.append(Matches(self._frames[rows[:, 0]], rows[:, 1:], np.zeros(len(rows), np.bool_)))
        if words.moves and self._separable:
            verbs = np.flatnonzero(words.tag == Tag.VERB)
            as_one = Matches(verbs, verbs[:, None], np.ones(len(verbs), np.bool_))
            parts.append(self._separable.matches(words.lemma[verbs], as_one))
        found = Matches.join(parts)
        rows = np.flatnonzero(self._patterns.needs[found.pattern] & Needs.VERB.value)
        lacking = rows[~words.is_verb(found.positions[rows]).any(axis=1)]
        return found[np.delete(np.arange(len(found)), lacking)] if len(lacking) else found

    def count_in_order(self, words: Words, starts: Ints) -> Ints:
        """Each pattern's weighted count, of the matches that start at `starts` and are not reordered.

        This and `find_packed` are the quick ways in for mining, whose patterns are distinct and no frames.
        """
        stream = WordStream(words.lemma, words.tag, words.fill, words.links)
        return count_in_trie(self._trie, stream, words.weight, starts, len(self._patterns))

    def find_packed(
        self, words: Words, starts: Ints, classes: WordClasses | None = None
    ) -> tuple[Ints, Ints]:
        """The matches whose pattern starts at `starts`, as the rows of `walk_trie` and `walk_reordered`."""
        stream = WordStream(words.lemma, words.tag, words.fill, words.links)
        packed = walk_trie(self._trie, stream, starts, len(self._patterns), classes)
        return packed, walk_reordered(self._trie, stream, starts, packed, self._shapes)

    @cached_property
    def _is_first(self) -> Flags:
        """Which lemma ids start a pattern. The last flag is unset, and serves barriers and all higher ids."""
        return np.append(np.bincount(self._first_words[self._first_words != NO_WORD]) > 0, False)

    @cached_property
    def _twins(self) -> "_Groups":
        """Of several patterns with the same words and slots, the trie has the last. These are the others."""
        ends = self._trie.pattern[1:]
        is_twin = ~self._patterns.frame
        is_twin[in_trie := ends[ends >= 0]] = False
        twins = np.flatnonzero(is_twin)
        if not len(twins):
            return _Groups(twins, twins)
        keys = Patterns(self._patterns.words, self._patterns.slots).identities()
        in_trie = in_trie[find(keys[in_trie], keys[twins]) >= 0]  # so that few keys are sorted
        return _Groups(in_trie[find(keys[twins], keys[in_trie])], twins)

    @cached_property
    def _separable(self) -> "_Groups":
        return _Groups(self._patterns.joined, np.arange(len(self._patterns)))


class _Groups:
    """Some patterns by a key, which several may share. Those whose key is NO_WORD are left out."""

    def __init__(self, keys: Ints, patterns: Ints) -> None:
        rows = np.flatnonzero(keys != NO_WORD)
        rows = rows[keys[rows].argsort(kind="stable")]
        self._keys, self._patterns = keys[rows], patterns[rows]

    def __len__(self) -> int:
        return len(self._keys)

    def matches(self, keys: Ints, places: Matches) -> Matches:
        """A match at each of the places, which have these keys, for each pattern of its key."""
        low = self._keys.searchsorted(keys)
        sizes = self._keys.searchsorted(keys, "right") - low
        repeated = places[np.repeat(np.arange(len(keys)), sizes)]
        return replace(repeated, pattern=self._patterns[expand_ranges(low, sizes)[0]])


def without_punctuation(words: Words) -> Ints:
    """The positions of the words, and of the barriers between sentences."""
    return np.flatnonzero(words.links & INNER == 0).astype(np.int32)


def match_frames(frames: Patterns, words: Words, classes: WordClasses | None = None) -> Ints:
    """Rows of (frame, then each word's position), by frame and then in the order of the text."""
    kept = without_punctuation(words)
    lemma = words.lemma[kept]
    size = int(frames.words.max(initial=0)) + 1
    if classes:
        sizes = np.append(np.diff(classes.bounds), 0)[lemma]
        order, bounds = group_by_value(classes.words[expand_ranges(classes.bounds[lemma], sizes)[0]], size)
        positions: Ints = np.repeat(np.arange(len(lemma), dtype=np.int32), sizes)[order]
    else:
        positions, bounds = group_by_value(lemma, size)
    rows = find_frames(lemma, frames.words, frames.slots, positions, bounds, classes=classes)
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
