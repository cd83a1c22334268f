"""Drops the rows that are written like a commoner one, so that an expression or a pattern finds just one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.extraction.mining.lemmas import Lemmas
from mwe_align.extraction.mining.mined import Mined, Texts, held_expressions, patterns_as_text, slot_mark
from mwe_align.extraction.mining.prune import Verdict
from mwe_align.extraction.mining.stream import hashes_of
from mwe_align.extraction.mining.table import Counted


def without_alike(mined: Mined) -> Mined:
    """Spell the kept rows, and drop each whose expression or pattern also names a commoner row."""
    rows, earlier = mined.kept, mined.printed  # of the phrases, once single words have been added
    printed = held_expressions(mined, rows[len(earlier or ()) :])
    printed = earlier.then(printed) if earlier else printed
    # Few rows share a name, so hashes find those whose texts are worth fetching.
    of_expressions = printed.apply(_hashes)
    of_patterns = mined.candidates[rows].apply(
        _pattern_hashes, mined.store.held_lemmas, slot_mark(mined.settings)
    )
    suspects = _sharing(of_expressions.fetch(), of_patterns.fetch())
    _drop_rarer(mined, rows[suspects], printed[suspects].fetch().tolist())
    return replace(mined, printed=printed[mined.verdict[rows] != Verdict.ALIKE])


def _drop_rarer(mined: Mined, rows: Ints, expressions: list[str]) -> None:
    patterns, owners = patterns_as_text(mined, rows), dict[str, int]()
    is_word = mined.table.length[rows] == 1  # it yields to a separable verb
    order = zip(is_word.tolist(), (-mined.table.count[rows]).tolist(), patterns, rows.tolist(), strict=True)
    for (*_, pattern, row), expression, plain in sorted(
        zip(order, expressions, _plain(expressions), strict=True)
    ):
        names = f"\t{plain}", expression, pattern
        if (owner := next((owners[name] for name in names if name in owners), None)) is None:
            owners |= dict.fromkeys(names, row)
        else:
            mined.verdict[row], mined.cause[row] = Verdict.ALIKE, owner


def _sharing(one: Ints, other: Ints) -> Ints:
    """The rows that have a value, in either column, which another row has too."""
    values = np.sort(np.append(one, other[other != one]))
    shared = values[1:][values[1:] == values[:-1]]
    return np.flatnonzero(np.isin(one, shared) | np.isin(other, shared))


def _plain(texts: Iterable[str]) -> Iterator[str]:
    """To a reader, letter case and hyphens make no other expression."""
    return (text.lower().replace("-", " ") for text in texts)


def _hashes(texts: Texts | list[str]) -> Ints:
    return hashes_of(list(_plain(texts)))


def _pattern_hashes(table: Counted, lemmas: Lemmas, slot: str) -> Ints:
    return _hashes(table.patterns.spell(lemmas.strings, slot))
