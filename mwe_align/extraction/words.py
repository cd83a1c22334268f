"""A corpus made ready for mining: the words of each distinct sentence, with marks for their spelling."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import repeat
from operator import itemgetter

import numpy as np

from mwe_align.base.arrays import Flags, Ints, blocks
from mwe_align.base.garbage import release_free_memory
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import NO_GAPS, Gaps, Mining
from mwe_align.base.tags import NOUNS, Tag
from mwe_align.extraction.lemmas import Lemmas, rank_lemmas
from mwe_align.kernels.statistics import (
    AFTER_HYPHEN,
    ARTICLE,
    CAPITALISED,
    ENDING,
    HASH,
    IN_TOKEN,
    PERSONAL_REFLEXIVE,
    POSSESSIVE_FORM,
    REFLEXIVE,
)
from mwe_align.kernels.stream import count_lemmas, hash_sentences, mark_words, measure_reach
from mwe_align.languages.profile import Profile, profile_of
from mwe_align.patterns.matcher import without_punctuation
from mwe_align.patterns.pattern import POSSESSIVE
from mwe_align.patterns.words import Words, words_of
from mwe_align.text.analysis.written_words import as_written
from mwe_align.text.corpus import Corpus


def mined_words(
    corpus: Corpus,
    settings: Mining,
    workers: Workers,
    merge_repeats: bool = True,
    sentences: Flags | None = None,
) -> tuple[Lemmas, Words]:
    """A corpus's Lemmas and Words. With `merge_repeats`, a repeated sentence is there once, with a weight.

    With `sentences`, the Words are only those of the flagged sentences, but the Lemmas are of all.
    """

    def count_words() -> tuple[Words, tuple[list[str], Ints, Ints]]:
        hashes = hash_sentences(corpus.form, corpus.lemma, corpus.tag, corpus.sentence_bounds)
        copies = copies_of(hashes) if merge_repeats else np.ones(len(hashes), np.int64)
        wanted = copies if sentences is None else copies * sentences
        words = words_of(corpus, gaps_of(settings), wanted, workers.jobs)
        return words, lemma_counts(corpus, words if sentences is None else words_of(corpus, NO_GAPS, copies))

    # Each step pairs work on arrays with work on strings, so that the two do not both want the GIL.
    counted = workers.start(count_words)
    facts = form_facts(corpus)
    words, counts = counted()
    release_free_memory()
    marked = workers.start(lambda: marks_of(corpus, facts, words))
    lemmas, new_id = rank_lemmas(*counts, corpus.lang, settings)
    renumber(words, new_id)
    words = replace(words, marks=marked())
    return lemmas, as_sentences(words) if settings.frames else words


def as_sentences(words: Words) -> Words:
    """The words with barriers only between sentences, which is how frames see them."""
    words = words[without_punctuation(words)]
    return replace(words, fill=measure_reach(words.token, 0), repairs=False, moves=False)


def occurrences_in(words: Words, lemmas: Lemmas) -> Ints:
    """`Lemmas.occurrences`, for just these words."""
    counts = np.zeros(lemmas.frequent + 2, np.int64)
    for block in blocks(len(words), 1 << 20):
        counts += np.bincount(np.minimum(words.lemma[block], lemmas.frequent) + 1, minlength=len(counts))
    return np.where(lemmas.occurrences, counts[1:-1], 0)


def renumber(words: Words, new_id: Ints) -> None:
    """Give each word's lemma its new id, in place."""
    for block in blocks(len(words.lemma)):
        words.lemma[block] = new_id[words.lemma[block]]


def lemma_counts(corpus: Corpus, words: Words) -> tuple[list[str], Ints, Ints]:
    """The corpus's lemmas with POSSESSIVE among them, and `count_lemmas` of its words for those."""
    strings = [*corpus.lemmas.strings, *[POSSESSIVE] * (POSSESSIVE not in corpus.lemmas.ids)]
    possessive = corpus.lemmas.ids.get(POSSESSIVE, len(strings) - 1)
    columns = words.lemma, words.tag, words.weight, words.links
    return strings, *count_lemmas(columns, len(strings), possessive)


def as_mined(corpus: Corpus, settings: Mining) -> Corpus:
    """The corpus as these settings count it: bundles are of words as they are written, not of lemmas."""
    return as_written(corpus) if settings.bundles else corpus


def gaps_of(settings: Mining) -> Gaps:
    """What may fill a slot under these settings. With "ngram" nothing may, and frames need no rules."""
    return NO_GAPS if settings.method == "ngram" or settings.frames else settings.gaps


