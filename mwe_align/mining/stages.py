"""Runs the stages of mining in order."""

from dataclasses import dataclass

import numpy as np

from mwe_align.arrays import Ints
from mwe_align.corpus import Corpus
from mwe_align.mining.candidates import find_candidates
from mwe_align.mining.kinds import classify
from mwe_align.mining.pool import Pool, build_pool
from mwe_align.mining.prune import Verdict, prune
from mwe_align.mining.table import Candidates
from mwe_align.parallel import Workers
from mwe_align.settings import Mining


@dataclass(frozen=True)
class Mined:
    """Every candidate that passed the paper's filters, and what pruning made of it."""

    settings: Mining
    pool: Pool
    table: Candidates
    kinds: Ints
    verdict: Ints
    cause: Ints  # the candidate behind a verdict, or -1

    @property
    def kept(self) -> Ints:
        return np.flatnonzero(self.verdict == Verdict.KEPT)


def mine(corpus: Corpus, settings: Mining, workers: Workers) -> Mined:
    pool = build_pool(corpus, settings)
    table = find_candidates(pool, settings, workers)
    kinds = classify(pool, table)
    if settings.unpruned:
        return Mined(settings, pool, table, kinds, np.full(len(table), Verdict.KEPT), np.full(len(table), -1))
    return Mined(settings, pool, table, kinds, *prune(pool, table, kinds))
