"""The inverted index from lemma to positions, and how work on it is divided: by a pattern's first lemma."""

import copy
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import (
    Ints,
    bounds_of,
    expand_ranges,
    positions_with,
    positions_within,
    split_groups,
)
from mwe_align.base.parallel import Result, Workers, once
from mwe_align.base.rows import join_rows
from mwe_align.base.settings import Mining
from mwe_align.base.tags import Tag
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.words import mined_words
from mwe_align.kernels.links import ALWAYS, HEAD, IF_SLOT, IS_POSSESSIVE, TO_EARLIER, TO_LATER
from mwe_align.kernels.seeds import group_by_value
from mwe_align.kernels.stream import positions_by_lemma
from mwe_align.patterns.words import Words
from mwe_align.text.corpus import Corpus

RANGE_WORDS = 100_000  # a tenth of a second of work, so that Ctrl-C and progress bars get their turn
_PARTITIONS = 12  # each takes a pass over the words, and its index a twelfth of the room of a whole one

LemmaRange = tuple[int, int]  # ids from the first up to the second, which are one job
Partition = list[LemmaRange]  # neighbours that are indexed together, and whose results stay together


def partitions_of(occurrences: Ints, most: int = _PARTITIONS) -> list[Partition]:
    """Cut the lemmas into ranges of about RANGE_WORDS occurrences, and group those into `most` partitions.

    `occurrences` has each lemma's count. The ranges are the same for any `most`, and so are the results.
    """
    words_before = bounds_of(occurrences)
    ranges = split_groups(words_before, RANGE_WORDS)
    bounds = words_before[[0, *(high for _, high in ranges)]]
    return [ranges[low:high] for low, high in split_groups(bounds, int(bounds[-1]) // most + 1)]


class Seeding(NamedTuple):
    """What only the search for candidates needs to know of the words."""

    general: Ints  # their lemmas as seeding and alignment see them, with POSSESSIVE for each possessive
    skips: Ints  # the part of `words.fill` that seeding may use
    heads: Ints  # the positions of the verbs that words may be linked to
    verb_links: Ints  # sorted keys, `verb << 32 | word`, of the lemmas of a verb and its object or particle


class InvertedIndex:
    """Words, with the positions of their frequent lemmas. Seeding, alignment and counting all work on one.

    It starts without positions, to save room: `indexed` and `map_ranges` find them. If `words` are only some
    of the corpus's, `occurrences` must say how often they have each frequent lemma.
    """

    def __init__(self, lemmas: Lemmas, words: Words, settings: Mining, occurrences: Ints | None = None):
        self.lemmas, self.words, self.settings = lemmas, words, settings
        self.occurrences = lemmas.occurrences if occurrences is None else occurrences
        self.seeding = once(lambda: _seeding(lemmas, words, settings))
        self.positions: Ints = np.zeros(0, np.int32)  # ordered by lemma
        self.bounds: Ints = self.positions  # of each frequent lemma's run in `positions`

    def indexed(self, partition: Partition | None = None) -> "InvertedIndex":
        """A copy that has the positions of a partition's lemmas, or of all frequent ones."""
        index, frequent = copy.copy(self), self.lemmas.frequent
        if partition is None:
            index.positions, index.bounds = group_by_value(self.words.lemma, frequent)
        else:
            low, high = partition[0][0], partition[-1][1]
            bounds = bounds_of(self.occurrences[low:high])
            index.positions = positions_by_lemma(self.words.lemma, low, bounds)
            index.bounds = np.pad(bounds, (low, frequent - high), "edge")
        return index

    def map_ranges(
        self,
        job: Callable[["InvertedIndex", LemmaRange], Result],
        partitions: Sequence[Partition],
        workers: Workers,
        label: str,
    ) -> list[Result]:
        """Run `job(index, lemma_range)` for each range, and join its rows for each partition."""
        whole = self.indexed() if self.settings.frames else None  # a frame is looked for by its rarest word
        jobs = ((index, each) for own in partitions for index in [whole or self.indexed(own)] for each in own)
        results = workers.map(lambda each: job(*each), jobs, label, sum(map(len, partitions)))
        parts = [join_rows(list(islice(results, len(partition)))) for partition in partitions]
        next(results, None)  # which ends the progress bar
        return parts

    def positions_of(self, lemmas: Ints) -> tuple[Ints, Ints]:
        """Where each of these lemmas occurs, end to end, and the bounds of each one's run."""
        low = self.bounds[lemmas]
        sizes = self.bounds[lemmas + 1] - low
        if len(lemmas) and (low[1:] == (low + sizes)[:-1]).all():  # as in a range; then nothing is copied
            return self.positions[low[0] : low[-1] + sizes[-1]], bounds_of(sizes)
        rows, bounds = expand_ranges(low, sizes)
        return self.positions[rows], bounds

    def in_corpus(self, positions: Ints) -> Ints:
        """Positions in `words` as positions among the words of the whole corpus."""
        return self.words.token[positions] if self.words.is_excerpt else positions


def build_index(corpus: Corpus, settings: Mining, workers: Workers) -> InvertedIndex:
    """The index of a corpus as it stands, repeated sentences and all, with every frequent lemma indexed."""
    return InvertedIndex(*mined_words(corpus, settings, workers, merge_repeats=False), settings).indexed()


def _seeding(lemmas: Lemmas, words: Words, settings: Mining) -> Seeding:
    general, skips = words.lemma, words.fill
    if lemmas.tagged and not settings.unpruned and not settings.frames:
        general, skips = general.copy(), skips & 1
        general[positions_with(words.links, IS_POSSESSIVE)] = lemmas.possessive
        # An expression has a slot only after a verb, so other gaps are not worth aligning.
        after_verbs = positions_within(words.tag, Tag.VERB, Tag.VERB + 1) + 1
        if lemmas.profile.verb_moves or not lemmas.profile.verb_last:  # else nothing of its own follows it
            skips[after_verbs] = words.fill[after_verbs]
    heads = positions_with(words.links, HEAD)
    return Seeding(general, skips, heads, _verb_links(lemmas, words, heads))


def _verb_links(lemmas: Lemmas, words: Words, heads: Ints) -> Ints:
    profile = lemmas.profile
    holds, keys = ALWAYS if profile.verb_last else IF_SLOT, []
    is_wanted = lemmas.listed(profile.particles) if profile.verb_last else lemmas.usual_tag == Tag.NOUN
    is_wanted = is_wanted & lemmas.may_end & (np.arange(len(is_wanted)) < lemmas.frequent)
    for shift, side, step in (TO_EARLIER, "left", -1), (TO_LATER, "right", 0):
        at = positions_with(words.links, holds << shift)
        at = at[is_wanted[words.lemma[at]]]
        verbs = heads[heads.searchsorted(at, side) + step]  # type: ignore[call-overload]
        keys.append(words.lemma[verbs].astype(np.int64) << 32 | words.lemma[at])
    return np.sort(np.concatenate(keys))
