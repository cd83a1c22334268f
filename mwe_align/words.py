"""A corpus as the matcher sees it: words, barriers, and the runs of words that may fill a slot."""

from dataclasses import dataclass

import numpy as np

from mwe_align.arrays import Ints
from mwe_align.corpus import Corpus
from mwe_align.grammar import Automaton, load_grammar
from mwe_align.kernels.stream import list_words, measure_phrases
from mwe_align.settings import Gaps
from mwe_align.tags import Tag

BARRIER = -1
PLAIN_GAP = 2  # the longest filler where no grammar decides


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
    return bool(corpus.tag.max(initial=0) < Tag.WORD)


def grammar_of(gaps: Gaps) -> Automaton:
    return load_grammar(gaps.grammar, gaps.max_gap + 1)


def words_of(corpus: Corpus, gaps: Gaps, copies: Ints | None = None) -> Words:
    """`copies` gives each sentence a weight, and 0 leaves it out."""
    if copies is None:
        copies = np.ones(len(corpus.sentence_bounds) - 1, np.int64)
    token, weight = list_words(corpus.tag, corpus.sentence_bounds, copies)
    is_word = token != BARRIER
    lemma = np.append(corpus.lemma, np.int32(BARRIER))[token]
    tag = np.append(corpus.tag, np.uint8(Tag.PUNCT))[token]
    repairs = gaps.repair and has_tags(corpus)
    if repairs:
        phrases = phrase_lengths(corpus, lemma, tag, grammar_of(gaps))
        # Words that make a phrase together with the next are its opening modifiers: `make a hard decision`.
        allowed = (phrases | phrases >> 1 | 1).astype(np.uint8)
    else:
        allowed = np.full(len(token), (2 << PLAIN_GAP) - 1, np.uint8)
    in_clause, reach = is_word.copy(), is_word.astype(np.uint8)
    for length in range(1, gaps.max_gap + 1):
        in_clause[:-length] &= is_word[length:]
        reach |= in_clause.view(np.uint8) << length
    return Words(token, lemma, tag, weight, allowed & reach, repairs)


def phrase_lengths(corpus: Corpus, lemma: Ints, tag: Ints, grammar: Automaton) -> Ints:
    """Bit k of each position: the k words from there are a base phrase."""
    literal = np.zeros(len(corpus.lemmas), np.uint8)
    for number, word in enumerate(grammar.literals, 1):
        if corpus.lemmas.ids.get(word, len(literal)) < len(literal):
            literal[corpus.lemmas.ids[word]] = number
    return measure_phrases(lemma, tag, literal, grammar.moves, grammar.accepts)
