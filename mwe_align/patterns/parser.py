"""Reads an expression, as somebody typed or saved it, into its words and slots."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Ints, bounds_of
from mwe_align.base.errors import InputError
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import MAX_FRAME_WORDS, language_code
from mwe_align.base.tags import Tag
from mwe_align.formats.lists.lexicons import LexiconRow
from mwe_align.languages.profile import Profile
from mwe_align.patterns.columns import PatternColumns, TokenColumns
from mwe_align.patterns.pattern import SLOT, SPELLED, WIDE_SLOT, Pattern
from mwe_align.patterns.ragged import Ragged, among
from mwe_align.text.analysis.builtin import BuiltinAnalyser
from mwe_align.text.analysis.language import Language, bare_language, load_language
from mwe_align.text.analysis.symbols import has_symbol
from mwe_align.text.corpus import Corpus, Passage, Vocabulary
from mwe_align.text.spelling import normalise, tag_by_spelling

MAX_PATTERN_WORDS = 20  # the matcher keeps the length of each gap in one 64-bit number
LEAST_WHOLE_FRAME = 7  # words of a frame without a slot
_MAX_CHARACTERS = 1000

# A star is a letter in `A* search`, and at the very end after a capital, a digit or a single letter.
_STAR_AS_LETTER = r"(?<=[^\W_])\*\s|(?:(?<=[A-Z0-9])|(?<=\b[^\W_]))\*$"
_MARK = re.compile(rf"\[?(?:…|\.{{2,}}|\. \. \.|(?!{_STAR_AS_LETTER})\*+)\]?|<[^<>]{{0,20}}>|(?<!\S)_+(?!\S)")
_TYPED_POSSESSIVE = re.compile(r"(?<=\S\s)one['’]s(?=\s\S)", re.IGNORECASE)
_WIDE_MARK = re.compile(r"\[(?:…|\.{2,}|\. \. \.)\]")
_STAND_IN = re.compile(
    r"(?<!\S)[(\[]?(?:(?:one|someone|somebody|sb)'s|(?:sb|sth|smb|smth)\.?(?:/(?:sb|sth)\.?)?)[)\]]?(?!\S)"
    r"|(?<=\S )[(\[]?(?:someone|somebody|something|oneself)[)\]]?(?= \S)",
    re.IGNORECASE,
)
_NUMBERING_OR_NOTE = re.compile(r"^(?:\d+[.)]|[-•*])\s+|(?<=\S)\s+\([^()]*\)$")
# Most entries have nothing for the searches above to find, and these tell so much sooner.
_SIGN_OF_MARK = re.compile(r"[.*<_\[\]]")
_SIGN_OF_EDIT = re.compile(r"[.*<_\[\])•]|- |'s|sb|sth|smb|smt|some|self")


class ExpressionTokens(NamedTuple):
    """An expression as the built-in analyser reads it: a cell for each word, and no hyphens."""

    forms: tuple[str, ...]  # in lower case
    lemmas: tuple[str, ...]  # by the built-in analyser
    plain: tuple[str, ...]  # by `dictionary_lemma`, if they were asked for, and else the same
    tags: tuple[int, ...]
    slots: int
    broken: bool  # by punctuation, which no match crosses


def language_of(lang: str) -> Language:
    """A language's built-in tools, or a Language without any if there are none.

    That is no fault: tagged input and spaCy pipelines come in more languages than the tools do.
    """
    code = lang if Path(lang).is_absolute() else language_code(lang)  # an index may outlive its folder
    try:
        return load_language(code)
    except InputError:
        if (language := bare_language(code)).profile.tagger:  # which is damaged
            raise
        return language


def is_foreign(corpus: Corpus, language: Language) -> bool:
    """Whether a file, a spaCy pipeline or an earlier release gave some of the corpus's lemmas."""
    return corpus.analyser != language.description or any(each.conllu for each in corpus.passages)


def dictionary_lemma(language: Language, form: str) -> str:
    """A form's lemma out of context. It lets a lexicon match text that another analyser has read."""
    lemma = (
        language.lemmatise(form) if tag_by_spelling(form) is None and not has_symbol(form) else form.lower()
    )
    return lemma if isinstance(lemma, str) else lemma[0]


