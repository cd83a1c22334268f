"""Cuts text at spaces and plain punctuation, so that each distinct piece is analysed only once."""

from mwe_align.base.arrays import Ints
from mwe_align.kernels.jit import lean

# Classes of character. TRAILING is cut off only before a space or punctuation: `1,000` stays whole.
IN_PIECE, SPACE, ALONE, TRAILING = range(4)
_LINE_FEED, _CARRIAGE_RETURN, _LINE_SEPARATOR, _PARAGRAPH_SEPARATOR = 10, 13, 0x2028, 0x2029


@lean
def cut_pieces(text: Ints, classes: Ints, start: Ints, end: Ints, breaks: Ints) -> int:
    """Fill in each piece's start, end, and the line ends before it (2 at most). Returns their number.

    `text` is code points, and the three outputs are at least as long.
    """
    count, line_ends, is_open = 0, 2, False
    for at in range(len(text)):
        letter = text[at]
        kind = classes[letter]
        is_last = at + 1 == len(text)
        if kind == IN_PIECE or (kind == TRAILING and not is_last and classes[text[at + 1]] == IN_PIECE):
            if is_open:
                continue
            is_open = True
        else:
            if is_open:
                end[count - 1], is_open = at, False
            if kind == SPACE:
                if letter == _CARRIAGE_RETURN:
                    line_ends += is_last or text[at + 1] != _LINE_FEED
                line_ends += (letter == _LINE_FEED) + (letter == _LINE_SEPARATOR)
                line_ends += 2 * (letter == _PARAGRAPH_SEPARATOR)
                continue
        start[count], end[count], breaks[count] = at, at + 1, 2 if line_ends > 2 else line_ends
        count, line_ends = count + 1, 0
    if is_open:
        end[count - 1] = len(text)
    return count


@lean
def number_pieces(
    text: Ints, start: Ints, end: Ints, cells: Ints, letters: Ints, bounds: Ints, count: int, numbers: Ints
) -> int:
    """Fill `numbers`, counting distinct pieces in order of arrival. Returns the new `count`.

    Piece k of the `count` that are known is `letters[bounds[k]:bounds[k + 1]]`, a line feed included.
    `cells` is a hash table of k + 1, a power of two in size. All three have room for every piece to be new.
    """
    for piece in range(len(start)):
        low, length = start[piece], end[piece] - start[piece]
        hashed = 0
        for at in range(low, low + length):
            hashed = hashed * 1_000_003 + text[at]
        cell = (hashed * 0x2545F4914F6CDD1D >> 32) & (len(cells) - 1)
        while cells[cell]:
            known = bounds[cells[cell] - 1]
            if bounds[cells[cell]] - known == length + 1:
                same = 0
                while same < length and letters[known + same] == text[low + same]:
                    same += 1
                if same == length:
                    break
            cell = (cell + 1) & (len(cells) - 1)
        if not cells[cell]:
            known = bounds[count]
            for at in range(length):
                letters[known + at] = text[low + at]
            letters[known + length] = _LINE_FEED
            count += 1
            bounds[count], cells[cell] = known + length + 1, count
        numbers[piece] = cells[cell] - 1
    return count
