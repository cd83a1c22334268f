"""Finds words and their regular forms in the English lexicon, without a Python string each."""

from array import array
from zlib import crc32

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.kernels.jit import lean, plain

_PRIME = 0x5E2D58D8B3BCAD  # a word is known by a key of 55 bits: its bytes as one number, modulo this
_CRC_BITS = 0xFFFFFFFF
_LINE_FEED, _D, _E, _S = b"\ndes"
_CRC_STEPS = np.array([crc32(bytes([byte]), _CRC_BITS) ^ _CRC_BITS for byte in range(256)], np.int64)


class Lexicon:
    """A hash table of words. `entries` is UTF-8, with a line for each word and then one for its tag."""

    def __init__(self, entries: bytes) -> None:
        ends, keys = np.empty((2, entries.count(_LINE_FEED)), np.int64)
        _scan(np.frombuffer(entries, np.uint8), ends, keys)
        _, first, number = np.unique(keys[1::2], return_index=True, return_inverse=True)
        self.tags = [None, *(entries[ends[2 * at] + 1 : ends[2 * at + 1]].decode() for at in first)]
        self._tag_sums = np.array([crc32(str(tag).encode()) for tag in self.tags], np.uint32)
        # A cell has a key and, in its low byte, a place in `tags`. Words that collide take the next cells.
        self._size = 3 * len(number) + 1
        order, steps = np.argsort(home := keys[::2] % self._size), np.arange(len(number))
        cells = np.zeros(self._size + len(number), np.int64)
        cells[np.maximum.accumulate(home[order] - steps) + steps] = (keys[::2] << 8 | number + 1)[order]
        self._cells = array("q", cells.tobytes())  # which Python indexes faster

    def tag_of(self, word: str) -> str | None:
        """One word's tag. This runs uncompiled, as a thread that leaves a kernel must wait for the GIL."""
        key = int.from_bytes(f"\1{word}".encode("utf-8", "surrogatepass")) % _PRIME
        return self.tags[_tag(self._cells, self._size, key)]

    def describe(self, lines: bytes, count: int) -> Ints:
        """Four rows for `count` forms. `lines` has the forms, then them in lower case, then their lemmas.

        They are the CRC-32 of the word in lower case, that of its tag or else its last letter, its family,
        and the CRC-32 of its last three letters. A family's bytes, from the lowest, are the tags of the word,
        its lemma and that with `s`, and whether the lemma occurs with `ed`.
        """
        text, rows = np.frombuffer(lines, np.uint8), np.empty((4, count), np.uint32)
        ends, keys = np.empty((2, 3 * count), np.int64)
        _scan(text, ends, keys)
        _describe(text, ends, keys, np.asarray(self._cells), self._size, self._tag_sums, rows)
        return rows


@plain
def _with(key: int, byte: int) -> int:
    return (key << 8 | byte) % _PRIME


@plain
def _tag(cells: "Ints | array[int]", size: int, key: int) -> int:
    at = key % size
    while cells[at] and cells[at] >> 8 != key:
        at += 1
    return cells[at] & 255


@plain
def _crc(text: Ints, end: int, letters: int) -> int:
    """The CRC-32 of the last `letters` letters of the line that ends at `end`, which is not the first."""
    first, crc = end, _CRC_BITS
    while letters and text[first - 1] != _LINE_FEED:
        first -= 1
        letters -= text[first] & 0xC0 != 0x80  # the first byte of a letter
    for at in range(first, end):
        crc = _CRC_STEPS[(crc ^ text[at]) & 255] ^ crc >> 8
    return crc ^ _CRC_BITS


@lean
def _scan(text: Ints, ends: Ints, keys: Ints) -> None:
    """Fill in where each line ends, and its key."""
    line, key = 0, 1
    for at in range(len(text)):
        if text[at] == _LINE_FEED:
            ends[line], keys[line], line, key = at, key, line + 1, 1
        else:
            key = _with(key, text[at])


@lean
def _describe(text: Ints, ends: Ints, keys: Ints, cells: Ints, size: int, tag_sums: Ints, rows: Ints) -> None:
    count = rows.shape[1]
    for form in range(count):
        own, end = _tag(cells, size, keys[count + form]), ends[count + form]
        tag = _tag(cells, size, keys[form]) or own
        rows[0, form], rows[3, form] = _crc(text, end, end), _crc(text, end, 3)
        rows[1, form] = tag_sums[tag] if tag else _crc(text, end, 1)
        lemma, last = keys[2 * count + form], text[ends[2 * count + form] - 1]
        past = _tag(cells, size, _with(lemma if last == _E else _with(lemma, _E), _D))  # `hoped`
        past = past or _tag(cells, size, _with(_with(_with(lemma, last), _E), _D))  # `hopped`
        base, with_s = _tag(cells, size, lemma), _tag(cells, size, _with(lemma, _S))
        rows[2, form] = own | base << 8 | with_s << 16 | (past > 0) << 24
