"""Rows of a JSONL, CSV, TSV, XLSX or Parquet file, with fields chosen by name or by number."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from mwe_align.base.errors import InputError, notices
from mwe_align.formats import json_lines
from mwe_align.formats.cells import SAMPLE_LINES, Cells, peek, quoted_cells, tab_cells
from mwe_align.formats.corpora.several_texts import SeveralTexts
from mwe_align.formats.documents.catalogue import document_format, read_with, tell_guess
from mwe_align.formats.documents.document import Document
from mwe_align.formats.reading import display_name, format_suffix, peek_bytes
from mwe_align.formats.table_shape import (
    column_number,
    filled_cells,
    find_delimiter,
    matching_titles,
    title_listing,
)

TABLE_SUFFIXES = {"jsonl": "jsonl", "ndjson": "jsonl", "json": "jsonl", "csv": "csv", "tsv": "tsv"}
TABLE_SUFFIXES |= dict.fromkeys(("xlsx", "xlsm", "xltx", "xltm"), "xlsx") | {"parquet": "parquet"}

_JSON_INDEX = re.compile(r"\[(-?[0-9]+)\]")


class TableRow(NamedTuple):
    """One row of a table, and the line on which it starts."""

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
    lists: Collection[str] = (),
) -> Iterator[TableRow]:
    """Yield every row that is not empty.

    A wanted field is a name in any case, a column number from 1, or in JSONL and Parquet a path such as
    `translation.en` or `messages.0.content`. Names imply a header row; with numbers alone, `header`
    says that there is one. Messages call those three arguments --input-format, --delimiter and --header.

    A field that is in `lists` may hold a list of texts, or lead through a list, as `documents.text` does.
    It is then read as SeveralTexts.
    """
    name, (start, pieces) = display_name(path), peek_bytes(path)
    if (form := table_format or document_format(path, start)) == "parquet":
        records = read_with("parquet.parquet_lines", form, Document(name, pieces, encoding))
        yield from json_rows(name, records, wanted, lists)
        return
    if form == "xlsx":
        yield from _workbook_rows(Document(name, pieces), wanted, header)
        return
    table_format = table_format or TABLE_SUFFIXES.get(format_suffix(path))
    if table_format in (None, "jsonl") and json_lines.is_long_utf8(start, encoding):
        yield from json_rows(
            name, json_lines.undecoded_lines(name, pieces, encoding), wanted, lists, encoding
        )
        return
    sample, lines = peek(json_lines.lines_with_cr(name, pieces, encoding))
    filled = [line for line in sample if line.strip()]
    if not filled and len(sample) < SAMPLE_LINES:
        return
    if not table_format:
        tell_guess(name, table_format := _format_of(filled))
    if table_format == "jsonl":
        yield from json_rows(name, lines, wanted, lists)
        return
    if table_format == "csv":
        rows = quoted_cells(name, lines, delimiter or _delimiter(name, sample, wanted))
    else:
        rows = tab_cells(name, lines, may_quote=table_format == "tsv")
    yield from _named_rows(name, rows, wanted, header, table_format == "csv")


def other_fields(row: TableRow, field: str) -> dict[str, Any]:
    """A row's fields but for `field`, which is its text. One that holds the text further down stays."""
    places = matching_titles(row.fields, field) or [(column_number(field) or 0) - 1]
    items = enumerate(row.fields.items())
    return {key: value for place, (key, value) in items if place not in places or value != row.texts[0]}


def _workbook_rows(document: Document, wanted: Sequence[str], header: bool) -> Iterator[TableRow]:
    """The rows of every sheet that has the wanted fields. If none has, the first one's error is raised."""
    errors, has_rows = {}, False
    for title, rows in read_with("sheets.xlsx_sheets", "xlsx", document):
        width = max(len(cells) for _, cells in rows)
        padded = ((line, [*cells, *[""] * (width - len(cells))]) for line, cells in rows)
        try:
            yield from _named_rows(document.name, padded, wanted, header, False)
            has_rows = True
        except InputError as error:
            errors[title] = error
    if errors and not has_rows:
        raise next(iter(errors.values()))
    if errors:
        notices.warning(f"{document.name}: skipped the sheets without those columns: {title_listing(errors)}")


def _format_of(lines: list[str]) -> str:
    """The format of a table whose name does not tell it, from its first lines that are not empty."""
    if lines and re.match(r'\s*(\[\s*)?(\{\s*("|$)|$)', lines[0]):
        return "jsonl"
    return "tsv" if 2 * sum("\t" in line for line in lines) > len(lines) else "csv"


def json_rows(
    name: str,
    lines: Iterable[str | bytes],
    wanted: Sequence[str],
    lists: Collection[str] = (),
    encoding: str = "utf-8",
) -> Iterator[TableRow]:
    """Yield the rows of JSONL text. The last three arguments are as for `read_table`."""
    keys = None
    for number, fields in json_lines.objects_in_lines(name, lines, encoding):
        if keys is None:  # a number is a place in the first row, as later rows may be in another order
            numbered = {str(place): key for place, key in enumerate(fields, 1)}
            keys = [
                (field if field in fields else numbered.get(field, field), field in lists) for field in wanted
            ]
        yield TableRow(number, tuple([_json_text(name, number, fields, *key) for key in keys]), fields)


