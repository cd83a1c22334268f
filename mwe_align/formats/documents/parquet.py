"""The rows of Parquet files."""

import io
import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from mwe_align.formats.documents.cleaning import LINE_BREAK, tidy
from mwe_align.formats.documents.document import Document, DocumentError, Prose
from mwe_align.formats.table_shape import title_listing

_PARQUET_SIGNATURE = b"PAR1"
_ROWS_AT_ONCE, _SAMPLE_ROWS = 1024, 16


def parquet_lines(document: Document) -> Iterator[str]:
    """Each row as a line of JSON, so that nested fields are named as in JSONL.

    Bytes that are no text, such as a picture, become an object that says so. Only to ask for it is an error.
    """

    def plain(value: Any) -> Any:
        if not isinstance(value, bytes):
            return str(value)
        text = _decoded(value, document)
        return {f"bytes, not {document.encoding} text": len(value)} if text is None else text

    for batch in _open_parquet(document).iter_batches(_ROWS_AT_ONCE):
        yield from (json.dumps(row, ensure_ascii=False, default=plain) for row in batch.to_pylist())


def parquet_prose(document: Document) -> Iterator[Prose]:
    """The one column that holds text. Some programs store it as bytes."""
    file = _open_parquet(document)
    binary = [field.name for field in file.schema_arrow if "binary" in str(field.type)]
    textual = [
        field.name
        for field in file.schema_arrow
        if "string" in str(field.type)
        or (field.name in binary and _starts_as_text(file, field.name, document))
    ] or binary
    if len(textual) != 1 or file.schema_arrow.field(textual[0]).type.num_fields:
        raise DocumentError(
            f"{document.name}: is a table of {title_listing(file.schema_arrow.names)}; "
            "name the field of its text with --text-field"
        )
    for number, value in enumerate(_values(file, textual[0]), 1):
        if (text := _decoded(value, document) if isinstance(value, bytes) else value or "") is None:
            raise DocumentError(
                f"{document.name}:{number}: field {textual[0]!r} holds bytes that are not "
                f"{document.encoding} text; if it is text, give its encoding with --encoding"
            )
        yield Prose(number, tidy(text.replace("\n", LINE_BREAK)))


def _values(file: Any, column: str, at_once: int = _ROWS_AT_ONCE) -> Iterator[Any]:
    return (value for batch in file.iter_batches(at_once, columns=[column]) for value in batch[0].to_pylist())


def _starts_as_text(file: Any, column: str, document: Document) -> bool:
    sample = list(islice(filter(None, _values(file, column, _SAMPLE_ROWS)), _SAMPLE_ROWS))
    return 2 * sum(isinstance(each, bytes) and bool(_decoded(each, document)) for each in sample) > len(
        sample
    )


def _decoded(value: bytes, document: Document) -> str | None:
    """None for bytes that are no text."""
    try:
        return None if "\0" in (text := value.decode(document.encoding)) else text
    except UnicodeError:
        return None


def _open_parquet(document: Document) -> Any:
    from pyarrow import parquet

    if (path := Path(document.name)).is_file():  # it is read from its end, and need not fit in memory
        with path.open("rb") as file:
            if file.read(len(_PARQUET_SIGNATURE)) == _PARQUET_SIGNATURE:
                return parquet.ParquetFile(path)
    return parquet.ParquetFile(io.BytesIO(b"".join(document.pieces)))
