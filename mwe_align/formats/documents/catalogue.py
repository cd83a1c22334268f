"""The table of document formats, and what all their readers share: finding the format, and failing well."""

import re
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import Any, NamedTuple

from mwe_align.base.errors import InputError, check_memory, install_command, notices
from mwe_align.formats.documents.document import Document, DocumentError, Prose
from mwe_align.formats.reading import PDF_SIGNATURE, format_suffix
from mwe_align.formats.remarks import Remarks


class DocumentFormat(NamedTuple):
    """One format. `reader` is a module in this folder and its function that gives the prose."""

    title: str
    suffixes: str
    reader: str
    libraries: str
    is_text: bool  # then it can do without its libraries, as plain text
    start: bytes = b"(?!)"  # a regular expression by which a file without the suffix is known


# A root element, and another tag right after it. A sentence about `<html>` has words there.
_XML = (
    rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?(?:\s|<\?[^>]*>|<!--.*?-->)*+"
    rb"<(?:!doctype\s+)?(?:%b)\b[^>]*+(?:>\s*+(?:[]<]|$)|$)"
)
_MEMORY, _WEB = "lxml polib", "selectolax w3lib"
DOCUMENT_FORMATS = {
    "html": DocumentFormat("HTML", "html htm xhtml", "markup.html_prose", _WEB, True, _XML % b"html"),
    "markdown": DocumentFormat(
        "Markdown", "md markdown", "markup.markdown_prose", f"{_WEB} mdit_py_plugins", True
    ),
    "docx": DocumentFormat("DOCX", "docx docm dotx dotm", "word.docx_prose", f"lxml {_WEB}", False),
    "pdf": DocumentFormat("PDF", "pdf", "pdf.pdf_prose", "pypdfium2", False, PDF_SIGNATURE),
    "srt": DocumentFormat("SRT", "srt", "subtitles.srt_prose", "pysubs2", True),
    "tmx": DocumentFormat("TMX", "tmx", "memories.tmx_prose", _MEMORY, True, _XML % b"tmx"),
    "xliff": DocumentFormat(
        "XLIFF",
        "xlf xliff mqxliff sdlxliff mxliff",
        "memories.xliff_prose",
        _MEMORY,
        True,
        _XML % b"xliff",
    ),
    "po": DocumentFormat("PO", "po pot", "memories.po_prose", _MEMORY, True),
    "tbx": DocumentFormat("TBX", "tbx", "termbase.tbx_prose", "lxml", True, _XML % b"tbx|martif"),
    "xlsx": DocumentFormat("XLSX", "xlsx xlsm xltx xltm", "sheets.xlsx_prose", "lxml", False),
    "parquet": DocumentFormat("Parquet", "parquet", "parquet.parquet_prose", "pyarrow", False, rb"PAR1\x15"),
}
_BY_SUFFIX = {suffix: form for form, each in DOCUMENT_FORMATS.items() for suffix in each.suffixes.split()}
_OTHER_TITLES = {"conllu": "CoNLL-U", "vertical": "vertical text"}
_SAMPLE_BYTES = 2048


def document_format(path: str, start: bytes = b"") -> str | None:
    """The format that a file's suffix or its first bytes show, if it is a document. A .txt file is text."""
    suffix, start = format_suffix(path), start[:_SAMPLE_BYTES].replace(b"\0", b"")  # as in UTF-16
    by_start = (
        form
        for form, each in DOCUMENT_FORMATS.items()
        if not (each.is_text and suffix == "txt") and re.match(each.start, start, re.IGNORECASE | re.DOTALL)
    )
    return _BY_SUFFIX.get(suffix) or next(by_start, None)


def guess_remark(form: str) -> str:
    """The remark on a file whose format its content told, and not its suffix or a flag."""
    title = (
        DOCUMENT_FORMATS[form].title if form in DOCUMENT_FORMATS else _OTHER_TITLES.get(form, form.upper())
    )
    return f"{{files}}: read as {title}, by the content"


def tell_guess(name: str, form: str) -> None:
    notices.info(guess_remark(form).replace("{files}", name))


def lacks_extra(form: str) -> bool:
    """Whether a library for the format is not installed."""
    try:
        for library in DOCUMENT_FORMATS[form].libraries.split():
            import_module(library)
    except ImportError as error:
        check_memory(error)
        return True
    return False


def extra_advice(form: str) -> str:
    return f"{DOCUMENT_FORMATS[form].title} needs an extra; {install_command('documents')}"


def read_prose(form: str, document: Document, remarks: Remarks | None = None) -> Iterator[Prose]:
    """The prose of a document in one of the DOCUMENT_FORMATS."""
    return read_with(DOCUMENT_FORMATS[form].reader, form, document, remarks)


def read_with(reader: str, form: str, document: Document, remarks: Remarks | None = None) -> Iterator[Any]:
    """Yield what a `reader` such as `"pdf.pdf_prose"` yields. Any failure becomes a one-line error.

    What it left out is added to `remarks`, or else said at once.
    """
    if lacks_extra(form):
        raise DocumentError(f"{document.name}: {extra_advice(form)}")
    module, function = reader.split(".")
    read: Callable[[Document], Iterable[Any]] = getattr(import_module(f"{__package__}.{module}"), function)
    try:
        yield from read(document)
    except InputError:
        raise
    except Exception as error:  # each library has its own
        check_memory(error)
        is_text = DOCUMENT_FORMATS[form].is_text
        line = f":{error.lineno}" if isinstance(error, SyntaxError) and error.lineno and is_text else ""
        cause = " ".join(str(getattr(error, "msg", error)).split())[:200].rstrip(".")
        remedy = "save it again" + ", or give --input-format text" * is_text
        fault = f"is damaged, or is no {DOCUMENT_FORMATS[form].title} file"
        raise DocumentError(f"{document.name}{line}: {fault} ({cause}); {remedy}") from None
    gathered = remarks or Remarks()
    for what, count in (+document.left_out).items():
        gathered.add(f"{{files}}: left out {what}: {{count}}", document.name, count)
    if not remarks:
        gathered.tell()
