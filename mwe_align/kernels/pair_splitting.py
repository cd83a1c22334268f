"""Splits pairs of texts at white space and numbers their tokens, without a string for each token."""

import numpy as np
from numpy.typing import NDArray

from mwe_align.base.arrays import Int32s
from mwe_align.kernels.jit import inline, kernel, lean

Codes = NDArray[np.uint32]
Bounds = NDArray[np.int64]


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
            edges[count] = place
            is_space = spaces[min(text[place], highest)]
            count += is_space != was_space
            was_space = is_space
        edges[count] = len(text)
        bounds[number + 1] = min((count + 1) // 2, bounds[number] + most)
    return edges[: 2 * bounds[-1]].reshape(-1, 2), bounds


@kernel
def number_tokens(
    source: tuple[Codes, Bounds, Int32s, Bounds], target: tuple[Codes, Bounds, Int32s, Bounds]
) -> tuple[Int32s, Int32s]:
    """Number each token by its first place in its pair's target, or -1.

    A side is the first two arguments of `split_at_spaces` followed by its two results.
    """
    source_codes, source_texts, source_offsets, source_bounds = source
    target_codes, target_texts, target_offsets, target_bounds = target
    source_numbers = np.empty(len(source_offsets), np.int32)
    target_numbers = np.empty(len(target_offsets), np.int32)
    for pair in range(len(source_bounds) - 1):
        known = target_codes[target_texts[pair] : target_texts[pair + 1]]
        offsets = target_offsets[target_bounds[pair] : target_bounds[pair + 1]]
        size = 16
        while size < 16 * len(offsets):
            size *= 2
        table = np.full(size, -1, np.int32)
        outlines = np.zeros(4 * size, np.bool_)
        for place in range(len(offsets)):
            outlines[_outline(known, offsets[place, 0], offsets[place, 1]) & (4 * size - 1)] = True
            slot = _find_slot(table, known, offsets, known, offsets[place, 0], offsets[place, 1])
            if table[slot] < 0:
                table[slot] = place
            target_numbers[target_bounds[pair] + place] = table[slot]
        text = source_codes[source_texts[pair] : source_texts[pair + 1]]
        first, last = source_bounds[pair], source_bounds[pair + 1]
        _look_up(
            outlines, table, known, offsets, text, source_offsets[first:last], source_numbers[first:last]
        )
    return source_numbers, target_numbers


@lean
def _look_up(
    outlines: NDArray[np.bool_],
    table: Int32s,
    known: Codes,
    offsets: Int32s,
    text: Codes,
    tokens: Int32s,
    found: Int32s,
) -> None:
    """Most source tokens are not in the target, and their outline shows it without a loop over them."""
    for token in range(len(tokens)):
        found[token] = -1
        start, end = tokens[token, 0], tokens[token, 1]
        if outlines[_outline(text, start, end) & (len(outlines) - 1)]:
            found[token] = table[_find_slot(table, known, offsets, text, start, end)]


@inline
def _outline(text: Codes, start: int, end: int) -> int:
    """A hash of a token's length and of its first and last characters."""
    return int(text[start]) * 40_503 + int(text[end - 1]) * 166 + (end - start) * 1_237


@inline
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
