"""A corpus as the matcher sees it: words, barriers, and the runs of words that may fill a slot."""

from dataclasses import dataclass

import numpy as np

from mwe_align.base.arrays import Ints, split_groups
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Gaps
from mwe_align.base.tags import Tag
from mwe_align.kernels.stream import list_words, measure_phrases, measure_reach
from mwe_align.patterns.grammar import Automaton, load_grammar
from mwe_align.text.corpus import Corpus

BARRIER = -1
PLAIN_GAP = 2  # the longest filler where no grammar decides
_PART_TOKENS = 500_000


@dataclass(frozen=True)
class Words:
    """One row per word, without hyphens. One barrier stands before, between and after the clauses."""

    token: Ints  # the position in the corpus, or BARRIER
    lemma: Ints  # or BARRIER
    tag: Ints
    weight: Ints  # how many identical sentences this one stands for
    fill: Ints  # bit k: the k words from here may fill a slot, and a word follows them
    repairs: bool  # whether a grammar decided `fill`


def has_tags(corpus: Corpus) -> bool:
    """Whether every word has a part of speech, and not only WORD or STOP."""
    return int(corpus.tag.max(initial=0)) < Tag.WORD


def grammar_of(gaps: Gaps) -> Automaton:
    """The automaton that says which runs of words may fill a slot."""
    return load_grammar(gaps.grammar, gaps.max_gap + 1)


def words_of(corpus: Corpus, gaps: Gaps, copies: Ints | None = None, jobs: int | None = 1) -> Words:
    """A corpus's words, with the gaps that `gaps` allows.

    `copies` gives each sentence a weight, and 0 leaves it out.
    """
    bounds = corpus.sentence_bounds
    weights = np.ones(len(bounds) - 1, np.int64) if copies is None else copies
    grammar = grammar_of(gaps) if gaps.repair and has_tags(corpus) else None

    def columns_of(sentences: tuple[int, int]) -> list[Ints]:
        low, high = sentences
        token, lemma, tag, weight = list_words(
            corpus.lemma, corpus.tag, bounds[low : high + 1], weights[low:high]
        )
        fill = measure_reach(token, gaps.max_gap)
        if grammar:
            phrases = phrase_lengths(corpus, lemma, tag, grammar)
            # Words that make a phrase with the next are its opening modifiers: `make a hard decision`.
            fill &= (phrases | phrases >> 1 | 1).astype(np.uint8)
        else:
            fill &= (2 << PLAIN_GAP) - 1
        # A part opens with the barrier that closed the one before.
        return [column[low > 0 :] for column in (token, lemma, tag, weight, fill)]

    if bounds[-1] - bounds[0] <= _PART_TOKENS:
        token, lemma, tag, weight, fill = columns_of((0, len(bounds) - 1))
    else:
        parts = Workers(jobs).map(columns_of, split_groups(bounds - bounds[0], _PART_TOKENS), "listing")
        token, lemma, tag, weight, fill = map(np.concatenate, zip(*parts, strict=True))
    return Words(token, lemma, tag, weight, fill, grammar is not None)


def phrase_lengths(corpus: Corpus, lemma: Ints, tag: Ints, grammar: Automaton) -> Ints:
    """For each word, a number whose bit k says that the k words from there are a base phrase."""
    literal = np.zeros(len(corpus.lemmas), np.uint8)
    for number, word in enumerate(grammar.literals, 1):
        if corpus.lemmas.ids.get(word, len(literal)) < len(literal):
            literal[corpus.lemmas.ids[word]] = number
    return measure_phrases(lemma, tag, literal, grammar.moves, grammar.accepts)
