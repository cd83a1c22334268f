"""Finds patterns in a stream of words. Every count that the product reports comes from here."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.kernels.search import GAP_BITS, build_trie, walk_trie
from mwe_align.patterns.pattern import Patterns
from mwe_align.patterns.words import Words


@dataclass(frozen=True)
class Matches:
    """Where patterns occur: a row for each match. Matches of different patterns may overlap."""

    pattern: Ints  # the row in the table of patterns
    positions: Ints  # [match, word], in the stream of words; columns past the last word repeat it

    def __len__(self) -> int:
        return len(self.pattern)

    def __getitem__(self, rows: Ints | Flags) -> "Matches":
        return Matches(self.pattern[rows], self.positions[rows])

    @cached_property
    def length(self) -> Ints:
        """The number of each match's words."""
        words: Ints = self.positions.argmax(axis=1) + 1
        return words

    @property
    def gap(self) -> Ints:
        """The number of words in all of a match's gaps together."""
        words: Ints = self.positions[:, -1] - self.positions[:, 0] + 1 - self.length
        return words


class Matcher:
    """Matches distinct patterns: each leftmost, shortest, without overlap, and whatever the others do."""

    def __init__(self, patterns: Patterns) -> None:
        self._patterns, self._trie = patterns, build_trie(patterns.words, patterns.slots)

    @cached_property
    def _is_first(self) -> Flags:
        """Which lemma ids start a pattern. The last flag is unset, and serves barriers and all higher ids."""
        return np.append(np.bincount(self._patterns.words[:, 0]) > 0, False)

    def find(self, words: Words) -> Matches:
        """All matches. `words` must have the lemma ids that the patterns have."""
        starts = self._is_first[np.minimum(words.lemma, len(self._is_first) - 1)].nonzero()[0]
        packed = self.find_packed(words, starts.astype(np.int32))
        return Matches(packed[:, 0], unpack_positions(packed, self._patterns.words.shape[1]))

    def find_packed(self, words: Words, starts: Ints) -> Ints:
        """The matches that begin at `starts`, as the small rows of `walk_trie`, for counting millions."""
        return walk_trie(self._trie, words.lemma, words.fill, starts, len(self._patterns))


def unpack_positions(packed: Ints, width: int) -> Ints:
    """`Matches.positions`, with `width` columns, from rows of `walk_trie`."""
    _, first, last, gaps = packed.T
    steps = np.empty((len(packed), width), np.int64)
    steps[:, 0] = first
    steps[:, 1:] = 1 + (gaps[:, None] >> GAP_BITS * np.arange(width - 1) & (1 << GAP_BITS) - 1)
    positions: Ints = np.minimum(steps.cumsum(axis=1), last[:, None])
    return positions