def mark_slots(text: str) -> str:
    """An expression with each slot as one mark: `take sth into account` gives `take … into account`.

    Slots at the edges are dropped, as are a leading number or bullet and a closing note in brackets.
    """
    text = " ".join(normalise(text[:_MAX_CHARACTERS]).split())
    if _SIGN_OF_EDIT.search(text.casefold()):
        text = _NUMBERING_OR_NOTE.sub("", text)
        if " " not in text:
            text = text.replace("_", " ")  # as WordNet and word2vec write it
        text = _STAND_IN.sub(SLOT, _MARK.sub(f" {SLOT} ", text))
    return f" {SLOT} ".join(filter(None, map(str.strip, text.split(SLOT)))) if SLOT in text else text.strip()


def has_slot(entry: LexiconRow) -> bool:
    """Whether a lexicon's row is written with a slot."""
    return SLOT in mark_slots(entry.pattern or entry.expression)


def with_possessive(text: str, profile: Profile) -> tuple[str, str]:
    """The text with a possessive for each `one's`, which is read as two words, and that possessive if any."""
    if not profile.possessives or ("'" not in text and "’" not in text):
        return text, ""
    possessive = min(profile.possessives)
    replaced, count = _TYPED_POSSESSIVE.subn(possessive, text)
    return replaced, possessive * bool(count)


def has_wide_slot(text: str) -> bool:
    """Whether an expression is written with the slot of a frame."""
    return _WIDE_MARK.search(text) is not None


def is_frame(text: str, tokens: ExpressionTokens) -> bool:
    """Whether a typed text is a frame, by its slot or its length."""
    return has_wide_slot(text) or bool(is_long_as_frame(len(tokens.forms), tokens.broken))


def is_long_as_frame(words: int | Ints, broken: bool | Flags) -> Flags:
    """Whether only a frame has so many words, or so many with punctuation between them."""
    return words >= np.where(broken, LEAST_WHOLE_FRAME, MAX_PATTERN_WORDS + 1)


def most_words(frame: bool) -> int:
    """How many words a pattern may have."""
    return MAX_FRAME_WORDS if frame else MAX_PATTERN_WORDS


def split_words(text: str) -> Pattern:
    """The Pattern of text that has spaces between its words and marks, with no analysis."""
    words: list[str] = []
    slots = 0
    for word in text.split():
        if word in (SLOT, WIDE_SLOT):
            slots |= 1 << len(words) >> 1
        else:
            words.append(word)
    return Pattern(tuple(words), slots, frame=WIDE_SLOT in text)


def split_all(texts: Iterable[str], vocabulary: Vocabulary) -> PatternColumns:
    """`split_words` for many texts, none of which has the slot of a frame."""
    pieces = Ragged.of(map(str.split, texts), vocabulary)
    is_slot = among(pieces.values, [SLOT], vocabulary)
    words = pieces.without(is_slot)
    slots = words.bits(_followed_by(is_slot, ~is_slot))
    return PatternColumns.for_each_row(vocabulary, words, slots, np.zeros(len(words), np.bool_))


def parse_pattern(pattern: str) -> Pattern:
    """The Pattern in a cell of the column `pattern`, however its slots are typed."""
    return split_words(plain_pattern(pattern))


def plain_pattern(pattern: str) -> str:
    """A cell of the column `pattern` in lower case, with each slot as one mark between spaces."""
    text = normalise(pattern).lower()
    if _SIGN_OF_MARK.search(text):
        text = _MARK.sub(SLOT, f"{text} ")
    return text.replace(SLOT, f" {SLOT} ").strip(f" {SLOT}") if SLOT in text else text


def tokenise_expressions(
    texts: Iterable[str], language: Language, foreign: bool = True
) -> list[ExpressionTokens]:
    """Analyse typed expressions, all in one pass. `foreign` asks for the lemmas that need no tag, too."""
    tokens = tokenise_all(list(map(mark_slots, texts)), language, foreign)
    words = (each.tuples(tokens.vocabulary.strings) for each in (tokens.forms, tokens.lemmas, tokens.plain))
    tags = tokens.tags.tuples(range(len(Tag)))
    return list(map(ExpressionTokens, *words, tags, tokens.slots.tolist(), tokens.broken.tolist()))


