"""Runs the matcher with patterns that are not tied to one corpus's vocabulary."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.patterns.columns import PatternColumns
from mwe_align.patterns.matcher import Matcher, Matches, TrieMatcher
from mwe_align.patterns.parser import dictionary_lemma, spelling_key
from mwe_align.patterns.pattern import NO_WORD, POSSESSIVE, SPELLED, Patterns
from mwe_align.patterns.ragged import for_each_word
from mwe_align.patterns.words import BARRIER, Words
from mwe_align.text.analysis.language import Language
from mwe_align.text.analysis.word_features import without_accents
from mwe_align.text.corpus import Corpus, Vocabulary

_UNLISTED = 0  # the id of every word that no pattern holds


class Search:
    """Looks for one set of patterns in any number of corpora."""

    def __init__(self, patterns: PatternColumns, language: Language) -> None:
        """No two patterns may have the same words and slots."""
        profile, vocabulary = language.profile, Vocabulary([""])
        # A Matcher takes strings, which are slow in the numbers in which plain phrases come.
        is_plain = ~patterns.frame & (patterns.joined == NO_WORD)
        self._plain, self._others = np.flatnonzero(is_plain), np.flatnonzero(~is_plain)
        words = patterns.words[is_plain]
        words = words.holding(for_each_word(words.values, patterns.vocabulary, vocabulary.add))
        self._trie = TrieMatcher(
            Patterns(words.padded(), patterns.slots[is_plain]), vocabulary.add(POSSESSIVE)
        )
        self._matcher = Matcher([each for _, each in patterns[~is_plain].numbered()], vocabulary)
        ids = vocabulary.ids
        self._of_lemma = _Lookup(lambda lemma: ids.get(lemma, _UNLISTED))
        spellings = [word for word in ids if word.startswith(SPELLED)]
        accented = {
            bare: ids[word]
            for word in sorted(spellings if profile.accents_lost_in_capitals else (), reverse=True)
            if (bare := without_accents(word, profile)) != word
        }

        def plain(form: str) -> int:
            lemma = dictionary_lemma(language, form)
            # Tokenizers disagree on the full stop of `Ludwig XIV.`
            return ids.get(lemma) or ids.get(lemma.removesuffix("."), _UNLISTED)

        def spelled(form: str) -> int:
            return ids.get(spelling_key(form, profile), _UNLISTED)

        def with_accents(form: str) -> int:
            return (form[:1].isupper() and accented.get(spelling_key(form, profile))) or spelled(form)

        self._of_plain, self._of_part = _Lookup(plain), _Lookup(spelled)
        self._of_spelling = [_Lookup(spelled), *[_Lookup(with_accents)] * bool(accented)]
        self._has_spellings = bool(spellings)

    def find(self, corpus: Corpus, words: Words, foreign: bool) -> Matches:
        """The matches in `words`, which are the corpus's. One match may be there more than once.

        They go by the corpus's lemmas, by spelling, and with `foreign` by the lemmas that need no tag.
        """
        return from_token_starts(Matches.join(self.find_by_each(corpus, words, foreign)), words)

    def find_by_each(self, corpus: Corpus, words: Words, foreign: bool) -> list[Matches]:
        """`find`, in parts, of which the first is by the corpus's lemmas. These may start inside a token."""
        streams = [self._of_lemma(corpus.lemmas)[words.lemma]]
        if foreign or self._has_spellings:
            form = np.append(corpus.form, BARRIER)[words.token]
            # One of several words in a token has no form of its own.
            is_part = words.lemma != np.append(corpus.lemma, BARRIER)[words.token]
            parts = (self._of_lemma if foreign else self._of_part)(corpus.lemmas)[words.lemma]
            for lookup in [self._of_plain] if foreign else self._of_spelling:
                streams.append(np.where(is_part, parts, lookup(corpus.forms)[form]))
        return [self._match(replace(words, lemma=each)) for each in streams]

    def _match(self, words: Words) -> Matches:
        found = self._trie.find(words)
        found = replace(found, pattern=self._plain[found.pattern])
        if not len(self._others):
            return found
        others = self._matcher.find(words)
        return Matches.join([found, replace(others, pattern=self._others[others.pattern])])


def from_token_starts(matches: Matches, words: Words) -> Matches:
    """The matches that do not start inside a token, as `le moins` does in `au moins`."""
    first = matches.positions[:, 0]
    return matches[words.token[first] != words.token[first - 1]]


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
