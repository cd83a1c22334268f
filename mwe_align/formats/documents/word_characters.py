"""The characters that Word shows for text in a font of symbols, and for a field that stores no result."""

import re

from mwe_align.formats.documents.cleaning import PLACEHOLDER

_PRIVATE = 0xF000  # Word may add this to a symbol's code
_SYMBOL_FROM = {
    0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
    0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
    0xF1: "⟩∫",
}
_PICTURES = {base + code: PLACEHOLDER for base in (0, _PRIVATE) for code in range(0x21, 0x100)}
_SYMBOL = _PICTURES | {
    base + code: character
    for base in (0, _PRIVATE)
    for start, characters in _SYMBOL_FROM.items()
    for code, character in enumerate(characters, start)
}
_PICTURE_FONTS = ("wingdings", "webdings", "zapf dingbats", "zapfdingbats", "mt extra")

_SYMBOL_FIELD = re.compile(r'SYMBOL\s+(0x[0-9a-f]{1,4}|\d{1,5})\b(?:.*?\\f\s*"?([^"\\]*))?', re.IGNORECASE)
_RUBY_FIELD = re.compile(r"\\s\\(?:up|do) ?\d+\([^()]*\)[,;]([^()]*)\)$")  # EQ \o(\s\up 9(yā),压)
_DRAWN_FIELD = re.compile(r"(?:EQ|FORMCHECKBOX|FORMDROPDOWN|MACROBUTTON)\b", re.IGNORECASE)


def in_font(text: str, font: str) -> str:
    """`m` in Symbol is `µ`. In a font of pictures, each character is a PLACEHOLDER."""
    if (font := font.lower()) in ("symbol", "symbol mt", "symbolmt"):
        return text.translate(_SYMBOL)
    return text.translate(_PICTURES) if font.startswith(_PICTURE_FONTS) else text


def symbol(code: int, font: str) -> str:
    """The character with this code in a font, or a PLACEHOLDER if only the font knows it."""
    return character if (character := in_font(chr(code), font)).isprintable() else PLACEHOLDER


def field_text(code: str) -> str:
    """What Word draws from a field's code alone. That is nothing for most, such as an entry of the index."""
    if found := _SYMBOL_FIELD.match(code := code.strip()):
        return symbol(int(found[1], 10 if found[1].isdecimal() else 16), (found[2] or "").strip())
    if not _DRAWN_FIELD.match(code):
        return ""
    return found[1] if (found := _RUBY_FIELD.search(code)) else PLACEHOLDER
