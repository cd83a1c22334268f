"""Which source token each target token is copied from.

Tokens are numbered pair by pair: a target token's number lies in `range(len(target))`, equal tokens
share a number, and a source token that is not in the target is -1. The work follows the matches,
which are about one cell in a hundred of the full table in news text.
"""

import numpy as np
from numpy.typing import NDArray

from mwe_align.base.arrays import Int32s
from mwe_align.kernels.jit import inline, kernel, lean

LCS, REFERENCE, FRAGMENTS = range(3)

# A cell of the table of moves says where its best score comes from: above, unless it is marked.
_LEFT, _HERE = 1, 2
_OPEN = 4  # a best alignment ends with this cell's match, so the next match can extend its span


@kernel
def match_pairs(
    sources: Int32s,
    source_bounds: NDArray[np.int64],
    targets: Int32s,
    target_bounds: NDArray[np.int64],
    method: int,
) -> Int32s:
    """For every target token, its position in its own source, or -1. Bounds start with 0."""
    positions = np.full(len(targets), -1, np.int32)
    for pair in range(len(source_bounds) - 1):
        source = sources[source_bounds[pair] : source_bounds[pair + 1]]
        start, end = target_bounds[pair], target_bounds[pair + 1]
        target, found = targets[start:end], positions[start:end]
        if method == FRAGMENTS:
            _take_fragments(source, target, found)
        elif method == LCS:
            _trace_fewest_spans(_fill_moves(source, target, 1), found)
        else:
            _trace_reference(_fill_moves(source, target, 0), source, target, found)
    return positions


@lean
def cut_spans(
    positions: Int32s,
    source_bounds: NDArray[np.int64],
    target_bounds: NDArray[np.int64],
    is_break: NDArray[np.bool_],
    min_span: int,
    starts: NDArray[np.int64],
    origins: Int32s,
    lengths: NDArray[np.int64],
) -> int:
    """Write each run of `positions` that rises by one to the last three arrays, and return their number.

    A run stays in its pair, and ends before a source token for which `is_break` is set.
    """
    count = 0
    for pair in range(len(target_bounds) - 1):
        start, end = target_bounds[pair], target_bounds[pair + 1]
        while start < end:
            origin, length = positions[start], 1
            while (
                origin >= 0
                and start + length < end
                and positions[start + length] == origin + length
                and not is_break[source_bounds[pair] + origin + length]
            ):
                length += 1
            if origin >= 0 and length >= min_span:
                starts[count], origins[count], lengths[count] = start, origin, length
                count += 1
            start += length
    return count


@kernel
def _fill_moves(source: Int32s, target: Int32s, span_cost: int) -> NDArray[np.uint8]:
    """The moves of the alignment with most matches and, if `span_cost` is 1, then fewest spans.

    `best[j]` scores the source so far against `target[:j]`. It never falls as `j` grows, so a match
    raises one stretch of it. A row's matches are taken from the right, and so see the row above.
    """
    width = len(target)
    match_gain = width + 1
    last = np.zeros(width, np.int32)
    previous = np.zeros(width + 1, np.int32)
    for j in range(1, width + 1):
        previous[j] = last[target[j - 1]]
        last[target[j - 1]] = j
    best = np.zeros(width + 2, np.int64)
    best[width + 1] = match_gain * match_gain  # stops every stretch at the row's end
    moves = np.zeros((len(source) + 1, width + 1), np.uint8)
    for i in range(1, len(source) + 1):
        j = last[source[i - 1]] if source[i - 1] >= 0 else 0
        while j:
            score = best[j - 1] + match_gain - (0 if moves[i - 1, j - 1] & _OPEN else span_cost)
            if score == best[j]:
                moves[i, j] = _OPEN
            elif score > best[j]:
                best[j] = score
                moves[i, j] = _HERE | _OPEN
                right = j + 1
                while best[right] < score:
                    best[right] = score
                    moves[i, right] = _LEFT
                    right += 1
                if best[right] == score and moves[i, right] & _HERE:
                    moves[i, right] = _LEFT | _OPEN
            j = previous[j]
    return moves


@inline
def _trace_fewest_spans(moves: NDArray[np.uint8], found: Int32s) -> None:
    """From the last span back, each ends earliest in the source, then in the target, then is shortest."""
    i, j = moves.shape[0] - 1, moves.shape[1] - 1
    while i and j:
        if moves[i, j] & _HERE:
            while moves[i, j] & _OPEN:
                i, j = i - 1, j - 1
                found[j] = i
        elif moves[i, j] & _LEFT:
            j -= 1
        else:
            i -= 1


@inline
def _trace_reference(moves: NDArray[np.uint8], source: Int32s, target: Int32s, found: Int32s) -> None:
    """The BioCopy authors' order: match equal tokens, else drop a source token unless that loses a match."""
    i, j = len(source), len(target)
    while i and j:
        if source[i - 1] == target[j - 1]:
            i, j = i - 1, j - 1
            found[j] = i
        elif moves[i, j] & (_LEFT | _HERE):
            j -= 1
        else:
            i -= 1


@kernel
def _take_fragments(source: Int32s, target: Int32s, found: Int32s) -> None:
    """From the left, the longest match anywhere in the source, and the earliest on a tie."""
    first = np.full(len(target), -1, np.int32)
    following = np.empty(len(source), np.int32)
    for i in range(len(source) - 1, -1, -1):
        if source[i] >= 0:
            following[i] = first[source[i]]
            first[source[i]] = i
    j = 0
    while j < len(target):
        longest = start = 0
        i = first[target[j]]
        while i >= 0 and j + longest < len(target):
            length, room = 1, min(len(source) - i, len(target) - j)
            while length < room and source[i + length] == target[j + length]:
                length += 1
            if length > longest:
                longest, start = length, i
            i = following[i]
        for step in range(longest):
            found[j + step] = start + step
        j += max(longest, 1)
