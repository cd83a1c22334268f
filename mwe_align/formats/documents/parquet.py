"""The rows of Parquet files."""

import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mwe_align.formats.documents.cleaning import LINE_BREAK, tidy
from mwe_align.formats.documents.document import Document, DocumentError, Prose
from mwe_align.formats.table_shape import title_listing

_PARQUET_SIGNATURE = b"PAR1"
_ROWS_AT_ONCE = 1024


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
