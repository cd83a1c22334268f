"""Rows of cells, as TSV or CSV for programs or in columns for people."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from wcwidth import wcswidth, wcwidth

from mwe_align.formats.escaping import FORMULA_STARTS, printable, spreadsheet_text


def write_rows(rows: Iterable[Iterable[object]], file: TextIO, table_format: str) -> None:
    """Write rows as "csv" or else TSV, with every cell made safe for a terminal and a spreadsheet."""
    if table_format == "csv":
        cells = ([spreadsheet_text(printable(str(cell))) for cell in row] for row in rows)
        csv.writer(file, lineterminator="\n").writerows(cells)
    else:
        file.writelines(f"{tsv_line(row)}\n" for row in rows)


def tsv_line(cells: Iterable[object]) -> str:
    """Cells as a line of TSV, without its end. They are escaped so that none needs quoting."""
    return "\t".join(tsv_text(str(cell)) for cell in cells)


def tsv_text(text: str) -> str:
    """Text for a TSV cell: without tabs, line ends, or a straight quote or a formula's sign at its start."""
    text = text if text.isprintable() else printable(text)
    if text.startswith(FORMULA_STARTS):  # an apostrophe would be in the way of scripts
        return f" {text}"
    # A spreadsheet or pandas would read a leading straight quote as the start of a quoted cell.
    return f"“{text[1:]}" if text[:1] == '"' else text


def tsv_column(texts: Sequence[str]) -> list[str]:
    """`tsv_text` for each text."""
    return [text if text[:1].isalpha() and text.isprintable() else tsv_text(text) for text in texts]


def aligned(rows: Sequence[Sequence[object]], sides: str) -> Iterator[str]:
    """Yield rows as lines, in columns.

    `sides` has `<` or `>` for each column; its last serves for the rest.
    """
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(wcswidth, column)) for column in zip(*cells, strict=True)]
    sides = sides.ljust(len(widths), sides[-1])
    for row in cells:
        yield "  ".join(map(pad, row, widths, sides)).rstrip()


def pad(text: str, width: int, side: str) -> str:
    """Text filled with spaces to `width` cells of a terminal, and set to the `side` `<` or `>`."""
    spaces = " " * (width - wcswidth(text))
    return text + spaces if side == "<" else spaces + text


def shortened(text: str, width: int) -> str:
    """The text, or its start and two dots, in at most so many cells of a terminal."""
    return text if wcswidth(text) <= width else f"{clip(text, width - 2)}.."


def clip(text: str, width: int) -> str:
    """The longest start of the text that fits so many cells of a terminal."""
    if text.isascii():
        return text[:width]
    for at, character in enumerate(text):
        if (width := width - max(wcwidth(character), 0)) < 0:
            return text[:at]
    return text
