"""The lines of a PDF file's text layer, with their places on the page."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from ctypes import c_double
from itertools import pairwise
from math import hypot

import pypdfium2
from pypdfium2 import raw

from mwe_align.base.errors import notices
from mwe_align.formats.documents.document import Document, DocumentError, Prose
from mwe_align.formats.documents.page_layout import PrintedLine, PrintedPage, page_prose

_LOCK = threading.Lock()  # PDFium serves one thread at a time
_LINE = re.compile("[^\r\n\x02]+\x02?")  # it puts \x02 for a hyphen and the line end after it
_WORD = re.compile(r"[\u3000-\u9fff]|[^\s\u3000-\u9fff]+")
_PARTS = re.compile(r"\b(?=(\w+(?:-\w+)?))")  # each word, with the next if a hyphen joins them
_BEFORE_HYPHEN = re.compile(r"(\w+)-$")
_CELL_GAP = 0.9  # times the size of the type
_FLUSH_POINTS, _NEAR_LINES = 1, 6


def pdf_prose(document: Document) -> Iterator[Prose]:
    content = document.content()
    with _LOCK:
        try:
            file = pypdfium2.PdfDocument(content)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise DocumentError(f"{document.name}: is encrypted; save it without a password") from None
            raise
        with file:
            pages = list(map(_read_page, file))
    empty = sum(not page.lines for page in pages)
    if empty == len(pages):
        raise DocumentError(
            f"{document.name}: has no text layer, so it is likely scanned; run OCR on it first"
        )
    if 2 * empty >= len(pages):
        notices.warning(
            f"{document.name}: {empty:,} of {len(pages):,} pages have no text; if scanned, run OCR"
        )
    return _with_own_hyphens(list(page_prose(pages)))


def _read_page(page: pypdfium2.PdfPage) -> PrintedPage:
    layer = page.get_textpage()
    codes = (raw.FPDFText_GetUnicode(layer.raw, place) for place in range(layer.count_chars()))
    text = "".join(chr(code) if 0 < code < 0x110000 else " " for code in codes)
    found = (list(_WORD.finditer(text, *line.span())) for line in _LINE.finditer(text))
    rows = [(words, [_edges(layer, word) for word in words]) for words in found if words]
    ends = [max(right for _, right in edges) for _, edges in rows]
    lines: list[PrintedLine] = []
    for at, (words, edges) in enumerate(rows):
        near = ends[max(at - _NEAR_LINES, 0) : at + _NEAR_LINES + 1]
        lines += _cells(layer, words, edges, sum(abs(end - ends[at]) < _FLUSH_POINTS for end in near) > 1)
    _, bottom, _, top = page.get_bbox()
    page.close()
    return PrintedPage(bottom, top, lines)


def _edges(layer: pypdfium2.PdfTextPage, word: re.Match[str]) -> tuple[float, float]:
    first, last = layer.get_charbox(word.start(), True), layer.get_charbox(word.end() - 1, True)
    return min(first[0], last[0]), max(first[2], last[2])


def _baseline_and_size(layer: pypdfium2.PdfTextPage, character: int) -> tuple[float, float]:
    x, y, matrix = c_double(), c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(layer.raw, character, x, y)
    raw.FPDFText_GetMatrix(layer.raw, character, matrix)
    return y.value, max(raw.FPDFText_GetFontSize(layer.raw, character) * hypot(matrix.c, matrix.d), 1)


def _cells(
    layer: pypdfium2.PdfTextPage, words: list[re.Match[str]], edges: list[tuple[float, float]], is_flush: bool
) -> Iterator[PrintedLine]:
    """A line, cut where a table's columns part it.

    Justified text has wide spaces too, but they are all alike, and the line `is_flush` with one nearby.
    """
    baseline, size = _baseline_and_size(layer, max(words, key=lambda word: len(word[0])).start())
    gaps = [max(after[0] - word[1], word[0] - after[1]) for word, after in pairwise(edges)]
    is_justified = not gaps or (is_flush and max(gaps) < 1.3 * min(gaps))
    cuts = [at for at, gap in enumerate(gaps, 1) if gap > _CELL_GAP * size and not is_justified]
    for low, high in pairwise([0, *cuts, len(words)]):
        text = words[0].string[words[low].start() : words[high - 1].end()].replace("\x02", "-")
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # it gives halves of pairs
        left, right = min(each for each, _ in edges[low:high]), max(each for _, each in edges[low:high])
        yield PrintedLine(text, left, baseline, right, baseline + size, edges[low][1] - edges[low][0])


def _with_own_hyphens(lines: list[Prose]) -> Iterator[Prose]:
    """Mend each word that a line end parts, if the document shows elsewhere how it is spelled."""
    spellings = Counter(_PARTS.findall(" ".join(line.text for line in lines).lower()))
    taken = 0
    for line, after in pairwise([*lines, Prose(0, "")]):
        text, taken = line.text[taken:], 0
        if (
            line.runs_on
            and (left := _BEFORE_HYPHEN.search(text[-60:]))
            and (right := re.match(r"(\w+)\S*", after.text))
        ):
            hyphenated, whole = (spellings[f"{left[1]}{link}{right[1]}".lower()] for link in ("-", ""))
            if hyphenated or whole:
                text, taken = text.removesuffix("-" * (whole > hyphenated)) + right[0], right.end()
        yield Prose(line.line, text, line.runs_on and (after.runs_on or taken < len(after.text)))
