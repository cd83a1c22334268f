"""One spelling for text that differs only in how it was typed or saved."""

import re
import unicodedata

from mwe_align.tags import Tag

INVISIBLE = "\u00ad\u2060\ufeff\u200e\u200f"
_PLAIN = str.maketrans(
    {
        "’": "'",
        "‘": "'",
        "ʼ": "'",
        "‐": "-",
        "‑": "-",
        "ﬀ": "ff",
        "ﬁ": "fi",
        "ﬂ": "fl",
        "ﬃ": "ffi",
        "ﬄ": "ffl",
    }
    | dict.fromkeys(INVISIBLE, "")
)
_NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,:/]*")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


def normalise(text: str) -> str:
    """Compose accents, straighten apostrophes and hyphens, split ligatures, drop invisible characters."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_PLAIN))


def tag_by_spelling(form: str) -> Tag | None:
    """The tag of a normalised token that is no word. Any other punctuation than these is a barrier."""
    if form.isalpha():
        return None
    if _NUMBER.fullmatch(form):
        return Tag.NUM
    if _LETTER_OR_DIGIT.search(form):
        return None
    if form == "&":
        return Tag.CCONJ
    if form == "%" or (len(form) == 1 and unicodedata.category(form) == "Sc"):
        return Tag.SYM
    return Tag.PUNCT
