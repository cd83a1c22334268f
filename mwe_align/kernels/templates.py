"""Writes a table of integers as text, many times as fast as Python formats it."""

from mwe_align.base.arrays import Ints
from mwe_align.kernels.jit import lean

NUMBER, TEXT = 1, 2  # in a template, a cell as its digits, and as the text that it is the number of


@lean
def fill_templates(texts: Ints, bounds: Ints, table: Ints, written: Ints, ends: Ints) -> None:
    """Write each row of `table` into a template, and note in `ends` how many bytes are `written` after it.

    `texts` has bytes, and `bounds` says where each text starts. A row's first cell is the number of the text
    that is its template. The others fill that in order, and none is negative.
    """
    size = 0
    for row in range(len(table)):
        column = 0
        for byte in texts[bounds[table[row, 0]] : bounds[table[row, 0] + 1]]:
            if byte > TEXT:
                written[size], size = byte, size + 1
                continue
            column += 1
            cell = table[row, column]
            if byte == TEXT:
                for at in range(bounds[cell], bounds[cell + 1]):
                    written[size], size = texts[at], size + 1
                continue
            digits, power = 1, 10
            while power <= cell:
                digits, power = digits + 1, power * 10
            for at in range(size + digits - 1, size - 1, -1):
                written[at], cell = 48 + cell % 10, cell // 10
            size += digits
        ends[row] = size
