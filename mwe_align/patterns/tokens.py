"""Typed expressions as the built-in analyser reads them: their forms, lemmas, tags and slots."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Ints, bounds_of
from mwe_align.base.parallel import Workers
from mwe_align.base.rows import Table
from mwe_align.base.tags import VERBS, Tag
from mwe_align.patterns.columns import among, at, padded, slots_after
from mwe_align.patterns.notation import mark_slots
from mwe_align.patterns.pattern import NO_WORD, SLOT, Patterns
from mwe_align.text.analysis.adapted import analyser_for
from mwe_align.text.analysis.language import Language
from mwe_align.text.corpus import Corpus, Passage, Vocabulary


@dataclass(frozen=True)
class Tokens(Table):
    """Expressions as matrices with a cell for each word, which is its id. Hyphens are left out."""

    written: Ints  # with their capitals
    forms: Ints  # in lower case
    lemmas: Ints
    tags: Ints
    length: Ints
    slots: Ints
    marks: Ints  # the first punctuation mark between each word and the next, or NO_WORD

    @property
    def broken(self) -> Flags:
        """Whether punctuation stands between a row's words."""
        return np.asarray((self.marks != NO_WORD).any(axis=1))


class ExpressionTokens(NamedTuple):
    """One row of Tokens, in strings."""

    forms: tuple[str, ...]
    lemmas: tuple[str, ...]
    tags: tuple[int, ...]


def analyse_lines(lines: Sequence[str], language: Language) -> tuple[Corpus, Ints]:
    """The lines as a corpus, with the first token of each, and then the number of tokens."""
    analyser = analyser_for(language, Vocabulary(), Vocabulary())
    (corpus,) = analyser.stream([Passage("lexicon", "\n".join(lines))], Workers(1))
    return corpus, corpus.start.searchsorted(bounds_of(np.fromiter(map(len, lines), int) + 1))


def tokenise(lines: Sequence[str], language: Language, vocabulary: Vocabulary) -> Tokens:
    """Analyse texts that `mark_slots` gave, each as a sentence of its own. The vocabulary grows."""
    corpus, bounds = analyse_lines(lines, language)
    is_slot = among(corpus.form, [SLOT], corpus.forms)
    is_barrier = (corpus.tag == Tag.PUNCT) & ~is_slot
    is_word = ~(is_slot | is_barrier | (corpus.tag == Tag.HYPHEN))
    length = np.diff(bounds_of(is_word)[bounds])

    def column(strings: Iterable[str]) -> Ints:
        return padded(np.array(vocabulary.add_all(strings), np.int32)[corpus.form[is_word]], length)

    tags = padded(corpus.tag[is_word].astype(np.int8), length)
    after = np.minimum(np.arange(len(is_word)) + 1, len(is_word) - 1)
    lemma_ids = np.array(vocabulary.add_all(corpus.lemmas.strings), np.int32)[corpus.lemma]
    marks = padded(lemma_ids[after][is_word], length)
    has_mark = _is_before(is_barrier, is_word, length) & (np.arange(tags.shape[1]) < length[:, None] - 1)
    tokens = Tokens(
        column(corpus.forms.strings),
        column(map(language.profile.lower, corpus.forms.strings)),
        padded(lemma_ids[is_word], length),
        tags,
        length,
        slots_after(_is_before(is_slot, is_word, length), tags),
        np.where(has_mark, marks, NO_WORD),
    )
    # What follows a preposition is a noun, though `en été` and `en fait` could be parts of clauses.
    if language.morphology and len(rows := inflected_verbs(tokens, 1)):
        first_words = [vocabulary.strings[each] for each in tokens.forms[rows, 0].tolist()]
        rows = rows[language.morphology.usual_tags(first_words) == Tag.ADP]
        tokens = as_nouns(tokens, rows, 1, language, vocabulary)
    return tokens


def tokenise_expressions(texts: Iterable[str], language: Language) -> list[ExpressionTokens]:
    """`tokenise` for texts as they were typed, with the result in strings."""
    tokens = tokenise(list(map(mark_slots, texts)), language, vocabulary := Vocabulary())
    strings = np.array(vocabulary.strings or [""], object)
    columns = strings[tokens.forms].tolist(), strings[tokens.lemmas].tolist(), tokens.tags.tolist()
    rows = zip(tokens.length.tolist(), *columns, strict=True)
    return [ExpressionTokens(*(tuple(cells[:length]) for cells in row)) for length, *row in rows]


def split_at_spaces(texts: Iterable[str], vocabulary: Vocabulary) -> Patterns:
    """The patterns of texts that have spaces between their words and slots, with no analysis."""
    sizes: list[int] = []

    def pieces_of(text: str) -> list[str]:
        sizes.append(len(pieces := text.split()))
        return pieces

    numbers = defaultdict[str, int](count().__next__)  # quicker than the vocabulary, for millions of words
    ids = np.fromiter(map(numbers.__getitem__, chain.from_iterable(map(pieces_of, texts))), np.int32)
    ids = np.array(vocabulary.add_all(numbers), np.int32)[ids]
    is_word = ~among(ids, [SLOT], vocabulary)
    length = np.diff(bounds_of(is_word.view(np.uint8))[bounds_of(np.array(sizes, int))])
    words = padded(ids[is_word], length)
    return Patterns(words, slots_after(_is_before(~is_word, is_word, length), words))


def _is_before(is_mark: Flags, is_word: Flags, length: Ints) -> Flags:
    """[row, word]: whether a mark stands between this word and the next."""
    marks_before = bounds_of(is_mark.view(np.uint8))
    return (
        padded(np.diff(marks_before[:-1][is_word], append=marks_before[-1]).clip(0, 1).astype("i1"), length)
        > 0
    )


def inflected_verbs(tokens: Tokens, place: int) -> Ints:
    """The rows whose word at `place` is tagged as a verb, and is not in its base form.

    That is a doubtful tag: an entry gives the tagger little context, and dictionaries cite the infinitive.
    """
    is_verb = np.isin(at(tokens.tags, place), VERBS)
    return np.flatnonzero(is_verb & (at(tokens.forms, place) != at(tokens.lemmas, place)))


def as_nouns(tokens: Tokens, rows: Ints, place: int, language: Language, vocabulary: Vocabulary) -> Tokens:
    """The tokens, with the word at `place` of these rows read as a noun if the language can tell how."""
    if not language.morphology or not len(rows):
        return tokens
    lemmas, tags = tokens.lemmas.copy(), tokens.tags.copy()
    forms = [vocabulary.strings[each] for each in tokens.forms[rows, place].tolist()]
    lemmas[rows, place] = vocabulary.add_all(language.morphology.lemmas(forms, [Tag.NOUN] * len(forms)))
    tags[rows, place] = Tag.NOUN
    return replace(tokens, lemmas=lemmas, tags=tags)
