"""Gives a corpus's words the ids that they have in a lexicon's patterns, so that the matcher can compare."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.tags import Tag
from mwe_align.patterns.matcher import Matches
from mwe_align.patterns.notation import spelling_key
from mwe_align.patterns.pattern import NO_WORD
from mwe_align.patterns.words import BARRIER, Words
from mwe_align.text.analysis.external_lemmas import lemmas_under, untagged_lemma
from mwe_align.text.analysis.language import Language
from mwe_align.text.analysis.word_features import without_accents
from mwe_align.text.corpus import Corpus, Vocabulary
from mwe_align.text.parts import Lookup


class WordIds:
    """Each `by_` method takes a corpus and its Words, and gives those with other ids in `lemma`."""

    def __init__(self, vocabulary: Vocabulary, language: Language) -> None:
        """`vocabulary` has all the patterns' words. Any other word gets an id that no pattern has."""
        profile, unlisted = language.profile, vocabulary.add("")
        self._language, self._by_tag = language, dict[tuple[str, int], int]()
        self._id_of: Callable[[str], int] = lambda word: vocabulary.ids.get(word, unlisted)

        def spelled(form: str) -> int:
            return self._id_of(spelling_key(form, profile))

        def bare(form: str) -> int:
            return self._id_of(without_accents(spelling_key(form, profile), profile))

        def is_bare_capital(form: str) -> bool:
            return form[:1].isupper() and without_accents(key := spelling_key(form, profile), profile) == key

        self._lemma = Lookup(self._id_of)
        self._untagged = Lookup(lambda form: self._id_of(untagged_lemma(language, form)))
        self._spelled = Lookup(spelled), Lookup(spelled)  # of forms, and of lemmas
        self._bare = (Lookup(bare), Lookup(bare)) if profile.accents_lost_in_capitals else self._spelled
        self._is_bare_capital = Lookup(is_bare_capital)

    def by_lemma(self, corpus: Corpus, words: Words) -> Words:
        """By the corpus's own lemmas."""
        return replace(words, lemma=self._lemma(corpus.lemmas)[words.lemma])

    def by_dictionary(self, corpus: Corpus, words: Words) -> Words:
        """By the lemma that each form has out of context."""
        return replace(words, lemma=_of_forms(corpus, words, self._untagged, self._lemma))

    def by_our_lemma(self, corpus: Corpus, words: Words) -> Words:
        """By the lemma that our analyser gives each form if it has the corpus's tag."""
        ids, whole = self._lemma(corpus.lemmas)[words.lemma], np.flatnonzero(_is_whole(corpus, words))
        keys = corpus.form[words.token[whole]].astype(np.int64) * len(Tag) + words.tag[whole]
        distinct, places = np.unique(keys, return_inverse=True)
        pairs = [(corpus.forms.strings[key // len(Tag)], key % len(Tag)) for key in distinct.tolist()]
        new = [pair for pair in pairs if pair not in self._by_tag]
        self._by_tag.update(zip(new, map(self._id_of, lemmas_under(self._language, new)), strict=True))
        ids[whole] = np.array([self._by_tag[pair] for pair in pairs], np.int32)[places]
        return replace(words, lemma=ids)

    def by_spelling(self, corpus: Corpus, words: Words) -> Words:
        """By `spelling_key`, without the accents that capitals may lose. `has_accents` then checks those."""
        return replace(words, lemma=_of_forms(corpus, words, *self._bare))

    def has_accents(self, corpus: Corpus, words: Words, matches: Matches, wanted: Ints) -> Flags:
        """Whether each match has the very spellings in its row of `wanted`, or capitals with no accent."""
        if self._bare is self._spelled or not len(matches):
            return np.ones(len(matches), np.bool_)
        spelled, wanted = _of_forms(corpus, words, *self._spelled), wanted[:, : matches.positions.shape[1]]
        is_excused = self._is_bare_capital(corpus.forms)[corpus.form[words.token[matches.positions]]] > 0
        is_excused &= _is_whole(corpus, words)[matches.positions]
        return np.asarray(
            ((spelled[matches.positions] == wanted) | is_excused | (wanted == NO_WORD)).all(axis=1)
        )


def from_token_starts(matches: Matches, words: Words) -> Matches:
    """The matches that do not start inside a token, as `le moins` does in `au moins`."""
    first = matches.positions[:, 0]
    return matches[words.token[first] != words.token[first - 1]]


def _is_whole(corpus: Corpus, words: Words) -> Flags:
    """Whether each word is a token. The `le` in `au` has no form of its own, and nor has a barrier."""
    is_whole: Flags = (words.token >= 0) & (words.lemma == np.append(corpus.lemma, BARRIER)[words.token])
    return is_whole


def _of_forms(corpus: Corpus, words: Words, of_form: Lookup, of_part: Lookup) -> Ints:
    by_form = of_form(corpus.forms)[np.append(corpus.form, BARRIER)[words.token]]
    return np.where(_is_whole(corpus, words), by_form, of_part(corpus.lemmas)[words.lemma])
