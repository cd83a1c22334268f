"""The notation of expressions, as somebody typed or saved them: slots, placeholders and contractions."""

import re

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.settings import MAX_FRAME_WORDS
from mwe_align.formats.lists.lexicons import LexiconRow
from mwe_align.languages.profile import Profile
from mwe_align.patterns.pattern import SLOT, SPELLED, WIDE_SLOT, Pattern
from mwe_align.text.spelling import fold_case, normalise

MAX_PATTERN_WORDS = 20  # the matcher keeps the length of each gap in one 64-bit number
LEAST_WHOLE_FRAME = 7  # words of a frame without a slot
_MAX_CHARACTERS = 1000

# A star is a letter in `A* search`, and at the very end after a capital, a digit or a single letter.
_STAR_AS_LETTER = r"(?<=[^\W_])\*\s|(?:(?<=[A-Z0-9])|(?<=\b[^\W_]))\*$"
_MARK = re.compile(rf"\[?(?:…|\.{{2,}}|\. \. \.|(?!{_STAR_AS_LETTER})\*+)\]?|<[^<>]{{0,20}}>|(?<!\S)_+(?!\S)")
_TYPED_POSSESSIVE = re.compile(r"(?<=\S[\s-])one['’]s(?=[\s-]\S)", re.IGNORECASE)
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


def mark_slots(text: str) -> str:
    """An expression with each slot as one mark: `take sth into account` gives `take … into account`.

    Slots at the edges are dropped, as are a leading number or bullet and a closing note in brackets.
    """
    text = " ".join(normalise(text[:_MAX_CHARACTERS]).split())
    if _SIGN_OF_EDIT.search(text.lower()):
        text = _NUMBERING_OR_NOTE.sub("", text)
        if " " not in text:
            text = text.replace("_", " ")  # as WordNet and word2vec write it
        text = _STAND_IN.sub(SLOT, _MARK.sub(f" {SLOT} ", text))
    return f" {SLOT} ".join(filter(None, map(str.strip, text.split(SLOT)))) if SLOT in text else text.strip()


def has_slot(entry: LexiconRow) -> bool:
    """Whether a lexicon's row is written with a slot."""
    return SLOT in mark_slots(entry.pattern or entry.expression)


def with_possessive(text: str, profile: Profile) -> str:
    """The text with the language's first possessive for each `one's`, which would be read as two words."""
    if not profile.possessives or ("'" not in text and "’" not in text):
        return text
    return _TYPED_POSSESSIVE.sub(min(profile.possessives), text)


def has_wide_slot(text: str) -> bool:
    """Whether an expression is written with the slot of a frame."""
    return _WIDE_MARK.search(text) is not None


def is_long_as_frame(words: Ints, broken: Flags) -> Flags:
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


def parse_pattern(pattern: str) -> Pattern:
    """The Pattern in a cell of the column `pattern`, however its slots are typed."""
    return split_words(plain_pattern(pattern))


def plain_pattern(pattern: str) -> str:
    """A cell of the column `pattern` in lower case, with each slot as one mark between spaces."""
    text = normalise(pattern).lower()
    if _SIGN_OF_MARK.search(text):
        text = _MARK.sub(SLOT, f"{text} ")
    return text.replace(SLOT, f" {SLOT} ").strip(f" {SLOT}") if SLOT in text else text


def spelling_key(form: str, profile: Profile) -> str:
    """The word of a Pattern that matches this form in any letter case, and no other form."""
    word = profile.lower(form)
    return SPELLED + profile.fold(fold_case(profile.elisions.get(word, word.removesuffix("."))))


def words_in(word: str, profile: Profile) -> list[str]:
    """The two words of a contraction such as `au`, and else the word itself."""
    return profile.contractions.get(profile.elisions.get(word, word), word).split()


def contracted_or_not(pattern: Pattern, profile: Profile) -> list[Pattern]:
    """The pattern with two words for `au`, as the matcher has it in our own text, and then as it stands."""
    parted = pattern.with_parts(words_in(word, profile) for word in pattern.words)
    if len(parted.words) == len(pattern.words):
        return [pattern]
    return [parted, *[pattern] * all(" " not in word for word in pattern.words)]
