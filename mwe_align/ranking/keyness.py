"""How much more typical an expression is of one corpus than of another."""

from dataclasses import replace

import numpy as np

from mwe_align.base.arrays import Floats
from mwe_align.base.settings import Mining
from mwe_align.kernels.search import ANY_OWNER
from mwe_align.mining.stages import Mined
from mwe_align.mining.store import Store, count_any
from mwe_align.patterns.pattern import NO_WORD, Patterns

SMOOTHING = 1.0  # per million words
_ABSENT = ANY_OWNER - 1


def reference_settings(settings: Mining) -> Mining:
    """How a reference corpus must be stored, so that rare words count too."""
    return replace(settings, min_count=1)


def keyness(mined: Mined, reference: Store) -> Floats:
    """For each kept candidate, its frequency per million here over that in the reference.

    Both are smoothed, as in Kilgarriff's "simple maths".
    """
    table, ids = mined.table[mined.kept], reference.lemmas.ids
    translation = [ids.get(lemma, _ABSENT) for lemma in mined.lemmas.strings[: mined.lemmas.frequent]]
    words = np.array([*translation, NO_WORD], np.int32)[table.words]
    possible = (words != _ABSENT).all(axis=1)
    count = mined.joined_counts(reference.lemmas)[mined.kept]
    count[possible] += count_any(reference, Patterns(words, table.slots)[possible], any_order=True)
    here = 1e6 * table.count / max(mined.lemmas.size, 1)
    there = 1e6 * count / max(reference.lemmas.size, 1)
    return (here + SMOOTHING) / (there + SMOOTHING)
