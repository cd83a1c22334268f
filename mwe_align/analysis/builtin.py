"""The analyser that needs no download. Python sees each distinct word once; arrays do the rest."""

import functools
import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mwe_align.analysis.inflection import Lemmas
from mwe_align.analysis.language import Language
from mwe_align.analysis.sentences import find_hyphens, find_possessives, sentence_flags, sentence_openings
from mwe_align.analysis.spelling import (
    hide_breaks_in_words,
    normalise,
    normalise_with_offsets,
    tag_by_spelling,
)
from mwe_align.analysis.tagger import ATTRIBUTES
from mwe_align.arrays import Flags, Ints, bounds_of
from mwe_align.corpus import Corpus, GivenToken, Passage, Vocabulary
from mwe_align.kernels import pieces
from mwe_align.parallel import Workers
from mwe_align.tags import Tag

_SPACES = (
    " \t\n\r\v\f\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000"
    "\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u200b"
)
_ALWAYS_ALONE = ';!?"()[]{}<>|“”„«»…—。，、；：！？（）《》〈〉「」『』【】'

# Columns of the table of forms; the tagger's attributes follow them.
_LEMMA, _VERB_LEMMA, _MODIFIER_LEMMA, _TAG, _FLAGS, _TAGGER = range(6)
_BY_TAG = -1  # for a modifier lemma: the next word makes no difference


class _Pieces(NamedTuple):
    passage: Passage
    start: Ints
    breaks: Ints
    number: Ints  # index into `distinct`
    distinct: list[str]
    given_end: Ints | None = None  # if the input marks out its tokens; then each piece is one


class _Spelled(NamedTuple):
    """A passage's distinct pieces as tokens, with all that is known of each token's form."""

    pieces: _Pieces
    first_token: Ints
    token_count: Ints
    tokens: Ints  # rows of form, start and end within the piece
    facts: Ints  # a row of the table of forms for each row of `tokens`


class Tokens(NamedTuple):
    """A passage before it is tagged."""

    row: Ints  # index into the tokens of the distinct pieces
    start: Ints
    end: Ints
    opens_sentence: Flags
    opens_clause: Flags
    hyphen: Flags
    possessives: Ints  # positions
    attributes: Ints  # the tagger's, for each `row`


