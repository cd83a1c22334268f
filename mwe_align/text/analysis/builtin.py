"""The analyser that needs no download.

A batch of passages goes through three steps. `_cut` cuts it into pieces (see `pieces.py`). `_spell` tokenises
each piece that is new, and looks up each form that is new, in Python. `_finish` uses those tables to lay out,
tag and lemmatise the running text, in kernels. Only the second step needs the calling thread.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mwe_align.base.arrays import Ints
from mwe_align.base.errors import InputError
from mwe_align.base.parallel import Workers, in_batches
from mwe_align.base.tags import Tag
from mwe_align.kernels import tokens
from mwe_align.text.analysis.growing import Numbering, Rows
from mwe_align.text.analysis.language import Language
from mwe_align.text.analysis.morphology import Morphology
from mwe_align.text.analysis.pieces import (
    HashedPieces,
    Pieces,
    Spellings,
    cut_passages,
    given_pieces,
    tokens_of_pieces,
)
from mwe_align.text.analysis.sentences import sentence_flags
from mwe_align.text.analysis.symbols import has_symbol
from mwe_align.text.analysis.tagger import ATTRIBUTES
from mwe_align.text.analysis.tokenizer import ProfileTokenizer
from mwe_align.text.analysis.unwrapping import visible_end
from mwe_align.text.corpus import MAX_FORMS, PASSAGE_CHARACTERS, Corpus, Passage, Vocabulary
from mwe_align.text.spelling import is_normalised, normalise, normalise_with_offsets, tag_by_spelling

_NO_LEMMA_YET = ""
_BATCH_CHARACTERS = PASSAGE_CHARACTERS // 2  # so that a passage of the full size stands alone


class _Spelled(NamedTuple):
    """A batch's pieces, with the analyser's tables as they stood once the batch's words were in them."""

    pieces: Pieces
    rows: Ints  # for each piece, its number among the distinct ones
    bounds: Ints  # for each distinct piece, where its tokens start in `spellings`
    spellings: Ints  # for each such token: its form, and the piece's characters before and after it
    facts: Ints  # for each form, the columns that `kernels/tokens.py` names
    attributes: Ints  # for each form, what the tagger weighs
    initials: dict[int, list[int]]  # from a form such as `C.` to the forms `C` and `.`


class UntaggedTokens(NamedTuple):
    """A passage cut into tokens and sentences, but not yet tagged."""

    form: NDArray[np.int32]
    start: NDArray[np.int32]
    end: NDArray[np.int32]
    marks: Ints  # the bits of `kernels/tokens.py`, such as OPENS_SENTENCE
    attributes: Ints  # the tagger's, for each form


