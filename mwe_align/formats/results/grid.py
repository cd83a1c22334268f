"""Text in columns for a terminal, where a character may be two cells wide, or none."""

from collections.abc import Iterator, Sequence

from wcwidth import ljust, rjust, wcswidth, wcwidth

from mwe_align.formats.escaping import printable

BLANK = "-"  # in a drawn alignment, opposite a word that has no partner
_LONGEST_WORD = 12  # that is dropped rather than cut; a script without spaces has longer runs
_PAD = {"<": ljust, ">": rjust}


def aligned(rows: Sequence[Sequence[object]], sides: str) -> Iterator[str]:
    """The rows as lines, with two spaces between their columns.

    `sides` sets each column to the left or the right. Its last serves for the rest, as in `"<>"`.
    """
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(wcswidth, column)) for column in zip(*cells, strict=True)]
    sides = sides.ljust(len(widths), sides[-1])
    for row in cells:
        padded = (_PAD[side](cell, width) for cell, width, side in zip(row, widths, sides, strict=False))
        yield "  ".join(padded).rstrip()


def draw_columns(rows: Sequence[Sequence[str]], labels: Sequence[str], width: int) -> Iterator[str]:
    """The rows of an alignment as lines, each after its label. What passes `width` goes in a next block."""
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
            yield f"{label:>{margin}}  {' '.join(map(ljust, row[low:high], widths[low:high]))}".rstrip()
        low = high


def shortened(text: str, width: int) -> str:
    """The text, or its start and two dots, in at most so many cells of a terminal."""
    return text if wcswidth(text) <= width else f"{clip(text, width - 2)}.."


def start_of(text: str, width: int) -> str:
    """The text in at most so many cells. If it is longer, its first words and `…`."""
    if wcswidth(text) <= width:
        return text
    kept = clip(text, max(width - 1, 0))
    whole = text[: len(kept) + 1].rpartition(" ")[0]
    return (whole if " " in kept and len(kept) - len(whole) < _LONGEST_WORD else kept) + "…" * (width > 0)


def end_of(text: str, width: int) -> str:
    """The text in at most so many cells. If it is longer, `…` and its last words."""
    return start_of(text[::-1], width)[::-1] if wcswidth(text) > width else text


def clip(text: str, width: int) -> str:
    """The longest start of the text that fits so many cells of a terminal."""
    if text.isascii():
        return text[:width]
    for at, character in enumerate(text):
        if (width := width - max(wcwidth(character), 0)) < 0:
            return text[:at]
    return text
