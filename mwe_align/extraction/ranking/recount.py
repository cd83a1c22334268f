"""Counts patterns that mining did not propose: the parts of expressions, or those of another corpus."""

from collections.abc import Iterator

import numpy as np

from mwe_align.base.arrays import Ints, positions_with
from mwe_align.base.parallel import Workers
from mwe_align.extraction.candidates import Candidates
from mwe_align.extraction.index import InvertedIndex, LemmaRange, partitions_of
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.mining.count import counts_of
from mwe_align.kernels.links import IS_POSSESSIVE
from mwe_align.kernels.search import ANY_WORD
from mwe_align.patterns.matcher import Matcher
from mwe_align.patterns.pattern import NO_WORD, Patterns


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
    """For each length from 3 and each place in it: those rows, the place, and the other places as bits."""
    lengths = patterns.length
    for length in range(3, patterns.words.shape[1] + 1):
        rows = np.flatnonzero(lengths == length)
        yield from ((rows, place, (1 << length) - 1 - (1 << place)) for place in range(length))


def reductions(table: Candidates) -> Patterns:
    """Each pattern of three words or more without each of its words: `a b c` gives `b c`, `a ? c`, `a b`."""
    patterns = table.patterns
    parts = (keep_words(patterns[rows], kept) for rows, _, kept in _places(patterns))
    return Patterns.join([patterns[:0], *parts])


def by_word(table: Candidates, counts: Ints) -> Ints:
    """The counts of the table's `reductions`, as [row, word that is left out]."""
    without_word, low = np.zeros(table.words.shape, np.int32), 0
    for rows, place, _ in _places(table.patterns):
        without_word[rows, place] = counts[low : low + len(rows)]
        low += len(rows)
    return without_word


def distinct_patterns(patterns: Patterns) -> tuple[Patterns, Ints, Ints]:
    """Each pattern once: those of two words or more, sorted by their first, and the lemmas of the others.

    Also returns the place of each given pattern among those two, end to end.
    """
    _, first, inverse = np.unique(patterns.identities(), return_index=True, return_inverse=True)
    is_single = patterns.words[first, 1] == NO_WORD
    order = np.lexsort((patterns.words[first, 0], is_single))
    longer, single = np.split(first[order], [np.count_nonzero(~is_single)])
    return patterns[longer], patterns.words[single, 0], np.argsort(order).astype(np.int32)[inverse]


def count_in(index: InvertedIndex, workers: Workers, patterns: Patterns, any_order: bool) -> Ints:
    """Count the longer ones of `distinct_patterns`. Reordered matches count only with `any_order`."""
    first_words = patterns.words[:, 0].copy()

    def job(index: InvertedIndex, lemma_range: LemmaRange) -> Ints:
        own = slice(*first_words.searchsorted(np.array(lemma_range, first_words.dtype)))
        return counts_of(index, patterns[own], any_order)

    counts = np.concatenate(index.map_ranges(job, partitions_of(index.occurrences), workers, "counting"))
    counts = np.pad(counts, (0, len(patterns) - len(counts)))  # for any that start with a rare POSSESSIVE
    # A part such as `one's own` starts at every possessive, whichever range its lemma is in.
    if (is_owned := first_words == index.lemmas.possessive).any() and not index.settings.frames:
        matcher, words = Matcher(patterns[is_owned], index.lemmas.possessive), index.words
        counts[is_owned] = matcher.count_in_order(words, positions_with(words.links, IS_POSSESSIVE))
    return counts


def as_given(distinct: tuple[Patterns, Ints, Ints], counts: Ints, lemmas: Lemmas) -> Ints:
    """The count of each pattern that `distinct_patterns` was given, from the result of `count_in`."""
    _, single, places = distinct
    return np.append(counts, lemmas.count[single])[places]
