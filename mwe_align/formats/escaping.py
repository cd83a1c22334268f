"""Keeps users' text from acting as a command in a terminal or a formula in a spreadsheet."""

import re
from collections.abc import Iterable

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
_IN_LINE = re.compile(r"[^\t\n]+(?<!\r)")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def printable(text: str) -> str:
    r"""Spell out control characters, so that an escape code shows as `\x1b`."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def for_screen(text: str) -> str:
    """`printable`, but tabs and line ends stay."""
    return text if text.isprintable() else _IN_LINE.sub(lambda found: printable(found[0]), text)


def xml_text(text: str) -> str:
    """`printable`, without the other characters that XML cannot hold."""
    return _NOT_IN_XML.sub("\ufffd", printable(text))


def csv_cells(texts: Iterable[str]) -> list[str]:
    """The texts as `printable`, with an apostrophe before any that a spreadsheet would run: `'=A1`."""
    return [f"'{text}" if text.startswith(_FORMULA_STARTS) else text for text in map(printable, texts)]


def tsv_cells(texts: Iterable[str]) -> list[str]:
    """The texts as cells that need no quoting: no tab, no line end, and no `"` or `=` at the start."""
    return [text if text[:1].isalpha() and text.isprintable() else _tsv_cell(text) for text in texts]


def _tsv_cell(text: str) -> str:
    text = text if text.isprintable() else printable(text)
    if text.startswith(_FORMULA_STARTS):  # an apostrophe would be in the way of scripts
        return f" {text}"
    # A spreadsheet or pandas would read a leading straight quote as the start of a quoted cell.
    return f"“{text[1:]}" if text[:1] == '"' else text
