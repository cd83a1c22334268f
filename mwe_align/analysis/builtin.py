"""The analyser that needs no download.

Python code describes each distinct word once, and kernels then tag and lemmatise the running text.
"""

import functools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mwe_align.analysis import english
from mwe_align.analysis.language import Language
from mwe_align.analysis.pieces import Pieces, PieceTable, PieceText, Rows, cut_passage
from mwe_align.analysis.sentences import sentence_flags
from mwe_align.analysis.tagger import ATTRIBUTES
from mwe_align.base.arrays import Ints
from mwe_align.base.errors import InputError
from mwe_align.base.parallel import Workers
from mwe_align.base.tags import Tag
from mwe_align.kernels import tokens
from mwe_align.text.corpus import MAX_FORMS, Corpus, Passage, Vocabulary
from mwe_align.text.spelling import normalise, normalise_with_offsets, tag_by_spelling


class _Spelled(NamedTuple):
    """A passage's pieces, with the tables as they stood once its words were in them."""

    pieces: Pieces
    rows: Ints  # of `bounds`, for each of the passage's distinct pieces
    bounds: Ints
    spellings: Ints
    facts: Ints
    attributes: Ints


class UntaggedTokens(NamedTuple):
    """A passage cut into tokens and sentences, but not yet tagged."""

    form: NDArray[np.int32]
    start: NDArray[np.int32]
    end: NDArray[np.int32]
    marks: Ints
    attributes: Ints  # the tagger's, for each form


