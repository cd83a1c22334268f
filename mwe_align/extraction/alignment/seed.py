"""Seeding: the chains of words that reach the minimum count, each with all its occurrences."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.extraction.index import InvertedIndex, LemmaRange
from mwe_align.extraction.lemmas import passes_filters
from mwe_align.kernels.seeds import extend_seeds
from mwe_align.patterns.pattern import NO_WORD


@dataclass(frozen=True)
class Seeds:
    """Chains of one length. Chain k occurs at `spans[low[k]:high[k]]`, as (first, last) positions."""

    words: Ints  # padded with NO_WORD
    counts: Ints  # in the whole corpus, overlapping occurrences too
    low: Ints
    high: Ints
    spans: Ints

    def __getitem__(self, rows: Ints | Flags) -> "Seeds":
        return Seeds(self.words[rows], self.counts[rows], self.low[rows], self.high[rows], self.spans)


def find_seeds(index: InvertedIndex, lemma_range: LemmaRange, max_gap: int) -> Iterator[Seeds]:
    """The chains that start with a lemma of the range and pass the paper's filters, a length at a time.

    Up to `max_gap` words may stand between two of a chain's: `take it into account` has `take into account`.
    """
    first_words, longest = np.arange(*lemma_range), index.settings.width
    first = _single_words(index, first_words[index.lemmas.may_start[first_words]], longest)
    for seeds in _lengthened(index, first, longest, max_gap):
        yield seeds[passes_filters(seeds.words, index.lemmas)]


def find_ngrams(index: InvertedIndex, first_words: Ints, longest: int, width: int) -> list[Seeds]:
    """The chains without gaps that start with these lemmas, for each length from 1, padded to `width`."""
    first = _single_words(index, first_words, width)
    return [first, *_lengthened(index, first, longest, 0)]


def _single_words(index: InvertedIndex, lemmas: Ints, width: int) -> Seeds:
    positions, bounds = index.positions_of(lemmas)
    words = np.full((len(lemmas), width), NO_WORD, np.int32)
    words[:, 0] = lemmas
    return Seeds(words, index.lemmas.count[lemmas], bounds[:-1], bounds[1:], np.column_stack([positions] * 2))


def _lengthened(index: InvertedIndex, first: Seeds, longest: int, max_gap: int) -> Iterator[Seeds]:
    words, bounds, spans, lemmas = first.words, np.append(0, first.high), first.spans, index.lemmas
    stream = index.seeding().general, index.seeding().skips, index.words.weight
    for place in range(1, longest):
        longer = extend_seeds(stream, bounds, spans, lemmas.min_count, lemmas.frequent, max_gap)
        words, bounds, spans = words[longer.parents], longer.bounds, longer.spans
        words[:, place] = longer.words
        yield Seeds(words, longer.counts, bounds[:-1], bounds[1:], spans)
