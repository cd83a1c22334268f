"""Association measures, from counts. Rows are patterns; `size` is the number of words in the corpus."""

import numpy as np

from mwe_align.base.arrays import Floats, Ints


def pmi(count: Ints, word_counts: Ints, size: int) -> Floats:
    """Pointwise mutual information, log2(observed / expected). `word_counts` is padded with 0."""
    expected = np.log2(np.where(word_counts > 0, word_counts / size, 1)).sum(axis=1)
    bits: Floats = np.log2(count / size) - expected
    return bits


def tmi(count: Ints, word_counts: Ints, size: int) -> Floats:
    """Deane's single-cell total mutual information."""
    return count / size * pmi(count, word_counts, size)


def t_score(count: Ints, word_counts: Ints, size: int) -> Floats:
    """(observed - expected) / sqrt(observed)."""
    score: Floats = np.sqrt(count) * (1 - np.exp2(-pmi(count, word_counts, size)))
    return score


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


def deviation_of_proportions(counts: Ints, sizes: Ints) -> Floats:
    """Gries's DP of each row of counts in a corpus's parts: 0 if they go by the parts' sizes, up to 1."""
    observed = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    deviation: Floats = np.abs(observed - sizes / max(sizes.sum(), 1)).sum(axis=1) / 2
    return deviation
