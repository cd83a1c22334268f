"""Candidates that the paper's filters refuse, as they open or close with a function word: `of course`."""

from collections.abc import Iterator, Sequence

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.settings import Mining
from mwe_align.base.tags import Tag
from mwe_align.extraction.alignment.seed import Seeds
from mwe_align.extraction.index import InvertedIndex
from mwe_align.extraction.lemmas import Lemmas, passes_filters
from mwe_align.extraction.measures import pmi
from mwe_align.patterns.pattern import NO_WORD, Patterns

LONGEST = 5
LEAST_RATE = 2.4e-6  # per word of the corpus; what works as a function word is common
LEXICAL_TAGS = (Tag.NOUN, Tag.VERB, Tag.ADJ, Tag.WORD)
_FOREIGN_TAGS = (Tag.PROPN, Tag.SYM, Tag.X)

# The least PMI for each joint. `of the` has about 2 bits, and the commonest article seldom has 4 with a noun.
PAIR_BITS = -0.5  # `about to` and `as for` are rarer than chance, since both words are prepositions
FUNCTION_BITS = 1.0
WITH_LEXICAL_BITS = 2.5
AFTER_ARTICLE_BITS = 3.9
PAIR_COUNT = 4  # times the minimum count, for PAIR_BITS


def function_words(index: InvertedIndex, ngrams: Sequence[Seeds]) -> Iterator[Patterns]:
    """Those among the results of `find_ngrams` that may act as one function word."""
    for seeds in ngrams[1:]:
        is_bound = _may_be_one_word(seeds.words, seeds.counts, index.lemmas, index.settings)
        words = seeds.words[is_bound & ~passes_filters(seeds.words, index.lemmas)]
        yield Patterns(words, np.zeros(len(words), np.int32))


def _may_be_one_word(words: Ints, counts: Ints, lemmas: Lemmas, settings: Mining) -> Flags:
    """Which n-grams are bound closely enough to act as one function word. They have one lexical word at most.

    None ends in an article or a possessive, which belongs to the noun after it: `of the`, `in a`.
    """
    is_word = words != NO_WORD
    length = np.count_nonzero(is_word, axis=1)
    first, last, tags = words[:, 0], words[np.arange(len(words)), length - 1], lemmas.usual_tag[words]
    lexical = (np.isin(tags, LEXICAL_TAGS) & is_word).sum(axis=1)
    is_foreign = ((np.isin(tags, _FOREIGN_TAGS) | ~lemmas.is_spelled[words]) & is_word).any(axis=1)
    bits = pmi(counts, lemmas.counts_of(words), max(lemmas.size, 1)) / (length - 1)
    is_noun_phrase = lemmas.opens_noun[first] & (length == 2) & (tags[:, 1] != Tag.ADJ)
    is_common_pair = (lexical == 0) & (length == 2) & (counts >= PAIR_COUNT * lemmas.min_count)
    cases = [is_common_pair, lexical == 0, is_noun_phrase]
    least = np.select(cases, [PAIR_BITS, FUNCTION_BITS, AFTER_ARTICLE_BITS], WITH_LEXICAL_BITS)
    may: Flags = (lexical <= 1) & ~is_foreign & (bits >= least) & ~lemmas.opens_noun[last]
    may &= ~_is_grammar(words, length, lemmas)
    may &= counts >= LEAST_RATE * lemmas.size
    # A user's own lists hold for these too.
    may &= (lemmas.may_start[first] | (settings.never_first is None)) & (length <= settings.width)
    may &= lemmas.may_end[last] | (settings.never_last is None)
    return may


def _is_grammar(words: Ints, length: Ints, lemmas: Lemmas) -> Flags:
    """Whether the words are a verb's form, as `s'occupe` and `gerufen wurde` are, or a stray article."""
    profile, rows = lemmas.profile, np.arange(len(words))
    tags = np.where(words == NO_WORD, Tag.PUNCT, lemmas.usual_tag[words])
    is_reflexive = lemmas.listed(profile.reflexives | profile.personal_reflexives)[words] & (words != NO_WORD)
    is_verb_form = (tags == Tag.VERB).any(axis=1) & is_reflexive.any(axis=1)
    is_verb_form |= (tags[rows, length - 2] == Tag.VERB) & (tags[rows, length - 1] == Tag.AUX)
    has_stray_article = lemmas.opens_noun[words[:, 0]] & np.isin(tags[:, 1], (Tag.ADP, Tag.CCONJ))
    is_grammar: Flags = is_verb_form | has_stray_article | is_prefixed_word(words, lemmas)
    return is_grammar | _is_scrap(words, length, tags, lemmas) if profile.cuts_words else is_grammar


def _is_scrap(words: Ints, length: Ints, tags: Ints, lemmas: Lemmas) -> Flags:
    """Whether the words only show a case or a tense, where each such marker is a token: `ました`, `を選ぶ`.

    What does act as one word there opens with a particle, and holds a verb or a noun: `について`.
    """
    profile, rows = lemmas.profile, np.arange(len(words))
    is_scrap = lemmas.listed(profile.never_first | profile.never_first_or_last)[words[:, 0]]
    is_scrap |= lemmas.listed(profile.never_last | profile.never_first_or_last)[words[rows, length - 1]]
    if profile.postpositions:
        is_lexical = np.isin(tags, (*LEXICAL_TAGS, Tag.ADV)) | (10 * lemmas.as_verb >= lemmas.count)[words]
        is_scrap |= (tags[:, 0] != Tag.ADP) | ~(is_lexical & (words != NO_WORD)).any(axis=1)
        last = tags[rows, length - 1]
        is_scrap |= (last == Tag.AUX) | ((tags[:, 1] == Tag.ADP) & (last == Tag.VERB))
    return is_scrap


def is_prefixed_word(words: Ints, lemmas: Lemmas) -> Flags:
    """Whether all words but the last are written onto the next, so that a reader sees one: `بالفعل`."""
    is_prefix = lemmas.listed(lemmas.profile.prefixes)[words]
    is_one: Flags = (is_prefix[:, :-1] | (words[:, 1:] == NO_WORD)).all(axis=1) & is_prefix[:, 0]
    return is_one
