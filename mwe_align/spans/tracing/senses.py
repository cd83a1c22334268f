"""What a form means in a language, as far as spelling and a profile tell: its lemma, or its number."""

import functools
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import cast
from zlib import crc32

import numpy as np
import regex

from mwe_align.base.arrays import Floats, Ints
from mwe_align.base.settings import ANY_LANGUAGE
from mwe_align.base.tags import Tag
from mwe_align.kernels import roles
from mwe_align.languages.profile import Profile, profile_of, rewrite
from mwe_align.spans.words import LETTER_OR_DIGIT, LOOSE_LETTER, UNSPACED_LETTERS
from mwe_align.text.analysis.external_lemmas import lemmas_under
from mwe_align.text.analysis.growing import Rows
from mwe_align.text.analysis.language import bare_language, load_language
from mwe_align.text.analysis.outside_tools import simplemma_lemmatiser
from mwe_align.text.corpus import Vocabulary
from mwe_align.text.spelling import fold_case, normalise

END_OF_TEXT = "\uffff"  # which Unicode keeps free for such a use
_MARKS = {
    roles.TERMINAL | roles.PAUSE: ".!?…؟।։",
    roles.TERMINAL | roles.PAUSE | roles.UNSPACED: "。！？",
    roles.PAUSE: ",;:—(，、；：（،؛|",
    roles.PAUSE | roles.CLOSER: ")）",
    roles.CLOSER: "\"']”“»«›」』",
    roles.DASH: "-–~",
    roles.SLASH: "/",
    roles.QUOTING: ">",
    roles.OPTIONAL: "°",
    roles.MARKUP: "*_`",
    roles.BARRIER | roles.PAUSE: END_OF_TEXT,
}
_ROLE_OF_MARK = {mark: role for role, marks in _MARKS.items() for mark in marks}
_SLOTS = dict.fromkeys("-±", roles.SIGN) | dict.fromkeys("<>≤≥", roles.COMPARISON)
_SLOTS |= dict.fromkeys(("°c", "°f"), roles.PER)  # so that it is all one whether `°` stands before them
_DIGITS = regex.compile(r"([.,]?\d[\d.,]*+)(.*)")
_GROUPED = regex.compile(r"[1-9]\d{0,2}(?:(,\d\d)*+|(\.\d\d)*+)(?:([.,])\d{3})++(?!\d)")
_DOTTED = regex.compile(r"\p{L}(?:\.\p{L})+\.?")
_NEGATED = roles.NEGATED | roles.BY_NEGATION
_NOT = " not"  # the sense of every negation, which is no lemma
_ARABIC_MARKS = str.maketrans("٫٬", ".,")
_EXACT_DIGITS = 13  # of a float, with room for a product's error


