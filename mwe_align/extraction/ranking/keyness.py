"""How much more typical an expression is of one corpus than of another."""

from dataclasses import replace

import numpy as np

from mwe_align.base.arrays import Floats, Ints
from mwe_align.base.settings import Mining
from mwe_align.extraction.mining.mined import Mined
from mwe_align.extraction.mining.recount import count_any
from mwe_align.extraction.mining.store import Store
from mwe_align.kernels.search import ANY_POSSESSIVE
from mwe_align.patterns.pattern import NO_WORD, Patterns

SMOOTHING = 1.0  # per million words
FOR_ZERO = 0.5  # occurrences, so that a log ratio is finite
_ABSENT = ANY_POSSESSIVE - 1


def reference_settings(settings: Mining) -> Mining:
    """How a reference corpus must be stored, so that rare words count too."""
    return replace(settings, min_count=1)


def compare(mined: Mined, reference: Store) -> dict[str, Ints | Floats]:
    """`keyness_columns` for the kept candidates."""
    table, ids = mined.table[mined.kept], reference.lemmas.ids
    translation = [ids.get(lemma, _ABSENT) for lemma in mined.lemmas.strings[: mined.lemmas.frequent]]
    words = np.array([*translation, NO_WORD], np.int32)[table.words]
    possible = (words != _ABSENT).all(axis=1)
    count = np.zeros(len(mined.table), np.int64)
    count[list(mined.joined)] = reference.lemmas.verb_counts(mined.joined.values())
    count = count[mined.kept]
    count[possible] += count_any(reference, Patterns(words, table.slots)[possible], any_order=True)
    return keyness_columns(table.count, max(mined.lemmas.size, 1), count, max(reference.lemmas.size, 1))


def keyness_columns(
    count: Ints, size: int, reference_count: Ints, reference_size: int
) -> dict[str, Ints | Floats]:
    """The columns that `--reference` adds, from the counts in two corpora of so many words.

    They are Kilgarriff's "simple maths", Rayson and Garside's log-likelihood, and Hardie's log ratio.
    """
    here, there = 1e6 * count / size, 1e6 * reference_count / reference_size
    in_both = 1e6 * (count + reference_count) / (size + reference_size)
    loglik = 2 * (_surprise(count, here / in_both) + _surprise(reference_count, there / in_both))
    ratio = np.maximum(count, FOR_ZERO) * reference_size / (np.maximum(reference_count, FOR_ZERO) * size)
    return {
        "keyness": (here + SMOOTHING) / (there + SMOOTHING),
        "reference_count": reference_count,
        "per_million": here,
        "reference_per_million": there,
        "keyness_loglik": np.maximum(loglik, 0),  # rounding may leave a trace below it
        "log_ratio": np.log2(ratio),
    }


def _surprise(count: Ints, over_expected: Floats) -> Floats:
    nats: Floats = np.log(np.where(count > 0, over_expected, 1.0)) * count.astype(np.float64)
    return nats
