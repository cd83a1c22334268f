"""Runs the matcher with phrases that are not tied to one corpus's vocabulary."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mwe_align.analysis.language import Language
from mwe_align.arrays import Flags, Ints
from mwe_align.corpus import Corpus, Vocabulary
from mwe_align.match import NO_WORD, Patterns, find_occurrences
from mwe_align.phrases import Phrase, dictionary_lemma
from mwe_align.settings import MAX_GAP
from mwe_align.words import BARRIER, Words

_UNLISTED = 0  # the id of every word that no phrase holds


@dataclass(frozen=True)
class Found:
    """Occurrences of phrases. They may overlap, and one may be there twice."""

    phrase: Ints
    length: Ints
    positions: Ints  # in the stream of words; columns past the last word repeat it

    def __getitem__(self, rows: Ints | Flags) -> "Found":
        return Found(self.phrase[rows], self.length[rows], self.positions[rows])

    @property
    def gap(self) -> Ints:
        """Words in all the gaps together."""
        words: Ints = self.positions[:, -1] - self.positions[:, 0] + 1 - self.length
        return words


class Search:
    def __init__(self, phrases: Sequence[Phrase], language: Language, any_filler: bool = False) -> None:
        """No two phrases may have the same words and slots. `any_filler` opens slots to a whole clause."""
        self._language = language
        self._match = self._match_loosely if any_filler else self._match_strictly
        self._vocabulary = vocabulary = Vocabulary([""])
        self._width = max((len(phrase.words) for phrase in phrases), default=1)
        padding = [NO_WORD] * self._width
        rows = [[*map(vocabulary.add, phrase.words), *padding[len(phrase.words) :]] for phrase in phrases]
        self._patterns = Patterns(
            np.array(rows, np.int32).reshape(-1, self._width),
            np.array([each.slots for each in phrases], np.int32),
        )
        self._length = self._patterns.length
        self._of_lemma = _Lookup(lambda lemma: vocabulary.ids.get(lemma, _UNLISTED))
        self._of_form = _Lookup(lambda form: vocabulary.ids.get(dictionary_lemma(language, form), _UNLISTED))

    def find(self, corpus: Corpus, words: Words) -> Found:
        """Match by the corpus's lemmas, and by the built-in ones too if another analyser gave those."""
        streams = [self._of_lemma(corpus.lemmas)[words.lemma]]
        if corpus.analyser != self._language.description or any(each.conllu for each in corpus.passages):
            streams.append(self._of_form(corpus.forms)[np.append(corpus.form, BARRIER)[words.token]])
        phrase, positions = zip(*(self._match(replace(words, lemma=each)) for each in streams), strict=True)
        rows = np.concatenate(phrase)
        return Found(rows, self._length[rows], np.concatenate(positions))

    def _match_strictly(self, words: Words) -> tuple[Ints, Ints]:
        # For a short text, building a trie of the whole lexicon would take most of the time.
        present = np.zeros(len(self._vocabulary) + 1, np.bool_)
        present[words.lemma] = present[NO_WORD] = True
        rows = np.flatnonzero(present[self._patterns.words].all(axis=1))
        if not len(rows):
            return rows, np.zeros((0, self._width), np.int64)
        found = find_occurrences(self._patterns[rows], words)
        return rows[found.pattern], found.positions(self._width)

    def _match_loosely(self, words: Words) -> tuple[Ints, Ints]:
        """Hide the words that no phrase holds from the matcher, so that they use up no room in a slot."""
        kept = np.flatnonzero(words.lemma != _UNLISTED)
        lemma = words.lemma[kept]
        anything = np.full(len(kept), (2 << MAX_GAP) - 1, np.uint8)
        phrase, positions = self._match_strictly(replace(words, lemma=lemma, fill=anything))
        # Of `se … se trouve`, the matcher takes the leftmost, but the nearest belongs to the verb.
        for place in reversed(range(self._width - 1)):
            own, following = positions[:, place], positions[:, place + 1]
            for step in range(MAX_GAP + 1, 0, -1):
                nearer = (following - step > own) & (lemma[np.maximum(following - step, 0)] == lemma[own])
                own[nearer] = following[nearer] - step
        return phrase, kept[positions]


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
            self._numbers = np.insert(self._numbers, -1, list(map(self._number_of, new)))
        return self._numbers
