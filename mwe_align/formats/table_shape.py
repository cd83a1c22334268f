"""Finds a table's delimiter and its columns, for corpora, pairs and lexicons alike."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from mwe_align.base.errors import InputError
from mwe_align.formats.cells import sample_rows
from mwe_align.text.spelling import fold_case

DELIMITERS = "\t;,|"

_QUOTED = re.compile(r'"[^"]*"')
_TYPED_HEADER_ROWS = 30  # further down in a typed list, a word such as `pattern` is an entry


def find_delimiter(
    name: str,
    sample: list[str],
    has_titles: Callable[[Sequence[str]], bool] | None,
    least_columns: int = 2,
    ragged: bool = False,
) -> str | None:
    """The character that parts the columns in a table's first lines, or None if there is one column.

    `has_titles` tells a header row by its cells, and a delimiter that gives such a row wins. Otherwise the
    one wins that gives most rows the same width, of `least_columns` or more. `ragged` is for a list that
    somebody typed: only some rows have a note or a count, and quotes need not pair up. `name` is the file's,
    for a message.
    """
    tables = {
        mark: [line.split(mark) for line in sample] if ragged else sample_rows(sample, mark)
        for mark in DELIMITERS
    }
    headers = [
        (number, -len(row), DELIMITERS.index(mark))
        for mark, rows in tables.items()
        for number, row in enumerate(rows[:_TYPED_HEADER_ROWS] if ragged else rows)
        if has_titles and has_titles(row)
    ]
    if headers:
        _, width, place = min(headers)  # the earliest, then the widest
        return DELIMITERS[place] if -width > 1 else None
    widths = {
        mark: Counter(len(row) for row in rows if len(row) >= least_columns) for mark, rows in tables.items()
    }
    if ragged:  # outside quotes no text holds a tab by chance, so one is enough
        marks = [mark for mark in DELIMITERS if 2 * widths[mark].total() > len(sample)]
        return "\t" if any("\t" in _QUOTED.sub("", line) for line in sample) else next(iter(marks), None)
    agreeing = {mark: max(widths[mark].values(), default=0) for mark in ",;\t|"}
    best, second = sorted(agreeing, key=lambda mark: -agreeing[mark])[:2]
    if 2 * agreeing[best] <= len(tables[best]):
        return None
    if agreeing[best] == agreeing[second] and not has_titles:
        raise InputError(f"{name}: both {best!r} and {second!r} could part its columns; give --delimiter")
    return best


def filled_cells(cells: Sequence[str]) -> int:
    """How many cells hold more than white space."""
    return sum(bool(cell.strip()) for cell in cells)


def column_number(field: str) -> int | None:
    """The column that a field such as `"2"` numbers, counting from 1, or None if the field is a name."""
    return int(field) if re.fullmatch(r"[1-9][0-9]{0,8}", field) else None


def matching_titles(names: Iterable[str], field: str) -> list[int]:
    """The places of `field` among `names`. If none is exact, `source_text` also finds `Source Text`."""
    names = list(names)
    exact = [place for place, name in enumerate(names) if name == field]
    return exact or [place for place, name in enumerate(names) if _fold(name) == _fold(field)]


def _fold(name: str) -> str:
    return "_".join(fold_case(name.removeprefix("\ufeff")).split())


def title_listing(names: Iterable[str]) -> str:
    """The first few titles, for a message."""
    return ", ".join(repr(name if len(name) <= 24 else f"{name[:23]}…") for name in islice(names, 12))
