"""Counts any patterns in a Store, once mining is over: the parts of expressions, or another corpus's."""

from collections.abc import Iterator
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Ints, positions_with
from mwe_align.base.held import Held, HeldRows
from mwe_align.base.parallel import Workers
from mwe_align.extraction.mining.count import count_frames, count_patterns
from mwe_align.extraction.mining.lemmas import Lemmas
from mwe_align.extraction.mining.pool import Pool
from mwe_align.extraction.mining.shares import Share, buckets_of
from mwe_align.extraction.mining.store import Store
from mwe_align.extraction.mining.table import Candidates
from mwe_align.kernels.links import IS_POSSESSIVE
from mwe_align.kernels.search import ANY_WORD
from mwe_align.patterns.matcher import TrieMatcher
from mwe_align.patterns.pattern import NO_WORD, Patterns


class _Asked(NamedTuple):
    """Some patterns, each once."""

    longer: Patterns  # those of two words or more, sorted by their first
    single: Ints  # the lemmas of the others
    places: Ints  # of each pattern as it was given, among `longer` and then `single`


def count_any(store: Store, patterns: Patterns, any_order: bool = False) -> Ints:
    """The count of each pattern. They may repeat, and may be single words.

    Reordered matches count only with `any_order`.
    """
    return _count_held(store, store.start(Patterns, patterns.words, patterns.slots), any_order).result()


def count_reductions(store: Store, rows: HeldRows[Candidates]) -> HeldRows[Ints]:
    """Begin to count each pattern of three words or more without its word i, in order, for column i."""
    patterns = rows.apply(attrgetter("patterns")).gather()
    counts = _count_held(store, store.start(_reductions, patterns), False)
    return HeldRows.of(store.start, [store.start(_by_place, patterns, counts)], [len(rows)])


def keep_words(patterns: Patterns, kept: int) -> Patterns:
    """The patterns with only the words whose bits are set in `kept`. All must be of one length.

    A word dropped from an end takes its slot with it. One dropped from the inside leaves room for any word.
    """
    first, end = (kept & -kept).bit_length() - 1, kept.bit_length()
    words = np.full_like(patterns.words, NO_WORD)
    for place in range(first, end):
        words[:, place - first] = patterns.words[:, place] if kept >> place & 1 else ANY_WORD
    return Patterns(words, patterns.slots >> first & (1 << end - first - 1) - 1)


def _places(patterns: Patterns) -> Iterator[tuple[Ints, int, int]]:
    """The rows of each length from three on, once for each place, with the bits of all the other places."""
    lengths = patterns.length
    for length in range(3, patterns.words.shape[1] + 1):
        rows = np.flatnonzero(lengths == length)
        yield from ((rows, place, (1 << length) - 1 - (1 << place)) for place in range(length))


def _reductions(patterns: Patterns) -> Patterns:
    return Patterns.join(
        [patterns[:0], *(keep_words(patterns[rows], kept) for rows, _, kept in _places(patterns))]
    )


def _by_place(patterns: Patterns, counts: Ints) -> Ints:
    by_place, low = np.zeros(patterns.words.shape, np.int32), 0
    for rows, place, _ in _places(patterns):
        by_place[rows, place] = counts[low : low + len(rows)]
        low += len(rows)
    return by_place


def _count_held(store: Store, patterns: Held[Patterns], any_order: bool) -> Held[Ints]:
    asked = store.start(_distinct, patterns)
    counts = store.add_up(partial(_count_in, any_order=any_order), store.start(attrgetter("longer"), asked))
    return store.start(_as_given, asked, counts, store.held_lemmas)


def _distinct(patterns: Patterns) -> _Asked:
    _, first, inverse = np.unique(patterns.keys, return_index=True, return_inverse=True)
    is_single = patterns.words[first, 1] == NO_WORD
    order = np.lexsort((patterns.words[first, 0], is_single))
    longer, single = np.split(first[order], [np.count_nonzero(~is_single)])
    return _Asked(patterns[longer], patterns.words[single, 0], np.argsort(order).astype(np.int32)[inverse])


def _count_in(pool: Pool, workers: Workers, patterns: Patterns, any_order: bool) -> Ints:
    first_words = patterns.words[:, 0].copy()

    def job(pool: Pool, share: Share) -> Ints:
        own = patterns[slice(*first_words.searchsorted(np.array(share, first_words.dtype)))]
        return count_frames(pool, own) if pool.settings.frames else count_patterns(pool, own, any_order)

    counts = np.concatenate(pool.map_shares(job, buckets_of(pool.occurrences), workers, "counting"))
    counts = np.pad(counts, (0, len(patterns) - len(counts)))  # for any that start with a rare POSSESSIVE
    # A part such as `one's own` starts at every possessive, whichever share its lemma is in.
    if (is_owned := first_words == pool.lemmas.possessive).any() and not pool.settings.frames:
        matcher = TrieMatcher(patterns[is_owned], pool.lemmas.possessive)
        counts[is_owned] = matcher.count_in_order(pool.words, positions_with(pool.words.links, IS_POSSESSIVE))
    return counts


def _as_given(asked: _Asked, counts: Ints, lemmas: Lemmas) -> Ints:
    return np.append(counts, lemmas.count[asked.single])[asked.places]
