"""Mining, in the order of the paper: seed, align, repair, group, star-align, count, prune.

`find_candidates` takes one range of first lemmas as far as counting, and `_mine_phrases` runs it on all
ranges and prunes. Each job runs where the store has its rows.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints, firsts
from mwe_align.base.errors import notices
from mwe_align.base.futures import Future, PartitionedTable, ready
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Mining
from mwe_align.extraction.alignment.consistent import align_everything, consistent_sets
from mwe_align.extraction.alignment.seed import find_ngrams, find_seeds
from mwe_align.extraction.alignment.star import star_patterns
from mwe_align.extraction.candidates import BRIEF, Candidates
from mwe_align.extraction.driver.mined import Mined, Texts
from mwe_align.extraction.driver.store import LocalStore, Store
from mwe_align.extraction.frames.aligning import align_frames, is_frame
from mwe_align.extraction.frames.matching import count_frames, merge_frames, strongest_frames
from mwe_align.extraction.frames.seeding import TAG_SAMPLE, frame_seeds, rates_after_tags
from mwe_align.extraction.index import InvertedIndex, LemmaRange
from mwe_align.extraction.lemmas import Lemmas, passes_filters
from mwe_align.extraction.mining.count import count_candidates, count_words
from mwe_align.extraction.mining.fixing import fix_what_never_varies
from mwe_align.extraction.mining.function_words import LONGEST, function_words
from mwe_align.extraction.mining.kinds import listed_kinds, with_joined_verbs
from mwe_align.extraction.mining.linked import linked_patterns
from mwe_align.extraction.mining.prune import prune, soft_filter
from mwe_align.extraction.ranking import recount
from mwe_align.extraction.spelling.alike import drop_alike, name_hashes, pattern_hashes, sharing_a_name
from mwe_align.patterns.pattern import Patterns, keys_of
from mwe_align.text.corpus import Corpus


def mine(
    corpus: Corpus, settings: Mining, workers: Workers, first_words: Collection[str] | None = None
) -> Mined:
    """Find, count and prune the candidates of a corpus: its frames if the settings say so.

    With `first_words`, only patterns that start with one of these lemmas are found. Their words, slots and
    counts are those of a whole run, but one may be kept that a whole run drops for a row with another start.
    """
    store = LocalStore(corpus, settings, workers)
    if first_words is None:
        return mine_store(store)
    ids, frequent = store.lemmas.ids, store.lemmas.frequent
    wanted = sorted({ids[word] for word in first_words if ids.get(word, frequent) < frequent})
    store.partitions = [[(lemma, lemma + 1)] for lemma in wanted] or [[(0, 0)]]
    return _mine_phrases(store, may_fall_back=False)


def mine_store(store: Store, holding: int | None = None) -> Mined:
    """`mine`, for a corpus that is in a Store already.

    With `holding`, only the phrases that have this lemma seed frames.
    """
    return _mine_frames(store, holding) if store.settings.frames else _mine_phrases(store)


def find_candidates(
    index: InvertedIndex, lemma_range: LemmaRange, method: str = "align", shared: Ints | None = None
) -> tuple[Candidates, Ints, Ints]:
    """The counted candidates that start with a lemma of the range. `shared` is from `align_everything`.

    Also returns rows of (count, then the words) for the frequent n-grams, which ranking needs, and how many
    patterns alignment found.
    """
    lemmas, settings = index.lemmas, index.settings
    if settings.is_frequency_list:  # which needs no phrase
        lemma_range = lemma_range[0], lemma_range[0]
    aligned = list(_align(index, lemma_range, method, shared))
    ngrams = find_ngrams(index, np.arange(*lemma_range), LONGEST, max(settings.width, LONGEST))
    found = list(aligned)
    if not settings.unpruned:  # add what the paper's filters refuse, and what seldom stands in its own order
        found += [*function_words(index, ngrams), *linked_patterns(index, lemma_range, ngrams)]
    words = np.concatenate([each.words[:, : settings.width] for each in found])
    patterns = Patterns(words, np.concatenate([each.slots for each in found]))
    # Of two patterns with the same words, the earlier one rests on more of their occurrences.
    table = count_candidates(index, patterns[firsts(keys_of(words))])
    if lemmas.tagged and not settings.unpruned:
        table = fix_what_never_varies(table, index)
    counted = [np.column_stack([each.counts, each.words[:, :LONGEST]]) for each in ngrams[1:]]
    return table, np.vstack(counted, dtype=np.int32), np.array([sum(map(len, aligned))])


def _align(
    index: InvertedIndex, lemma_range: LemmaRange, method: str, shared: Ints | None
) -> Iterator[Patterns]:
    """The patterns that alignment finds: first those with their seed's words, then those with more."""
    lemmas, longer = index.lemmas, []
    for seeds in find_seeds(index, lemma_range, 0 if method == "ngram" else index.settings.gaps.max_gap):
        if method == "ngram":
            yield Patterns(seeds.words, np.zeros(len(seeds.words), np.int32))
            continue
        sets = consistent_sets(index, seeds, shared)  # align, repair and group
        patterns = star_patterns(index, sets)
        unchanged = (patterns.words == sets.words).all(axis=1)
        yield patterns[unchanged]
        is_sound = (patterns.words[:, 0] == sets.words[:, 0]) & (patterns.words < lemmas.frequent).all(axis=1)
        longer.append(patterns[~unchanged & is_sound & passes_filters(patterns.words, lemmas)])
    yield from longer


