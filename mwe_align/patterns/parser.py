"""Reads an expression, as somebody typed or saved it, into its words and slots."""

import re
from collections.abc import Iterable, Sequence
from itertools import compress, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mwe_align.analysis.builtin import BuiltinAnalyser
from mwe_align.analysis.language import Language, bare_language, load_language
from mwe_align.analysis.symbols import has_symbol
from mwe_align.base.errors import InputError
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import MAX_FRAME_WORDS, language_code
from mwe_align.base.tags import Tag
from mwe_align.formats.lexicons import LexiconRow
from mwe_align.languages.profile import Profile
from mwe_align.patterns.pattern import SLOT, SPELLED, WIDE_SLOT, Pattern
from mwe_align.text.corpus import Corpus, Passage, Vocabulary
from mwe_align.text.spelling import normalise, tag_by_spelling

MAX_PATTERN_WORDS = 20  # the matcher keeps the length of each gap in one 64-bit number
LEAST_WHOLE_FRAME = 7  # words of a frame without a slot
_MAX_CHARACTERS = 1000

# A star is a letter in `A* search`, and at the very end after a capital, a digit or a single letter.
_STAR_AS_LETTER = r"(?<=[^\W_])\*\s|(?:(?<=[A-Z0-9])|(?<=\b[^\W_]))\*$"
_MARK = re.compile(rf"\[?(?:…|\.{{2,}}|\. \. \.|(?!{_STAR_AS_LETTER})\*+)\]?|<[^<>]{{0,20}}>|(?<!\S)_+(?!\S)")
_TYPED_OWNER = re.compile(r"(?<=\S\s)one['’]s(?=\s\S)", re.IGNORECASE)
_WIDE_MARK = re.compile(r"\[(?:…|\.{2,}|\. \. \.)\]")
_STAND_IN = re.compile(
    r"(?<!\S)[(\[]?(?:(?:one|someone|somebody|sb)'s|(?:sb|sth|smb|smth)\.?(?:/(?:sb|sth)\.?)?)[)\]]?(?!\S)"
    r"|(?<=\S )[(\[]?(?:someone|somebody|something|oneself)[)\]]?(?= \S)",
    re.IGNORECASE,
)
_NUMBERING_OR_NOTE = re.compile(r"^(?:\d+[.)]|[-•*])\s+|(?<=\S)\s+\([^()]*\)$")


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
    text = _NUMBERING_OR_NOTE.sub("", " ".join(normalise(text[:_MAX_CHARACTERS]).split()))
    if " " not in text:
        text = text.replace("_", " ")  # as WordNet and word2vec write it
    parts = (part.strip() for part in _STAND_IN.sub(SLOT, _MARK.sub(f" {SLOT} ", text)).split(SLOT))
    return f" {SLOT} ".join(part for part in parts if part)


def has_slot(entry: LexiconRow) -> bool:
    """Whether a lexicon's row is written with a slot."""
    return SLOT in mark_slots(entry.pattern or entry.expression)


def with_possessive(text: str, profile: Profile) -> tuple[str, str]:
    """The text with a possessive for each `one's`, which is read as two words, and that possessive if any."""
    possessive = min(profile.possessives, default="")
    replaced, count = _TYPED_OWNER.subn(possessive, text) if possessive else (text, 0)
    return replaced, possessive * bool(count)


def has_wide_slot(text: str) -> bool:
    """Whether an expression is written with the slot of a frame."""
    return _WIDE_MARK.search(text) is not None


def is_frame(text: str, tokens: ExpressionTokens) -> bool:
    """Whether a typed text is a frame: by its slot, or as only a frame has so many words or punctuation."""
    return has_wide_slot(text) or len(tokens.forms) >= (
        LEAST_WHOLE_FRAME if tokens.broken else MAX_PATTERN_WORDS + 1
    )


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


def parse_pattern(pattern: str) -> Pattern:
    """The Pattern in a cell of the column `pattern`, however its slots are typed."""
    return split_words(_MARK.sub(f" {SLOT} ", f"{normalise(pattern).lower()} ").strip(f" {SLOT}"))


