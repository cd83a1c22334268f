"""Turns a corpus's tokens into the stream of words that is mined and searched."""

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.tags import Tag
from mwe_align.kernels.jit import lean
from mwe_align.kernels.links import CROSSED, INNER, IS_POSSESSIVE
from mwe_align.kernels.statistics import AFTER_HYPHEN, IN_TOKEN, IS_LEMMA

_PUNCT, _HYPHEN, _VERB = int(Tag.PUNCT), int(Tag.HYPHEN), int(Tag.VERB)
_LONGEST_PHRASE = 15


def hash_sentences(form: Ints, lemma: Ints, tag: Ints, bounds: Ints) -> Ints:
    """A 64-bit hash of each sentence's forms, lemmas and tags. Sentences start at `bounds`."""
    hashes = np.empty(len(bounds) - 1, np.int64)
    _hash(form, lemma, tag, bounds, hashes)
    return hashes


def list_words(lemma: Ints, tag: Ints, bounds: Ints, copies: Ints) -> tuple[Ints, ...]:
    """The token, lemma and tag of each word, its sentence's copies, and INNER for each barrier that is.

    One barrier stands before, between and after the clauses. Sentences of no copies are left out.
    """
    room = bounds[-1] - bounds[0] + len(bounds)
    columns = (
        np.full(room, -1, np.int32),
        np.full(room, -1, np.int32),
        np.full(room, _PUNCT, np.uint8),
        np.zeros(room, copies.dtype),
        np.zeros(room, np.uint16),
    )
    size = _list(lemma, tag, bounds, copies, columns)
    return tuple(column[:size] for column in columns)


def measure_reach(token: Ints, max_gap: int) -> Ints:
    """For each position, a byte whose bit k says that the clause has more than k words from there on.

    `token` is negative at a barrier. No bit above `max_gap` is set.
    """
    reach = np.empty(len(token), np.uint8)
    _reach(token, (2 << max_gap) - 1, reach)
    return reach


def measure_phrases(lemma: Ints, tag: Ints, literal: Ints, moves: Ints, accepts: Flags) -> Ints:
    """For each position, a number whose bit k says that the k words from there are a base phrase.

    `moves[state, literal[lemma], tag]` is the grammar's automaton. It starts in state 1, and 0 is dead.
    """
    phrases = np.zeros(len(lemma), np.uint16)
    _measure(lemma, tag, literal, moves, accepts, phrases)
    return phrases


def count_lemmas(stream: tuple[Ints, Ints, Ints, Ints], lemmas: int, possessive: int) -> tuple[Ints, Ints]:
    """Weighted counts, [lemma, in all or as a verb], and unweighted: [lemma, its tag or the next one, tag].

    `stream` is (lemma, tag, weight, links). Each possessive also counts for the lemma `possessive`.
    """
    count, by_tag = np.zeros((lemmas, 2), np.int64), np.zeros((lemmas, 2, len(Tag)), np.int32)
    _count(*stream, possessive, count, by_tag)
    return count, by_tag


def mark_words(token: Ints, corpus: tuple[Ints, Ints, Ints], form_marks: Ints, same_lemma: Ints) -> Ints:
    """The marks of each word: those of its form, IS_LEMMA, AFTER_HYPHEN and IN_TOKEN. A barrier has none.

    `corpus` is (form, lemma, tag) by token. `same_lemma` has the lemma that is spelled like each form.
    """
    marks = np.zeros(len(token), np.uint32)
    _mark(token, *corpus, form_marks, same_lemma, marks)
    return marks


def positions_by_lemma(lemma: Ints, first: int, bounds: Ints) -> Ints:
    """The positions of the lemma `first + k` at `bounds[k]:bounds[k + 1]`, as far as that has room."""
    positions = np.empty(bounds[-1], np.int32)
    _place(lemma, first, bounds[:-1].copy(), bounds[1:], positions)
    return positions


@lean
def _place(lemma: Ints, first: int, cursor: Ints, end: Ints, positions: Ints) -> None:
    for at in range(len(lemma)):
        own = np.uint32(lemma[at] - first)  # so one comparison rules out both sides
        if own < len(cursor) and cursor[own] < end[own]:
            positions[cursor[own]] = at
            cursor[own] += 1


