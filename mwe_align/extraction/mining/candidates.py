"""From a pool of sentences to counted candidates: seed, align, star-align, filter and count."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mwe_align.base.arrays import Ints, find
from mwe_align.base.rows import Table
from mwe_align.base.settings import Mining
from mwe_align.extraction.mining.consistent import align_partners
from mwe_align.extraction.mining.count import count_candidates
from mwe_align.extraction.mining.fixing import fix_what_never_varies
from mwe_align.extraction.mining.function_words import LONGEST, may_be_one_word
from mwe_align.extraction.mining.lemmas import passes_filters
from mwe_align.extraction.mining.linked import verbs_with_linked_word, with_verb_last
from mwe_align.extraction.mining.pool import Pool
from mwe_align.extraction.mining.seed import Seeds, find_seeds, single_words
from mwe_align.extraction.mining.shares import Share
from mwe_align.extraction.mining.star import star_patterns
from mwe_align.extraction.mining.stream import gaps_of
from mwe_align.extraction.mining.table import Candidates
from mwe_align.patterns.pattern import Patterns, keys_of


@dataclass(frozen=True)
class Found(Table):
    """All that starts with a lemma of one share, or of several. Each field has rows of its own."""

    table: Candidates
    ngrams: Ints  # rows of (three words, count), for the pairs and triples that reach the minimum count
    aligned: Ints  # for each share, how many patterns alignment found


def mine_share(pool: Pool, share: Share, settings: Mining, aligned_keys: Ints | None = None) -> Found:
    """Find and count the candidates that start with a lemma of the share.

    `aligned_keys` holds what an exhaustive alignment found, and None asks for seeded alignment.
    """
    first_words, width = np.arange(*share), settings.max_length
    words = single_words(pool, first_words, max(width, LONGEST))
    ngrams = list(find_seeds(pool, words, settings.min_count, LONGEST, 0))
    aligned = list(_aligned(pool, first_words[pool.lemmas.may_start[first_words]], settings, aligned_keys))
    counted = [] if settings.unpruned else list(_counted(pool, share, [words, *ngrams], settings))
    # Of two patterns with the same words, the earlier one rests on more of their occurrences.
    rows = np.concatenate([patterns.words[:, :width] for patterns in aligned + counted])
    slots = np.concatenate([patterns.slots for patterns in aligned + counted])
    patterns = Patterns(rows, slots)[np.sort(np.unique(keys_of(rows), return_index=True)[1])]
    table = count_candidates(pool, patterns, settings.min_count)
    if pool.lemmas.tagged and not settings.unpruned:
        table = fix_what_never_varies(pool, table, settings.min_count)
    short = np.vstack([np.column_stack([each.words[:, :3], each.counts]) for each in ngrams[:2]])
    return Found(table, short, np.array([sum(map(len, aligned))]))


def _counted(pool: Pool, share: Share, ngrams: list[Seeds], settings: Mining) -> Iterator[Patterns]:
    """The patterns that counting finds and alignment cannot. `ngrams` has those of each length from 1."""
    lemmas = pool.lemmas
    for seeds in ngrams[1:]:
        words = seeds.words[
            ~passes_filters(seeds.words, lemmas)
            & may_be_one_word(seeds.words, seeds.counts, lemmas, settings)
        ]
        yield Patterns(words, np.zeros(len(words), np.int32))
    if pool.words.moves:
        yield verbs_with_linked_word(pool, share, settings.max_length)
        for seeds in ngrams[: min(settings.max_length, LONGEST) - 1] * lemmas.profile.verb_last:
            yield with_verb_last(pool, seeds, settings)


def _aligned(
    pool: Pool, first_words: Ints, settings: Mining, aligned_keys: Ints | None
) -> Iterator[Patterns]:
    """The patterns that alignment finds: first those with their seed's words, then those with more."""
    lemmas, max_gap = pool.lemmas, gaps_of(settings).max_gap
    words = single_words(pool, first_words, settings.max_length)
    lengthened: list[Patterns] = []
    for seeds in find_seeds(pool, words, settings.min_count, settings.max_length, max_gap):
        seeds = seeds[passes_filters(seeds.words, lemmas)]
        if settings.method == "ngram":
            yield Patterns(seeds.words, np.zeros(len(seeds.words), np.int32))
            continue
        if aligned_keys is None:
            sets = seeds[align_partners(pool, seeds, settings)]
        else:
            sets = seeds[find(keys_of(seeds.words), aligned_keys) >= 0]
        patterns = star_patterns(pool, sets, settings)
        unchanged = (patterns.words == sets.words).all(axis=1)
        yield patterns[unchanged]
        is_sound = (patterns.words[:, 0] == sets.words[:, 0]) & (patterns.words < lemmas.frequent).all(axis=1)
        lengthened.append(patterns[~unchanged & is_sound & passes_filters(patterns.words, lemmas)])
    yield from lengthened
