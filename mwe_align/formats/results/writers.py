"""Writes a result as TSV, CSV or JSONL."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TextIO

from mwe_align.base.entry import Entries
from mwe_align.base.settings import ENTRY_FORMATS, check_choice
from mwe_align.formats.escaping import csv_cells, tsv_cells
from mwe_align.formats.json_lines import json_line
from mwe_align.formats.results.workbooks import check_workbook_output
from mwe_align.formats.writing import format_by_suffix

_DIGITS = ".6g"

_Escape = Callable[[Sequence[str]], Sequence[str]]  # of a whole column


def result_format(chosen: str | None, path: str, formats: tuple[str, ...] = ENTRY_FORMATS) -> str:
    """The chosen format, or else the suffix's, or else tsv. Refuses one that cannot be written."""
    names = {name: name for name in formats} | {"htm": "html", "ndjson": "jsonl"}
    suffixes = {suffix: name for suffix, name in names.items() if name in formats}
    form = chosen or format_by_suffix(path, suffixes, "tsv")
    check_choice("format", form, formats)
    if form == "xlsx":
        check_workbook_output(path)
    return form


def write_tsv(batches: Iterable[Entries], file: TextIO) -> None:
    """Write entries under a header. No cell holds a tab or a line end, so none is quoted, and `cut` works."""
    for rows in _batches_of_rows(batches, tsv_cells):
        if lines := "\n".join(map("\t".join, rows)):
            file.write(f"{lines}\n")


def write_csv(batches: Iterable[Entries], file: TextIO) -> None:
    """Write entries under a header, with no cell that a spreadsheet would run as a formula."""
    for rows in _batches_of_rows(batches, csv_cells):
        csv.writer(file, lineterminator="\n").writerows(rows)


def write_jsonl(batches: Iterable[Entries], file: TextIO) -> None:
    """Write each entry as a line of JSON, with numbers rounded as in the other formats."""
    for row in (row for entries in batches for row in entries.rows()):
        rounded = {
            name: float(f"{value:{_DIGITS}}") for name, value in row.items() if isinstance(value, float)
        }
        file.write(json_line(row | rounded, for_screen=True))


WRITERS = {"tsv": write_tsv, "csv": write_csv, "jsonl": write_jsonl}


def _batches_of_rows(batches: Iterable[Entries], escape: _Escape) -> Iterator[Iterable[Sequence[str]]]:
    """The header, and then the cells of each batch."""
    for number, entries in enumerate(batches):
        if not number:
            yield [escape(list(entries.columns))]
        yield zip(*(cells_of(values, escape, _DIGITS) for values in entries.columns.values()), strict=True)


def cells_of(values: Sequence[Any], escape: _Escape, digits: str) -> Sequence[str]:
    """A column as text: strings escaped, floats in the format `digits`, `yes` or `no`, and None empty."""
    if None in values:
        return ["" if value is None else cells_of([value], escape, digits)[0] for value in values]
    first = values[0] if values else ""
    if isinstance(first, str):
        return escape(values)
    if isinstance(first, bool):
        return ["yes" if value else "no" for value in values]
    return list(map(f"%{digits}".__mod__ if isinstance(first, float) else str, values))