class BuiltinAnalyser:
    """Tokenises, tags and lemmatises with a Language's tools, adding to two vocabularies as it goes."""

    def __init__(self, language: Language, forms: Vocabulary, lemmas: Vocabulary, pretokenized: bool) -> None:
        self.language = language
        self._forms, self._lemmas = forms, lemmas
        self._pretokenized = pretokenized
        clitic = language.profile.possessive_clitic
        self._possessive = lemmas.add(clitic) if clitic else -1
        self._pairs, self._lemma_of_pair = Numbering(), Rows(np.int32)  # of a form and a tag
        self._pieces = Numbering()
        self._initials: dict[int, list[int]] = {}  # `_Spelled` explains this table and the next three
        self._spellings = Spellings()
        self._facts, self._attributes = Rows(np.int32, tokens.FLAGS + 1), Rows(np.uint32, ATTRIBUTES)

    def stream(self, passages: Iterable[Passage], workers: Workers) -> Iterator[Corpus]:
        """Yield a Corpus for each batch of passages. Only the calling thread touches the vocabularies."""
        # Reading further ahead would only take memory. The numbers are fixed, so that words get their ids
        # in the same order on any machine.
        spelled = map(self._spell, workers.run(self._cut, batches_of(passages), ahead=1))
        parts = workers.track(workers.run(self._finish, spelled, ahead=2), "analysing")
        morphology = self.language.morphology
        return (self._lemmatise(part, morphology) for part in parts) if morphology else parts

    def untagged(self, passage: Passage) -> UntaggedTokens:
        """A passage's tokens as the tagger gets them. `bin/fit_tagger.py` trains on these."""
        return _lay_out(self._spell(self._cut([passage])))

    def _cut(self, passages: list[Passage]) -> HashedPieces | Passage:
        if passages[0].sentences is not None:
            return passages[0]
        return cut_passages(passages, self.language.profile.lang, self._pretokenized)

    def _spell(self, cut: HashedPieces | Passage) -> _Spelled:
        """Add the batch's new pieces and forms to the tables."""
        if isinstance(cut, HashedPieces):
            pieces, (rows, new) = cut.pieces, self._pieces.number(cut.hashes)
            self._check_size(pieces.passages[-1], len(self._pieces))
            if len(new):
                self._add_pieces(cut.strings(new))
            bounds, spellings = self._spellings.tables
        else:
            pieces, rows, forms = given_pieces(cut)
            bounds, spellings = np.arange(len(forms) + 1), np.zeros((len(forms), 3), np.int32)
            spellings[:, 0] = self._forms.add_all(normalise(form) or form for form in forms)
        self._check_size(pieces.passages[-1], len(self._forms))
        if new_forms := self._forms.strings[self._facts.size :]:
            self._describe(new_forms)
        return _Spelled(
            pieces, rows, bounds, spellings, self._facts.view, self._attributes.view, self._initials
        )

    def _check_size(self, passage: Passage, distinct: int) -> None:
        if distinct > MAX_FORMS:
            raise InputError(
                f"{passage.source}: the corpus is past the limit of {MAX_FORMS:,} distinct words; "
                "remove identifiers and other noise, or split it and run on each part"
            )

    def _add_pieces(self, pieces: list[str]) -> None:
        """Tokenise new pieces, and record their tokens: `don't.` has `do`, `n't` and `.`."""
        split = (lambda piece: [(0, len(piece))]) if self._pretokenized else self.language.split_piece
        keeps_words = self._pretokenized or isinstance(split, ProfileTokenizer)
        forms: list[str] = []
        margins: list[int] = []
        ends = []
        for piece in pieces:
            if keeps_words and piece.isalpha() and is_normalised(piece):
                forms.append(piece)
                margins += 0, 0
            elif not is_normalised(piece):
                plain, offsets = normalise_with_offsets(piece)
                for start, end in split(plain) if plain else ():
                    forms.append(plain[start:end])
                    margins += offsets[start], len(piece) - visible_end(piece, offsets[end])
            else:
                for start, end in split(piece):
                    forms.append(piece[start:end])
                    margins += start, len(piece) - end
            ends.append(len(forms))
        if isinstance(split, ProfileTokenizer):
            for form in filter(split.may_hold_full_stop, [form for form in forms if form[-1] == "."]):
                whole, *parts = self._forms.add_all([form, form[:-1], "."])
                self._initials[whole] = parts
        self._spellings.extend(ends, self._forms.add_all(forms), margins)

    def _describe(self, forms: list[str]) -> None:
        """Record what holds for each new form in any sentence: its lemmas, flags and attributes."""
        language = self.language
        # A morphology gives the lemmas later, when the tags are known.
        lemmatise = (lambda form: _NO_LEMMA_YET) if language.morphology else language.lemmatise
        is_stop_word = language.is_stop_word
        lowers = list(map(str.lower, forms))
        fixed = [None if form.isalpha() else tag_by_spelling(form) for form in forms]
        found = [
            lemmatise(form) if tag is None and (form.isalpha() or not has_symbol(form)) else lower
            for form, lower, tag in zip(forms, lowers, fixed, strict=True)
        ]
        lemmas = [each if isinstance(each, str) else each.as_verb for each in found]
        # Most forms are their own lemma, and then one string serves both vocabularies.
        lemmas = [form if form == lemma else lemma for form, lemma in zip(forms, lemmas, strict=True)]
        facts = np.empty((len(forms), tokens.FLAGS + 1), np.int32)
        facts[:, : tokens.TAG] = np.array(self._lemmas.add_all(lemmas))[:, None]
        if choices := {row: each for row, each in enumerate(found) if not isinstance(each, str)}:
            add = self._lemmas.add
            facts[list(choices), : tokens.TAG] = [
                [tokens.BY_TAG if one is None else add(one) for one in each] for each in choices.values()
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
        """The batch as a Corpus. It only reads the tables, so any thread may do it."""
        form, start, end, marks, attributes = _lay_out(spelled)
        if tagger := self.language.tagger:
            tag = tagger.tag(attributes, form, marks & tokens.OPENS_CLAUSE)
        else:
            tag = spelled.facts[form, tokens.TAG].astype(np.uint8)
        lemma = np.empty(len(form), np.int32)
        tokens.choose_lemmas(form, marks, spelled.facts, self._possessive, tag, lemma)
        passages, offsets = spelled.pieces.passages, spelled.pieces.offsets
        passage_bounds = np.append(start.searchsorted(offsets), len(form))
        if len(passages) > 1:
            shift = np.repeat(offsets, np.diff(passage_bounds))
            start, end = start - shift, end - shift
        return Corpus(
            self.language.profile.lang,
            self.language.description,
            self._forms,
            self._lemmas,
            passages,
            passage_bounds,
            np.concatenate([(marks & tokens.OPENS_SENTENCE).nonzero()[0], [len(form)]]),
            form,
            lemma,
            tag,
            start,
            end,
        )

    def _lemmatise(self, part: Corpus, morphology: Morphology) -> Corpus:
        """Give each word the lemma of its form and tag, which is worked out once for each such pair."""
        words = np.flatnonzero(part.lemma == self._lemmas.ids.get(_NO_LEMMA_YET, -1))
        form, tag = part.form[words], part.tag[words]
        pairs, new = self._pairs.number(form.astype(np.int64) * len(Tag) + tag)
        if len(new):
            lemmas = morphology.lemmas(
                [self._forms.strings[each] for each in form[new].tolist()], tag[new].tolist()
            )
            self._lemma_of_pair.extend(self._lemmas.add_all(lemmas))
        part.lemma[words] = self._lemma_of_pair.view[pairs]
        return part


def batches_of(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    """Short passages together, so that many files are as quick as one. One with its own tokens is alone."""
    for is_plain, group in groupby(passages, lambda passage: passage.sentences is None):
        yield from in_batches(group, lambda passage: len(passage.text), _BATCH_CHARACTERS if is_plain else 0)


def _lay_out(spelled: _Spelled) -> UntaggedTokens:
    """Expand the pieces into tokens, and find where sentences and clauses start."""
    cut = spelled.pieces
    given = spelled.rows, cut.start, cut.end, cut.opens, spelled.bounds, spelled.spellings
    form, start, end, marks = tokens_of_pieces(*given)
    splits = cut.passages[0].sentences is None
    tokens.mark_tokens(form, start, end, spelled.facts, splits, marks)
    laid_out = UntaggedTokens(form, start, end, marks, spelled.attributes)
    return _part_full_stops(laid_out, spelled) if spelled.initials and splits else laid_out


def _part_full_stops(laid_out: UntaggedTokens, spelled: _Spelled) -> UntaggedTokens:
    """Cut the full stop from a seeming initial or ordinal where it ends a sentence: `vitamin C.`"""
    form, start, end, marks, attributes = laid_out
    last = np.append(marks[1:] & tokens.OPENS_SENTENCE, len(marks)).nonzero()[0]
    last = last[spelled.facts[form[last], tokens.FLAGS] & tokens.ABBREVIATION > 0]
    last = last[[each in spelled.initials for each in form[last].tolist()]] if len(last) else last
    if not len(last):
        return laid_out
    form[last], stops = np.array([spelled.initials[each] for each in form[last].tolist()]).T
    end[last] -= 1
    added = (form, stops), (start, end[last]), (end, end[last] + 1), (marks, tokens.OPENS_CLAUSE)
    return UntaggedTokens._make([*(np.insert(old, last + 1, new) for old, new in added), attributes])
