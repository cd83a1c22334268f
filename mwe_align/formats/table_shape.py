"""Finds a table's delimiter and its columns, for corpora, pairs and lexicons alike."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice

from mwe_align.base.errors import InputError
from mwe_align.formats.cells import sample_rows
from mwe_align.formats.reading import QUOTED, format_suffix
from mwe_align.text.spelling import field_name

DELIMITERS = "\t;,|"

_NO_DELIMITERS = re.compile(rf"{QUOTED.pattern}|(?<=\d),(?=\d)|(?<=\b[A-Z]),(?=[A-Z]'?-)")  # `2,4-D`, `N,N-`
_IN_PATTERN = re.compile(r'\[(?:"[^"]*"|[^][\t"])*+\]|\{[\d, ]+\}')  # `[ADJ|NUM]{0,2}`
_TYPED_HEADER_ROWS = 30  # further down in a typed list, a word such as `pattern` is an entry


def find_delimiter(
    name: str,
    sample: list[str],
    has_titles: Callable[[Sequence[str]], bool] | None,
    least_columns: int = 2,
) -> str | None:
    """The character that parts the columns in a table's first lines, or None if there is one column.

    `has_titles` tells a header row by its cells, and a delimiter that gives such a row wins. Otherwise the
    one wins that gives most rows the same width, of `least_columns` or more. `name` is the file's,
    for a message.
    """
    tables = {mark: sample_rows(sample, mark) for mark in DELIMITERS}
    if has_titles and (header := _header_delimiter(tables, has_titles)) is not None:
        return header or None
    widths = {
        mark: Counter(len(row) for row in rows if len(row) >= least_columns) for mark, rows in tables.items()
    }
    agreeing = {mark: max(widths[mark].values(), default=0) for mark in ",;\t|"}
    best, second = sorted(agreeing, key=lambda mark: -agreeing[mark])[:2]
    if 2 * agreeing[best] <= len(tables[best]):
        return None
    if agreeing[best] == agreeing[second] and not has_titles:
        raise InputError(f"{name}: both {best!r} and {second!r} could part its columns; give --delimiter")
    return best


def find_list_delimiter(
    name: str, sample: list[str], has_titles: Callable[[Sequence[str]], bool]
) -> str | None:
    """`find_delimiter` for a typed list, where only some rows have a note, and quotes need not pair up.

    Without a header, most lines must have the mark. But one tab is enough, unless the file is a .csv.
    """
    top = {mark: [line.split(mark) for line in sample[:_TYPED_HEADER_ROWS]] for mark in DELIMITERS}
    if header := _header_delimiter(top, has_titles):
        return header
    is_csv = format_suffix(name) == "csv"
    bare = [(QUOTED if is_csv else _NO_DELIMITERS).sub("", _IN_PATTERN.sub("", line)) for line in sample]
    lines = {mark: sum(mark in line for line in bare) for mark in DELIMITERS}
    if lines["\t"] > is_csv * max(len(sample) / 2, lines[","], lines[";"]):
        return "\t"
    return next((mark for mark in ";,|" if 2 * lines[mark] > len(sample)), None)


def _header_delimiter(
    tables: Mapping[str, list[list[str]]], has_titles: Callable[[Sequence[str]], bool]
) -> str | None:
    """The delimiter of the earliest header row, and then the widest. It is "" if that row has one cell."""
    headers = [
        (number, -len(row), DELIMITERS.index(mark))
        for mark, rows in tables.items()
        for number, row in enumerate(rows)
        if has_titles(row)
    ]
    if not headers:
        return None
    _, width, place = min(headers)
    return DELIMITERS[place] * (-width > 1)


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
    return exact or [place for place, name in enumerate(names) if field_name(name) == field_name(field)]


def title_listing(names: Iterable[str]) -> str:
    """The first few titles, for a message."""
    return ", ".join(repr(name if len(name) <= 24 else f"{name[:23]}…") for name in islice(names, 12))
