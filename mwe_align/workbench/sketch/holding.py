"""The listed expressions and frames that hold a word.

Only the sentences with the word are mined. They have every occurrence of such a row, so its count is exact.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mwe_align.base.arrays import Ints, run_bounds
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import FRAME_KIND, Mining
from mwe_align.extraction.driver.mined import Mined
from mwe_align.extraction.driver.mining import mine_store, spelled
from mwe_align.extraction.driver.store import LocalStore
from mwe_align.extraction.measures import log_dice
from mwe_align.extraction.mining.prune import PruneReason
from mwe_align.extraction.words import as_sentences, mined_words
from mwe_align.patterns.matcher import Matcher
from mwe_align.patterns.words import Words
from mwe_align.text.corpus import Corpus
from mwe_align.workbench.sketch.collocates import Collocation
from mwe_align.workbench.sketch.node import POS_OF_TAG, sentences_with

EXPRESSION = "expression"  # in place of a relation, as FRAME_KIND is


def rows_holding(
    corpus: Corpus, spellings: Sequence[Sequence[int]], pos: int, settings: Mining, workers: Workers
) -> Iterator[Collocation]:
    """Those that no soft filter marks. `spellings` is a result of `lemmas_behind`."""
    keys: dict[tuple[str, str], int] = {}  # `stronger and strongest` is found twice
    for parts in spellings:
        for row in _holding(corpus, parts, pos, settings, workers):
            yield row._replace(key=keys.setdefault((row.relation, row.text), len(keys)))


def _holding(
    corpus: Corpus, parts: Sequence[int], pos: int, settings: Mining, workers: Workers
) -> Iterator[Collocation]:
    lemmas, words = mined_words(corpus, settings, workers, sentences=sentences_with(corpus, [parts[-1]]))
    ids = np.array([lemmas.ids[corpus.lemmas.strings[part]] for part in parts])
    if ids.max() >= lemmas.frequent:
        return
    of_frames = LocalStore(corpus, replace(settings, frames=True), workers, (lemmas, as_sentences(words)))
    frames = workers.start(lambda: mine_store(of_frames, holding=ids[-1]))
    phrases = mine_store(LocalStore(corpus, settings, workers, (lemmas, words)))
    yield from _collocations(EXPRESSION, words, phrases, ids, pos)
    yield from _collocations(FRAME_KIND, words, frames(), ids, pos)


def _collocations(relation: str, words: Words, mined: Mined, ids: Ints, pos: int) -> Iterator[Collocation]:
    table, lemmas = mined.table, mined.lemmas
    holds = np.all([(table.words == each).any(axis=1) for each in ids], axis=0) & (table.length > len(ids))
    if len(ids) == 1:
        holds &= ((table.words == ids[0]) & (POS_OF_TAG[table.tags] == pos)).any(axis=1)
    rows = np.intersect1d(np.flatnonzero(holds), mined.kept)
    rows = rows[spelled(mined, rows)[0].table.reason[rows] == PruneReason.KEPT] if len(rows) else rows
    if not len(rows):
        return
    table = table[rows]
    patterns = [mined.pattern(row) for row in rows.tolist()]
    matches = Matcher.of(patterns, lemmas.strings).find(words)
    matches = matches[np.lexsort((matches.positions[:, 0], matches.reordered, matches.pattern))]
    tokens = np.split(words.token[np.sort(matches.positions)], run_bounds(matches.pattern)[1:-1])
    scores = log_dice(table.count, lemmas.word_counts(table)).tolist()
    for at, text in enumerate(mined.expressions(rows)):
        yield Collocation(relation, at, text, int(table.count[at]), {"logdice": scores[at]}, tokens[at])