class Senses:
    """The table of forms of `kernels/roles.py` for one language. A form is looked at when it first occurs."""

    def __init__(self, lang: str) -> None:
        self._profile = profile = profile_of(lang)
        self._senses = Vocabulary([""])
        self._facts, self._values = Rows(np.int32, roles.SECOND + 1), Rows(np.float64)
        self._function_words, self._negations = function_words(profile), folded(profile.negations)
        self._numbers: dict[str, float] = {}
        self._symbols: dict[str, tuple[str, str]] = {}  # a word's gloss, and the word that must follow it
        for words, gloss in (*profile_of(ANY_LANGUAGE).quantities, *profile.quantities):
            word, _, second = _fold(words).partition("_")
            if gloss[0].isdigit():
                self._numbers[word] = float(gloss)
            else:
                self._symbols[word] = gloss, second

    def facts(self, strings: Sequence[str], forms: Ints) -> tuple[Ints, Floats, int]:
        """The table with these forms in it, each form's value as a number, and how many senses there are."""
        self._values.extend(np.zeros(len(strings) - self._values.size))
        self._facts.extend(np.full((len(strings) - self._facts.size, roles.SECOND + 1), -1))
        facts, values = self._facts.view, self._values.view
        if new := np.unique(forms[facts[:, roles.SLOT].take(forms) < 0]).tolist():
            written = [strings[each] for each in new]
            words = list(map(self._main_word, written))
            lemmas = self._lemmas([word for word, _ in words])
            rows = np.array(list(map(self._describe, written, words, lemmas)))
            values[new], facts[new] = rows[:, -1], rows[:, :-1]
        return facts, cast(Floats, values), len(self._senses)

    def _main_word(self, form: str) -> tuple[str, int]:
        """A form in small letters, without the function words or the negation on it, and their role."""
        word = fold_case(form, self._profile)
        if not word.isalpha():
            if _DOTTED.fullmatch(word):
                return word.replace(".", ""), roles.ABBREVIATION | roles.TERMINAL * word.endswith(".")
            if "'" in word and word not in self._numbers:
                split, function = bare_language(self._profile.lang).split_piece, self._function_words
                parts = [word[start:end] for start, end in split(word)]
                negations = [part for part in parts if part in self._negations]
                content = [part for part in parts if not function.issuperset(filter(None, part.split("'")))]
                word = max(content or [word], key=len)
                if negations and self._profile.clitics.issuperset(negations):
                    return negations[0], 0
                return word, roles.FUNCTION * (not content) | _NEGATED * bool(negations)
        return word, 0

    def _lemmas(self, words: list[str]) -> list[str]:
        """Each word's lemma, and the lemma of that, by which `meetings` joins `met`."""
        profile = self._profile
        if not (profile.tagger and profile.spaces):
            return list(map(simplemma_lemmatiser(profile) or str, words))
        language = load_language(profile.lang)
        morphology = language.morphology

        def lemmas(words: list[str]) -> list[str]:
            tags = morphology.usual_tags(words).tolist() if morphology else [Tag.VERB] * len(words)
            return lemmas_under(language, list(zip(words, tags, strict=True)))

        first = lemmas([word or "." for word in words])
        changed = list({lemma for word, lemma in zip(words, first, strict=True) if lemma and lemma != word})
        second = dict(zip(changed, lemmas(changed), strict=True)) if changed else {}
        return [fold_case(second.get(lemma, lemma)) for lemma in first]

    def _describe(self, form: str, main: tuple[str, int], lemma: str) -> tuple[int, int, int, int, float]:
        """A form's row of the table, and its value."""
        word, role = main
        known = word if word in self._symbols or word in self._numbers else lemma
        gloss, second = self._symbols.get(known, (form * _is_currency(form), ""))
        slot = _SLOTS.get(gloss, roles.CURRENCY if _is_currency(gloss) else roles.UNIT) if gloss else 0
        value, sense = self._numbers.get(known, 0), gloss or self._sense(known, lemma)
        if form[:1] == "<" and form[-1] == ">":
            role, sense = roles.MARKUP, ""
        elif not (form.isalpha() or LETTER_OR_DIGIT.search(form)):
            role, sense = _ROLE_OF_MARK.get(form, 0), gloss
        elif digits := self._digits(word):
            value = _value(digits, self._profile.decimal_mark)
            role, sense = self._role_of_digits(digits), repr(value)
        elif word in self._negations:
            role, sense = roles.WORD | roles.NEGATION | _spelling(form), _NOT
        else:
            role |= self._role_of_word(form, word, lemma) | roles.NUMBER * (
                known in self._numbers and not gloss
            )
        return role, self._senses.add(sense), slot, self._senses.add(self._sense(second, second)), value

    def _sense(self, known: str, lemma: str) -> str:
        if known in self._symbols:
            return self._symbols[known][0]
        return repr(self._numbers[known]) if known in self._numbers else lemma

    def _digits(self, word: str) -> str | None:
        """The digits of a word that is a number, as `3` of `3rd`."""
        found = not word.isalpha() and _DIGITS.fullmatch(word.translate(_ARABIC_MARKS))
        return found[1] if found and (not found[2] or found[2] in self._profile.ordinal_endings) else None

    def _role_of_digits(self, digits: str) -> int:
        is_group = len(digits.replace(",", ".").partition(".")[0]) == 3
        may_be_ordinal = self._profile.dotted_ordinals and len(digits) < 3
        return (
            roles.WORD
            | roles.NUMBER
            | roles.DIGITS
            | roles.THREE_DIGITS * is_group
            | roles.ABBREVIATION * may_be_ordinal
        )

    def _role_of_word(self, form: str, word: str, lemma: str) -> int:
        profile, bare = self._profile, self._profile.negated_forms
        is_negated = bool(bare) and rewrite(word, bare) != word and rewrite(lemma, bare) == lemma
        return (
            roles.WORD
            | _spelling(form)
            | roles.FUNCTION * (word in self._function_words)
            | roles.ABBREVIATION * (word in profile.abbreviations or (len(form) == 1 and form.isupper()))
            | roles.LABEL * (lemma in profile.labels)
            | roles.FRAMING * (lemma in profile.framing_words)
            | _NEGATED * is_negated
        )


def _spelling(form: str) -> int:
    if not form.isascii() and UNSPACED_LETTERS.match(form):
        return roles.UNSPACED | roles.LOOSE * bool(LOOSE_LETTER.match(form))
    if form[0].islower():
        return roles.SMALL
    if form[1:2].islower():
        return roles.CAPITAL
    return roles.NAME * (form.isupper() and len(form) > 1 and "'" not in form)


def _value(digits: str, decimal_mark: str) -> float:
    """What `1,500.25` or `1.500,25` is worth. A date or a long code gets a negative number of its own."""
    grouped = _GROUPED.match(digits)
    if grouped and (grouped[3] != decimal_mark or len(digits) > len("100.000")):
        digits = digits.replace(grouped[3], "")
    with suppress(ValueError):
        if len(digits.strip("0.,")) <= _EXACT_DIGITS and len(digits) < 99:
            return float(digits.replace(",", "."))
    return -1.0 - crc32(digits.encode())


def _is_currency(text: str) -> bool:
    return len(text) == 1 and unicodedata.category(text) == "Sc"


def _fold(text: str) -> str:
    return fold_case(normalise(text))


def folded(words: frozenset[str]) -> frozenset[str]:
    """A profile's words as they are compared."""
    return frozenset(map(_fold, words))


@functools.cache
def function_words(profile: Profile) -> frozenset[str]:
    """Those that are never unsupported, folded."""
    return folded((profile.function_words or profile.common_words) | profile.articles | profile.possessives)


@functools.cache
def general_units() -> frozenset[str]:
    """The abbreviations that any language may write onto a number."""
    return frozenset(word for word, _ in profile_of(ANY_LANGUAGE).quantities)
