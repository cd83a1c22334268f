"""Deane's mutual rank ratio: how much higher an expression ranks among its words' contexts than expected."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Floats, Ints, blocks, bounds_of, end_to_end, positions_within, split_groups
from mwe_align.kernels.search import ANY_WORD
from mwe_align.patterns.pattern import NO_WORD, keys_of

_SORTED_IN_PARTS = 7  # a prime, so that it spreads keys evenly


def rank_ratio(words: Ints, count: Ints, *others: tuple[Ints, Ints]) -> Floats:
    """The rank ratio of each row of a table of distinct word sequences.

    A context is a row with one word blanked: `take _ into account`. Its frequency is the sum of the counts
    of the rows that fill it. `others` are the words and counts of more sequences, which take ranks too.
    """
    tables = [(words, count), *others]
    width, logs = max(own.shape[1] for own, _ in tables), np.zeros(words.shape)
    columns = [column for place in range(width) for column in _columns(tables, place)]
    size = max(int(own.max(initial=0)) for own, _ in tables) + 1
    uses = np.sum([np.bincount(column.filler + 1, minlength=size + 1)[1:] for column in columns], axis=0)
    # A few fillers at a time, as sorting all would take many times their room.
    for low, high in split_groups(bounds_of(uses), int(uses.sum()) // _SORTED_IN_PARTS + 1):
        rows = [positions_within(column.filler, low, high) for column in columns]
        cells = [
            _Column(each.place, *(values[own] for values in each[1:]))
            for each, own in zip(columns, rows, strict=True)
        ]
        by_row, by_context = (_Ranks(cells, name) for name in ("of_row", "of_context"))
        for own, each in zip(rows, cells, strict=True):
            if each.place is not None:
                logs[own, each.place] = np.log(by_context(each) / by_row(each))
    ratio: Floats = np.exp(sum(logs.T) / np.count_nonzero(words != NO_WORD, axis=1))
    return ratio


class _Column(NamedTuple):
    """One place of one table. Each array has a cell for each row."""

    place: int | None  # None in any table but the first
    filler: Ints  # the word there, or NO_WORD
    of_row: Ints  # the row's count
    of_context: Ints  # the frequency of the context that the word leaves


def _columns(tables: Sequence[tuple[Ints, Ints]], place: int) -> Iterator[_Column]:
    wide = [(number, words, count) for number, (words, count) in enumerate(tables) if place < words.shape[1]]
    contexts = (
        _contexts(words[block], count[block], place)
        for _, words, count in wide
        for block in blocks(len(words))
    )
    frequency = _sums_by_key(*end_to_end(contexts, sum(len(words) for _, words, _ in wide)))
    for number, words, count in wide:
        has_word, own = words[:, place] != NO_WORD, np.zeros(len(words), np.int32)
        own[has_word], frequency = np.split(frequency, [np.count_nonzero(has_word)])
        yield _Column(None if number else place, words[:, place], count, own)


def _contexts(words: Ints, count: Ints, place: int) -> tuple[Ints, Ints]:
    """For each row with a word at this place: a key for the row without it, and its count."""
    has_word = words[:, place] != NO_WORD
    blanked = words[has_word]
    blanked[:, place] = ANY_WORD
    return keys_of(blanked), count[has_word]


def _sums_by_key(keys: Ints, values: Ints) -> Ints:
    """For each key, the sum of the values of all that equal it."""
    sums, part = np.empty(len(keys), np.int32), (keys % _SORTED_IN_PARTS).astype(np.uint8)
    for number in range(_SORTED_IN_PARTS):
        rows = np.flatnonzero(part == number)
        group = np.unique(keys[rows], return_inverse=True)[1]
        sums[rows] = np.bincount(group, values[rows])[group]
    return sums


class _Ranks:
    """Ranks cells by one of their counts, among those with the same filler, from 1 for the largest."""

    def __init__(self, cells: Sequence[_Column], count: str) -> None:
        self._count = count
        self._sorted = np.sort(np.concatenate(list(map(self._keys, cells))))

    def __call__(self, cells: _Column) -> Floats:
        """Ties share the middle of their ranks."""
        keys, place = np.unique(self._keys(cells), return_inverse=True)
        of_filler, low = self._sorted.searchsorted([keys >> 32 << 32, keys])
        ranks: Floats = (low + self._sorted.searchsorted(keys, "right") + 1) / 2 - of_filler
        return ranks[place]

    def _keys(self, cells: _Column) -> Ints:
        keys: Ints = (cells.filler.astype(np.int64) + 1 << 32) - getattr(cells, self._count)
        return keys
