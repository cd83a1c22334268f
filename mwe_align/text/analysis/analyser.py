"""Passages of text to a Corpus of tokens, lemmas and tags. A token's analysis depends on its sentence alone.

A spaCy pipeline's lemmas and tags replace those of the built-in analyser, and the input's replace both.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from mwe_align.base.errors import InputError, notices
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import ANY_LANGUAGE, Analysis, language_code
from mwe_align.base.tags import Tag
from mwe_align.languages.profile import profile_of
from mwe_align.text.analysis.adapted import AdaptedAnalyser, analyser_for
from mwe_align.text.analysis.builtin import BuiltinAnalyser
from mwe_align.text.analysis.identification import other_language
from mwe_align.text.analysis.language import Language, bare_language, load_language
from mwe_align.text.analysis.overlay import apply_given, is_annotated
from mwe_align.text.corpus import Corpus, Passage, Vocabulary, join_corpora

if TYPE_CHECKING:
    from mwe_align.text.analysis.model import Model

_LACKS = {
    "tags": "no POS tags, so no base-phrase repair (--model or tagged input would give them)",
    "lemmas": "no lemmas, so each inflected form is counted apart",
    "stop words": "no stop words, so every word is a content word",
}


def analyse_passages(passages: Iterable[Passage], settings: Analysis, workers: Workers) -> Corpus:
    """Analyse one or more passages into one Corpus."""
    return join_corpora(Analyser(settings).stream(passages, workers))


class Analyser:
    """Chooses the tools for each passage: the built-in ones, a spaCy pipeline, or none if it comes tagged.

    Tools are loaded when first needed. Each notice, such as that a language has no tagger, is given once.
    """

    def __init__(self, settings: Analysis) -> None:
        self.lang = profile_of(language_code(settings.lang)).lang
        self._pretokenized = settings.pretokenized
        self._vocabularies = Vocabulary(), Vocabulary()
        self._said: set[str] = set()
        self._last_source: str | None = None
        self._model: Model | None = None
        if settings.model:
            from mwe_align.text.analysis import model

            self._model = model.Model(settings.model)
            if self._model.code not in (ANY_LANGUAGE, profile_of(self.lang).code):
                if self.lang != Analysis.lang:
                    raise InputError(
                        f"{settings.model} is a pipeline for {self._model.code}, not {self.lang}; "
                        "leave out --lang or give another --model"
                    )
                self.lang = self._model.code

    def stream(self, passages: Iterable[Passage], workers: Workers) -> Iterator[Corpus]:
        """The passages in order, a few to a corpus. All share two vocabularies, which grow meanwhile."""
        for annotated, group in groupby(passages, is_annotated):
            analyser = self._bare_analyser if annotated else self._analyser
            if self._model and not annotated:
                parts = self._model.stream(analyser.stream(group, Workers(1)), workers)
            else:
                parts = analyser.stream(group, workers)
            for part in parts:
                has_lemmas = any(
                    token.lemma for tokens in part.passages[0].sentences or () for token in tokens
                )
                is_cut = self._pretokenized or part.passages[0].sentences is not None
                if is_cut and not annotated and analyser.language.profile.cuts_words:  # so that lists know
                    part = replace(part, analyser=f"{part.analyser}, on the input's own tokens")
                part = apply_given(part)
                for passage in part.passages:
                    self._check_language(passage, analyser.language)
                if not annotated:
                    self._tell_lacks(part, analyser.language, has_lemmas)
                yield part

    @cached_property
    def _bare_analyser(self) -> BuiltinAnalyser:
        return BuiltinAnalyser(bare_language(self.lang), *self._vocabularies, self._pretokenized)

    @cached_property
    def _analyser(self) -> BuiltinAnalyser | AdaptedAnalyser:
        language = load_language(self.lang, not self._model and not self._pretokenized)
        if self._model:
            language = replace(language, split_piece=self._model.split_piece, adapter=None)
        return analyser_for(language, *self._vocabularies, self._pretokenized)

    def _check_language(self, passage: Passage, language: Language) -> None:
        if passage.source != self._last_source and "language" not in self._said:
            self._last_source = passage.source
            if finding := other_language(passage.text, language):
                self._said.add("language")
                notices.warning(f"{passage.source}: read as {self.lang}, but the text {finding}")

    def _tell_lacks(self, part: Corpus, language: Language, has_lemmas: bool) -> None:
        lacks = []
        if not language.tagger and ((part.tag == Tag.WORD) | (part.tag == Tag.STOP)).any():
            lacks = ["tags", *language.lacks]
        elif "lemmas" in language.lacks and not self._model:
            lacks = ["lemmas"]
        for lack in lacks:
            if lack not in self._said and not (lack == "lemmas" and has_lemmas):
                self._said.add(lack)
                notices.warning(f"{self.lang}: {_LACKS[lack]}")
