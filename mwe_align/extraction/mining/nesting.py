"""Which candidates contain which others."""

from collections.abc import Iterator

import numpy as np

from mwe_align.base.arrays import Finder, Ints
from mwe_align.base.tags import Tag
from mwe_align.extraction.candidates import Candidates
from mwe_align.patterns.pattern import NO_WORD, keys_of


def nestings(table: Candidates) -> Iterator[tuple[Ints, Ints, int]]:
    """Yield batches of (longer, shorter, start), where the first two are rows of `table`.

    The shorter's words are the longer's from word `start` on: `United States` in `the United States` at 1.
    """
    find, width = Finder(keys_of(table.words)), table.words.shape[1]
    for length in range(2, width):
        for start in range(width - length + 1):
            rows = np.flatnonzero(table.length >= max(start + length, length + 1))
            yield *_without(table, find, rows, [*range(start), *range(start + length, width)]), start


def insertions(table: Candidates) -> Iterator[tuple[Ints, Ints, slice]]:
    """Yield batches of (longer, shorter, places), where the first two are rows of `table`.

    The longer is the shorter with more words inside it, at `places`: `give it up` and `give up` at 1:2.
    """
    find, width = Finder(keys_of(table.words)), table.words.shape[1]
    for start in range(1, width - 1):
        for end in range(start + 1, width):
            rows = np.flatnonzero(table.length > end)
            yield *_without(table, find, rows, list(range(start, end))), slice(start, end)


def rotations(table: Candidates) -> tuple[Ints, Ints]:
    """The rows that open with a verb, and the rows that have the same words but that verb last.

    So `spielen rolle` is paired with `rolle spielen`.
    """
    has_one_verb = ~table.holds(Tag.VERB, skip=1) | (table.length == 2)
    rows = np.flatnonzero(np.isin(table.tags[:, 0], (Tag.VERB, Tag.AUX)) & has_one_verb)
    found = Finder(keys_of(table.words))(keys_of(np.roll(table.words[rows], -1, axis=1)))
    return rows[found >= 0], found[found >= 0]


def rotated_prefixes(table: Candidates) -> tuple[Ints, Ints]:
    """Rows like `nehmen rücksicht auf`, and those without the preposition and with the verb last."""
    is_governing = (table.tags[:, 0] == Tag.VERB) & (table.at_end(table.tags) == Tag.ADP) & (table.length > 2)
    rows = np.flatnonzero(is_governing)
    words = table.words[rows]
    words[np.arange(len(rows)), table.length[rows] - 1] = NO_WORD
    found = Finder(keys_of(table.words))(keys_of(np.roll(words, -1, axis=1)))
    return rows[found >= 0], found[found >= 0]


def _without(table: Candidates, find: Finder, rows: Ints, places: list[int]) -> tuple[Ints, Ints]:
    """The rows that are still a candidate without the words at `places`, and those candidates."""
    words = table.words[rows]
    words[:, places] = NO_WORD
    found = find(keys_of(words))
    return rows[found >= 0], found[found >= 0]
