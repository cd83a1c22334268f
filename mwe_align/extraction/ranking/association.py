"""The association measures of a table of phrases: which counts go into each formula of `measures`."""

from collections.abc import Callable, Iterable

import numpy as np

from mwe_align.base.arrays import Finder, Floats, Ints
from mwe_align.extraction import measures
from mwe_align.extraction.candidates import Candidates, Features
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.mining.nesting import nestings
from mwe_align.extraction.ranking.rank_ratio import rank_ratio
from mwe_align.extraction.ranking.recount import keep_words
from mwe_align.patterns.pattern import NO_WORD, Patterns, keys_of

_SUBSETS_AT_ONCE = 1 << 21


def row_measures(table: Candidates, lemmas: Lemmas, names: Iterable[str]) -> Features:
    """The measures that need no other row, by the names that `--rank-by` takes. `me` needs `without_word`."""
    count, words, size = table.count, lemmas.word_counts(table), max(lemmas.size, 1)
    formulas: dict[str, Callable[[], Floats]] = {
        "pmi": lambda: measures.pmi(count, words, size),
        "tmi": lambda: measures.tmi(count, words, size),
        "tscore": lambda: measures.t_score(count, words, size),
        "me": lambda: measures.mutual_expectation(count, reduction_counts(table, words), size),
        "logdice": lambda: measures.log_dice(count, words),
    }
    return {name: formulas[name]() for name in names}


def reduction_counts(table: Candidates, word_counts: Ints) -> Ints:
    """[row, word]: the count of the pattern without that word, which is never less than the pattern's own.

    The column `without_word` has only matches in order, so the whole pattern's reordered ones are added.
    """
    counts: Ints = np.maximum(
        table.without_word + table.reordered[:, None], table.count[:, None], dtype=np.int64
    )
    counts[table.length == 2, :2] = word_counts[table.length == 2, 1::-1]
    return counts * table.is_word


def log_likelihoods(table: Candidates, lemmas: Lemmas, count: Callable[[Patterns], Ints]) -> Floats:
    """Each row's G2. It needs every subset of the row's words counted, which `count` does in the corpus."""
    values = np.zeros(len(table))
    for length in np.unique(table.length).tolist():
        subsets, of_length = np.arange(1, 1 << length), np.flatnonzero(table.length == length)
        for rows in np.array_split(of_length, (len(of_length) << length) // _SUBSETS_AT_ONCE + 1):
            own = table[rows]
            parts = Patterns.join([keep_words(own.patterns, kept) for kept in subsets.tolist()])
            counts = count(parts).reshape(len(subsets), -1).T
            is_word = subsets & subsets - 1 == 0
            counts = counts + np.where(is_word, own.joined[:, None], own.reordered[:, None])
            counts[:, -1] = own.count  # which for a verb phrase is less than its words have
            counts = np.insert(np.ascontiguousarray(counts), 0, max(lemmas.size, 1), axis=1)
            values[rows] = measures.log_likelihood(counts)
    return values


def c_values(table: Candidates) -> Floats:
    """Each row's C-value, among the rows that contain it."""
    longer, shorter = np.hstack([np.empty((2, 0), np.int64), *(pair[:2] for pair in nestings(table))])
    return measures.c_value(table.count, table.length, longer, shorter)


def rank_ratios(table: Candidates, *ngrams: Ints) -> Floats:
    """Each row's rank ratio, among all rows and the pairs and triples of `ngrams`. See `find_candidates`."""
    find = Finder(keys_of(table.words))
    short = (each[each[:, 4] == NO_WORD, :4] for each in ngrams)
    parts = (each[find(keys_of(each[:, 1:])) < 0] for each in short)
    others = np.vstack([np.zeros((0, 4), np.int32), *parts])
    return rank_ratio(table.words, table.count, (others[:, 1:], others[:, 0]))


def part_counts(table: Candidates, *ngrams: Ints) -> Ints:
    """[row, 2]: the count of each row without its first word, and without its last. A pair has its own.

    They are looked up among the rows and the `ngrams`, so with a slot they may be too low.
    """
    rows = np.flatnonzero(table.length > 2)
    but_last = table.words[rows]
    but_last[np.arange(len(rows)), table.length[rows] - 1] = NO_WORD
    keys, place = np.unique(np.append(keys_of(table.words[rows, 1:]), keys_of(but_last)), return_inverse=True)
    find, most = Finder(keys), np.zeros(len(keys) + 1, np.int32)  # the last cell takes what is no part
    for words, count in (table.words, table.count), *((each[:, 1:], each[:, 0]) for each in ngrams):
        np.maximum.at(most, find(keys_of(words)), count)
    counts: Ints = np.repeat(table.count[:, None], 2, axis=1)
    counts[rows] = np.maximum(counts[rows], most[place].reshape(2, -1).T)
    return counts
