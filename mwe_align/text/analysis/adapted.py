"""The analyser for a language whose words an adapter finds, a sentence at a time.

Sentences, punctuation, numbers and symbols are found as in any language. The adapter cuts what is left.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from mwe_align.base.parallel import Workers, available_cores
from mwe_align.base.tags import Tag
from mwe_align.text.analysis.adapters import FoundWord, as_one_word, words_in_texts
from mwe_align.text.analysis.builtin import BuiltinAnalyser, batches_of
from mwe_align.text.analysis.language import Language, untrained_language
from mwe_align.text.analysis.pieces import prepared
from mwe_align.text.analysis.symbols import has_symbol
from mwe_align.text.analysis.unwrapping import visible_end
from mwe_align.text.corpus import Corpus, Passage, Vocabulary
from mwe_align.text.spelling import normalise_with_offsets

_Token = tuple[str, str, int, int, int]  # its form, lemma, tag, start and end


class AdaptedAnalyser:
    """Does what BuiltinAnalyser does, for a Language that has an adapter."""

    def __init__(self, language: Language, forms: Vocabulary, lemmas: Vocabulary, pretokenized: bool) -> None:
        self.language = language
        self._forms, self._lemmas = forms, lemmas
        self._pretokenized = pretokenized

    def stream(self, passages: Iterable[Passage], workers: Workers) -> Iterator[Corpus]:
        """Yield a Corpus for each batch of passages."""
        all_cores = workers.threads >= available_cores()
        return workers.track((self._analyse(each, all_cores) for each in batches_of(passages)), "analysing")

    def _analyse(self, passages: list[Passage], all_cores: bool) -> Corpus:
        # These vocabularies are thrown away: without spaces, a rough token is a whole clause.
        language = untrained_language(self.language.profile.lang)
        analyser = BuiltinAnalyser(language, Vocabulary(), Vocabulary(), self._pretokenized)
        (rough,) = analyser.stream(passages, Workers(1))
        tokens = [self._tokens(rough, *each) for each in enumerate(self._found(rough, all_cores))]
        forms, lemmas, tags, start, end = (
            list(zip(*(each for own in tokens for each in own), strict=True)) or [()] * 5
        )
        bounds = np.cumsum([0, *map(len, tokens)], dtype=np.int64)
        return replace(
            rough,
            analyser=self.language.description,
            forms=self._forms,
            lemmas=self._lemmas,
            passage_bounds=bounds[rough.passage_bounds],
            sentence_bounds=bounds[rough.sentence_bounds],
            form=np.array(self._forms.add_all(forms), np.int32),
            lemma=np.array(self._lemmas.add_all(map(str.lower, lemmas)), np.int32),
            tag=np.array(tags, np.uint8),
            start=np.array(start, np.int32),
            end=np.array(end, np.int32),
        )

    def _found(self, rough: Corpus, all_cores: bool) -> Iterator[list[FoundWord]]:
        """For each rough token, the adapter's words in it, with offsets into its form."""
        assert self.language.adapter
        forms = [rough.forms.strings[each] for each in rough.form.tolist()]
        is_spaced = np.append(rough.start[1:] > rough.end[:-1], False) & self.language.profile.spaces
        written = [form + " " * space for form, space in zip(forms, is_spaced.tolist(), strict=True)]
        sentences = list(pairwise(rough.sentence_bounds.tolist()))
        texts = ["".join(written[low:high]).rstrip() for low, high in sentences]
        found = words_in_texts(self.language.adapter, texts, all_cores)
        for (low, high), words in zip(sentences, found, strict=True):
            starts, at = [word.start for word in words], 0
            for token in range(low, high):
                yield _within(words, starts, forms[token], at)
                at += len(written[token])

    def _tokens(self, rough: Corpus, token: int, words: list[FoundWord]) -> list[_Token]:
        """The tokens that a rough one is cut into."""
        form, tag = rough.forms.strings[rough.form[token]], int(rough.tag[token])
        start, end = int(rough.start[token]), int(rough.end[token])
        if tag < Tag.WORD:  # its spelling has settled it
            return [(form, form, tag, start, end)]
        if (
            self._pretokenized
            or rough.passages[0].sentences is not None
            or has_symbol(form)
            or form.isascii()
        ):
            words = [as_one_word(words, form)]
        if len(form) == end - start:
            return [
                (form[low:high], lemma, own, start + low, start + high) for low, high, lemma, own in words
            ]
        passage = rough.passage_of(token)
        raw = prepared(replace(passage, text=passage.text[start:end]), rough.lang, self._pretokenized)
        offsets = [*normalise_with_offsets(raw)[1][: len(form)], *[len(raw)] * len(form)]
        return [
            (form[low:high], lemma, own, start + offsets[low], start + visible_end(raw, offsets[high]))
            for low, high, lemma, own in words
        ]


def _within(words: Sequence[FoundWord], starts: list[int], form: str, at: int) -> list[FoundWord]:
    """Words that cover the form `at` this offset. One that runs past it is cut, and loses its lemma."""
    first = max(bisect_left(starts, at + 1) - 1, 0)
    own = [word for word in words[first : bisect_left(starts, at + len(form))] if word.end > at]
    cuts = [0, *(word.start - at for word in own[1:]), len(form)]
    return [
        FoundWord(low, high, word.lemma if word.end - word.start == high - low else form[low:high], word.tag)
        for word, (low, high) in zip(own or [FoundWord(0, 0, "", Tag.X)], pairwise(cuts), strict=True)
    ]


def analyser_for(
    language: Language, forms: Vocabulary, lemmas: Vocabulary, pretokenized: bool = False
) -> BuiltinAnalyser | AdaptedAnalyser:
    """The analyser that a language's tools need."""
    return (AdaptedAnalyser if language.adapter else BuiltinAnalyser)(language, forms, lemmas, pretokenized)
