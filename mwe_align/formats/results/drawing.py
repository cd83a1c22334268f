"""Alignments as columns of text."""

from collections.abc import Iterator, Sequence

from wcwidth import wcswidth

from mwe_align.formats.escaping import printable

BLANK = "-"


def draw_columns(rows: Sequence[Sequence[str]], labels: Sequence[str], width: int) -> Iterator[str]:
    """Lines that show equally long rows in columns, in as many blocks as the width needs."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(wcswidth, column)) for column in zip(*cells, strict=True)]
    margin = max(map(len, labels))
    low = 0
    while low < len(widths):
        high, used = low + 1, margin + 2 + widths[low]
        while high < len(widths) and (used := used + 1 + widths[high]) <= width:
            high += 1
        if low:
            yield ""
        for label, row in zip(labels, cells, strict=True):
            padded = (row[at] + " " * (widths[at] - wcswidth(row[at])) for at in range(low, high))
            yield f"{label:>{margin}}  {' '.join(padded)}".rstrip()
        low = high
