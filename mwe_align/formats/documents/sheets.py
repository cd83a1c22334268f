"""The rows of XLSX workbooks.

Only filled cells are held. Libraries that build a sheet's whole grid cannot read one with a far-away cell.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache

from mwe_align.base.errors import notices
from mwe_align.formats.cells import Cells
from mwe_align.formats.documents.cleaning import LINE_BREAK, tidy
from mwe_align.formats.documents.document import Document, Prose
from mwe_align.formats.documents.office import Package, attribute
from mwe_align.formats.documents.xml_stream import Element, local_name

_Row = tuple[int, dict[int, str]]  # its number, and its filled cells by their columns, from 0

_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
# Text from Word brings its own line break, no-break hyphen and soft hyphen.
_FROM_WORD = str.maketrans({"\v": "\n", "\x1e": "-", "\x1f": "\xad", "\0": ""})
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\[\]]*\]')  # of a number format
# What stands for the formats of dates and times that a file need not spell out.
_BUILT_IN = {str(number): "d" for number in (*range(14, 23), *range(27, 37), 45, 47, *range(50, 59))}
_BUILT_IN["46"] = "[h]"
_TRUE = ("1", "true")
_DAY = 86_400  # seconds


def xlsx_sheets(document: Document) -> Iterator[tuple[str, list[Cells]]]:
    """The name and the filled rows of each visible sheet that has any. Rows are numbered on through them."""
    book = _Workbook(document)
    for title, part in book.sheets():
        rows = [(at, [row.get(column, "") for column in range(max(row) + 1)]) for at, row in book.rows(part)]
        if rows:
            yield title, rows


def xlsx_prose(document: Document) -> Iterator[Prose]:
    book = _Workbook(document)
    for _, part in book.sheets():
        for number, row in book.rows(part):
            yield from (Prose(number, tidy(cell.replace("\n", LINE_BREAK))) for cell in row.values())
        for beside in book.package.linked(part, "comments", "drawing"):
            texts = book.package.root(beside).iter("{*}comment", "{*}txBody")
            document.left_out["comments and text boxes"] += sum(any(each.itertext("{*}t")) for each in texts)
    notices.info(f"{document.name}: read every cell; --text-field names one column")


class _Workbook:
    def __init__(self, document: Document) -> None:
        self.package = package = Package(document, "workbook")
        self._left_out, self._last_row = document.left_out, 0
        self._strings = [
            _rich_text(string)
            for part in package.linked(package.main, "sharedStrings")
            for string in package.elements(part, "si")
        ]
        self._clocks = {
            str(style): code
            for part in package.linked(package.main, "styles")
            for style, code in enumerate(_number_formats(package.root(part)))
            if re.search("[dmyhs]", code)
        }
        is_1904 = attribute(package.main_root.find("{*}workbookPr"), "date1904") in _TRUE
        self._day_0 = datetime(1904, 1, 1) if is_1904 else datetime(1899, 12, 30)
        # A program that cannot calculate stores 0 for each formula, and asks Excel to do it on opening.
        self._is_uncalculated = attribute(package.main_root.find("{*}calcPr"), "fullCalcOnLoad") in _TRUE

    def sheets(self) -> Iterator[tuple[str, str]]:
        """The title and the part of each visible sheet."""
        for sheet in self.package.main_root.iterfind("{*}sheets/{*}sheet"):
            if sheet.get("state", "visible") == "visible":
                title = _unescaped(sheet.get("name", ""))
                if not (part := self.package.target(self.package.main, attribute(sheet, "id"))):
                    raise ValueError(f"the sheet {title!r} is missing")
                yield title, part

    def rows(self, part: str) -> Iterator[_Row]:
        before, number = self._last_row, 0
        for row in self.package.elements(part, "row"):
            number, column, cells = max(int(row.get("r", 0)), number + 1), -1, {}
            for cell in row.iterchildren("{*}c"):
                column = _column(place.rstrip("0123456789")) if (place := cell.get("r")) else column + 1
                if len(cell) and (text := self._text(cell)).strip():
                    cells[column] = text
            if cells:
                self._last_row = before + number
                yield self._last_row, cells

    def _text(self, cell: Element) -> str:
        kind, inner = cell.get("t", "n"), {local_name(each): each for each in cell}
        if "is" in inner:
            return _rich_text(inner["is"])
        value = (inner["v"].text or "") if "v" in inner else None
        if kind in ("str", "inlineStr") and value is not None:
            return _unescaped(value)
        if "f" in inner and (not value or ((kind, value) == ("n", "0") and self._is_uncalculated)):
            self._left_out["formulas with no stored value"] += 1
        elif kind == "e":
            self._left_out["cells that show an error"] += 1
        elif value and kind == "s":
            return self._strings[int(value)]
        elif value and kind == "b":
            return "TRUE" if value in _TRUE else "FALSE"
        elif value:
            with suppress(ValueError, OverflowError):  # a date may also be stored as text
                return self._number(value, self._clocks.get(cell.get("s", "0")))
            return value
        return ""

    def _number(self, value: str, clock: str | None) -> str:
        """As in `3`, `0.1`, `2020-01-31`, `2020-01-31 09:30:00` or `36:00:00`."""
        if not clock:
            return value if value.isdecimal() else f"{float(value):.15g}"  # the digits that Excel keeps
        seconds = round(float(value) * _DAY)
        if 0 <= seconds < _DAY or (seconds > 0 and "[" in clock):
            return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        if self._day_0.year < 1900 and 0 < seconds < 60 * _DAY:  # Excel takes 1900 for a leap year
            seconds += _DAY
        return str(self._day_0 + timedelta(seconds=seconds)).removesuffix(" 00:00:00")


def _number_formats(styles: Element) -> list[str]:
    """The number format of each cell style, in small letters and without its literal text."""
    codes = _BUILT_IN | {
        each.get("numFmtId", ""): _LITERALS.sub("", each.get("formatCode", "").lower())
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    return [codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/{*}xf")]


@cache
def _column(letters: str) -> int:
    """`A` is 0, and `AA` is 26."""
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError(f"there is no column {letters!r}")
    return sum((int(letter, 36) - 9) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def _rich_text(string: Element) -> str:
    """Without the readings that Japanese text carries in `rPh`."""
    runs = string.iterchildren("{*}t", "{*}r")
    return _unescaped("".join(text.text or "" for run in runs for text in run.iter("{*}t")))


def _unescaped(text: str) -> str:
    """`_x000B_` stands for U+000B, which XML cannot hold."""
    return _ESCAPES.sub(_escaped_text, text)


def _escaped_text(found: re.Match[str]) -> str:
    units = bytes.fromhex(re.sub("[_x]", "", found[0]))
    return units.decode("utf-16-be", "replace").translate(_FROM_WORD)
