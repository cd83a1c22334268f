"""Rows of cells, as TSV or CSV for programs or in columns for people."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from wcwidth import wcswidth, wcwidth

from mwe_align.formats.escaping import printable, spreadsheet_text


def write_rows(rows: Iterable[Iterable[object]], file: TextIO, table_format: str) -> None:
    if table_format == "csv":
        cells = ([spreadsheet_text(printable(str(cell))) for cell in row] for row in rows)
        csv.writer(file, lineterminator="\n").writerows(cells)
    else:
        file.writelines(f"{tsv_line(row)}\n" for row in rows)


def tsv_line(cells: Iterable[object]) -> str:
    """No cell holds a tab or a line end, or opens with a straight quote, so none needs quoting."""
    return "\t".join(tsv_text(str(cell)) for cell in cells)


def tsv_text(text: str) -> str:
    # A spreadsheet or pandas would read a leading straight quote as the start of a quoted cell.
    text = text if text.isprintable() else printable(text)
    return f"“{text[1:]}" if text[:1] == '"' else text


def aligned(rows: Sequence[Sequence[object]], sides: str) -> Iterator[str]:
    """`sides` has `<` or `>` for each column, and its last one serves for the rest."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(wcswidth, column)) for column in zip(*cells, strict=True)]
    sides = sides.ljust(len(widths), sides[-1])
    for row in cells:
        yield "  ".join(map(pad, row, widths, sides)).rstrip()


def pad(text: str, width: int, side: str) -> str:
    spaces = " " * (width - wcswidth(text))
    return text + spaces if side == "<" else spaces + text


def clip(text: str, width: int) -> str:
    """The longest start of the text that fits so many cells of a terminal."""
    if text.isascii():
        return text[:width]
    for at, character in enumerate(text):
        if (width := width - max(wcwidth(character), 0)) < 0:
            return text[:at]
    return text