def rows_around(lemma: Ints, links: Ints, positions: Ints) -> Ints:
    """Row 0, then the rows of each clause that holds one of these ascending positions.

    A clause has its closing barrier. Those that a link joins across it count as one.
    """
    rows = np.empty(len(lemma), np.int64)  # pages that are never touched cost nothing
    return rows[: _around(lemma, links, positions, rows)]


def first_come(group: Ints, first: Ints, last: Ints) -> Flags:
    """Which spans are taken: each that overlaps none taken so far in its group. `first` must ascend."""
    is_taken = np.empty(len(group), np.bool_)
    _take(group, first, last, np.zeros(group.max(initial=0) + 1, np.int64), is_taken)
    return is_taken


@lean
def _take(group: Ints, first: Ints, last: Ints, free_from: Ints, is_taken: Flags) -> None:
    for span in range(len(group)):
        is_taken[span] = first[span] >= free_from[group[span]]
        if is_taken[span]:
            free_from[group[span]] = last[span] + 1


@lean
def _around(lemma: Ints, links: Ints, positions: Ints, rows: Ints) -> int:
    rows[0], size = 0, 1
    for number in range(len(positions)):
        at = np.int64(positions[number])
        if at > rows[size - 1]:
            while lemma[at - 1] >= 0 or links[at - 1] & CROSSED:
                at -= 1
            at -= 1
            while True:
                at += 1
                rows[size] = at
                size += 1
                if lemma[at] < 0 and not links[at] & CROSSED:
                    break
    return size


@lean
def _mark(
    token: Ints, form: Ints, lemma: Ints, tag: Ints, form_marks: Ints, same_lemma: Ints, marks: Ints
) -> None:
    for at in range(1, len(token)):
        own = token[at]
        if own >= 0:
            marks[at] = (
                form_marks[form[own]]
                | IS_LEMMA * (same_lemma[form[own]] == lemma[own])
                | AFTER_HYPHEN * ((own > 0) & (tag[own - 1] == _HYPHEN))
                | IN_TOKEN * (own == token[at - 1])
            )


@lean
def _hash(form: Ints, lemma: Ints, tag: Ints, bounds: Ints, hashes: Ints) -> None:
    for sentence in range(len(hashes)):
        hashed = 1
        for at in range(bounds[sentence], bounds[sentence + 1]):
            hashed = (hashed ^ hashed >> 29) * 0x2545F4914F6CDD1D + (np.int64(form[at]) << 32 | lemma[at])
            hashed = hashed * 31 + tag[at]
        hashes[sentence] = hashed


@lean
def _list(lemma: Ints, tag: Ints, bounds: Ints, copies: Ints, columns: tuple[Ints, ...]) -> int:
    token, word_lemma, word_tag, weight, links = columns
    size = 1
    for sentence in range(len(copies)):
        if copies[sentence]:
            for at in range(bounds[sentence], bounds[sentence + 1]):
                if tag[at] == _PUNCT:
                    if token[size - 1] >= 0:
                        links[size] = INNER
                        size += 1
                elif tag[at] != _HYPHEN:
                    token[size], weight[size] = at, copies[sentence]
                    word_lemma[size], word_tag[size] = lemma[at], tag[at]
                    size += 1
            size += token[size - 1] >= 0
            links[size - 1] = 0
    return size


@lean
def _reach(token: Ints, mask: int, reach: Ints) -> None:
    bits = 0
    for at in range(len(token) - 1, -1, -1):
        bits = (bits << 1 | 1) & mask if token[at] >= 0 else 0
        reach[at] = bits


@lean
def _measure(lemma: Ints, tag: Ints, literal: Ints, moves: Ints, accepts: Flags, phrases: Ints) -> None:
    for start in range(len(lemma)):
        state, at = 1, start
        while state and lemma[at] >= 0 and at - start < _LONGEST_PHRASE:
            state = moves[state, literal[lemma[at]], tag[at]]
            at += 1
            phrases[start] |= accepts[state] << (at - start)


@lean
def _count(
    lemma: Ints, tag: Ints, weight: Ints, links: Ints, possessive: int, count: Ints, by_tag: Ints
) -> None:
    for at in range(len(lemma)):
        for turn in range((lemma[at] >= 0) + (links[at] & IS_POSSESSIVE > 0)):
            word = possessive if turn else lemma[at]
            count[word, 0] += weight[at]
            count[word, 1] += weight[at] * (tag[at] == _VERB)
            by_tag[word, 0, tag[at]] += 1
            by_tag[word, 1, tag[at + 1]] += 1
