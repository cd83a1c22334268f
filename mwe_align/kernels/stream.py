"""Turns a corpus's tokens into the stream of words that is mined and searched."""

import numpy as np

from mwe_align.arrays import Flags, Ints
from mwe_align.kernels.jit import kernel
from mwe_align.tags import Tag

_PUNCT, _HYPHEN = int(Tag.PUNCT), int(Tag.HYPHEN)


@kernel
def hash_sentences(form: Ints, lemma: Ints, tag: Ints, bounds: Ints) -> Ints:
    hashes = np.zeros(len(bounds) - 1, np.int64)
    for sentence in range(len(hashes)):
        hashed = 1
        for at in range(bounds[sentence], bounds[sentence + 1]):
            hashed = (hashed ^ hashed >> 29) * 0x2545F4914F6CDD1D + (np.int64(form[at]) << 32 | lemma[at])
            hashed = hashed * 31 + tag[at]
        hashes[sentence] = hashed
    return hashes


@kernel
def list_words(tag: Ints, bounds: Ints, copies: Ints) -> tuple[Ints, Ints]:
    """The token of each word, with one -1 before, between and after the clauses, and its sentence's copies.

    Sentences of no copies are left out.
    """
    token = np.full(len(tag) + len(bounds), -1, np.int32)
    weight = np.zeros(len(token), np.int32)
    size = 1
    for sentence in range(len(copies)):
        if copies[sentence]:
            for at in range(bounds[sentence], bounds[sentence + 1]):
                if tag[at] == _PUNCT:
                    size += token[size - 1] >= 0
                elif tag[at] != _HYPHEN:
                    token[size], weight[size] = at, copies[sentence]
                    size += 1
            size += token[size - 1] >= 0
    return token[:size], weight[:size]


@kernel
def measure_phrases(lemma: Ints, tag: Ints, literal: Ints, moves: Ints, accepts: Flags) -> Ints:
    """Bit k of each position: the k words from there are a phrase, for k up to 15.

    `moves[state, literal[lemma], tag]` is the grammar's automaton. It starts in state 1, and 0 is dead.
    """
    phrases = np.zeros(len(lemma), np.uint16)
    for start in range(len(lemma)):
        state, at = 1, start
        while state and lemma[at] >= 0 and at - start < 15:
            state = moves[state, literal[lemma[at]], tag[at]]
            at += 1
            phrases[start] |= accepts[state] << (at - start)
    return phrases


@kernel
def count_lemmas(lemma: Ints, tag: Ints, weight: Ints, lemmas: int, tags: int) -> tuple[Ints, Ints, Ints]:
    """Each lemma's weighted count, and its unweighted counts by its own tag and by the next one."""
    count = np.zeros(lemmas, np.int64)
    by_tag, by_next_tag = np.zeros((lemmas, tags), np.int32), np.zeros((lemmas, tags), np.int32)
    for at in range(len(lemma)):
        if lemma[at] >= 0:
            count[lemma[at]] += weight[at]
            by_tag[lemma[at], tag[at]] += 1
            by_next_tag[lemma[at], tag[at + 1]] += 1
    return count, by_tag, by_next_tag
