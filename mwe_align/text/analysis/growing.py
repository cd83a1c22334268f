"""Tables that grow as text goes by."""

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from mwe_align.base.arrays import Ints
from mwe_align.kernels.pieces import number_keys


class Rows:
    """An array that grows at its end. A view of it stays valid, so other threads can read one meanwhile."""

    def __init__(self, dtype: DTypeLike, *width: int) -> None:
        self._array = np.empty((0, *width), dtype)
        self.size = 0

    @property
    def view(self) -> Ints:
        return self._array[: self.size]

    def with_room(self, more: int) -> Ints:
        """The whole array: the rows so far, and then at least `more` that are not filled yet."""
        if self.size + more > len(self._array):
            larger = np.empty((3 * self.size // 2 + more, *self._array.shape[1:]), self._array.dtype)
            larger[: self.size] = self.view
            self._array = larger
        return self._array

    def extend(self, values: ArrayLike) -> None:
        rows = np.asarray(values, self._array.dtype).reshape(-1, *self._array.shape[1:])
        self.with_room(len(rows))[self.size : self.size + len(rows)] = rows
        self.size += len(rows)


class Numbering:
    """Numbers distinct integers of 64 bits in order of arrival."""

    def __init__(self) -> None:
        self._cells: Ints = np.zeros(0, np.int32)
        self._keys = Rows(np.int64)

    def __len__(self) -> int:
        return self._keys.size

    def number(self, keys: Ints) -> tuple[Ints, Ints]:
        """The number of each key, and the places where new keys first stand.

        At the first call, `[70, 5, 70]` gives `[0, 1, 0]` and `[0, 1]`.
        """
        if len(self._cells) <= (needed := 2 * len(self) + len(keys)):
            self._cells = np.zeros(1 << needed.bit_length(), np.int32)
            self._enter(self._keys.view, 0)
        return self._enter(keys, len(self))

    def _enter(self, keys: Ints, count: int) -> tuple[Ints, Ints]:
        numbers, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32)
        known = self._keys.with_room(count + len(keys) - len(self))
        self._keys.size = number_keys(keys, self._cells, known, count, numbers, firsts)
        return numbers, firsts[: len(self) - count]
