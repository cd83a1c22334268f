"""How much more typical an expression is of one corpus than of another."""

import numpy as np

from mwe_align.arrays import Floats
from mwe_align.corpus import Corpus
from mwe_align.kernels.search import ANY_WORD
from mwe_align.match import NO_WORD, Patterns
from mwe_align.mining.count import count_patterns
from mwe_align.mining.pool import build_pool
from mwe_align.mining.stages import Mined
from mwe_align.parallel import Workers

SMOOTHING = 1.0  # per million words


def keyness(mined: Mined, reference: Corpus, workers: Workers) -> Floats:
    """Kilgarriff's simple maths, for each kept candidate: the ratio of smoothed frequencies per million."""
    table, other = mined.table[mined.kept], build_pool(reference, mined.settings)
    ids = {lemma: number for number, lemma in enumerate(other.lemmas.strings)}
    absent = ANY_WORD - 1
    translation = np.array([*(ids.get(lemma, absent) for lemma in mined.pool.lemmas.strings), NO_WORD], np.int32)
    words = translation[table.words]
    possible = (words != absent).all(axis=1)
    count = np.zeros(len(table))
    count[possible] = count_patterns(other, Patterns(words, table.slots)[possible], workers)
    here, there = 1e6 * table.count / max(mined.pool.size, 1), 1e6 * count / max(other.size, 1)
    return (here + SMOOTHING) / (there + SMOOTHING)
