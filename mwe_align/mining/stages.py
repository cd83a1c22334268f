"""Runs the stages of mining in order."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Mining
from mwe_align.mining.candidates import mine_share
from mwe_align.mining.consistent import align_everything
from mwe_align.mining.kinds import classify
from mwe_align.mining.lemmas import Lemmas
from mwe_align.mining.prune import Verdict, prune
from mwe_align.mining.store import LocalStore, Store
from mwe_align.mining.table import Candidates
from mwe_align.patterns.pattern import Pattern
from mwe_align.text.corpus import Corpus


@dataclass(frozen=True)
class Mined:
    """Every candidate that passed the paper's filters, and what pruning made of it."""

    settings: Mining
    store: Store
    table: Candidates  # no two rows have the same words
    ngrams: Ints  # see `count_ngrams`
    kinds: Ints
    verdict: Ints
    cause: Ints  # the candidate behind a verdict, or -1

    @property
    def lemmas(self) -> Lemmas:
        return self.store.lemmas

    @cached_property
    def kept(self) -> Ints:
        """The rows of the table that pruning kept."""
        return np.flatnonzero(self.verdict == Verdict.KEPT)


def mine(
    corpus: Corpus, settings: Mining, workers: Workers, first_words: Collection[str] | None = None
) -> Mined:
    """Find, count, classify and prune the candidates of a corpus.

    With `first_words`, only patterns that start with one of these lemmas are found. Their words, slots and
    counts are those of a whole run, but a verdict may lack its cause.
    """
    store = LocalStore(corpus, settings, workers)
    job = partial(mine_share, settings=settings)
    if settings.exhaustive and settings.method == "align":
        job = partial(job, aligned_keys=align_everything(store.pool, settings, workers))
    if first_words is None:
        return _judge(store, settings, store.map_shares(job, "aligning"))
    ids, frequent = store.lemmas.ids, store.lemmas.frequent
    wanted = sorted({ids[word] for word in first_words if ids.get(word, frequent) < frequent})
    shares = [(lemma, lemma + 1) for lemma in wanted] or [(0, 0)]
    return _judge(store, settings, [job(store.pool, share) for share in shares])


def mine_store(store: Store, settings: Mining) -> Mined:
    """`mine`, for a corpus that is in a Store already, such as one on a cluster."""
    return _judge(store, settings, store.map_shares(partial(mine_share, settings=settings), "aligning"))


def _judge(store: Store, settings: Mining, found: list[tuple[Candidates, Ints]]) -> Mined:
    table, ngrams = Candidates.join([part for part, _ in found]), np.vstack([part for _, part in found])
    found.clear()
    kinds = classify(store.lemmas, table)
    if settings.unpruned:
        verdicts = np.full(len(table), Verdict.KEPT), np.full(len(table), -1)
    else:
        verdicts = prune(store.lemmas, table, kinds, store.workers)
    return Mined(settings, store, table, ngrams, kinds, *verdicts)


def expressions_of(mined: Mined, rows: Ints) -> list[str]:
    """The printed form of the candidates in these rows."""
    return mined.store.expressions(mined.table[rows], mined.kinds[rows])


def pattern_at(mined: Mined, row: int) -> Pattern:
    """The pattern of the candidate in this row."""
    words = mined.table.words[row, : mined.table.length[row]].tolist()
    return Pattern(tuple(mined.lemmas.strings[word] for word in words), int(mined.table.slots[row]))
