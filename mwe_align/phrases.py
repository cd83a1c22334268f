"""From an expression as somebody typed or saved it to the lemma sequences that it may stand for."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mwe_align.analysis.builtin import BuiltinAnalyser
from mwe_align.analysis.language import Language, language_code, load_english
from mwe_align.analysis.multilingual import load_language
from mwe_align.analysis.spelling import normalise, tag_by_spelling
from mwe_align.corpus import Passage, Vocabulary
from mwe_align.errors import InputError
from mwe_align.formats.lexicons import Listed
from mwe_align.match import SLOT
from mwe_align.parallel import Workers
from mwe_align.tags import Tag
from mwe_align.wordlists import word_list

MAX_WORDS = 20  # the matcher keeps the length of each gap in one 64-bit number
_MAX_CHARACTERS = 1000

_MARK = re.compile(r"\[?(?:…|\.{2,}|\. \. \.|\*+)\]?|<[^<>]{0,20}>|(?<!\S)_+(?!\S)")
_STAND_IN = re.compile(
    r"(?<!\S)[(\[]?(?:(?:one|someone|somebody|sb)'s|(?:sb|sth|smb|smth)\.?(?:/(?:sb|sth)\.?)?)[)\]]?(?!\S)"
    r"|(?<=\S )[(\[]?(?:someone|somebody|something|oneself)[)\]]?(?= \S)",
    re.IGNORECASE,
)
_NUMBERING_OR_NOTE = re.compile(r"^(?:\d+[.)]|[-•*])\s+|(?<=\S)\s+\([^()]*\)$")
_ARTICLES = frozenset(["a", "an", "the"])


class Phrase(NamedTuple):
    """A pattern that belongs to no corpus."""

    words: tuple[str, ...]
    slots: int = 0  # bit i is a slot after word i
    verbal: bool = False  # the slot is a guess, which holds only where the first word is tagged as a verb

    def __str__(self) -> str:
        return " ".join(word + f" {SLOT}" * (self.slots >> at & 1) for at, word in enumerate(self.words))


class Typed(NamedTuple):
    """The words of an expression, without hyphens."""

    forms: tuple[str, ...]  # in lower case
    lemmas: tuple[str, ...]  # by the built-in analyser
    plain: tuple[str, ...]  # by `dictionary_lemma`
    tags: tuple[int, ...]
    slots: int
    broken: bool  # by punctuation, which no match crosses


def language_of(lang: str) -> Language:
    """Its built-in tools, or none: tagged input and spaCy pipelines come in more languages than those do."""
    code = language_code(lang)
    try:
        return load_english() if code == "en" else load_language(code)
    except InputError:
        return Language(code)


def dictionary_lemma(language: Language, form: str) -> str:
    """The lemma that a form has whichever analyser found it."""
    lemma = language.lemmatise(form) if tag_by_spelling(form) is None else form.lower()
    return lemma if isinstance(lemma, str) else lemma[0]


def mark_slots(text: str) -> str:
    """Write every way of typing a slot as one mark between spaces, and drop those at the edges."""
    text = _NUMBERING_OR_NOTE.sub("", " ".join(normalise(text[:_MAX_CHARACTERS]).split()))
    if " " not in text:
        text = text.replace("_", " ")  # as WordNet and word2vec write it
    parts = (part.strip() for part in _STAND_IN.sub(SLOT, _MARK.sub(f" {SLOT} ", text)).split(SLOT))
    return f" {SLOT} ".join(part for part in parts if part)


def has_slot(entry: Listed) -> bool:
    return SLOT in mark_slots(entry.pattern or entry.expression)


def split_words(text: str) -> Phrase:
    """Text whose words are set apart by spaces, such as a pattern."""
    words: list[str] = []
    slots = 0
    for word in text.split():
        if word == SLOT:
            slots |= 1 << len(words) >> 1
        else:
            words.append(word)
    return Phrase(tuple(words), slots)


def pattern_phrase(pattern: str) -> Phrase:
    return split_words(_MARK.sub(f" {SLOT} ", normalise(pattern).lower()).strip(f" {SLOT}"))


def analyse_typed(texts: Iterable[str], language: Language) -> list[Typed]:
    lines = [mark_slots(text) for text in texts]
    analyser = BuiltinAnalyser(language, Vocabulary(), Vocabulary(), False)
    (corpus,) = analyser.stream([Passage("lexicon", "\n".join(lines))], Workers(1))
    forms = [form.lower() for form in corpus.forms.strings]
    plain = [dictionary_lemma(language, form) for form in corpus.forms.strings]
    tokens = [
        (forms[form], corpus.lemmas.strings[lemma], plain[form], tag)
        for form, lemma, tag in zip(
            corpus.form.tolist(), corpus.lemma.tolist(), corpus.tag.tolist(), strict=True
        )
    ]
    bounds = corpus.start.searchsorted(np.cumsum([0, *(len(line) + 1 for line in lines)])).tolist()
    return [_typed(tokens[low:high]) for low, high in pairwise(bounds)]


def _typed(tokens: Sequence[tuple[str, str, str, int]]) -> Typed:
    words: list[tuple[str, str, str, int]] = []
    slots = barriers = 0
    for token in tokens:
        if token[0] == SLOT:
            slots |= 1 << len(words) >> 1
        elif token[3] == Tag.PUNCT:
            barriers |= 1 << len(words) >> 1
        elif token[3] != Tag.HYPHEN:
            words.append(token)
    inner = (1 << len(words) >> 1) - 1 if words else 0
    forms, lemmas, plain, tags = zip(*words, strict=True) if words else ((), (), (), ())
    return Typed(forms, lemmas, plain, tags, slots & inner, bool(barriers & inner))


def phrases_of(entries: Sequence[Listed], lang: str) -> list[list[Phrase]]:
    """For each entry, what it may be under any analyser; its own pattern is first.

    Nothing is given for an entry that cannot match: one word, too many, or words parted by punctuation.
    """
    language = language_of(lang)
    found = []
    for entry, typed in zip(
        entries, analyse_typed((each.expression for each in entries), language), strict=True
    ):
        pattern = pattern_phrase(entry.pattern)
        phrases = [pattern]
        if not typed.broken and typed.forms:
            for words in dict.fromkeys([typed.lemmas, typed.plain, typed.forms]):
                phrase = Phrase(words, typed.slots)
                phrases += (
                    [_fitted(phrase, pattern)] if pattern.words else [phrase, *loosened(phrase, typed, lang)]
                )
        if not pattern.words and not typed.broken:
            # For tokenised input that keeps `long-term` whole, and Chinese that the user cut into words.
            phrases.append(split_words(mark_slots(entry.expression).lower()))
        found.append([phrase for phrase in dict.fromkeys(phrases) if 2 <= len(phrase.words) <= MAX_WORDS])
    return found


def _fitted(shown: Phrase, pattern: Phrase) -> Phrase:
    """Give the words of `make a decision` the slot of `make … decision`, in place of its article."""
    extra = len(shown.words) - len(pattern.words)
    if not pattern.slots or extra < 0:
        return shown
    words: list[str] = []
    at = 0
    for place in range(len(pattern.words)):
        words.append(shown.words[at])
        spelled_out = extra > 0 and pattern.slots >> place & 1 and not shown.slots >> at & 1
        at, extra = at + 1 + spelled_out, extra - spelled_out
    return shown if extra else Phrase(tuple(words), pattern.slots)


def loosened(phrase: Phrase, typed: Typed, lang: str) -> list[Phrase]:
    """Dictionaries omit the slot after an English verb: `give up`, `take into account`, `play a role`."""
    if lang != "en" or phrase.slots or len(phrase.words) < 2:
        return []
    verb, second, *rest = phrase.words
    if rest and (second in _ARTICLES or second in word_list(lang, "possessives")):
        return [Phrase((verb, *rest), 1, True)]
    is_particle = second in word_list(lang, "particles")
    has_noun = (
        typed.tags[0] == Tag.VERB and Tag.NOUN in typed.tags and not typed.forms[0].endswith(("ing", "ed"))
    )
    ends_in_noun = typed.tags[1] == Tag.ADP and typed.tags[-1] == Tag.NOUN and second != "of"
    return [Phrase(phrase.words, 1, True)] if is_particle or has_noun or ends_in_noun else []
