"""Types and small operations for the flat arrays that every stage passes on."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Int32s = NDArray[np.int32]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

_BLOCK = 1 << 17


def code_points(text: str) -> NDArray[np.uint32]:
    """A text as the kernels take it."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def run_bounds(ordered: Ints) -> Ints:
    """Where each run of equal values starts, then the length: `[7, 7, 9]` gives `[0, 2, 3]`."""
    changes = np.ones(len(ordered) + 1, np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=changes[1:-1])
    return np.flatnonzero(changes)


def bounds_of(sizes: Ints | Flags) -> Ints:
    """Where groups of these sizes start when laid end to end, then the total: `[2, 1]` gives `[0, 2, 3]`."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def expand_ranges(low: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Ranges laid end to end, and their bounds: `[5, 0]`, `[2, 1]` give `[5, 6, 0]` and `[0, 2, 3]`."""
    bounds = bounds_of(sizes)
    return np.repeat(low - bounds[:-1], sizes) + np.arange(bounds[-1]), bounds


def evenly_spaced(low: Ints, sizes: Ints, most: int | Ints) -> tuple[Ints, Ints]:
    """`expand_ranges`, but with at most `most` of each range: 2 of `10:16` are `[10, 13]`."""
    taken = np.minimum(sizes, most)
    place, bounds = expand_ranges(np.zeros_like(taken), taken)
    return np.repeat(low, taken) + place * np.repeat(sizes, taken) // np.repeat(taken, taken), bounds


def split_groups(bounds: Ints, size: int) -> list[tuple[int, int]]:
    """Cut groups into runs of about `size` items, each as its first group and the one after its last.

    The bounds `[0, 2, 5, 6]` and the size 4 give `[(0, 2), (2, 3)]`. There is always at least one run.
    """
    cuts = np.unique(bounds.searchsorted(np.arange(size, bounds[-1], size))).tolist()
    last = len(bounds) - 1
    edges = [0, *(cut for cut in cuts if 0 < cut < last), last]
    return list(pairwise(edges))


def blocks(size: int, most: int = _BLOCK) -> list[slice]:
    """One or more slices that cover `size` rows. Work that goes block by block needs little room."""
    return [slice(low, low + most) for low in range(0, max(size, 1), most)]


def end_to_end(parts: Iterable[Sequence[Ints]], room: int) -> list[Ints]:
    """Concatenate parts that each have the same columns, as they come, so that nothing is held twice.

    `room` is a guess at the number of rows. Guess high, as pages that are never touched cost nothing.
    """
    columns: list[Ints] = []
    size = 0
    for part in parts:
        columns = columns or [np.empty(room, values.dtype) for values in part]
        for column, values in zip(columns, part, strict=True):
            if size + len(values) > len(column):
                column.resize(size + len(values), refcheck=False)
            column[size : size + len(values)] = values
        size += len(part[0])
    return [column[:size] for column in columns]


def positions_within(values: Ints, low: int, high: int) -> Int32s:
    """Where the values are in `range(low, high)`."""
    return _positions_where(values, lambda block: (block >= low) & (block < high))


def positions_with(flags: Ints, flag: int) -> Int32s:
    """Where the values have a bit of `flag`."""
    return _positions_where(flags, lambda block: block & flag > 0)


def _positions_where(values: Ints, test: Callable[[Ints], Flags]) -> Int32s:
    found = (
        np.flatnonzero(test(values[block])).astype(np.int32) + block.start for block in blocks(len(values))
    )
    return np.concatenate(list(found))


def firsts(values: Ints) -> Ints:
    """Where each distinct value first stands, ascending: `[9, 7, 9, 5]` gives `[0, 1, 3]`."""
    return np.sort(np.unique(values, return_index=True)[1])


class Finder:
    """Looks values up in one array, which it sorts once."""

    def __init__(self, among: Ints) -> None:
        self._order = np.argsort(among, kind="stable")
        self._sorted = among[self._order]

    def __call__(self, wanted: Ints) -> Ints:
        """The first index of each wanted value, or -1."""
        if not len(self._order):
            return np.full(wanted.shape, -1)
        places = np.minimum(self._sorted.searchsorted(wanted), len(self._order) - 1)
        return np.where(self._sorted[places] == wanted, self._order[places], -1)


def find(wanted: Ints, among: Ints) -> Ints:
    """The first index in `among` of each wanted value, or -1."""
    return Finder(among)(wanted)