def copies_of(hashes: Ints) -> Ints:
    """A weight for each sentence, from their hashes: `[7, 9, 7]` gives `[2, 1, 0]`."""
    _, first, count = np.unique(hashes, return_index=True, return_counts=True)
    copies = np.zeros(len(hashes), np.int64)
    copies[first] = count
    return copies


def form_facts(corpus: Corpus) -> tuple[Ints, Ints]:
    """For each form, the marks that its spelling gives, and the lemma that is spelled like it or -1."""
    lower = list(map(str.lower, corpus.forms.strings))
    profile, ids = profile_of(corpus.lang), corpus.lemmas.ids
    roles = dict.fromkeys(profile.personal_reflexives, PERSONAL_REFLEXIVE)
    roles |= dict.fromkeys(profile.reflexives, REFLEXIVE)
    roles |= {word: roles.get(word, 0) | POSSESSIVE_FORM for word in profile.possessives}
    roles |= {word: roles.get(word, 0) | ARTICLE for word in profile.articles}
    if endings := tuple(profile.reflexive_endings):
        roles = {word: REFLEXIVE for word in lower if word.endswith(endings)} | roles

    def column(values: Iterable[int]) -> Ints:
        return np.fromiter(values, np.int32, len(lower))

    capitals = column(map(str.isupper, map(itemgetter(slice(1)), corpus.forms.strings)))
    last_letters = column(ord(form[-1:] or " ") for form in lower) & 15
    marks = column(map(roles.get, lower, repeat(0))) + CAPITALISED * capitals + ENDING * last_letters
    like_lemma = column(map(ids.get, lower, repeat(-1)))
    return marks.astype(np.uint32) + HASH * hashes_of(corpus.forms.strings), like_lemma


def hashes_of(strings: Sequence[str]) -> Ints:
    """32 bits for each string, which are the same in every process."""
    return np.array([zlib.crc32(each.encode("utf-8", "surrogatepass")) for each in strings], np.uint32)


def marks_of(corpus: Corpus, facts: tuple[Ints, Ints], words: Words) -> Ints:
    """The flags of `kernels.statistics` for each word, such as CAPITALISED. `facts` is from `form_facts`."""
    marks = mark_words(words.token, (corpus.form, corpus.lemma, corpus.tag), *facts)
    profile = profile_of(corpus.lang)
    if profile.hide_article:  # the word after one is no model
        marks[1:][may_lack_article(corpus, words.token[1:])] |= IN_TOKEN
    if profile.syllabic and profile.spaces:  # nouns that are written together are as if hyphenated
        token, is_noun = words.token, np.isin(words.tag, (*NOUNS, Tag.NUM))
        touches = corpus.start[token[1:]] == corpus.end[token[:-1]]
        marks[1:][is_noun[1:] & is_noun[:-1] & touches] |= AFTER_HYPHEN
    if profile.reflexives:
        _move_reflexives(marks, words, profile)
    return marks


def may_lack_article(corpus: Corpus, tokens: Ints) -> Flags:
    """Whether each of these tokens follows a prefix that may hold its article."""
    prefixes = [corpus.forms.ids.get(each, -1) for each in profile_of(corpus.lang).hide_article]
    return np.isin(corpus.form[tokens - 1], prefixes) & (tokens > 0)


def _move_reflexives(marks: Ints, words: Words, profile: Profile) -> None:
    """Move each reflexive's mark to its verb: the one before it if that is in reach, or else the next."""
    both = REFLEXIVE | PERSONAL_REFLEXIVE
    is_verb, is_barrier = words.tag == Tag.VERB, words.token < 0
    found = np.flatnonzero((marks & both > 0) & ~is_verb)
    taken = marks[found] & both
    marks[found] ^= taken
    is_pronoun = np.isin(words.tag[found], (Tag.PRON, Tag.PART))
    found, taken = found[is_pronoun], taken[is_pronoun]
    stops = np.flatnonzero(is_verb | is_barrier)
    place = stops.searchsorted(found)
    earlier, later = stops[place - 1], stops[place]
    before, after = profile.reflexive_reach
    has_earlier = is_verb[earlier] & (found - earlier <= after)
    has_verb = has_earlier | (is_verb[later] & (later - found <= before))
    np.bitwise_or.at(marks, np.where(has_earlier, earlier, later)[has_verb], taken[has_verb])