def tokenise_all(lines: Sequence[str], language: Language, foreign: bool) -> TokenColumns:
    """`tokenise_expressions` as columns, for texts that `mark_slots` gave."""
    vocabulary = Vocabulary()
    analyser = BuiltinAnalyser(language, Vocabulary(), Vocabulary(), False)
    (corpus,) = analyser.stream([Passage("lexicon", "\n".join(lines))], Workers(1))

    def ids(strings: Iterable[str]) -> Ints:
        return np.array(vocabulary.add_all(strings), np.int32)

    form = ids(map(language.profile.lower, corpus.forms.strings))[corpus.form]
    lemma = plain = ids(corpus.lemmas.strings)[corpus.lemma]
    if foreign:
        plain = ids(dictionary_lemma(language, each) for each in corpus.forms.strings)[corpus.form]
    is_slot = among(form, [SLOT], vocabulary)
    is_barrier = (corpus.tag == Tag.PUNCT) & ~is_slot
    is_word = ~(is_slot | is_barrier | (corpus.tag == Tag.HYPHEN))
    starts = bounds_of(np.fromiter(map(len, lines), np.int64) + 1)
    tags = Ragged(corpus.tag[is_word].astype(np.int8), corpus.start[is_word].searchsorted(starts))
    tokens = TokenColumns(
        vocabulary,
        tags.holding(form[is_word]),
        tags.holding(lemma[is_word]),
        tags.holding(plain[is_word]),
        tags,
        tags.bits(_followed_by(is_slot, is_word)),
        tags.any(_followed_by(is_barrier, is_word) & (tags.place < tags.length[tags.row] - 1)),
    )
    # What follows a preposition is a noun, though `en été` and `en fait` could be parts of clauses.
    if language.morphology and len(rows := inflected_verbs(tokens, 1)):
        first_words = [vocabulary.strings[each] for each in tokens.forms.at(0)[rows].tolist()]
        tokens = as_nouns(tokens, rows[language.morphology.usual_tags(first_words) == Tag.ADP], 1, language)
    return tokens


def _followed_by(is_mark: Flags, is_word: Flags) -> Flags:
    """For each word, whether a mark stands between it and the next."""
    marks_before = bounds_of(is_mark.view(np.uint8))
    return np.diff(marks_before[:-1][is_word], append=marks_before[-1]) > 0


def inflected_verbs(tokens: TokenColumns, place: int) -> Ints:
    """The rows that have such a verb at `place`.

    An entry gives the tagger little context, and a dictionary would have put a verb in the infinitive.
    """
    is_verb = np.isin(tokens.tags.at(place), (Tag.VERB, Tag.AUX))
    return np.flatnonzero(is_verb & (tokens.forms.at(place) != tokens.lemmas.at(place)))


def as_nouns(tokens: TokenColumns, rows: Ints, place: int, language: Language) -> TokenColumns:
    """The tokens, with the word at `place` of these rows read as a noun if the language can tell how."""
    if not language.morphology or not len(rows):
        return tokens
    at, lemmas, tags = (
        tokens.tags.bounds[rows] + place,
        tokens.lemmas.values.copy(),
        tokens.tags.values.copy(),
    )
    forms = [tokens.vocabulary.strings[each] for each in tokens.forms.values[at].tolist()]
    lemmas[at] = tokens.vocabulary.add_all(language.morphology.lemmas(forms, [Tag.NOUN] * len(forms)))
    tags[at] = Tag.NOUN
    return replace(tokens, lemmas=tokens.lemmas.holding(lemmas), tags=tokens.tags.holding(tags))


def spelling_key(form: str, profile: Profile) -> str:
    """The word of a Pattern that matches this form in any letter case, and no other form."""
    word = profile.lower(form)
    return SPELLED + profile.fold(profile.elisions.get(word, word.removesuffix(".")))


def words_in(word: str, profile: Profile) -> list[str]:
    """The two words of a contraction such as `au`, and else the word itself."""
    return profile.contractions.get(profile.elisions.get(word, word), word).split()


def contracted_or_not(pattern: Pattern, profile: Profile) -> list[Pattern]:
    """The pattern with two words for `au`, as the matcher has it in our own text, and then as it stands."""
    words: list[str] = []
    slots = 0
    for place, word in enumerate(pattern.words):
        words += words_in(word, profile)
        slots |= (pattern.slots >> place & 1) << len(words) - 1
    if len(words) == len(pattern.words):
        return [pattern]
    return [
        pattern._replace(words=tuple(words), slots=slots),
        *[pattern] * all(" " not in word for word in pattern.words),
    ]
