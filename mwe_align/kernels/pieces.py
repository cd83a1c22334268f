"""Cuts text at spaces and plain punctuation, so that each distinct piece is analysed only once.

A piece is known by a hash of 64 bits. Among ten million distinct ones, two share a hash once in 300,000 runs.
"""

from mwe_align.base.arrays import Ints
from mwe_align.kernels.jit import lean

# Classes of character. TRAILING is cut off only before a space or punctuation: `1,000` stays whole.
IN_PIECE, SPACE, ALONE, TRAILING = range(4)
_LINE_FEED, _CARRIAGE_RETURN, _LINE_SEPARATOR, _PARAGRAPH_SEPARATOR = 10, 13, 0x2028, 0x2029
_MIX = 0x2545F4914F6CDD1D


@lean
def cut_pieces(text: Ints, classes: Ints, start: Ints, end: Ints, hashes: Ints, breaks: Ints) -> int:
    """Fill in each piece's start, end, hash, and the line ends before it (2 at most). Returns their number.

    `text` is code points, of which the last is a line feed. Returns -1 if the outputs have too little room.
    """
    at, count, line_ends = 0, 0, 2
    while at < len(text) - 1:
        letter = text[at]
        if classes[letter] == SPACE:
            at += 1
            if letter == _PARAGRAPH_SEPARATOR:
                line_ends = 2
            elif letter == _CARRIAGE_RETURN:
                line_ends += text[at] != _LINE_FEED
            else:
                line_ends += (letter == _LINE_FEED) | (letter == _LINE_SEPARATOR)
            continue
        if count == len(start):
            return -1
        start[count], hashed, kind = at, _MIX, classes[letter]
        while True:
            hashed = (hashed ^ text[at]) * _MIX
            hashed ^= hashed >> 32 & 0xFFFFFFFF
            at += 1
            before, kind = kind, classes[text[at]]
            if before == ALONE:
                break
            if kind != IN_PIECE and (
                before != IN_PIECE or kind != TRAILING or classes[text[at + 1]] != IN_PIECE
            ):
                break
        end[count], hashes[count], breaks[count] = at, hashed, 2 if line_ends > 2 else line_ends
        count, line_ends = count + 1, 0
    return count


@lean
def number_keys(keys: Ints, cells: Ints, known: Ints, count: int, numbers: Ints, firsts: Ints) -> int:
    """Fill `numbers`, counting distinct keys in order of arrival. Returns the new `count`.

    `known[k]` is key k of the `count` that came before, and `cells` is a hash table of k + 1, a power of two
    in size. `firsts` gets the place of each new key. All three have room for every key to be new.
    """
    new = 0
    for at in range(len(keys)):
        key = keys[at]
        cell = (key * _MIX >> 32) & (len(cells) - 1)
        while cells[cell] and known[cells[cell] - 1] != key:
            cell = (cell + 1) & (len(cells) - 1)
        if not cells[cell]:
            known[count + new], firsts[new] = key, at
            new += 1
            cells[cell] = count + new
        numbers[at] = cells[cell] - 1
    return count + new
