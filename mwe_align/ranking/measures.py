"""Association measures, from counts. Rows are patterns; `size` is the number of words in the corpus."""

import numpy as np

from mwe_align.base.arrays import (
    Floats,
    Ints,
    blocks,
    bounds_of,
    end_to_end,
    positions_within,
    run_bounds,
    split_groups,
)
from mwe_align.kernels.search import ANY_WORD
from mwe_align.mining.pmi import pmi
from mwe_align.patterns.pattern import NO_WORD, keys_of

_RANKED_IN_PARTS = 16


def tmi(count: Ints, word_counts: Ints, size: int) -> Floats:
    """Deane's single-cell total mutual information."""
    return count / size * pmi(count, word_counts, size)


def dice(count: Ints, part_counts: Ints) -> Floats:
    """The count over the mean count of the parts, which are padded with 0.

    With words as the parts it is Dice's coefficient; with reductions, the normalised expectation.
    """
    ratio: Floats = count * np.count_nonzero(part_counts, axis=1) / part_counts.sum(axis=1)
    return ratio


def log_dice(count: Ints, word_counts: Ints) -> Floats:
    """Rychlý's logDice, whose highest value is 14."""
    return 14 + np.log2(dice(count, word_counts))


def mutual_expectation(count: Ints, reduction_counts: Ints, size: int) -> Floats:
    """Dias's mutual expectation. A reduction is the pattern without one of its words."""
    return count / size * dice(count, reduction_counts)


def log_likelihood(subset_counts: Ints) -> Floats:
    """G2 over the full table of n words, negated where they meet less often than chance.

    Column s holds the count of the words whose bits are set in s, and column 0 the corpus size.
    """
    observed = subset_counts.astype(np.float64)
    size, columns = observed[:, :1].copy(), np.arange(observed.shape[1])
    expected = np.broadcast_to(size, observed.shape).copy()
    for bit in (1 << word for word in range(observed.shape[1].bit_length() - 1)):
        absent = columns & bit == 0
        observed[:, absent] -= observed[:, ~absent]
        share = subset_counts[:, [bit]] / size
        expected *= np.where(absent, 1 - share, share)
    # Slots let one word serve two matches, which can leave a cell below zero.
    counted = (observed > 0) & (expected > 0)
    ratio = np.divide(observed, expected, out=np.ones_like(observed), where=counted)
    g2: Floats = np.abs(2 * (observed * np.log(ratio)).sum(axis=1))
    return np.where(observed[:, -1] < expected[:, -1], -g2, g2)


def c_value(count: Ints, length: Ints, longer: Ints, shorter: Ints) -> Floats:
    """Frantzi's C-value, where pattern `longer[k]` contains pattern `shorter[k]`."""
    longer, shorter = np.unique(np.stack([longer, shorter]), axis=1)
    hosts = np.bincount(shorter, minlength=len(count))
    nested = np.bincount(shorter, count[longer], len(count)) / np.maximum(hosts, 1)
    value: Floats = np.log2(length) * (count - nested)
    return value


def rank_ratio(words: Ints, count: Ints) -> Floats:
    """Deane's mutual rank ratio for each row of a table of distinct word sequences.

    A context's frequency is the sum of the counts of the rows that fill it.
    """
    total, length = np.zeros(len(words)), np.count_nonzero(words != NO_WORD, axis=1)
    contexts = (_contexts(words, count, place) for place in range(words.shape[1]))
    log_ratios = _log_ratios(*end_to_end(contexts, int(length.sum())))
    low = 0
    for column in words.T:
        rows = np.flatnonzero(column != NO_WORD)
        total[rows] += log_ratios[low : low + len(rows)]
        low += len(rows)
    ratio: Floats = np.exp(total / length)
    return ratio


def _contexts(words: Ints, count: Ints, place: int) -> tuple[Ints, Ints, Ints]:
    """For each row with a word at this place: that word, the row's count, and its context's frequency."""
    rows = np.flatnonzero(words[:, place] != NO_WORD)
    keys = np.empty(len(rows), np.int64)
    for block in blocks(len(rows)):
        blanked = words[rows[block]]
        blanked[:, place] = ANY_WORD
        keys[block] = keys_of(blanked)
    order = np.argsort(keys)
    bounds, frequency = run_bounds(keys[order]), np.empty(len(rows), np.int32)
    frequency[order] = np.repeat(np.diff(bounds_of(count[rows[order]])[bounds]), np.diff(bounds))
    return words[rows, place], count[rows], frequency


def _log_ratios(filler: Ints, count: Ints, context_count: Ints) -> Floats:
    """The logarithm of each context's rank by frequency over its rank by count, among those of its filler."""
    logs = np.empty(len(filler))
    # A few fillers at a time, as sorting all would take many times their room.
    for low, high in split_groups(bounds_of(np.bincount(filler)), len(filler) // _RANKED_IN_PARTS + 1):
        own = positions_within(filler, low, high)
        logs[own] = np.log(_ranks(filler[own], context_count[own]) / _ranks(filler[own], count[own]))
    return logs


def _ranks(group: Ints, value: Ints) -> Floats:
    """Each value's rank in its group, from 1 for the largest. Ties share the middle of their ranks."""
    key = (group.astype(np.int64) << 32) - value
    order = np.argsort(key)
    ties = run_bounds(key[order])
    ranks = np.empty(len(order))
    ranks[order] = np.repeat((ties[:-1] + ties[1:] + 1) / 2, np.diff(ties))
    return ranks - bounds_of(np.bincount(group))[group]