class BuiltinAnalyser:
    def __init__(self, language: Language, forms: Vocabulary, lemmas: Vocabulary, pretokenized: bool) -> None:
        self.language = language
        self._forms, self._lemmas = forms, lemmas
        self._pretokenized = pretokenized
        self._possessive = lemmas.add("'s")
        self._pieces: dict[str, int] = {}
        self._given: dict[str, int] = {}
        self._piece_bounds = array("q", [0])
        self._piece_tokens = array("i")
        self._facts = array("q")
        self._width = _TAGGER + (ATTRIBUTES if language.tagger else 0)

    def stream(self, passages: Iterable[Passage], workers: Workers) -> Iterator[Corpus]:
        """One corpus for each passage. Only this thread touches the vocabularies."""
        spelled = (self._spell(self._cut(passage)) for passage in passages)
        return workers.map(self._finish, spelled, "analysing")

    def untagged(self, passage: Passage) -> Tokens:
        """What the tagger is given, for fitting it."""
        return _lay_out(self._spell(self._cut(passage)))

    def _cut(self, passage: Passage) -> _Pieces:
        if passage.sentences is not None:
            return _given_pieces(passage, passage.sentences)
        text = hide_breaks_in_words(passage.text) if passage.wrapped else passage.text
        code_points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        start, end, hashes, breaks = pieces.cut_pieces(code_points, _character_classes(self._pretokenized))
        number, firsts = pieces.number_pieces(code_points, start, end, hashes)
        spans = zip(start[firsts].tolist(), end[firsts].tolist(), strict=True)
        return _Pieces(passage, start, breaks, number, [text[low:high] for low, high in spans])

    def _spell(self, cut: _Pieces) -> _Spelled:
        known, add = (
            (self._pieces, self._add_piece) if cut.given_end is None else (self._given, self._add_given)
        )
        ids = np.array(
            [known.get(piece) or known.setdefault(piece, add(piece)) for piece in cut.distinct], np.int64
        )
        for form in self._forms.strings[len(self._facts) // self._width :]:
            self._facts.extend(self._describe(form))
        bounds = np.frombuffer(self._piece_bounds, np.int64)
        count = bounds[ids] - bounds[ids - 1]
        first = bounds_of(count)
        rows = np.repeat(bounds[ids - 1] - first[:-1], count) + np.arange(first[-1])
        tokens = np.frombuffer(self._piece_tokens, np.int32).reshape(-1, 3)[rows]
        facts = np.frombuffer(self._facts, np.int64).reshape(-1, self._width)[tokens[:, 0]]
        return _Spelled(cut, first, count, tokens, facts)

    def _add_piece(self, piece: str) -> int:
        plain, offsets = normalise_with_offsets(piece)
        if plain:
            for start, end in [(0, len(plain))] if self._pretokenized else self.language.split_piece(plain):
                self._piece_tokens.extend((self._forms.add(plain[start:end]), offsets[start], offsets[end]))
        return self._close_piece()

    def _add_given(self, form: str) -> int:
        self._piece_tokens.extend((self._forms.add(normalise(form) or form), 0, 0))
        return self._close_piece()

    def _close_piece(self) -> int:
        """Ids start at 1: piece n holds the tokens from bound n - 1 to bound n."""
        self._piece_bounds.append(len(self._piece_tokens) // 3)
        return len(self._piece_bounds) - 1

    def _describe(self, form: str) -> tuple[int, ...]:
        language, lower = self.language, form.lower()
        tag = tag_by_spelling(form)
        lemma = language.lemmatise(form) if tag is None else lower
        if isinstance(lemma, Lemmas):
            ids = [_BY_TAG if each is None else self._lemmas.add(each) for each in lemma]
            lemma = lemma.as_verb
        else:
            ids = [self._lemmas.add(lemma)] * 3
        attributes = language.tagger.attributes(form, lemma, tag) if language.tagger else ()
        is_stop_word = tag is None and language.is_stop_word(lower, lemma)
        if tag is None:
            tag = Tag.STOP if is_stop_word else Tag.WORD
        return *ids, tag, sentence_flags(form, tag, is_stop_word), *attributes

    def _finish(self, spelled: _Spelled) -> Corpus:
        tokens, facts, tagger = _lay_out(spelled), spelled.facts, self.language.tagger
        if tagger:
            tag = tagger.tag(tokens.attributes, tokens.row, tokens.opens_clause).astype(np.uint8)
        else:
            tag = facts[tokens.row, _TAG].astype(np.uint8)
        tag[tokens.hyphen] = Tag.HYPHEN
        lemma = facts[tokens.row, _LEMMA].astype(np.int32)
        if self.language.code == "en":
            _choose_lemmas(lemma, facts, tokens, tag)
            tag[tokens.possessives], lemma[tokens.possessives] = Tag.PART, self._possessive
        return Corpus(
            self.language.code,
            self.language.description,
            self._forms,
            self._lemmas,
            [spelled.pieces.passage],
            np.array([0, len(tag)]),
            np.flatnonzero(np.append(tokens.opens_sentence, True)),
            spelled.tokens[tokens.row, 0],
            lemma,
            tag,
            tokens.start.astype(np.int32),
            tokens.end.astype(np.int32),
        )


def _choose_lemmas(lemma: Ints, facts: Ints, tokens: Tokens, tag: Ints) -> None:
    """Overwrite the lemmas that depend on a form's use."""
    at = np.flatnonzero((facts[:, _LEMMA] != facts[:, _VERB_LEMMA])[tokens.row])
    plain, as_verb, as_modifier = facts[tokens.row[at], :_TAG].T
    after = np.minimum(at + 1, len(tag) - 1)
    modifies = (
        np.isin(tag[after], (Tag.NOUN, Tag.PROPN, Tag.HYPHEN)) & ~tokens.opens_clause[after] & (after > at)
    )
    by_tag = np.where(np.isin(tag[at], (Tag.VERB, Tag.AUX)), as_verb, plain)
    lemma[at] = np.where(modifies & (as_modifier != _BY_TAG), as_modifier, by_tag)


def _given_pieces(passage: Passage, sentences: Sequence[Sequence[GivenToken]]) -> _Pieces:
    forms = Vocabulary()
    rows = [(token.start, token.end, forms.add(token.form)) for sentence in sentences for token in sentence]
    start, end, number = np.array(rows, np.int32).reshape(-1, 3).T
    breaks = np.zeros(len(rows), np.uint8)
    breaks[bounds_of(np.array([len(sentence) for sentence in sentences]))[:-1]] = 2
    return _Pieces(passage, start, breaks, number, forms.strings, end)


def _lay_out(spelled: _Spelled) -> Tokens:
    """Expand the passage's pieces into tokens, and find where its sentences start."""
    cut = spelled.pieces
    count = spelled.token_count[cut.number]
    first = bounds_of(count)
    row = np.repeat(spelled.first_token[cut.number] - first[:-1], count) + np.arange(first[-1])
    piece_start = np.repeat(cut.start, count)
    start, end = piece_start + spelled.tokens[row, 1], piece_start + spelled.tokens[row, 2]
    opens_line = np.zeros(len(row) + 1, np.bool_)
    opens_line[first[:-1][cut.breaks > cut.passage.wrapped]] = True
    flags = spelled.facts[row, _FLAGS]
    if cut.given_end is None:
        opens_sentence = opens_line[:-1] | sentence_openings(flags, start, end)
    else:
        opens_sentence, end = opens_line[:-1], cut.given_end
    is_punctuation = spelled.facts[row, _TAG] == Tag.PUNCT
    hyphen = find_hyphens(flags, start, end, is_punctuation, opens_sentence)
    # The tagger looks past no barrier, so tags do not depend on where a line or a sentence was cut.
    barrier = is_punctuation & ~hyphen
    opens_clause = opens_sentence | barrier | np.roll(barrier, 1)
    possessives = find_possessives(flags, start, end, opens_sentence)
    return Tokens(
        row, start, end, opens_sentence, opens_clause, hyphen, possessives, spelled.facts[:, _TAGGER:]
    )


@functools.cache
def _character_classes(pretokenized: bool) -> Ints:
    classes = np.full(sys.maxunicode + 1, pieces.INSIDE, np.uint8)
    if not pretokenized:
        classes[list(map(ord, _ALWAYS_ALONE))] = pieces.ALONE
        classes[list(map(ord, ",:"))] = pieces.TRAILING
    classes[list(map(ord, _SPACES))] = pieces.SPACE
    return classes
