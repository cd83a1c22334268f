"""Runs the stages of mining in order. Each job runs where the store has its rows."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.errors import notices
from mwe_align.base.held import Held, HeldRows
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Mining
from mwe_align.extraction.mining.alike import without_alike
from mwe_align.extraction.mining.candidates import Found, mine_share
from mwe_align.extraction.mining.consistent import align_everything
from mwe_align.extraction.mining.kinds import Kind, classify, joined_lemmas
from mwe_align.extraction.mining.lemmas import Lemmas, passes_filters
from mwe_align.extraction.mining.mined import Mined
from mwe_align.extraction.mining.prune import Judged, Verdict, judge, prune
from mwe_align.extraction.mining.recount import count_reductions
from mwe_align.extraction.mining.single_words import count_words
from mwe_align.extraction.mining.store import LocalStore, Store
from mwe_align.extraction.mining.stream import gaps_of
from mwe_align.extraction.mining.table import Candidates, Counted
from mwe_align.text.corpus import Corpus


def mine(
    corpus: Corpus, settings: Mining, workers: Workers, first_words: Collection[str] | None = None
) -> Mined:
    """Find, count, classify and prune the candidates of a corpus.

    With `first_words`, only patterns that start with one of these lemmas are found. Their words, slots and
    counts are those of a whole run, but a verdict may lack its cause.
    """
    store = LocalStore(corpus, settings, workers)
    if first_words is None:
        return mine_store(store)
    ids, frequent = store.lemmas.ids, store.lemmas.frequent
    wanted = sorted({ids[word] for word in first_words if ids.get(word, frequent) < frequent})
    store.buckets = [[(lemma, lemma + 1)] for lemma in wanted] or [[(0, 0)]]
    return _finished(_pruned(store, _aligned(store)))


def mine_store(store: Store, for_ranking: bool = False) -> Mined:
    """`mine`, for a corpus that is in a Store already.

    With `for_ranking`, a second core makes the counts that the ranking needs while the rows are spelled.
    """
    return _finished(_pruned(store, _find(store), for_ranking))


def _aligned(store: Store) -> list[Held[Found]]:
    settings, keys = store.settings, None
    if settings.exhaustive and settings.method == "align":
        assert isinstance(store, LocalStore)
        keys = align_everything(store.pool, settings, store.workers)
    return store.map_shares(partial(mine_share, settings=settings, aligned_keys=keys), "aligning")


def _find(store: Store) -> list[Held[Found]]:
    """Mine every share. If alignment finds only what is too long for an expression, list n-grams."""
    settings, found = store.settings, _aligned(store)
    is_strict = settings.min_score > Mining.min_score  # then it may be the flag that left nothing
    if settings.method == "ngram" or is_strict:
        return found
    if any(store.start(_has_aligned, each).result() for each in found):
        return found
    if not any(store.start(_has_ngrams, each, store.held_lemmas).result() for each in found):
        return found
    notices.warning(
        "the sentences share only stretches longer than an expression, so these are listed in pieces; "
        "--frames lists such templates whole"
    )
    return store.map_shares(partial(mine_share, settings=replace(settings, method="ngram")), "counting")


def _has_aligned(found: Found) -> bool:
    return bool(found.aligned.any())


def _has_ngrams(found: Found, lemmas: Lemmas) -> bool:
    return bool(passes_filters(found.ngrams[:, :3], lemmas).any())


class _Part(NamedTuple):
    """What was found in one bucket, once its rows have been looked at one by one."""

    candidates: Candidates
    judged: Judged
    ngrams: Ints


def _classified(found: Found, lemmas: Lemmas, settings: Mining) -> _Part:
    table = found.table
    judged = judge(lemmas, table, classify(lemmas, table).astype(np.uint8))
    # Pruning goes by the counts without a separable verb's joined form.
    joined = _joined(lemmas, table, judged.kind, settings)
    counts = np.zeros(len(table), np.int32)
    counts[list(joined)] = lemmas.verb_counts(joined.values())
    table = replace(table, count=table.count + counts, reordered=table.reordered + counts, joined=counts)
    return _Part(table, judged, found.ngrams)


def _joined(lemmas: Lemmas, table: Counted, kinds: Ints, settings: Mining) -> dict[int, str]:
    return joined_lemmas(lemmas, table, kinds) if gaps_of(settings).moves else {}


def _pruned(store: Store, found: list[Held[Found]], for_ranking: bool = False) -> Mined:
    settings = store.settings
    parts = [store.start(_classified, each, store.held_lemmas, settings) for each in found]
    found.clear()
    candidates, judged, ngrams = (_column(store, parts, name) for name in _Part._fields)
    verdicts = None if settings.unpruned else store.start(prune, store.held_lemmas, judged.gather())
    table, kinds = candidates.apply(Counted.counted).fetch(), judged.apply(attrgetter("kind")).fetch()
    del parts, judged
    verdict, cause = verdicts.result() if verdicts else _all_kept(len(table))
    mined = Mined(
        store, table, candidates, ngrams, kinds, verdict, cause, _joined(store.lemmas, table, kinds, settings)
    )
    if for_ranking:
        mined = replace(mined, reductions=count_reductions(store, candidates))
    return mined if settings.unpruned else without_alike(mined)


def _column(store: Store, parts: list[Held[_Part]], name: str) -> HeldRows[Any]:
    return HeldRows.whole(store.start, [store.start(attrgetter(name), part) for part in parts])


def _all_kept(size: int) -> tuple[Ints, Ints]:
    return np.full(size, Verdict.KEPT, np.uint8), np.full(size, -1, np.int32)


def _finished(phrases: Mined) -> Mined:
    mined = _with_words(phrases) if phrases.settings.min_length == 1 else phrases
    if not mined.settings.bundles:
        return mined
    return replace(
        mined, kinds=np.full(len(mined.table), Kind.BUNDLE), scores=mined.table.count.astype(float)
    )


def _with_words(phrases: Mined) -> Mined:
    """Add the single words. They change nothing in the rows of the phrases."""
    store = phrases.store
    words = HeldRows.whole(
        store.start, store.map_shares(partial(count_words, settings=store.settings), "counting")
    )
    verdict, cause = _all_kept(len(words))
    mined = replace(
        phrases,
        table=Counted.join([phrases.table, words.apply(Counted.counted).fetch()]),
        candidates=phrases.candidates.then(words),
        kinds=np.append(phrases.kinds, np.full(len(words), Kind.WORD, np.uint8)),
        verdict=np.append(phrases.verdict, verdict),
        cause=np.append(phrases.cause, cause),
        phrases=phrases,
    )
    return mined if phrases.settings.unpruned else without_alike(mined)
