"""Rows of any length, such as the words of a lexicon's entries, in one flat array."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count, pairwise
from typing import Any

import numpy as np

from mwe_align.base.arrays import Flags, Ints, bounds_of, expand_ranges
from mwe_align.base.settings import MAX_FRAME_WORDS
from mwe_align.kernels.alignment import KEY_BASE
from mwe_align.patterns.pattern import NO_WORD
from mwe_align.text.corpus import Vocabulary


@dataclass(frozen=True)
class Ragged:
    """Row `i` is `values[bounds[i] : bounds[i + 1]]`. Any `flags` have a cell for each value."""

    values: Ints
    bounds: Ints

    @staticmethod
    def of(rows: Iterable[Sequence[str]], vocabulary: Vocabulary) -> "Ragged":
        """Rows of words, as their ids."""
        numbers, lengths = defaultdict[str, int](count().__next__), []

        def measured(row: Sequence[str]) -> Sequence[str]:
            lengths.append(len(row))
            return row

        values = np.fromiter(map(numbers.__getitem__, chain.from_iterable(map(measured, rows))), np.int32)
        ids = np.array(vocabulary.add_all(numbers), np.int32)
        return Ragged(ids[values], bounds_of(np.array(lengths, np.int64)))

    @staticmethod
    def join(parts: Sequence["Ragged"]) -> "Ragged":
        values = np.concatenate([part.values for part in parts])
        return Ragged(values, bounds_of(np.concatenate([part.length for part in parts])))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, rows: Ints | Flags) -> "Ragged":
        taken, bounds = expand_ranges(self.bounds[:-1][rows], self.length[rows])
        return Ragged(self.values[taken], bounds)

    @property
    def length(self) -> Ints:
        return np.diff(self.bounds)

    @property
    def row(self) -> Ints:
        """Each value's row."""
        return np.repeat(np.arange(len(self)), self.length)

    @property
    def place(self) -> Ints:
        """Each value's place in its row."""
        return np.arange(len(self.values)) - np.repeat(self.bounds[:-1], self.length)

    def at(self, place: int | Ints) -> Ints:
        """Each row's value at a place, which counts from the end if negative, or else NO_WORD."""
        low, high = self.bounds[:-1], self.bounds[1:]
        index = np.where(place < 0, high, low) + place
        return np.append(self.values, NO_WORD)[np.where((low <= index) & (index < high), index, -1)]

    def count(self, flags: Flags) -> Ints:
        """How many of each row's values are flagged."""
        return np.diff(bounds_of(flags.view(np.uint8))[self.bounds])

    def any(self, flags: Flags) -> Flags:
        return self.count(flags) > 0

    def first(self, flags: Flags) -> Ints:
        """The place of each row's first flagged value, or 0 if it has none."""
        at, low = np.append(np.flatnonzero(flags), len(flags)), self.bounds[:-1]
        place = at[at.searchsorted(low)] - low
        return np.where(place < self.length, place, 0)

    def bits(self, flags: Flags) -> Ints:
        """For each row, a bit for each flagged place but its last, as far as a pattern can reach."""
        at = np.flatnonzero(flags)
        row, bits = self.bounds.searchsorted(at, "right") - 1, np.zeros(len(self), np.int32)
        place = at - self.bounds[row]
        is_inner = (at + 1 < self.bounds[row + 1]) & (place < MAX_FRAME_WORDS)
        np.bitwise_or.at(bits, row[is_inner], 1 << place[is_inner])
        return bits

    def holding(self, values: Ints) -> "Ragged":
        """Rows of the same lengths, with other values."""
        return Ragged(values, self.bounds)

    def without(self, flags: Flags) -> "Ragged":
        return Ragged(self.values[~flags], bounds_of(self.count(~flags)))

    def keys(self) -> Ints:
        """A 64-bit hash of each row."""
        powers = np.cumprod(np.full(self.length.max(initial=0), KEY_BASE, np.int64))
        return np.diff(bounds_of((self.values + 1) * powers[self.place])[self.bounds])

    def padded(self) -> Ints:
        """The rows as a matrix of one column or more, filled up with NO_WORD."""
        length = self.length
        matrix = np.full((len(self), length.max(initial=1)), NO_WORD, np.int32)
        matrix[np.arange(matrix.shape[1]) < length[:, None]] = self.values
        return matrix

    def tuples(self, meanings: Sequence[Any]) -> list[tuple[Any, ...]]:
        """The rows, with what each value stands for."""
        values = tuple(map(meanings.__getitem__, self.values.tolist()))
        return [values[low:high] for low, high in pairwise(self.bounds.tolist())]


def among(ids: Ints, words: Iterable[str], vocabulary: Vocabulary) -> Flags:
    """Whether each id is that of one of these words."""
    return np.isin(ids, [vocabulary.ids[word] for word in words if word in vocabulary.ids])


def for_each_word(ids: Ints, vocabulary: Vocabulary, function: Callable[[str], int]) -> Ints:
    """`function` of each id's word, which is called once for each distinct one. NO_WORD gives 0."""
    is_used = np.zeros(len(vocabulary) + 1, np.bool_)
    is_used[ids] = True
    used, results = np.flatnonzero(is_used[:-1]), np.zeros(len(is_used), np.int32)
    results[used] = [function(vocabulary.strings[each]) for each in used.tolist()]
    return results[ids]
