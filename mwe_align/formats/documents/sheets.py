"""The rows of XLSX workbooks."""

import warnings
from collections.abc import Iterator
from typing import Any

from mwe_align.base.errors import notices
from mwe_align.formats.cells import Cells
from mwe_align.formats.documents.cleaning import LINE_BREAK, tidy
from mwe_align.formats.documents.document import Document, Prose


def xlsx_sheets(document: Document) -> Iterator[tuple[str, list[Cells]]]:
    """The name and the filled rows of each visible sheet that has any. Rows are numbered on through them."""
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # about styles and extensions
        book, before = openpyxl.load_workbook(document.archive(), read_only=True, data_only=True), 0
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # some programs state them wrongly
        with warnings.catch_warnings(action="ignore"):
            numbered = enumerate(sheet.iter_rows(values_only=True), before + 1)
            rows = [(number, cells) for number, row in numbered if (cells := _texts(row))]
        if rows:
            before = rows[-1][0]
            yield sheet.title, rows


def _texts(row: tuple[Any, ...]) -> list[str]:
    cells = ["" if value is None else str(value).replace("_x000D_", "\r") for value in row]
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def xlsx_prose(document: Document) -> Iterator[Prose]:
    for _, rows in xlsx_sheets(document):
        for number, cells in rows:
            yield from (Prose(number, tidy(cell.replace("\n", LINE_BREAK))) for cell in cells)
    notices.info(f"{document.name}: read every cell; --text-field names one column")
