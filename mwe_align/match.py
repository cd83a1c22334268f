"""Patterns and their occurrences. Every count that the product reports comes from `find_occurrences`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mwe_align.arrays import Flags, Ints
from mwe_align.kernels.alignment import KEY_BASE
from mwe_align.kernels.search import GAP_BITS, build_trie, find_matches
from mwe_align.words import Words

SLOT = "…"
NO_WORD = -1


@dataclass(frozen=True)
class Patterns:
    """A table of patterns over one vocabulary of lemmas."""

    words: Ints  # int32, a row per pattern, padded with NO_WORD
    slots: Ints  # int32; bit i is a slot after word i

    def __len__(self) -> int:
        return len(self.slots)

    def __getitem__(self, rows: Ints | Flags) -> "Patterns":
        return Patterns(self.words[rows], self.slots[rows])

    @property
    def length(self) -> Ints:
        length: Ints = np.count_nonzero(self.words != NO_WORD, axis=1)
        return length

    def spell(self, lemmas: Sequence[str]) -> list[str]:
        """Each pattern as text, such as `take … into account`."""
        return [
            " ".join(
                [
                    f"{lemmas[word]} {SLOT}" if slots >> at & 1 else lemmas[word]
                    for at, word in enumerate(row)
                    if word >= 0
                ]
            )
            for row, slots in zip(self.words.tolist(), self.slots.tolist(), strict=True)
        ]


def keys_of(words: Ints) -> Ints:
    """A 64-bit hash of each row's words, wherever its NO_WORD cells stand."""
    keys = np.zeros(len(words), np.int64)
    for column in words.T:
        keys = np.where(column == NO_WORD, keys, keys * KEY_BASE + column + 1)
    return keys


@dataclass(frozen=True)
class Occurrences:
    """Matches, as positions in a stream of words."""

    pattern: Ints
    first: Ints
    last: Ints
    gaps: Ints  # the length of the gap after each word, GAP_BITS to a word; 0 if there is no gap

    def __getitem__(self, rows: Ints | Flags) -> "Occurrences":
        return Occurrences(self.pattern[rows], self.first[rows], self.last[rows], self.gaps[rows])

    def positions(self, width: int) -> Ints:
        """The position of each of the first `width` words. Columns past the last word repeat it."""
        steps = 1 + (self.gaps[:, None] >> GAP_BITS * np.arange(width - 1) & (1 << GAP_BITS) - 1)
        positions: Ints = np.cumsum(np.column_stack([self.first, steps]), axis=1)
        return positions.clip(max=self.last[:, None])


def find_occurrences(patterns: Patterns, words: Words, starts: Ints | None = None) -> Occurrences:
    """Match distinct patterns, each leftmost, shortest and without overlap, and independently of the others.

    `starts` may narrow the search to every position of the patterns' first words.
    """
    if starts is None:
        starts = np.flatnonzero(np.isin(words.lemma, patterns.words[:, 0], kind="table")).astype(np.int32)
    trie = build_trie(patterns.words, patterns.slots)
    return Occurrences(*find_matches(trie, words.lemma, words.fill, starts, len(patterns)).T)
