"""Rows of a JSONL, CSV or TSV file, streamed, with fields chosen by name or by number."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from mwe_align.base.errors import InputError
from mwe_align.formats.reading import display_name, format_suffix, read_lines

TABLE_FORMATS = ("jsonl", "csv", "tsv", "raw-tsv")
TABLE_SUFFIXES = {"jsonl": "jsonl", "ndjson": "jsonl", "json": "jsonl", "csv": "csv", "tsv": "tsv"}

_SAMPLE_LINES = 200  # how far to look for the header, the delimiter and the style of quoting
_MAX_CELL = 1 << 26  # so that one unclosed quote cannot pull a whole file into memory
_DELIMITERS = ",;\t|"
# The csv module ends a row at a lone CR, so it sees a NUL instead; read_lines lets no real one through.
_HIDDEN_CR = "\0"
_TSV_CELL = r'(?:"(?:[^"]++|"")*+(?:"|\Z)|[^"\t\n]*+)'
_QUOTED_TSV = re.compile(rf"{_TSV_CELL}(?:[\t\n]{_TSV_CELL})*+")
_JSON = json.JSONDecoder(strict=False)

_Cells = tuple[int, list[str]]  # the line on which a row starts, and its cells


class TableRow(NamedTuple):
    line: int
    texts: tuple[str, ...]  # the fields that were asked for, in that order
    fields: dict[str, Any]  # the whole row; a column without a name goes by its number


def read_table(
    path: str,
    wanted: Sequence[str],
    *,
    encoding: str = "utf-8",
    table_format: str | None = None,
    delimiter: str | None = None,
    header: bool = False,
) -> Iterator[TableRow]:
    """Yield every row that is not empty.

    A wanted field is a name in any case, a column number from 1, or in JSONL a path such as
    `translation.en`. Names imply a header row; with numbers alone, `header` says that there is one.
    Messages call the last three arguments --input-format, --delimiter and --header.
    """
    name = display_name(path)
    sample, lines = _peek(read_lines(path, encoding, lf_only=True))
    filled = [line for line in sample if line.strip()]
    if not filled and len(sample) < _SAMPLE_LINES:
        return
    table_format = table_format or TABLE_SUFFIXES.get(format_suffix(path)) or _guess_format(filled)
    if len(sample) == 1 and sample[0].endswith("\r") and sample[0].count("\r") > 1:
        raise InputError(f"{name}:1: its lines end in CR alone; save it with LF or CRLF line ends")
    if table_format == "jsonl":
        yield from json_rows(name, lines, wanted)
        return
    if table_format == "csv":
        rows = quoted_cells(name, lines, delimiter or _find_delimiter(name, sample, wanted))
    else:
        rows = tab_cells(name, lines, may_quote=table_format == "tsv")
    yield from _named_rows(name, (row for row in rows if any(map(str.strip, row[1]))), wanted, header)


def _peek(lines: Iterator[str]) -> tuple[list[str], Iterator[str]]:
    sample = list(islice(lines, _SAMPLE_LINES))
    return sample, chain(sample, lines)


def _guess_format(lines: list[str]) -> str:
    if lines and re.match(r'\s*(\[\s*)?(\{\s*("|$)|$)', lines[0]):
        return "jsonl"
    return "tsv" if 2 * sum("\t" in line for line in lines) > len(lines) else "csv"


def _number(field: str) -> int | None:
    return int(field) if re.fullmatch(r"[1-9][0-9]{0,8}", field) else None


def _matching(names: Iterable[str], field: str) -> list[int]:
    """Where `field` stands among `names`: as it is typed, or else apart from case and spacing."""
    names = list(names)
    exact = [place for place, name in enumerate(names) if name == field]
    return exact or [place for place, name in enumerate(names) if _fold(name) == _fold(field)]


def _fold(name: str) -> str:
    return "_".join(name.removeprefix("\ufeff").casefold().split())


def _listing(names: Iterable[str]) -> str:
    return ", ".join(repr(name if len(name) <= 24 else f"{name[:23]}…") for name in islice(names, 12))


def json_rows(name: str, lines: Iterator[str], wanted: Sequence[str]) -> Iterator[TableRow]:
    keys = None
    for number, line in enumerate(lines, 1):
        if not line or line.isspace():
            continue
        try:
            fields = _JSON.decode(line.removeprefix("\ufeff"))
        except (ValueError, RecursionError) as error:
            cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
            raise InputError(
                f"{name}:{number}: not JSON ({cause}); JSONL has one whole object on each line"
            ) from None
        if not isinstance(fields, dict):
            raise InputError(f"{name}:{number}: not a JSON object; JSONL has one {{…}} on each line")
        if keys is None:  # a number is a place in the first row, as later rows may be in another order
            numbered = {str(place): key for place, key in enumerate(fields, 1)}
            keys = [field if field in fields else numbered.get(field, field) for field in wanted]
        yield TableRow(number, tuple([_json_text(name, number, fields, key) for key in keys]), fields)


def _json_text(name: str, line: int, fields: dict[str, Any], key: str) -> str:
    value: Any = fields.get(key)
    if isinstance(value, str):
        return value
    value = fields
    for step in [key] if _matching(fields, key) else key.split("."):
        places = _matching(value, step) if isinstance(value, dict) else []
        if len(places) != 1:
            found = _listing(value if isinstance(value, dict) else fields) or "none"
            raise InputError(f"{name}:{line}: no field {key!r}; name one of this row's fields: {found}")
        value = list(value.values())[places[0]]
    if isinstance(value, dict | list):
        kind = "a list" if isinstance(value, list) else f"an object with {_listing(value)}"
        raise InputError(f"{name}:{line}: field {key!r} holds {kind}; name a field that holds text")
    # Data frames save an empty cell as null, and a cell of digits as a number.
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


def quoted_cells(name: str, lines: Iterable[str], delimiter: str, lines_before: int = 0) -> Iterator[_Cells]:
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL))
    hidden = (line.replace("\r", _HIDDEN_CR) + "\n" for line in lines)
    reader = csv.reader(hidden, delimiter=delimiter, strict=True, skipinitialspace=delimiter not in " \t")
    start = lines_before + 1
    try:
        for cells in reader:
            yield start, [cell.replace(_HIDDEN_CR, "\r") for cell in cells]
            start = lines_before + reader.line_num + 1
    except csv.Error:
        remedy = "close it, and double any quote inside it"
        if delimiter == "\t":
            remedy += ", or use --input-format raw-tsv if quotes are plain text in this file"
        raise InputError(f"{name}:{start}: a quoted cell does not end at a delimiter; {remedy}") from None


def tab_cells(name: str, lines: Iterator[str], may_quote: bool) -> Iterator[_Cells]:
    """Spreadsheets quote TSV cells and scripts do not. The lines from the first quote on tell which."""
    number = 0
    while (line := next(lines, None)) is not None:
        if may_quote and '"' in line:
            may_quote = False
            sample, lines = _peek(chain([line], lines))
            if _is_quoted_tsv(sample):
                yield from quoted_cells(name, lines, "\t", number)
        else:
            number += 1
            yield number, line.split("\t")


def _is_quoted_tsv(sample: list[str]) -> bool:
    rows = _sample_rows(sample, "\t")
    if not rows or not _QUOTED_TSV.fullmatch("\n".join(sample)):
        return False
    # Two stray quotes look like one cell that runs over several lines, each with all of its tabs.
    tabs = {line.count("\t") for line in sample if line}
    return len(tabs) > 1 or tabs == {0} or not any("\t" in cell for row in rows for cell in row)


def _sample_rows(sample: list[str], delimiter: str) -> list[list[str]]:
    """The rows that are not empty, up to the first that is malformed or cut off."""
    rows = []
    try:
        for _, cells in quoted_cells("", sample, delimiter):
            if any(map(str.strip, cells)):
                rows.append(cells)
    except InputError:
        pass
    return rows


def _find_delimiter(name: str, sample: list[str], wanted: Sequence[str]) -> str:
    """The delimiter that shows the wanted names, or else the one that gives most rows one width."""
    names = [field for field in wanted if not _number(field)]
    tables = {delimiter: _sample_rows(sample, delimiter) for delimiter in _DELIMITERS}
    for delimiter, rows in tables.items():
        if names and any(all(_matching(row, field) for field in names) for row in rows):
            return delimiter
    least = max(2, *(_number(field) or 0 for field in wanted))
    evenness = {}
    for delimiter, rows in tables.items():
        widths = [len(row) for row in rows]
        evenness[delimiter] = max((widths.count(width) for width in widths if width >= least), default=0)
    best, second = sorted(evenness, key=lambda delimiter: -evenness[delimiter])[:2]
    if 2 * evenness[best] <= len(tables[best]):
        return ","
    if evenness[best] == evenness[second] and not names:
        raise InputError(f"{name}: both {best!r} and {second!r} could part its columns; give --delimiter")
    return best


def _find_header(name: str, rows: Iterator[_Cells], wanted: Sequence[str]) -> _Cells | None:
    """Consume the rows up to the header, so that a title above it is dropped."""
    names = [field for field in wanted if not _number(field)]
    least = max(_number(field) or 0 for field in wanted)
    passed = []
    for line, cells in islice(rows, _SAMPLE_LINES):
        filled = sum(bool(cell.strip()) for cell in cells)
        if all(_matching(cells, field) for field in names) and (names or filled >= min(least, 2)):
            return line, cells
        passed.append((filled, line, cells))
    if not passed:
        return None
    _, line, cells = max(passed[:10], key=lambda row: row[0])
    missing = [field for field in names if not _matching(cells, field)] or wanted
    raise InputError(
        f"{name}:{line}: no column {_listing(missing)} among {_listing(cells)}; "
        "name one of these or, if the file has no header row, give the column's number"
    )


def _named_rows(name: str, rows: Iterator[_Cells], wanted: Sequence[str], header: bool) -> Iterator[TableRow]:
    header = header or not all(map(_number, wanted))
    first = _find_header(name, rows, wanted) if header else next(rows, None)
    if first is None:
        return
    first_line, titles = first
    columns = []
    for field in wanted:
        places = [number - 1] if (number := _number(field)) else _matching(titles, field)
        if len(places) > 1:
            raise InputError(f"{name}:{first_line}: several columns are called {field!r}; give its number")
        columns += places
    keys = [title.strip() if header else "" for title in titles]
    keys = [key if key and key not in keys[:place] else str(place + 1) for place, key in enumerate(keys)]
    needed = max(columns) + 1
    for line, cells in rows if header else chain([first], rows):
        if len(cells) < needed or any(map(str.strip, cells[len(titles) :])):
            raise InputError(
                f"{name}:{line}: expected {max(needed, len(titles))} cells, found {len(cells)}; "
                "quote any cell that holds the delimiter or a line break, and remove titles and notes"
            )
        if not header or cells != titles:  # files that were joined repeat their header
            yield TableRow(
                line, tuple(cells[column] for column in columns), dict(zip(keys, cells, strict=False))
            )
