"""Writes a result as TSV, CSV, JSONL or a table for the terminal."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TextIO

from wcwidth import ljust, wcswidth

from mwe_align.base.entry import Entries, SharedPassage
from mwe_align.base.settings import BUNDLE_KIND, ENTRY_FORMATS, check_choice
from mwe_align.formats.escaping import csv_cells, printable, tsv_cells
from mwe_align.formats.json_lines import json_line
from mwe_align.formats.results.grid import aligned, shortened
from mwe_align.formats.results.workbooks import check_workbook_output
from mwe_align.formats.writing import format_by_suffix

_DIGITS = ".6g"
_LEAST_EXAMPLE_WIDTH = 20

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


def write_table(entries: Entries, file: TextIO, rank_by: str, width: int) -> None:
    """Write the main columns for a screen of `width` cells, with as much of the example as fits."""
    names = ["expression", "kind", "count", "gapped", rank_by, "keyness", "new"]
    names[4:4] = ["reordered"] * any(entries.columns["reordered"])
    names += ["reference_count", "log_ratio", "range"]
    counts_by = entries.counts_by
    names += [
        *counts_by * (sum(wcswidth(printable(name)) + 2 for name in counts_by) <= width // 2),
        "dispersion",
    ]
    if BUNDLE_KIND in entries.columns["kind"]:  # then these say nothing
        names = [name for name in names if name not in ("kind", "gapped", "score")]
    names += ["variants"] * any(entries.columns.get("variants", ()))
    names = list(dict.fromkeys(name for name in names if name in entries.columns))
    columns = [["#", *range(1, len(entries) + 1)]]
    columns += [[name, *_cells(entries.columns[name], list, ".4g")] for name in names]
    sides = ">" + "".join("<" if name in ("expression", "kind", "new", "variants") else ">" for name in names)
    lines = list(aligned(list(zip(*columns, strict=True)), sides))
    _write_beside(lines, ["example", *entries.columns["example"]], file, width)


def write_equivalents_table(entries: Entries, file: TextIO, width: int) -> None:
    """Write the result of `equivalents` for a screen of `width` cells, without its examples."""
    names = ["expression", "translation", "count", "share", "alternatives"]
    cells = (_cells(entries.columns[name], list, ".2f") for name in names)
    for line in aligned([names, *zip(*cells, strict=True)], "<<>><"):
        file.write(shortened(line.rstrip(), width) + "\n")


def write_passages_table(passages: Iterable[SharedPassage], file: TextIO, width: int) -> None:
    """Write the result of `reuse` for a screen of `width` cells, with the start of each text."""
    rows = [
        (
            each.cluster,
            f"{each.file}:{each.line}",
            f"{each.other_file}:{each.other_line}",
            each.words,
            f"{each.identity:.2f}",
            " ".join(each.text[: 2 * width].split()),
        )
        for each in passages
    ]
    lines = list(
        aligned([("cluster", "file", "other_file", "words", "identity"), *(row[:-1] for row in rows)], "><<>")
    )
    _write_beside(lines, ["text", *(row[-1] for row in rows)], file, width)


def _write_beside(lines: list[str], texts: Iterable[str], file: TextIO, width: int) -> None:
    """Write each line with as much of its text as fits."""
    used = max(map(wcswidth, lines)) + 2
    for line, text in zip(lines, texts, strict=True):
        if width - used >= _LEAST_EXAMPLE_WIDTH:
            line = ljust(line, used) + shortened(printable(text), width - used)
        file.write(f"{line.rstrip()}\n")


def _batches_of_rows(batches: Iterable[Entries], escape: _Escape) -> Iterator[Iterable[Sequence[str]]]:
    """The header, and then the cells of each batch."""
    for number, entries in enumerate(batches):
        if not number:
            yield [escape(list(entries.columns))]
        yield zip(*(_cells(values, escape, _DIGITS) for values in entries.columns.values()), strict=True)


def _cells(values: Sequence[Any], escape: _Escape, digits: str) -> Sequence[str]:
    """A column as text: strings escaped, floats in the format `digits`, `yes` or `no`, and None empty."""
    if None in values:
        return ["" if value is None else _cells([value], escape, digits)[0] for value in values]
    first = values[0] if values else ""
    if isinstance(first, str):
        return escape(values)
    if isinstance(first, bool):
        return ["yes" if value else "no" for value in values]
    return list(map(f"%{digits}".__mod__ if isinstance(first, float) else str, values))
