"""Cuts the lines of a CSV or TSV file into cells, once its delimiter is known.

A line may keep the CR of its end, which stays only inside a quoted cell.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from mwe_align.base.errors import InputError

SAMPLE_LINES = 200  # how far to look for the header, the delimiter and the style of quoting

_MAX_CELL = 1 << 26  # so that one unclosed quote cannot pull a whole file into memory
# The csv module ends a row at a lone CR, so it sees half a character instead, which no decoded file has.
_HIDDEN_CR = "\udc01"
# It also skips spaces that open a cell. That is wanted before a quote only, so this stands before others.
_KEEP_SPACES = "\udc00"
_SPACES_BEFORE_QUOTE = re.compile(f'{_KEEP_SPACES}(?= +")')
_TSV_CELL = r'(?:"(?:[^"]++|"")*+(?:"|\Z)|[^"\t\n]*+)'
_QUOTED_TSV = re.compile(rf"{_TSV_CELL}(?:[\t\n]{_TSV_CELL})*+")

Cells = tuple[int, list[str]]  # the line on which a row starts, and its cells


def peek(lines: Iterator[str]) -> tuple[list[str], Iterator[str]]:
    """The first lines, and an iterator that still gives all of them."""
    sample = list(islice(lines, SAMPLE_LINES))
    return sample, chain(sample, lines)


def quoted_cells(name: str, lines: Iterable[str], delimiter: str, lines_before: int = 0) -> Iterator[Cells]:
    """Yield the rows of CSV text. `name` is the file's, and `lines_before` have been read already."""
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL))
    hidden = (_for_csv(line, delimiter) for line in lines)
    reader = csv.reader(hidden, delimiter=delimiter, strict=True, skipinitialspace=delimiter not in " \t")
    start = lines_before + 1
    try:
        for cells in reader:
            yield start, [cell.replace(_HIDDEN_CR, "\r").replace(_KEEP_SPACES, "") for cell in cells]
            start = lines_before + reader.line_num + 1
    except csv.Error:
        remedy = "close it, and double any quote inside it"
        if delimiter == "\t":
            remedy += ", or use --input-format raw-tsv if quotes are plain text in this file"
        raise InputError(f"{name}:{start}: a quoted cell does not end at a delimiter; {remedy}") from None


def _for_csv(line: str, delimiter: str) -> str:
    """A line in the form from which the csv module gives each cell as it was saved."""
    end = "\r\n" if line.endswith("\r") else "\n"
    line = line.removesuffix("\r").replace("\r", _HIDDEN_CR)
    if delimiter not in " \t":
        marked = line.replace(f"{delimiter} ", f"{delimiter}{_KEEP_SPACES} ")
        line = _SPACES_BEFORE_QUOTE.sub("", _KEEP_SPACES * line.startswith(" ") + marked)
    return line + end


def tab_cells(name: str, lines: Iterator[str], may_quote: bool) -> Iterator[Cells]:
    """Yield the rows of TSV text.

    Spreadsheets put some cells in quotes, whereas in a script's output a quote is plain text. With
    `may_quote`, the lines from the first quote on decide which kind of file this is.
    """
    number = 0
    while (line := next(lines, None)) is not None:
        if may_quote and '"' in line:
            may_quote = False
            sample, lines = peek(chain([line], lines))
            if _is_quoted_tsv([each.removesuffix("\r") for each in sample]):
                yield from quoted_cells(name, lines, "\t", number)
        else:
            number += 1
            yield number, line.removesuffix("\r").split("\t")


def _is_quoted_tsv(sample: list[str]) -> bool:
    rows = sample_rows(sample, "\t")
    if not rows or not _QUOTED_TSV.fullmatch("\n".join(sample)):
        return False
    # Two stray quotes look like one cell that runs over several lines, each with all of its tabs.
    tabs = {line.count("\t") for line in sample if line}
    return len(tabs) > 1 or tabs == {0} or not any("\t" in cell for row in rows for cell in row)


def sample_rows(sample: list[str], delimiter: str) -> list[list[str]]:
    """The rows that are not empty, up to the first that is malformed or cut off."""
    rows = []
    try:
        for _, cells in quoted_cells("", sample, delimiter):
            if any(map(str.strip, cells)):
                rows.append(cells)
    except InputError:
        pass
    return rows