def tokenise_expressions(
    texts: Iterable[str], language: Language, foreign: bool = True
) -> list[ExpressionTokens]:
    """Analyse typed expressions, all in one pass. `foreign` asks for the lemmas that need no tag, too."""
    lines = [mark_slots(text) for text in texts]
    analyser = BuiltinAnalyser(language, Vocabulary(), Vocabulary(), False)
    (corpus,) = analyser.stream([Passage("lexicon", "\n".join(lines))], Workers(1))
    forms, lemmas = list(map(language.profile.lower, corpus.forms.strings)), corpus.lemmas.strings
    plain = [dictionary_lemma(language, form) for form in corpus.forms.strings] if foreign else []
    analysed = [
        (forms[form], lemmas[lemma], plain[form] if foreign else lemmas[lemma], tag)
        for form, lemma, tag in zip(
            corpus.form.tolist(), corpus.lemma.tolist(), corpus.tag.tolist(), strict=True
        )
    ]
    bounds = corpus.start.searchsorted(np.cumsum([0, *(len(line) + 1 for line in lines)])).tolist()
    expressions = [_expression_tokens(analysed[low:high]) for low, high in pairwise(bounds)]
    # What follows a preposition is a noun, though `en été` and `en fait` could be parts of clauses.
    if language.morphology and (nominal := as_nouns(expressions, 1, language)):
        first_tags = language.morphology.usual_tags([expressions[row].forms[0] for row in nominal])
        for row in compress(nominal, first_tags == Tag.ADP):
            expressions[row] = nominal[row]
    return expressions


def _expression_tokens(analysed: Sequence[tuple[str, str, str, int]]) -> ExpressionTokens:
    words: list[tuple[str, str, str, int]] = []
    slots = barriers = 0
    for token in analysed:
        if token[0] == SLOT:
            slots |= 1 << len(words) >> 1
        elif token[3] == Tag.PUNCT:
            barriers |= 1 << len(words) >> 1
        elif token[3] != Tag.HYPHEN:
            words.append(token)
    inner = (1 << len(words) >> 1) - 1 if words else 0
    forms, lemmas, plain, tags = zip(*words, strict=True) if words else ((), (), (), ())
    return ExpressionTokens(forms, lemmas, plain, tags, slots & inner, bool(barriers & inner))


def as_nouns(
    expressions: Sequence[ExpressionTokens], place: int, language: Language
) -> dict[int, ExpressionTokens]:
    """By row, those that have an inflected verb at `place`, with that word read as a noun.

    An entry gives the tagger little context, and a dictionary would have put a verb in the infinitive.
    """
    verbal = {
        row: each
        for row, each in enumerate(expressions)
        if place < len(each.forms)
        and each.tags[place] in (Tag.VERB, Tag.AUX)
        and each.forms[place] != each.lemmas[place]
    }
    if not language.morphology or not verbal:
        return {}
    nouns = language.morphology.lemmas(
        [each.forms[place] for each in verbal.values()], [Tag.NOUN] * len(verbal)
    )
    return {
        row: each._replace(
            lemmas=(*each.lemmas[:place], noun, *each.lemmas[place + 1 :]),
            tags=(*each.tags[:place], Tag.NOUN, *each.tags[place + 1 :]),
        )
        for (row, each), noun in zip(verbal.items(), nouns, strict=True)
    }


def spelling_key(form: str, profile: Profile) -> str:
    """The word of a Pattern that matches this form in any letter case, and no other form."""
    word = profile.lower(form)
    return SPELLED + profile.fold(profile.elisions.get(word, word.removesuffix(".")))


def contracted_or_not(pattern: Pattern, profile: Profile) -> list[Pattern]:
    """The pattern with two words for `au`, as the matcher has it in our own text, and then as it stands."""
    words: list[str] = []
    slots = 0
    for place, word in enumerate(pattern.words):
        words += profile.contractions.get(profile.elisions.get(word, word), word).split()
        slots |= (pattern.slots >> place & 1) << len(words) - 1
    if len(words) == len(pattern.words):
        return [pattern]
    return [
        pattern._replace(words=tuple(words), slots=slots),
        *[pattern] * all(" " not in word for word in pattern.words),
    ]
