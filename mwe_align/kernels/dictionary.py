"""Unpacks a dictionary of a million forms, and hashes words and their ends, without a Python string each."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.kernels.jit import lean, plain

SUFFIXES, PREFIXES = 5, 3
_LINE_FEED = 10
_SAME_LEMMA, _WHOLE_LEMMA = 254, 255
_LONGEST_LEMMA = 200  # bytes
_BASE, _MIX = 1_000_003, 0x2545F4914F6CDD1D
_NO_FOLDS = np.zeros((0, 2), np.int64)


class Unpacked(NamedTuple):
    """A dictionary's entries. Neighbours with one lemma make a run."""

    forms: Ints  # their hashes
    run: Ints  # of each form
    lemmas: bytes  # a line of UTF-8 for each run
    endings: Ints  # for each run, a bit for each ending by which a form differs from the lemma


def unpack_entries(packed: Ints, count: int, backwards: bool, folds: Ints) -> Unpacked:
    """The `count` entries in simplemma's front coding. Forms are hashed as by `hash_lines`.

    An entry is the number of bytes that its form shares with the one before, the rest of the form, and an
    edit that gives the lemma. With `backwards`, all words are stored from their last byte to their first.
    """
    columns = np.empty(count, np.int64), np.empty(count, np.int32), np.zeros(count, np.int64)
    # Pages that are never touched cost nothing.
    words, states = np.empty((3, len(packed) + 1), np.uint8), np.zeros(len(packed) + 1, np.int64)
    lemmas = np.empty(count * _LONGEST_LEMMA, np.uint8)
    runs, size = _unpack(packed, backwards, folds, words, states, columns, lemmas)
    return Unpacked(columns[0], columns[1], lemmas[:size].tobytes(), columns[2][:runs])


def fold_table(same_letters: Mapping[str, str]) -> Ints:
    """For `hash_lines`: the two letters, or 0s, that count for each letter up to the highest folded one."""
    table = np.zeros((max(map(ord, same_letters), default=0) + 1, 2), np.int64)
    table[:, 0] = np.arange(len(table))
    for old, new in same_letters.items():
        table[ord(old)] = [*map(ord, new), 0, 0][:2]
    return table


def hash_lines(text: bytes, folds: Ints = _NO_FOLDS) -> Ints:
    """A 64-bit hash of each line of UTF-8, with its letters folded. Every line ends in a line feed."""
    hashes = np.empty(_count_lines(text), np.int64)
    _hash_lines(np.frombuffer(text, np.uint8), folds, hashes)
    return hashes


def hash_affixes(text: bytes) -> Ints:
    """[affix, line]: hashes of each line's last 1 to SUFFIXES letters, then of its first 1 to PREFIXES."""
    hashes = np.empty((SUFFIXES + PREFIXES, _count_lines(text)), np.int64)
    _hash_affixes(np.frombuffer(text, np.uint8), hashes)
    return hashes


def _count_lines(text: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == _LINE_FEED))  # quicker than bytes.count


@plain
def _number(packed: Ints, at: int) -> tuple[int, int]:
    """A number of seven bits to the byte, and the position after it."""
    value = shift = 0
    while packed[at] > 127:
        value, shift, at = value | (packed[at] & 127) << shift, shift + 7, at + 1
    return value | packed[at] << shift, at + 1


@plain
def _add_letter(hashed: int, text: Ints, at: int, folds: Ints) -> int:
    """The hash with the letter that starts at byte `at`. A later byte of a letter adds nothing."""
    letter = np.int64(text[at])
    if letter >= 0x80:
        if letter < 0xC0:
            return hashed
        more = 1 + (letter >= 0xE0) + (letter >= 0xF0)
        letter &= 0x3F >> more
        for place in range(1, more + 1):
            letter = letter << 6 | text[at + place] & 0x3F
    if letter >= len(folds):
        return hashed * _BASE + letter  # type: ignore[return-value]
    for place in range(2):
        hashed = hashed * _BASE + folds[letter, place] if folds[letter, place] else hashed
    return hashed


@plain
def _finish(hashed: int) -> int:
    return (hashed ^ hashed >> 29) * _MIX


@lean
def _unpack(
    packed: Ints,
    backwards: bool,
    folds: Ints,
    words: Ints,
    states: Ints,
    columns: tuple[Ints, Ints, Ints],
    lemmas: Ints,
) -> tuple[int, int]:
    """Returns the number of runs, and of bytes in `lemmas`. `states[k]` hashes a form's first k bytes."""
    (forms, run, endings), form, lemma, forwards = columns, words[0], words[1], words[2]
    at = size = runs = lemma_length = 0
    for entry in range(len(forms)):
        shared, at = _number(packed, at)
        added, at = _number(packed, at)
        for place in range(added):
            form[shared + place] = packed[at + place]
        length, cut, at = shared + added, packed[at + added], at + added + 1
        if cut != _SAME_LEMMA:
            kept = 0 if cut == _WHOLE_LEMMA else length - cut
            added, at = _number(packed, at)
            lemma_length = min(kept + added, _LONGEST_LEMMA - 1)
            for place in range(lemma_length):
                lemma[place] = form[place] if place < kept else packed[at + place - kept]
                lemmas[size + (lemma_length - 1 - place if backwards else place)] = lemma[place]
            lemmas[size + lemma_length] = _LINE_FEED
            at, size, runs = at + added, size + lemma_length + 1, runs + 1

        # Only the new letters are hashed, and the last shared one, which may be shared in part.
        first = 0 if backwards else max(shared - 3, 0)
        for place in range(first, length):
            forwards[place] = form[length - 1 - place if backwards else place]
        for place in range(first, length):
            states[place + 1] = _add_letter(states[place], forwards, place, folds)
        forms[entry], run[entry] = _finish(states[length]), runs - 1

        stem = ending = 0
        while stem < length and stem < lemma_length and form[stem] == lemma[stem]:
            stem += 1
        for place in range(max(stem, length - 4), length):
            ending = ending * 257 + form[place]
        if stem < length or stem < lemma_length:
            endings[runs - 1] |= 1 << (ending * _MIX >> 40 & 63)
    return runs, size


@lean
def _hash_lines(text: Ints, folds: Ints, hashes: Ints) -> None:
    line = hashed = 0
    for at in range(len(text)):
        if text[at] == _LINE_FEED:
            hashes[line], line, hashed = _finish(hashed), line + 1, 0
        else:
            hashed = _add_letter(hashed, text, at, folds)


@lean
def _hash_affixes(text: Ints, hashes: Ints) -> None:
    end = -1
    for line in range(hashes.shape[1]):
        start = end = end + 1
        while text[end] != _LINE_FEED:
            end += 1
        at, hashed = end, 0
        for affix in range(SUFFIXES):
            while at > start:
                at -= 1
                hashed = hashed * _BASE + text[at] + 1
                if text[at] & 0xC0 != 0x80:  # the first byte of a letter
                    break
            hashes[affix, line] = hashed
        at, hashed = start, 0
        for affix in range(SUFFIXES, SUFFIXES + PREFIXES):
            while at < end:
                hashed = hashed * _BASE + text[at] + 1
                at += 1
                if text[at] & 0xC0 != 0x80:
                    break
            hashes[affix, line] = hashed
