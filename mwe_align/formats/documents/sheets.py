"""The rows of XLSX workbooks and Parquet files."""

import io
import json
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mwe_align.base.errors import notices
from mwe_align.formats.cells import Cells
from mwe_align.formats.documents.cleaning import LINE_BREAK, tidy
from mwe_align.formats.documents.document import Document, DocumentError, Prose
from mwe_align.formats.table_shape import title_listing

_PARQUET_SIGNATURE = b"PAR1"
_ROWS_AT_ONCE = 1024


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


def parquet_lines(document: Document) -> Iterator[str]:
    """Each row as a line of JSON, so that nested fields are named as in JSONL."""
    for batch in _open_parquet(document).iter_batches(_ROWS_AT_ONCE):
        yield from (json.dumps(row, ensure_ascii=False, default=str) for row in batch.to_pylist())


def parquet_prose(document: Document) -> Iterator[Prose]:
    """The one column that holds text."""
    file = _open_parquet(document)
    textual = [field.name for field in file.schema_arrow if "string" in str(field.type)]
    if len(textual) != 1 or file.schema_arrow.field(textual[0]).type.num_fields:
        raise DocumentError(
            f"{document.name}: is a table of {title_listing(file.schema_arrow.names)}; "
            "name the field of its text with --text-field"
        )
    texts = (
        text for batch in file.iter_batches(_ROWS_AT_ONCE, columns=textual) for text in batch[0].to_pylist()
    )
    for number, text in enumerate(texts, 1):
        yield Prose(number, tidy((text or "").replace("\n", LINE_BREAK)))


def _open_parquet(document: Document) -> Any:
    from pyarrow import parquet

    if (path := Path(document.name)).is_file():  # it is read from its end, and need not fit in memory
        with path.open("rb") as file:
            if file.read(len(_PARQUET_SIGNATURE)) == _PARQUET_SIGNATURE:
                return parquet.ParquetFile(path)
    return parquet.ParquetFile(io.BytesIO(b"".join(document.pieces)))
