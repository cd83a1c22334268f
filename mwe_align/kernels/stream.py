"""Turns a corpus's tokens into the stream of words that is mined and searched."""

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.tags import Tag
from mwe_align.kernels.jit import lean

_PUNCT, _HYPHEN = int(Tag.PUNCT), int(Tag.HYPHEN)
_LONGEST_PHRASE = 15


def hash_sentences(form: Ints, lemma: Ints, tag: Ints, bounds: Ints) -> Ints:
    """A 64-bit hash of each sentence's forms, lemmas and tags. Sentences start at `bounds`."""
    hashes = np.empty(len(bounds) - 1, np.int64)
    _hash(form, lemma, tag, bounds, hashes)
    return hashes


def list_words(lemma: Ints, tag: Ints, bounds: Ints, copies: Ints) -> tuple[Ints, ...]:
    """The token, lemma and tag of each word, and its sentence's copies.

    One barrier stands before, between and after the clauses. Sentences of no copies are left out.
    """
    room = bounds[-1] - bounds[0] + len(bounds)
    columns = (
        np.full(room, -1, np.int32),
        np.full(room, -1, np.int32),
        np.full(room, _PUNCT, np.uint8),
        np.zeros(room, np.int32),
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


def count_lemmas(lemma: Ints, tag: Ints, weight: Ints, lemmas: int) -> tuple[Ints, Ints]:
    """Each lemma's weighted count, and unweighted ones: [lemma, 0, its tag] and [lemma, 1, the next tag]."""
    count, by_tag = np.zeros(lemmas, np.int64), np.zeros((lemmas, 2, len(Tag)), np.int32)
    _count(lemma, tag, weight, count, by_tag)
    return count, by_tag


@lean
def _hash(form: Ints, lemma: Ints, tag: Ints, bounds: Ints, hashes: Ints) -> None:
    for sentence in range(len(hashes)):
        hashed = 1
        for at in range(bounds[sentence], bounds[sentence + 1]):
            hashed = (hashed ^ hashed >> 29) * 0x2545F4914F6CDD1D + (np.int64(form[at]) << 32 | lemma[at])
            hashed = hashed * 31 + tag[at]
        hashes[sentence] = hashed


@lean
def _list(lemma: Ints, tag: Ints, bounds: Ints, copies: Ints, columns: tuple[Ints, Ints, Ints, Ints]) -> int:
    token, word_lemma, word_tag, weight = columns
    size = 1
    for sentence in range(len(copies)):
        if copies[sentence]:
            for at in range(bounds[sentence], bounds[sentence + 1]):
                if tag[at] == _PUNCT:
                    size += token[size - 1] >= 0
                elif tag[at] != _HYPHEN:
                    token[size], weight[size] = at, copies[sentence]
                    word_lemma[size], word_tag[size] = lemma[at], tag[at]
                    size += 1
            size += token[size - 1] >= 0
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
def _count(lemma: Ints, tag: Ints, weight: Ints, count: Ints, by_tag: Ints) -> None:
    for at in range(len(lemma)):
        if lemma[at] >= 0:
            count[lemma[at]] += weight[at]
            by_tag[lemma[at], 0, tag[at]] += 1
            by_tag[lemma[at], 1, tag[at + 1]] += 1
