"""How much more typical an expression is of one corpus than of another."""

from collections.abc import Callable

import numpy as np

from mwe_align.base.arrays import Floats, Ints
from mwe_align.base.settings import Mining
from mwe_align.extraction.candidates import Candidates, Features
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.mining.kinds import VERBAL, joined_counts
from mwe_align.kernels.search import ANY_POSSESSIVE
from mwe_align.patterns.pattern import NO_WORD, Needs, Patterns

SMOOTHING = 1.0  # per million words
FOR_ZERO = 0.5  # occurrences, so that a log ratio is finite
_ABSENT = ANY_POSSESSIVE - 1


def compare(
    table: Candidates, lemmas: Lemmas, settings: Mining, reference: Lemmas, count: Callable[[Patterns], Ints]
) -> Features:
    """`keyness_columns` for a table. `count` counts patterns, with the ids of `reference`, in that corpus."""
    translation = [reference.ids.get(lemma, _ABSENT) for lemma in lemmas.strings[: lemmas.frequent]]
    words = np.array([*translation, NO_WORD], np.int32)[table.words]
    possible = (words != _ABSENT).all(axis=1)
    there = joined_counts(table, lemmas, settings, reference).astype(np.int64)
    there[possible] += count(Patterns(words, table.slots, np.isin(table.kind, VERBAL) * Needs.VERB)[possible])
    return keyness_columns(table.count, max(lemmas.size, 1), there, max(reference.size, 1))


def keyness_columns(count: Ints, size: int, reference_count: Ints, reference_size: int) -> Features:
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
