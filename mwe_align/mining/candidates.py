"""From a pool of sentences to counted candidates: seed, align, star-align, filter and count."""

import numpy as np

from mwe_align.base.arrays import Flags, Ints, find
from mwe_align.base.settings import Mining
from mwe_align.kernels.statistics import Stat
from mwe_align.mining.consistent import align_partners
from mwe_align.mining.count import count_candidates
from mwe_align.mining.kinds import is_modifier
from mwe_align.mining.lemmas import Lemmas, Share
from mwe_align.mining.pool import Pool, gaps_of
from mwe_align.mining.seed import count_ngrams, find_seeds
from mwe_align.mining.star import star_patterns
from mwe_align.mining.table import Candidates
from mwe_align.patterns.pattern import NO_WORD, Patterns, keys_of


def mine_share(
    pool: Pool, share: Share, settings: Mining, aligned_keys: Ints | None = None
) -> tuple[Candidates, Ints]:
    """The candidates that start with a lemma of the share, and the share's frequent n-grams.

    `aligned_keys` holds what an exhaustive alignment found, and None asks for seeded alignment.
    """
    first_words = np.arange(*share)
    patterns = _patterns(pool, first_words[pool.lemmas.may_start[first_words]], settings, aligned_keys)
    table = count_candidates(pool, patterns, settings.min_count)
    if pool.lemmas.tagged and not settings.unpruned:
        table = _close_compounds(pool, table, settings.min_count)
    return table, count_ngrams(pool, first_words, settings.min_count)


def passes_filters(words: Ints, lemmas: Lemmas) -> Flags:
    """Which rows of lemmas pass the paper's filters.

    They have two words or more, one of them a content word, and words that may stand at the two edges.
    """
    is_word = words != NO_WORD
    length = np.count_nonzero(is_word, axis=1)
    last = words[np.arange(len(words)), length - 1]
    has_content = (lemmas.is_content[words] & is_word).any(axis=1)
    passes: Flags = (length >= 2) & has_content & lemmas.may_start[words[:, 0]] & lemmas.may_end[last]
    return passes


def _close_compounds(pool: Pool, table: Candidates, min_count: int) -> Candidates:
    """Take the slot from a verb that proves to modify its noun, and count the compound again."""
    gapless = table.count - table.stats[:, Stat.GAPPED]
    closes = (
        is_modifier(pool.lemmas, table)
        & (table.slots != 0)
        & (gapless >= np.maximum(min_count, table.count / 2))
    )
    if not closes.any():
        return table
    compounds = Patterns(table.words[closes], np.zeros_like(table.slots[closes]))
    return Candidates.join([table[~closes], count_candidates(pool, compounds, min_count)])


def _patterns(pool: Pool, first_words: Ints, settings: Mining, aligned_keys: Ints | None) -> Patterns:
    lemmas, max_gap = pool.lemmas, gaps_of(settings).max_gap
    as_seeded: list[Patterns] = []
    lengthened: list[Patterns] = []
    for seeds in find_seeds(pool, first_words, settings.min_count, settings.max_length, max_gap):
        seeds = seeds[passes_filters(seeds.words, lemmas)]
        if settings.method == "ngram":
            as_seeded.append(Patterns(seeds.words, np.zeros(len(seeds.words), np.int32)))
            continue
        if aligned_keys is None:
            sets = seeds[align_partners(pool, seeds, settings)]
        else:
            sets = seeds[find(keys_of(seeds.words), aligned_keys) >= 0]
        patterns = star_patterns(pool, sets, settings)
        unchanged = (patterns.words == sets.words).all(axis=1)
        as_seeded.append(patterns[unchanged])
        is_sound = (patterns.words[:, 0] == sets.words[:, 0]) & (patterns.words < lemmas.frequent).all(axis=1)
        lengthened.append(patterns[~unchanged & is_sound & passes_filters(patterns.words, lemmas)])

    # Of two patterns with the same words, the one from their own set saw all their occurrences.
    words = np.concatenate([patterns.words for patterns in as_seeded + lengthened])
    slots = np.concatenate([patterns.slots for patterns in as_seeded + lengthened])
    return Patterns(words, slots)[np.sort(np.unique(keys_of(words), return_index=True)[1])]
