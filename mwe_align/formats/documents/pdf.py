"""The lines of a PDF file's text layer, with their places on the page."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import pypdfium2
from pypdfium2 import raw

from mwe_align.base.errors import notices
from mwe_align.formats.documents.document import Document, DocumentError, Prose
from mwe_align.formats.documents.glyphs import Glyph, page_glyphs, upright
from mwe_align.formats.documents.page_layout import PrintedLine, PrintedPage, page_prose

_LOCK = threading.Lock()  # PDFium serves one thread at a time
_PARTS = re.compile(r"\b(?=(\w+(?:-\w+)?))")  # each word, with the next if a hyphen joins them
_BEFORE_HYPHEN = re.compile(r"(\w+)-$")
_CELL_GAP = 0.9  # times the size of the type
_FLUSH_POINTS, _NEAR_LINES = 1, 6
_WIDEST_PITCH = 0.75  # times the size of the type; Chinese characters are all alike too, but square
_FIXED_SHARE, _FIXED_LETTERS = 0.9, 5

_Word = list[Glyph]
_Widths = Counter[tuple[bytes, str, float]]  # of each font's letters, in sizes of the type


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
            widths = _Widths()
            pages = [_read_page(page, widths) for page in file]
    empty = sum(not page for page in pages)
    if empty == len(pages):
        raise DocumentError(
            f"{document.name}: has no text layer, so it is likely scanned; run OCR on it first"
        )
    if 2 * empty >= len(pages):
        notices.warning(
            f"{document.name}: {empty:,} of {len(pages):,} pages have no text; if scanned, run OCR"
        )
    return _with_own_hyphens(list(page_prose(pages, _fixed_fonts(widths), document.left_out)))


def _read_page(page: pypdfium2.PdfPage, widths: _Widths) -> PrintedPage:
    lines: list[PrintedLine] = []
    box = page.get_bbox()
    for glyphs in filter(None, page_glyphs(page)):
        page_edges = tuple(sorted(upright(x, y, glyphs[0].type.turn)[1] for x, y in (box[:2], box[2:])))
        widths.update(
            (each.type.font, each.text, round((each.right - each.left) / each.type.size, 2))
            for each in glyphs
            if each.text.isalpha()
        )
        rows = _rows(glyphs)
        ends = [max(_edges(word)[1] for word in words) for words in rows]
        for at, words in enumerate(rows):
            near = ends[max(at - _NEAR_LINES, 0) : at + _NEAR_LINES + 1]
            lines += _cells(words, sum(abs(end - ends[at]) < _FLUSH_POINTS for end in near) > 1, page_edges)
    page.close()
    return lines


def _rows(glyphs: list[Glyph]) -> list[list[_Word]]:
    """The words of each line. A Chinese or Japanese character is a word, as a line may end after it."""
    rows = [[glyphs[:1]]]
    for last, glyph in pairwise(glyphs):
        if glyph.before == "\n":
            rows.append([[glyph]])
        elif glyph.before or "\u3000" <= glyph.text <= "\u9fff" or "\u3000" <= last.text <= "\u9fff":
            rows[-1].append([glyph])
        else:
            rows[-1][-1].append(glyph)
    return rows


def _edges(word: _Word) -> tuple[float, float]:
    return min(word[0].left, word[-1].left), max(word[0].right, word[-1].right)


def _cells(words: list[_Word], is_flush: bool, page_edges: tuple[float, ...]) -> Iterator[PrintedLine]:
    """A line, cut where a table's columns part it.

    Justified text has wide spaces too, but they are all alike, and the line `is_flush` with one nearby.
    """
    edges, (_, size, baseline, _) = list(map(_edges, words)), max(words, key=len)[0].type
    gaps = [max(after[0] - word[1], word[0] - after[1]) for word, after in pairwise(edges)]
    is_justified = not gaps or (is_flush and max(gaps) < 1.3 * min(gaps))
    cuts = [at for at, gap in enumerate(gaps, 1) if gap > _CELL_GAP * size and not is_justified]
    for low, high in pairwise([0, *cuts, len(words)]):
        glyphs = [glyph for word in words[low:high] for glyph in word]
        text = "".join(glyph.before + glyph.text for glyph in glyphs).lstrip()
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # it gives halves of pairs
        left, right = min(each for each, _ in edges[low:high]), max(each for _, each in edges[low:high])
        letters = [glyph for glyph in glyphs if glyph.text.isalpha()]
        fonts = frozenset(glyph.type.font for glyph in letters or glyphs)
        first_word = edges[low][1] - edges[low][0]
        yield PrintedLine(text, left, baseline, right, baseline + size, first_word, fonts, page_edges)


def _fixed_fonts(widths: _Widths) -> set[bytes]:
    """The fonts whose letters have one width. Few fonts say so of themselves."""
    fonts: dict[bytes, list[tuple[float, str, int]]] = {}
    for (font, letter, width), count in widths.items():
        fonts.setdefault(font, []).append((width, letter, count))
    fixed = set()
    for font, letters in fonts.items():
        pitch = max(letters, key=lambda each: each[2])[0]
        alike = [(letter, count) for width, letter, count in letters if abs(width - pitch) < 0.05 * pitch]
        share = sum(count for _, count in alike) / sum(count for *_, count in letters)
        if pitch < _WIDEST_PITCH and share >= _FIXED_SHARE and len(dict(alike)) >= _FIXED_LETTERS:
            fixed.add(font)
    return fixed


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
