"""Cuts text at spaces and plain punctuation, so that each distinct piece is analysed only once."""

import numpy as np

from mwe_align.arrays import Ints
from mwe_align.kernels.jit import inline, kernel

# Classes of character. TRAILING is cut off only before a space or punctuation: `1,000` stays whole.
INSIDE, SPACE, ALONE, TRAILING = range(4)
_LINE_FEED, _CARRIAGE_RETURN, _LINE_SEPARATOR, _PARAGRAPH_SEPARATOR = 10, 13, 0x2028, 0x2029


@inline
def _class_at(text: Ints, classes: Ints, at: int) -> int:
    kind: int = classes[text[at]]
    if kind == TRAILING:
        return ALONE if at + 1 == len(text) or classes[text[at + 1]] != INSIDE else INSIDE
    return kind


@kernel
def cut_pieces(text: Ints, classes: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """For code points `text`: each piece's start, end, hash, and the line ends before it (2 at most)."""
    start = np.empty(len(text), np.int32)
    end = np.empty(len(text), np.int32)
    hashes = np.empty(len(text), np.int64)
    breaks = np.empty(len(text), np.uint8)
    count = at = 0
    line_ends = 2
    while at < len(text):
        kind = _class_at(text, classes, at)
        if kind == SPACE:
            lone_return = text[at] == _CARRIAGE_RETURN and (at + 1 == len(text) or text[at + 1] != _LINE_FEED)
            line_ends += text[at] == _LINE_FEED or text[at] == _LINE_SEPARATOR or lone_return
            line_ends += 2 * (text[at] == _PARAGRAPH_SEPARATOR)
            at += 1
            continue
        start[count] = at
        hashed = np.int64(text[at])
        at += 1
        while kind == INSIDE and at < len(text) and _class_at(text, classes, at) == INSIDE:
            hashed = hashed * 1_000_003 + text[at]
            at += 1
        end[count], hashes[count], breaks[count] = at, hashed, min(line_ends, 2)
        count += 1
        line_ends = 0
    return start[:count].copy(), end[:count].copy(), hashes[:count].copy(), breaks[:count].copy()


@kernel
def number_pieces(text: Ints, start: Ints, end: Ints, hashes: Ints) -> tuple[Ints, Ints]:
    """Number distinct pieces in order of arrival. Returns each piece's number, and each number's first."""
    size = 16
    while size < 2 * len(start):
        size *= 2
    table = np.full(size, -1, np.int32)
    numbers = np.empty(len(start), np.int32)
    firsts = np.empty(len(start), np.int32)
    count = 0
    for piece in range(len(start)):
        cell = (hashes[piece] * 0x2545F4914F6CDD1D >> 32) & (size - 1)
        length = end[piece] - start[piece]
        while table[cell] >= 0:
            known = firsts[table[cell]]
            if hashes[known] == hashes[piece] and end[known] - start[known] == length:
                same = 0
                while same < length and text[start[known] + same] == text[start[piece] + same]:
                    same += 1
                if same == length:
                    break
            cell = (cell + 1) & (size - 1)
        if table[cell] < 0:
            table[cell] = count
            firsts[count] = piece
            count += 1
        numbers[piece] = table[cell]
    return numbers, firsts[:count]