def _mine_phrases(store: Store, may_fall_back: bool = True) -> Mined:
    settings, lemmas = store.settings, store.future_lemmas
    found, ngrams = _find(store, may_fall_back)  # seed, align, repair, group, star-align and count
    pruned: Future[tuple[Ints, Ints]] = ready((np.zeros(0, np.uint8), np.zeros(0, np.int32)))
    if not settings.unpruned:  # by the counts without a separable verb's joined form
        pruned = store.submit(_prune, found.apply(soft_filter, lemmas).gather(), lemmas)
    parts = list(found.apply(with_joined_verbs, lemmas, settings).parts)
    del found
    if settings.min_length == 1:
        parts += store.map_ranges(count_words, "counting")
    candidates = PartitionedTable.of(store.submit, parts)
    table = candidates.apply(Candidates.only, *BRIEF).fetch()
    reason, cause = pruned.result()
    unseen = 0, len(table) - len(reason)  # the rows that pruning did not see are kept
    reason, cause = np.pad(reason, unseen), np.pad(cause, unseen, constant_values=-1)
    table = table.adding(reason=reason, cause=cause, listed_kind=table.kind)
    if settings.bundles:
        table = table.adding(score=table.count.astype(float))
    elif settings.min_length == 1:
        table = table.adding(listed_kind=candidates.apply(listed_kinds, lemmas).fetch())
    return Mined(store, table, candidates, ngrams)


def _find(store: Store, may_fall_back: bool) -> tuple[PartitionedTable[Candidates], list[Future[Ints]]]:
    """`find_candidates` for every range. If alignment finds only what is too long, n-grams take its place."""
    settings, shared = store.settings, None

    def run(method: str, label: str) -> list[list[Future[Any]]]:
        found = store.map_ranges(partial(find_candidates, method=method, shared=shared), label)
        return [[store.submit(itemgetter(place), each) for each in found] for place in range(3)]

    if settings.exhaustive and settings.method == "align":
        assert isinstance(store, LocalStore)
        shared = align_everything(store.index, store.workers)
    tables, ngrams, aligned = run(settings.method, "aligning")
    # With a strict --min-score, it may be the flag that left nothing.
    may_fall_back &= settings.method == "align" and settings.min_score <= Mining.min_score
    has_ngrams = (store.submit(_has_ngrams, each, store.future_lemmas).result() for each in ngrams)
    if may_fall_back and not any(each.result().any() for each in aligned) and any(has_ngrams):
        notices.warning(
            "the sentences share only stretches longer than an expression, so these are listed in pieces; "
            "--frames lists such templates whole"
        )
        tables, ngrams, _ = run("ngram", "counting")
    return PartitionedTable.of(store.submit, tables), ngrams


def _has_ngrams(ngrams: Ints, lemmas: Lemmas) -> bool:
    return bool(passes_filters(ngrams[:, 1:], lemmas).any())


def _prune(table: Candidates, lemmas: Lemmas) -> tuple[Ints, Ints]:
    """Just the new columns, since the result is fetched."""
    table = prune(table, lemmas)
    return table.reason, table.cause


def find_frames(
    index: InvertedIndex, lemma_range: LemmaRange, rates: Floats, holding: int | None
) -> Candidates:
    """The frames whose seeds start with a lemma of the range, not yet counted. See `frame_seeds`."""
    frames = align_frames(index, frame_seeds(index, lemma_range, rates, holding))
    return frames[is_frame(frames, index.lemmas)]


def _mine_frames(store: Store, holding: int | None) -> Mined:
    rates = store.sample(rates_after_tags, TAG_SAMPLE)
    found = store.map_ranges(partial(find_frames, holding=holding), "aligning", rates)
    counted = store.map_ranges(count_frames, "matching", store.submit(strongest_frames, *found))
    candidates = PartitionedTable.of(store.submit, [store.submit(merge_frames, store.settings, *counted)])
    table = candidates.apply(Candidates.only, *BRIEF, "reason", "cause", "score").fetch()
    return Mined(store, table.adding(listed_kind=table.kind), candidates, [])


def spelled(mined: Mined, rows: Ints, is_likely: Flags | None = None) -> tuple[Mined, Texts]:
    """Spell some kept rows, and drop each that is written like another of them. See `drop_alike`."""
    printed = mined.spell(rows)
    if mined.settings.unpruned:
        return mined, printed
    # Few rows share a name, so hashes find those whose texts are worth fetching.
    of_expressions = printed.apply(name_hashes)
    of_patterns = mined.column(rows, pattern_hashes, mined.store.future_lemmas, mined.settings)
    suspects = sharing_a_name(of_expressions.fetch(), of_patterns)
    names = printed[suspects].fetch().tolist(), mined.pattern_texts(rows[suspects])
    is_likely = np.ones(len(rows), np.bool_) if is_likely is None else is_likely
    return replace(mined, table=drop_alike(mined.table, rows[suspects], is_likely[suspects], *names)), printed


def count_patterns(store: Store, patterns: Future[Patterns], any_order: bool = False) -> Future[Ints]:
    """Begin to count any patterns: they may repeat, and may be single words. See `recount.count_in`."""
    distinct = store.submit(recount.distinct_patterns, patterns)
    longer = store.submit(itemgetter(0), distinct)
    counts = store.add_up(partial(recount.count_in, any_order=any_order), longer)
    return store.submit(recount.as_given, distinct, counts, store.future_lemmas)


def count_without_word(store: Store, phrases: PartitionedTable[Candidates]) -> PartitionedTable[Ints]:
    """Begin to count the column `without_word` of these rows."""
    patterns = phrases.apply(Candidates.only, "words", "slots").gather()
    counts = count_patterns(store, store.submit(recount.reductions, patterns))
    by_word = store.submit(recount.by_word, patterns, counts)
    return PartitionedTable.of(store.submit, [by_word], [len(phrases)])
