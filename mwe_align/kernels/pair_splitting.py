"""Splits pairs of texts at white space and numbers their tokens, without a string for each token."""

import numpy as np
from numpy.typing import NDArray

from mwe_align.base.arrays import Int32s
from mwe_align.kernels.jit import kernel, lean, plain

Codes = NDArray[np.uint32 | np.uint8]  # code points, or bytes of UTF-8
Bounds = NDArray[np.int64]
SplitTexts = tuple[Codes, Bounds, Int32s, Bounds]  # two arguments of `split_at_spaces`, then its results

_SLOTS_PER_TOKEN, _OUTLINES_PER_SLOT = 16, 4


@lean
def blank_wide_spaces(text: NDArray[np.uint8], spaces: NDArray[np.bool_]) -> None:
    """In UTF-8, overwrite each byte of any white space of several bytes with a plain space.

    `spaces` is as for `split_at_spaces`. None of them has four bytes.
    """
    for at, lead in enumerate(text):
        if 0xC0 <= lead < 0xF0:
            length = 2 if lead < 0xE0 else 3
            code = int(lead) & 0x1F
            for place in range(at + 1, at + length):
                code = code << 6 | int(text[place]) & 0x3F
            if spaces[min(code, len(spaces) - 1)]:
                for place in range(at, at + length):
                    text[place] = ord(" ")


@kernel
def split_at_spaces(
    codes: Codes, text_bounds: Bounds, spaces: NDArray[np.bool_], most: int
) -> tuple[Int32s, Bounds]:
    """The (start, end) in its own text of each text's first `most` tokens, and each text's bounds in them.

    `spaces` says which code points are white space; its last entry stands for all higher ones.
    """
    edges = np.empty(len(codes) + len(text_bounds) + 1, np.int32)
    bounds = np.zeros(len(text_bounds), np.int64)
    highest = len(spaces) - 1
    for number in range(len(text_bounds) - 1):
        text = codes[text_bounds[number] : text_bounds[number + 1]]
        count = 2 * bounds[number]
        was_space = True
        for place in range(len(text)):
            # Written at every character and kept at an edge, which spares a branch that is hard to predict.
            edges[np.uint64(count)] = place  # unsigned, so that no negative index is tested for
            is_space = spaces[min(text[place], highest)]
            count += is_space != was_space
            was_space = is_space
        edges[count] = len(text)
        bounds[number + 1] = min((count + 1) // 2, bounds[number] + most)
    return edges[: 2 * bounds[-1]].reshape(-1, 2), bounds


def number_tokens(source: SplitTexts, target: SplitTexts) -> tuple[Int32s, Int32s]:
    """Number each token by its first place in its pair's target, or -1."""
    longest_source, longest_target = (int(np.diff(side[3]).max(initial=1)) for side in (source, target))
    table = np.empty(2 * _SLOTS_PER_TOKEN * longest_target, np.int32)  # room to round up to a power of two
    scratch = table, np.empty(_OUTLINES_PER_SLOT * len(table), np.bool_), np.empty(longest_source, np.int32)
    numbers = np.full(len(source[2]), -1, np.int32), np.empty(len(target[2]), np.int32)
    _number(source, target, *scratch, *numbers)
    return numbers


@lean
def _number(
    source: SplitTexts,
    target: SplitTexts,
    slots: Int32s,
    outlines: NDArray[np.bool_],
    likely: Int32s,
    source_numbers: Int32s,
    target_numbers: Int32s,
) -> None:
    source_codes, source_texts, tokens, source_bounds = source
    target_codes, target_texts, target_offsets, target_bounds = target
    for pair in range(len(source_bounds) - 1):
        known = target_codes[target_texts[pair] : target_texts[pair + 1]]
        offsets = target_offsets[target_bounds[pair] : target_bounds[pair + 1]]
        size = _SLOTS_PER_TOKEN
        while size < _SLOTS_PER_TOKEN * len(offsets):
            size *= 2
        table, mask = slots[:size], _OUTLINES_PER_SLOT * size - 1
        table[:], outlines[: mask + 1] = -1, False
        for place in range(len(offsets)):
            outlines[_outline(known, offsets[place, 0], offsets[place, 1]) & mask] = True
            slot = _find_slot(table, known, offsets, known, offsets[place, 0], offsets[place, 1])
            if table[slot] < 0:
                table[slot] = place
            target_numbers[target_bounds[pair] + place] = table[slot]
        # Most source tokens are not in the target, and their outline shows it without a loop over them.
        text, count = source_codes[source_texts[pair] : source_texts[pair + 1]], 0
        for token in range(source_bounds[pair], source_bounds[pair + 1]):
            likely[count] = token
            count += outlines[_outline(text, tokens[token, 0], tokens[token, 1]) & mask]
        for token in likely[:count]:
            slot = _find_slot(table, known, offsets, text, tokens[token, 0], tokens[token, 1])
            source_numbers[token] = table[slot]


@plain
def _outline(text: Codes, start: int, end: int) -> int:
    """A hash of a token's length and of its first and last characters."""
    return int(text[start]) * 40_503 + int(text[end - 1]) * 166 + (end - start) * 1_237


@plain
def _find_slot(table: Int32s, known: Codes, offsets: Int32s, text: Codes, start: int, end: int) -> int:
    """The slot of the hash table that holds the token `text[start:end]`, or the empty one that would."""
    digest = 0
    for place in range(start, end):
        digest = ((digest + int(text[place])) * 1_540_483_477) & 0xFFFFFFFF
    slot = (digest * len(table)) >> 32
    while table[slot] >= 0:
        other = offsets[table[slot], 0]
        if offsets[table[slot], 1] - other == end - start:
            same = 0
            while start + same < end and text[start + same] == known[other + same]:
                same += 1
            if start + same == end:
                break
        slot = (slot + 1) & (len(table) - 1)
    return slot