def _json_text(name: str, line: int, fields: dict[str, Any], key: str, may_be_list: bool) -> str:
    """The text of one field of a row. `key` is its name, or a path such as `messages.0.content`."""
    if isinstance(text := fields.get(key), str):
        return text

    def text_at(value: Any, steps: list[str]) -> str:
        is_index = bool(steps and re.fullmatch(r"-?[0-9]{1,9}", steps[0]))
        if isinstance(value, list) and may_be_list and not is_index:
            return SeveralTexts(text_at(item, steps) for item in value)
        if steps:
            return text_at(
                _json_item(f"{name}:{line}: no field {key!r}", fields, value, steps[0], is_index), steps[1:]
            )
        if isinstance(value, dict | list):
            kind = "a list" if isinstance(value, list) else f"an object with {title_listing(value)}"
            raise InputError(f"{name}:{line}: field {key!r} holds {kind}; name a field that holds text")
        # Data frames save an empty cell as null, and a cell of digits as a number.
        return value if isinstance(value, str) else "" if value is None else json.dumps(value)

    try:
        return text_at(
            fields, [key] if matching_titles(fields, key) else _JSON_INDEX.sub(r".\1", key).split(".")
        )
    except RecursionError:
        raise InputError(f"{name}:{line}: field {key!r} has lists too deep; give one list of texts") from None


def _json_item(lack: str, fields: dict[str, Any], value: Any, step: str, is_index: bool) -> Any:
    """The part of `value` that one step of a path names. `lack` opens the message if there is none."""
    if isinstance(value, list) and is_index:
        if not -len(value) <= int(step) < len(value):
            raise InputError(
                f"{lack}, as this row's list has {len(value):,} items; count from 0, or from -1 for the last"
            )
        return value[int(step)]
    if isinstance(value, list):
        raise InputError(f"{lack}; number the item of its list from 0")
    places = matching_titles(value, step) if isinstance(value, dict) else []
    if len(places) != 1:
        found = title_listing(value if isinstance(value, dict) else fields) or "none"
        raise InputError(f"{lack}; name one of this row's fields: {found}")
    return list(value.values())[places[0]]


def _has_names(wanted: Sequence[str], cells: Sequence[str]) -> bool:
    return all(column_number(field) or matching_titles(cells, field) for field in wanted)


def _delimiter(name: str, sample: list[str], wanted: Sequence[str]) -> str:
    has_titles = None if all(map(column_number, wanted)) else partial(_has_names, wanted)
    least_columns = max(2, *(column_number(field) or 0 for field in wanted))
    return find_delimiter(name, sample, has_titles, least_columns) or ","


def _header(name: str, rows: Iterator[Cells], wanted: Sequence[str]) -> Cells | None:
    """Consume the rows up to the header, which is returned. None means that there are no rows at all."""
    numbers = list(map(column_number, wanted))
    least = min(max(filter(None, numbers)), 2) if all(numbers) else 0
    above: list[Cells] = []  # such as a title
    for row in islice(rows, SAMPLE_LINES):
        if _has_names(wanted, row[1]) and filled_cells(row[1]) >= least:
            return row
        above.append(row)
    if not above:
        return None
    line, cells = max(above[:10], key=lambda row: filled_cells(row[1]))
    missing = [field for field in wanted if not _has_names([field], cells)] or wanted
    raise InputError(
        f"{name}:{line}: no column {title_listing(missing)} among {title_listing(cells)}; "
        "name one of these or, if the file has no header row, give the column's number"
    )


def _named_rows(
    name: str, rows: Iterator[Cells], wanted: Sequence[str], header: bool, is_csv: bool
) -> Iterator[TableRow]:
    """Rows of cells as TableRows: finds the header and the wanted columns, and checks each row's width."""
    filled = (row for row in rows if any(map(str.strip, row[1])))
    header = header or not all(map(column_number, wanted))
    first = _header(name, filled, wanted) if header else next(filled, None)
    if first is None:
        return
    first_line, titles = first
    columns = []
    for field in wanted:
        places = [number - 1] if (number := column_number(field)) else matching_titles(titles, field)
        if len(places) > 1:
            raise InputError(f"{name}:{first_line}: several columns are called {field!r}; give its number")
        columns += places
    keys = [title.strip() if header else "" for title in titles]
    keys = [key if key and key not in keys[:place] else str(place + 1) for place, key in enumerate(keys)]
    needed = max(columns) + 1
    # In a CSV file of one column, "" is a row whose cell is empty.
    body = (row for row in rows if row[1]) if is_csv and len(titles) == 1 else filled
    for line, cells in body if header else chain([first], body):
        if len(cells) != len(titles) and not filled_cells(cells):
            continue
        if len(cells) < needed or any(map(str.strip, cells[len(titles) :])):
            raise InputError(
                f"{name}:{line}: expected {max(needed, len(titles))} cells, found {len(cells)}; "
                "quote any cell that holds the delimiter or a line break, and remove titles and notes"
            )
        if not header or cells != titles:  # files that were joined repeat their header
            yield TableRow(
                line, tuple(cells[column] for column in columns), dict(zip(keys, cells, strict=False))
            )
