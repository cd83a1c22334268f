"""One spelling for text that differs only in how it was typed or saved."""

import functools
import re
import unicodedata
from collections.abc import Sequence

import regex

from mwe_align.base.tags import Tag
from mwe_align.languages.profile import Profile

# With the marks of writing direction, the stroke that stretches Arabic, and those that style a pictograph.
INVISIBLE = "\u00ad\u2060\ufeff\u200e\u200f\u061c\u0640\ufe0e\ufe0f"
LINKS = ("-", "/", "+")  # between two words without a space, these are no barrier: `TCP/IP`
_PLAIN = (
    dict.fromkeys("’‘ʼ´＇", "'")
    | dict.fromkeys("‐‑‒−﹣－\u058a\u05be\u1400\u1806\u2e17\u2e40\u30a0", "-")
    | dict.fromkeys(INVISIBLE, "")
    | {"＊": "*"}
    | {"\u2139": "\U0001f6c8"}  # the one pictograph that Unicode calls a letter
)
# Letters and digits in another width or typeface, and ligatures.
_VARIANTS = (
    "\u0132\u0133\ufb00-\ufdf9\ufe70-\ufefc"
    "\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\uff66-\uffdc\U0001d400-\U0001d7ff"
)
_HALF_CHARACTERS = "\ud800-\udfff"  # JSON can hold one
_UNUSUAL = re.compile(f"[{''.join(_PLAIN)}{_VARIANTS}{_HALF_CHARACTERS}]")
_NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,:/]*")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_PENN_BRACKETS = frozenset(f"-{side}{kind}b-" for side in "lr" for kind in "rsc")
_CHARACTER = regex.compile(rf"\X[{INVISIBLE}]*")

UNSPACED_LETTER = "[\u3001-\u30ff\u3400-\u9fff\uff01-\uff65]"  # of Chinese or Japanese


def normalise(text: str) -> str:
    """Compose accents, drop invisible characters, and straighten apostrophes, hyphens and widths."""
    return text if text.isascii() else unicodedata.normalize("NFC", _UNUSUAL.sub(_usual, text))


def _usual(found: re.Match[str]) -> str:
    if unicodedata.category(found[0]) == "Cs":
        return "\ufffd"
    return _PLAIN.get(found[0], unicodedata.normalize("NFKC", found[0]).strip())


def fold_case(text: str, profile: Profile | None = None) -> str:
    """What texts share if they differ only in letter case: `Straße` and `STRASSE` give `strasse`.

    It is for comparing. What is printed or stored in small letters, such as a lemma, keeps its `ß`.
    A `profile` adds the language's own capitals, as Turkish has `I` for `ı`.
    """
    folded = (profile.lower(text) if profile else text).casefold()
    return folded.replace("i\u0307", "i")  # from İ


@functools.lru_cache(1 << 12)
def field_name(title: str) -> str:
    """What titles share that name one field: `Pub Year` and `pub_year` give `pub_year`."""
    return "_".join(fold_case(normalise(title)).split())


def is_normalised(text: str) -> bool:
    """Whether `normalise` would leave the text as it is."""
    return text.isascii() or (not _UNUSUAL.search(text) and unicodedata.is_normalized("NFC", text))


def normalise_with_offsets(text: str) -> tuple[str, Sequence[int]]:
    """The normalised text, and where in `text` each of its characters starts, then where the last ends.

    `e`, a combining accent and `a` give `éa` and `[0, 2, 3]`.
    """
    if normalise(text) == text:
        return text, range(len(text) + 1)
    characters = [(normalise(found[0]), found.start()) for found in _CHARACTER.finditer(text)]
    offsets = [start for plain, start in characters for _ in plain]
    return "".join(plain for plain, _ in characters), [*offsets, len(text)]


def tag_by_spelling(form: str) -> Tag | None:
    """The tag of a normalised token that is a number, a symbol or punctuation, and None for a word."""
    if form.isalpha():
        return None
    if _NUMBER.fullmatch(form):
        return Tag.NUM
    if _LETTER_OR_DIGIT.search(form) and form.lower() not in _PENN_BRACKETS:
        return None
    if form == "&":
        return Tag.CCONJ
    if form == "%" or (len(form) == 1 and unicodedata.category(form) == "Sc"):
        return Tag.SYM
    return Tag.PUNCT
