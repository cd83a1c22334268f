"""Pointwise mutual information, the one measure that pruning needs as well as ranking."""

import numpy as np

from mwe_align.base.arrays import Floats, Ints


def pmi(count: Ints, word_counts: Ints, size: int) -> Floats:
    """log2(observed / expected). `word_counts` has a column for each word, padded with 0."""
    expected = np.log2(np.where(word_counts > 0, word_counts / size, 1)).sum(axis=1)
    bits: Floats = np.log2(count / size) - expected
    return bits
