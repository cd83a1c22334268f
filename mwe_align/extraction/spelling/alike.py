"""Drops the rows that are written like a commoner one, so that an expression or a pattern finds just one."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.settings import Mining
from mwe_align.extraction.candidates import Candidates
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.mining.prune import PruneReason
from mwe_align.extraction.spelling.display import pattern_texts
from mwe_align.extraction.words import hashes_of


def drop_alike(
    table: Candidates, rows: Ints, is_likely: Flags, expressions: Sequence[str], patterns: Sequence[str]
) -> Candidates:
    """The table with the reason ALIKE for each of these rows whose texts also name a commoner one of them.

    A row that `is_likely` yields to none that is not, so those rows can be settled by themselves.
    """
    reason, cause, owners = table.reason.copy(), table.cause.copy(), dict[str, int]()
    is_word = table.length[rows] == 1  # it yields to a separable verb
    order = (~is_likely).tolist(), is_word.tolist(), (-table.count[rows]).tolist(), patterns, rows.tolist()
    for *_, pattern, row, expression, plain in sorted(
        zip(*order, expressions, _plain(expressions), strict=True)
    ):
        names = f"\t{plain}", expression, pattern
        if (owner := next((owners[name] for name in names if name in owners), None)) is None:
            owners |= dict.fromkeys(names, row)
        else:
            reason[row], cause[row] = PruneReason.ALIKE, owner
    return table.adding(reason=reason, cause=cause)


def name_hashes(texts: Iterable[str]) -> Ints:
    """A hash for each text, which `Long-term` shares with `long term`."""
    return hashes_of(list(_plain(texts)))


def pattern_hashes(table: Candidates, lemmas: Lemmas, settings: Mining) -> Ints:
    """`name_hashes` of the rows' patterns."""
    return name_hashes(pattern_texts(table, lemmas, settings))


def sharing_a_name(one: Ints, other: Ints) -> Ints:
    """The rows that have a hash, in either column, which another row has too."""
    values = np.sort(np.append(one, other[other != one]))
    shared = values[1:][values[1:] == values[:-1]]
    return np.flatnonzero(np.isin(one, shared) | np.isin(other, shared))


def _plain(texts: Iterable[str]) -> Iterator[str]:
    """To a reader, letter case and hyphens make no other expression."""
    return (text.lower().replace("-", " ") for text in texts)
