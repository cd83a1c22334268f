"""Exact counts and profiles of patterns, by the matcher."""

import numpy as np

from mwe_align.arrays import Ints
from mwe_align.kernels.profile import CAPITALISED, IS_LEMMA, Text, profile_patterns
from mwe_align.kernels.search import ANY_WORD
from mwe_align.kernels.seeds import group_by_value
from mwe_align.match import NO_WORD, Occurrences, Patterns, find_occurrences, keys_of
from mwe_align.mining.pool import Pool
from mwe_align.mining.table import Candidates
from mwe_align.parallel import Workers


def text_of(pool: Pool) -> Text:
    corpus, words = pool.corpus, pool.words
    lemma_of_form = np.zeros(len(corpus.forms), np.int32)
    lemma_of_form[corpus.form] = corpus.lemma
    lemmas = corpus.lemmas.strings
    flags = [
        CAPITALISED * form[:1].isupper() + IS_LEMMA * (form.lower() == lemmas[lemma])
        for form, lemma in zip(corpus.forms.strings, lemma_of_form.tolist(), strict=True)
    ]
    opener = np.where(pool.listed("possessives"), 0, np.arange(len(pool.lemmas.strings)) + 1)
    return Text(
        words.lemma, words.tag, words.weight, words.token, corpus.form, np.array(flags, np.uint8), opener
    )


def profile(pool: Pool, text: Text, patterns: Patterns, min_count: int) -> Candidates:
    """The patterns that reach the minimum count, with what their occurrences have in common."""
    found = _occurrences(pool, patterns)
    frequent = _counts(pool, found, len(patterns)) >= min_count
    new_number = np.where(frequent, np.cumsum(frequent) - 1, -1).astype(np.int32)
    patterns = patterns[frequent]
    order, bounds = group_by_value(new_number[found.pattern], len(patterns))
    positions = found[order].positions(patterns.words.shape[1])
    length = patterns.length
    stats, tags, edge_tags, chosen = profile_patterns(text, positions, bounds, length)
    model, example = (positions[rows].astype(np.int32) for rows in chosen.T)
    return Candidates(patterns.words, patterns.slots, length, stats, tags, edge_tags, model, example)


def count_patterns(pool: Pool, patterns: Patterns, workers: Workers) -> Ints:
    """The count of each pattern. They may repeat, and may be single words."""
    _, first, inverse = np.unique(
        keys_of(patterns.words) * 4099 + patterns.slots, return_index=True, return_inverse=True
    )
    distinct = patterns[first]
    counts = pool.lemmas.count[distinct.words[:, 0]]
    longer = np.flatnonzero(distinct.length > 1)
    longer = longer[np.argsort(distinct.words[longer, 0], kind="stable")]
    parts = np.split(longer, distinct.words[longer, 0].searchsorted([high for _, high in pool.shares()[:-1]]))

    def job(rows: Ints) -> Ints:
        return _counts(pool, _occurrences(pool, distinct[rows]), len(rows))

    counts[longer] = np.concatenate(list(workers.map(job, parts, "counting parts")))
    return counts[inverse]


def keep_words(patterns: Patterns, kept: Ints) -> Patterns:
    """The patterns with only the words whose bits are set in `kept`.

    A word dropped from an end takes its slot with it. One dropped from the inside leaves room for any word.
    """
    places = np.arange(patterns.words.shape[1])
    is_kept = (kept[:, None] >> places & 1 > 0) & (patterns.words != NO_WORD)
    first = is_kept.argmax(axis=1)
    length = len(places) - is_kept[:, ::-1].argmax(axis=1) - first
    shifted = np.minimum(places + first[:, None], len(places) - 1)
    words = np.take_along_axis(np.where(is_kept, patterns.words, ANY_WORD), shifted, axis=1)
    words[places >= length[:, None]] = NO_WORD
    return Patterns(words, (patterns.slots >> first & (1 << length - 1) - 1).astype(np.int32))


def _occurrences(pool: Pool, patterns: Patterns) -> Occurrences:
    return find_occurrences(patterns, pool.words, pool.positions_of(np.unique(patterns.words[:, 0]))[0])


def _counts(pool: Pool, found: Occurrences, patterns: int) -> Ints:
    return np.bincount(found.pattern, pool.words.weight[found.first], patterns).astype(np.int64)
