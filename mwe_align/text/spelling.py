"""One spelling for text that differs only in how it was typed or saved."""

import re
import unicodedata
from collections.abc import Sequence

import regex

from mwe_align.base.tags import Tag

INVISIBLE = "\u00ad\u2060\ufeff\u200e\u200f"
_PLAIN = str.maketrans(
    {
        "’": "'",
        "‘": "'",
        "ʼ": "'",
        "´": "'",
        "‐": "-",
        "‑": "-",
        "ﬀ": "ff",
        "ﬁ": "fi",
        "ﬂ": "fl",
        "ﬃ": "ffi",
        "ﬄ": "ffl",
    }
    | dict.fromkeys(INVISIBLE, "")
    | dict.fromkeys(map(chr, range(0xD800, 0xE000)), "\ufffd")  # JSON can hold half of a character
)
_NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,:/]*")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_PENN_BRACKETS = frozenset(f"-{side}{kind}b-" for side in "lr" for kind in "rsc")
_CHARACTER = regex.compile(rf"\X[{INVISIBLE}]*")

# A line end in wrapped text that stands for no space: after a hyphen, or within Chinese or Japanese.
UNSPACED_LETTER = "[\u3001-\u30ff\u3400-\u9fff\uff01-\uff65]"
_LINE_END = r"[ \t]*+\r?\n[ \t\u3000]*+"
_BREAK_IN_WORD = re.compile(
    rf"(?<=\w[-‐]){_LINE_END}(?=\w)(?!(?:and|or|to|und|oder|et|ou)\s)|(?<={UNSPACED_LETTER}){_LINE_END}(?={UNSPACED_LETTER})"
)


def normalise(text: str) -> str:
    """Compose accents, straighten apostrophes and hyphens, split ligatures, drop invisible characters."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_PLAIN))


def normalise_with_offsets(text: str) -> tuple[str, Sequence[int]]:
    """The normalised text, and where in `text` each of its characters starts, then where it ends."""
    if normalise(text) == text:
        return text, range(len(text) + 1)
    characters = [(normalise(found[0]), found.start()) for found in _CHARACTER.finditer(text)]
    offsets = [start for plain, start in characters for _ in plain]
    return "".join(plain for plain, _ in characters), [*offsets, len(text)]


def hide_breaks_in_words(wrapped: str) -> str:
    """Replace each line end inside a word by as many invisible characters, so that offsets stay."""
    return _BREAK_IN_WORD.sub(lambda found: "\u2060" * len(found[0]), wrapped)


def plain_text(text: str) -> str:
    """A stretch of a sentence for display: the same however the file was wrapped or saved."""
    return " ".join(normalise(hide_breaks_in_words(text)).replace("\u200b", " ").split())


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