class BuiltinAnalyser:
    """Tokenises, tags and lemmatises with a Language's tools, adding to two vocabularies as it goes."""

    def __init__(self, language: Language, forms: Vocabulary, lemmas: Vocabulary, pretokenized: bool) -> None:
        self.language = language
        self._forms, self._lemmas = forms, lemmas
        self._pretokenized = pretokenized
        self._possessive = lemmas.add("'s")
        self._pieces = PieceTable()
        self._bounds, self._spellings = Rows(np.int64), Rows(np.int32, 3)
        self._bounds.extend([0])
        self._facts, self._attributes = Rows(np.int32, tokens.FLAGS + 1), Rows(np.uint32, ATTRIBUTES)

    def stream(self, passages: Iterable[Passage], workers: Workers) -> Iterator[Corpus]:
        """Yield one Corpus for each passage, in order. Only the calling thread touches the vocabularies."""
        cut = functools.partial(cut_passage, pretokenized=self._pretokenized)
        spelled = map(self._spell, Workers(workers.jobs).map(cut, passages, "cutting"))
        return workers.map(self._finish, spelled, "analysing")

    def untagged(self, passage: Passage) -> UntaggedTokens:
        """A passage's tokens as the tagger gets them. `bin/fit_tagger.py` trains on these."""
        return _lay_out(self._spell(cut_passage(passage, self._pretokenized)))

    def _spell(self, cut: Pieces) -> _Spelled:
        if isinstance(cut.distinct, PieceText):
            known = len(self._pieces)
            rows = self._pieces.number(*cut.distinct)
            self._check_size(cut.passage, len(self._pieces))
            if len(self._pieces) > known:
                self._add_pieces(self._pieces.strings(known))
            bounds, spellings = self._bounds.view, self._spellings.view
        else:
            rows, bounds = np.arange(len(cut.distinct), dtype=np.int32), np.arange(len(cut.distinct) + 1)
            spellings = np.zeros((len(rows), 3), np.int32)
            spellings[:, 0] = self._forms.add_all(normalise(form) or form for form in cut.distinct)
        self._check_size(cut.passage, len(self._forms))
        if new_forms := self._forms.strings[self._facts.size :]:
            self._describe(new_forms)
        return _Spelled(cut, rows, bounds, spellings, self._facts.view, self._attributes.view)

    def _check_size(self, passage: Passage, distinct: int) -> None:
        if distinct > MAX_FORMS:
            raise InputError(
                f"{passage.source}: the corpus is past the limit of {MAX_FORMS:,} distinct words; "
                "remove identifiers and other noise, or split it and run on each part"
            )

    def _add_pieces(self, pieces: list[str]) -> None:
        split = (lambda piece: [(0, len(piece))]) if self._pretokenized else self.language.split_piece
        keeps_words = self._pretokenized or split is english.split_piece
        forms: list[str] = []
        margins: list[int] = []
        ends = []
        for piece in pieces:
            if not piece.isascii():
                plain, offsets = normalise_with_offsets(piece)
                for start, end in split(plain) if plain else ():
                    forms.append(plain[start:end])
                    margins += offsets[start], len(piece) - offsets[end]
            elif keeps_words and piece.isalpha():
                forms.append(piece)
                margins += 0, 0
            else:
                for start, end in split(piece):
                    forms.append(piece[start:end])
                    margins += start, len(piece) - end
            ends.append(len(forms))
        self._bounds.extend(np.array(ends, np.int64) + self._spellings.size)
        self._spellings.extend(np.array([self._forms.add_all(forms), margins[::2], margins[1::2]]).T)

    def _describe(self, forms: list[str]) -> None:
        """Add a row to the tables for each new form."""
        language = self.language
        lemmatise, is_stop_word = language.lemmatise, language.is_stop_word
        lowers = list(map(str.lower, forms))
        fixed = [None if form.isalpha() else tag_by_spelling(form) for form in forms]
        found = [
            lemmatise(form) if tag is None else form.lower() for form, tag in zip(forms, fixed, strict=True)
        ]
        lemmas = [each if isinstance(each, str) else each.as_verb for each in found]
        facts = np.empty((len(forms), tokens.FLAGS + 1), np.int32)
        facts[:, : tokens.TAG] = np.array(self._lemmas.add_all(lemmas))[:, None]
        for row, each in enumerate(found):
            if not isinstance(each, str):
                facts[row, : tokens.TAG] = [
                    tokens.BY_TAG if one is None else self._lemmas.add(one) for one in each
                ]
        stop, word = int(Tag.STOP), int(Tag.WORD)
        facts[:, tokens.TAG] = [
            (stop if is_stop_word(lower, lemma) else word) if tag is None else tag
            for lower, lemma, tag in zip(lowers, lemmas, fixed, strict=True)
        ]
        facts[:, tokens.FLAGS] = sentence_flags(forms, facts[:, tokens.TAG])
        self._facts.extend(facts)
        if language.tagger:
            self._attributes.extend(language.tagger.attributes(forms, lemmas, fixed))

    def _finish(self, spelled: _Spelled) -> Corpus:
        form, start, end, marks, attributes = _lay_out(spelled)
        if tagger := self.language.tagger:
            tag = tagger.tag(attributes, form, marks & tokens.OPENS_CLAUSE)
        else:
            tag = spelled.facts[form, tokens.TAG].astype(np.uint8)
        lemma = np.empty(len(form), np.int32)
        possessive = self._possessive if self.language.code == "en" else -1
        tokens.choose_lemmas(form, marks, spelled.facts, possessive, tag, lemma)
        return Corpus(
            self.language.code,
            self.language.description,
            self._forms,
            self._lemmas,
            [spelled.pieces.passage],
            np.array([0, len(form)]),
            np.concatenate([(marks & tokens.OPENS_SENTENCE).nonzero()[0], [len(form)]]),
            form,
            lemma,
            tag,
            start,
            end,
        )


def _lay_out(spelled: _Spelled) -> UntaggedTokens:
    """Expand the passage's pieces into tokens, and find where its sentences and clauses start."""
    cut, rows, bounds = spelled.pieces, spelled.rows, spelled.bounds
    size = int((bounds[rows + 1] - bounds[rows])[cut.number].sum())
    form, start, end = (np.empty(size, np.int32) for _ in range(3))
    marks = np.empty(size, np.uint8)
    least_breaks = 2 if cut.passage.wrapped else 1
    tokens.expand_pieces(
        rows[cut.number],
        cut.start,
        cut.end,
        cut.breaks,
        least_breaks,
        bounds,
        spelled.spellings,
        form,
        start,
        end,
        marks,
    )
    tokens.mark_tokens(form, start, end, spelled.facts, cut.passage.sentences is None, marks)
    return UntaggedTokens(form, start, end, marks, spelled.attributes)
