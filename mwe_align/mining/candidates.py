"""From a pool of sentences to counted candidates: seed, align, star-align, filter and count."""

import numpy as np

from mwe_align.arrays import Flags, Ints, find
from mwe_align.match import NO_WORD, Patterns, keys_of
from mwe_align.mining.consistent import align_everything, align_partners
from mwe_align.mining.count import profile, text_of
from mwe_align.mining.pool import Lemmas, Pool
from mwe_align.mining.seed import find_seeds
from mwe_align.mining.star import star_patterns
from mwe_align.mining.table import Candidates
from mwe_align.parallel import Workers
from mwe_align.settings import Mining


def find_candidates(pool: Pool, settings: Mining, workers: Workers) -> Candidates:
    """Every pattern that passes the paper's filters. No two have the same words."""
    exhaustive = settings.exhaustive and settings.method == "align"
    aligned_keys = align_everything(pool, settings, workers) if exhaustive else None
    text = text_of(pool)

    def job(share: tuple[int, int]) -> Candidates:
        return profile(pool, text, _patterns(pool, share, settings, aligned_keys), settings.min_count)

    return Candidates.join(list(workers.map(job, pool.shares(), "aligning")))


def passes_filters(words: Ints, lemmas: Lemmas) -> Flags:
    """The paper's filters: two words or more, one of them a content word, and fit ones at both edges."""
    is_word = words != NO_WORD
    length = np.count_nonzero(is_word, axis=1)
    last = words[np.arange(len(words)), length - 1]
    has_content = (lemmas.is_content[words] & is_word).any(axis=1)
    passes: Flags = (length >= 2) & has_content & lemmas.may_start[words[:, 0]] & lemmas.may_end[last]
    return passes


def _patterns(pool: Pool, share: tuple[int, int], settings: Mining, aligned_keys: Ints | None) -> Patterns:
    lemmas = pool.lemmas
    first_words = np.arange(*share)
    first_words = first_words[lemmas.may_start[first_words] & (lemmas.count[first_words] >= settings.min_count)]
    as_seeded: list[Patterns] = []
    lengthened: list[Patterns] = []
    for seeds in find_seeds(pool, first_words, pool.words.fill, settings.min_count, settings.max_length):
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
        lengthened.append(patterns[~unchanged & passes_filters(patterns.words, lemmas)])

    # Of two patterns with the same words, the one from their own set saw all their occurrences.
    words = np.concatenate([patterns.words for patterns in as_seeded + lengthened])
    slots = np.concatenate([patterns.slots for patterns in as_seeded + lengthened])
    return Patterns(words, slots)[np.sort(np.unique(keys_of(words), return_index=True)[1])]
