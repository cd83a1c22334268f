"""Runs the matcher with patterns that are not tied to one corpus's vocabulary."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from mwe_align.analysis.language import Language
from mwe_align.base.arrays import Ints
from mwe_align.base.settings import MAX_GAP
from mwe_align.patterns.matcher import Matcher, Matches
from mwe_align.patterns.parser import dictionary_lemma
from mwe_align.patterns.pattern import Pattern, Patterns
from mwe_align.patterns.words import BARRIER, Words
from mwe_align.text.corpus import Corpus, Vocabulary

_UNLISTED = 0  # the id of every word that no pattern holds


class Search:
    """Looks for one set of patterns in any number of corpora."""

    def __init__(self, patterns: Sequence[Pattern], language: Language, any_filler: bool = False) -> None:
        """No two patterns may have the same words and slots. `any_filler` opens slots to a whole clause."""
        self._language, self._any_filler = language, any_filler
        vocabulary = Vocabulary([""])
        self._matcher = Matcher(Patterns.of(patterns, vocabulary.add))
        self._of_lemma = _Lookup(lambda lemma: vocabulary.ids.get(lemma, _UNLISTED))
        self._of_form = _Lookup(lambda form: vocabulary.ids.get(dictionary_lemma(language, form), _UNLISTED))

    def find(self, corpus: Corpus, words: Words) -> Matches:
        """The matches in `words`, which are the corpus's.

        They go by the corpus's lemmas, and by the built-in ones too if another analyser gave those. So one
        match may be there twice.
        """
        streams = [self._of_lemma(corpus.lemmas)[words.lemma]]
        if corpus.analyser != self._language.description or any(each.conllu for each in corpus.passages):
            streams.append(self._of_form(corpus.forms)[np.append(corpus.form, BARRIER)[words.token]])
        find = self._find_loosely if self._any_filler else self._matcher.find
        parts = [find(replace(words, lemma=each)) for each in streams]
        return Matches(
            np.concatenate([each.pattern for each in parts]),
            np.concatenate([each.positions for each in parts]),
        )

    def _find_loosely(self, words: Words) -> Matches:
        """Hide the words that no pattern holds from the matcher, so that they use up no room in a slot."""
        kept = np.flatnonzero(words.lemma != _UNLISTED)
        lemma = words.lemma[kept]
        anything = np.full(len(kept), (2 << MAX_GAP) - 1, np.uint8)
        matches = self._matcher.find(replace(words, lemma=lemma, fill=anything))
        positions = matches.positions
        # Of `se … se trouve`, the matcher takes the leftmost, but the nearest belongs to the verb.
        for place in reversed(range(positions.shape[1] - 1)):
            own, following = positions[:, place], positions[:, place + 1]
            for step in range(MAX_GAP + 1, 0, -1):
                nearer = (following - step > own) & (lemma[np.maximum(following - step, 0)] == lemma[own])
                own[nearer] = following[nearer] - step
        return Matches(matches.pattern, kept[positions])


class _Lookup:
    """A number for each string of a vocabulary that may still grow, and a last one for barriers."""

    def __init__(self, number_of: Callable[[str], int]) -> None:
        self._number_of = number_of
        self._vocabulary: Vocabulary | None = None
        self._numbers = np.array([BARRIER], np.int32)

    def __call__(self, vocabulary: Vocabulary) -> Ints:
        if vocabulary is not self._vocabulary:
            self._vocabulary, self._numbers = vocabulary, self._numbers[-1:]
        if new := vocabulary.strings[len(self._numbers) - 1 :]:
            self._numbers = np.concatenate(
                [self._numbers[:-1], [*map(self._number_of, new), BARRIER]], dtype=np.int32
            )
        return self._numbers
