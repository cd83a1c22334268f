"""The characters of a PDF page as a reader sees them: upright, with their accents, and without note marks."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from ctypes import c_double, create_string_buffer
from dataclasses import dataclass
from math import atan2, hypot, pi
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw


class Type(NamedTuple):
    """How a run of characters is set."""

    font: bytes
    size: float
    baseline: float
    turn: int  # in quarters, against the clock


@dataclass(slots=True)
class Glyph:
    """A character. Its place is measured on the page as it is turned for reading."""

    text: str
    before: str  # a space, a line end or nothing
    type: Type
    left: float
    right: float


_HYPHEN = "\x02"  # PDFium puts it for a hyphen and the line end after it
_SPACE, _NEAR = 0.12, 1  # times the size of the type
# TeX's bitmap fonts name neither themselves nor their characters. These are their codes in OT1 and T1.
_LIGATURES = dict(zip("\x0b\x0c\r\x0e\x0f\x1b\x1c\x1d\x1e\x1f", "ff fi fl ffi ffl".split() * 2, strict=True))
_ACCENTS = {
    sign: unicodedata.lookup(f"COMBINING {name}")
    for name, signs in {
        "GRAVE ACCENT": "`ˋ\u0300\x12",
        "ACUTE ACCENT": "´ˊ\u0301\x13",
        "CIRCUMFLEX ACCENT": "^ˆ\u0302",
        "TILDE": "~˜\u0303",
        "MACRON": "¯ˉ\u0304\x16",
        "BREVE": "˘\u0306\x15",
        "DOT ABOVE": "˙\u0307",
        "DIAERESIS": "¨\u0308\x7f",
        "RING ABOVE": "˚\u030a\x17",
        "DOUBLE ACUTE ACCENT": "˝\u030b",
        "CARON": "ˇ\u030c\x14",
        "CEDILLA": "¸\u0327\x18",
        "OGONEK": "˛\u0328",
    }.items()
    for sign in signs
}
_DOTLESS = {"ı": "i", "\x10": "i", "ȷ": "j"}
_ACCENT_REACH = sorted(range(-150, 151), key=abs)[1:]  # PDFium may put an accent at the far end of its line
_NUMBER_MARK = re.compile(r"[\[(]?[\d*∗†‡§¶]{1,3}(?:[,–-][\d*∗†‡§¶]{1,3})*[\])]?,?")
_LETTER_MARK = re.compile(r"[\[(]?(?:[a-z]|[ivx]+)[\])]?")
_TAKES_A_POWER = re.compile(
    r"(?:(?<![^\W\d_]|['’])(?:[A-Za-zα-ωΑ-Ω]|[kcdmµμn]m|[кдсм]?м|ft|yd|mi)|\d ?in|(?<![\w.,])(?:10|\d))$"
)
_TAKES_A_LETTER_MARK = re.compile(r"(?:(?<![^\W\d_])(?![ivxlcIVXLC]+$)[^\W\d_]{4,}|[^\W\d_]{3}[.,;:!?)”]+)$")
_SUPERSCRIPTS = frozenset("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")


def page_glyphs(page: pypdfium2.PdfPage) -> Iterator[list[Glyph]]:
    """The glyphs for each direction in which the page has text, the commonest first."""
    rotation, glyphs = page.get_rotation() // 90, list(_glyphs(page))
    for turn, _ in Counter(glyph.type.turn for glyph in glyphs).most_common():
        if turn != rotation:  # PDFium finds the order of reading on the page as it is shown
            page.set_rotation(90 * (rotation := turn))
            glyphs = list(_glyphs(page))
        own = [glyph for glyph in glyphs if glyph.type.turn == turn]
        yield list(_without_note_marks(_in_whole_lines(_with_accents(own))))


def upright(x: float, y: float, turn: int) -> tuple[float, float]:
    """Where a point lies once the page is turned so that text of that `turn` runs to the right."""
    return ((x, y), (y, -x), (-x, -y), (-y, x))[turn]


def _glyphs(page: pypdfium2.PdfPage) -> Iterator[Glyph]:
    layer, box = page.get_textpage(), raw.FS_RECTF()
    before, run, last = "\n", b"", Type(b"", 1, 0, 0)
    for place in range(layer.count_chars()):
        code = raw.FPDFText_GetUnicode(layer.raw, place)
        text = chr(code) if 0 < code < 0x110000 else " "
        may_be_ligature = text in _LIGATURES and not raw.FPDFText_IsGenerated(layer.raw, place)
        if text.isspace() and not (may_be_ligature and not _type_at(layer, place).font):
            before = "\n" if text in "\r\n" else before or " "
            continue
        if run != (run := bytes(raw.FPDFText_GetTextObject(layer.raw, place))):  # its address
            last = _type_at(layer, place)
        raw.FPDFText_GetLooseCharBox(layer.raw, place, box)
        left, right = upright(box.left, box.top, last.turn)[0], upright(box.right, box.bottom, last.turn)[0]
        yield Glyph("-" if text == _HYPHEN else text, before, last, min(left, right), max(left, right))
        before = "\n" * (text == _HYPHEN)
    layer.close()


def _type_at(layer: pypdfium2.PdfTextPage, place: int) -> Type:
    x, y, matrix, font = c_double(), c_double(), raw.FS_MATRIX(), create_string_buffer(128)
    raw.FPDFText_GetCharOrigin(layer.raw, place, x, y)
    raw.FPDFText_GetMatrix(layer.raw, place, matrix)
    raw.FPDFText_GetFontInfo(layer.raw, place, font, len(font), None)
    size = raw.FPDFText_GetFontSize(layer.raw, place)
    turn = round(atan2(matrix.b * size, matrix.a * size) / (pi / 2)) % 4
    size = max(abs(size) * hypot(matrix.c, matrix.d), 1)
    return Type(font.value, size, upright(x.value, y.value, turn)[1], turn)


def _between(glyph: Glyph, after: Glyph) -> str | None:
    """A space or nothing, if two glyphs are neighbours on one line."""
    size, gap = max(glyph.type.size, after.type.size), max(after.left - glyph.right, glyph.left - after.right)
    is_near = gap < _NEAR * size and abs(glyph.type.baseline - after.type.baseline) < 0.65 * size
    return " " * (gap > _SPACE * size) if is_near else None


def _with_accents(glyphs: list[Glyph]) -> list[Glyph]:
    """TeX prints `é` as `´` and `e` in one place. An accent that stands beside a letter stays as it is."""
    for at, accent in enumerate(glyphs):
        if not (mark := _ACCENTS.get(accent.text)):
            continue
        middle = (accent.left + accent.right) / 2
        for letter in (glyphs[at + step] for step in _ACCENT_REACH if 0 <= at + step < len(glyphs)):
            inset, base = (letter.right - letter.left) / 10, _DOTLESS.get(letter.text, letter.text)
            is_under = letter.left + inset < middle < letter.right - inset and _between(letter, accent) == ""
            if is_under and base.isalpha() and base not in _ACCENTS:
                letter.text, accent.text = unicodedata.normalize("NFC", base + mark), ""
                break
    kept: list[Glyph] = []
    for at, glyph in enumerate(glyphs):
        if at and not glyphs[at - 1].text:  # PDFium's spaces around the accent are no guide
            between = _between(kept[-1], glyph) if kept else None
            glyph.before = _wider(glyphs[at - 1].before, glyph.before) if between is None else between
        kept += [glyph] if glyph.text else []
    return kept


def _wider(gap: str, other: str) -> str:
    return max(gap, other, key=["", " ", "\n"].index)


def _in_whole_lines(glyphs: list[Glyph]) -> list[Glyph]:
    """Mend the line ends that PDFium guesses at raised or turned text, and spell out ligatures."""
    for at, glyph in enumerate(glyphs):
        last = glyphs[max(at - 1, 0)]
        if at and glyph.before == "\n" and (between := _between(last, glyph)) is not None:
            glyph.before = between
        elif glyph.type.turn and abs(last.type.baseline - glyph.type.baseline) > 0.9 * glyph.type.size:
            glyph.before = "\n"
        if "\ufb00" <= glyph.text <= "\ufb06":
            glyph.text = unicodedata.normalize("NFKC", glyph.text)
        elif glyph.text in _LIGATURES:
            near = glyphs[max(at - 1, 0) : at + 2]
            in_word = not glyph.type.font and any(
                each.text.isalpha() for each in near if each.type == glyph.type
            )
            glyph.text = _LIGATURES[glyph.text] if in_word else "\ufffd"
    return glyphs


def _is_raised(glyph: Glyph, beside: Glyph) -> bool:
    rise, size = glyph.type.baseline - beside.type.baseline, beside.type.size
    is_small = (
        glyph.type.size < (0.85 if glyph.before else 1.01) * size
    )  # OCR sets each word at its own height
    return glyph.text in _SUPERSCRIPTS or (0.15 * size < rise < 0.65 * size and is_small)


def _without_note_marks(glyphs: list[Glyph]) -> Iterator[Glyph]:
    """Leave out the mark of `pump¹`, but not the power of `m²` or the ending of `1ˢᵗ`."""
    at = 0
    while at < len(glyphs):
        glyph, end = glyphs[at], at
        if at and glyph.before != "\n":
            beside = glyphs[at - 1]
        else:  # the note itself starts with its mark
            beside = next((each for each in glyphs[at + 1 : at + 4] if each.type != glyph.type), glyph)
        while end < len(glyphs) and _is_raised(glyphs[end], beside):
            end += 1
            if end < len(glyphs) and glyphs[end].before == "\n":
                break
        if end == at:
            yield glyph
        elif not _is_note_mark(glyphs[max(at - 20, 0) : at], glyphs[at:end], glyphs[end : end + 1]):
            yield from glyphs[at:end]
        elif end < len(glyphs):
            after = glyphs[end]
            after.before = _wider(glyph.before, after.before)
            after.left = min(after.left, glyph.left) if after.before == " " else after.left
        at = max(end, at + 1)


def _is_note_mark(before: list[Glyph], raised: list[Glyph], after: list[Glyph]) -> bool:
    mark = unicodedata.normalize("NFKC", "".join(glyph.text for glyph in raised))
    base = "".join(glyph.before + glyph.text for glyph in before) + raised[0].before
    if _NUMBER_MARK.fullmatch(mark):
        attached = after[0].text if after and not after[0].before else " "
        is_prefix = attached in "/⁄" or (base.endswith(" ") and attached.isupper())  # `¹/₂`, `¹⁴C`
        return not (is_prefix or (mark.isdigit() and _TAKES_A_POWER.search(base)))
    return bool(_LETTER_MARK.fullmatch(mark) and _TAKES_A_LETTER_MARK.search(base))
