"""The prose of a Word file, with its tracked changes accepted."""

from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from mwe_align.formats.documents.cleaning import LINE_BREAK, tidy
from mwe_align.formats.documents.document import Document, Prose

_PARAGRAPH, _RUN, _TEXT = map(qn, ("w:p", "w:r", "w:t"))
_CHARACTERS = {qn("w:br"): LINE_BREAK, qn("w:cr"): LINE_BREAK, qn("w:tab"): " ", qn("w:noBreakHyphen"): "-"}
_STYLE, _HIDDEN = f"{qn('w:pPr')}/{qn('w:pStyle')}", f"{qn('w:rPr')}/{qn('w:vanish')}"
# A text box is stored twice, the second time for old programs.
_COPIES = "{*}Fallback", qn("w:moveFrom"), qn("w:del")
_CODE_STYLES = ("source code", "preformatted text", "html preformatted", "code", "code block")


def docx_prose(document: Document) -> Iterator[Prose]:
    """The body, then the notes. Page headers and footers are parts of their own, and are not read."""
    opened = docx.Document(document.archive())
    code = {style.style_id for style in opened.styles if (style.name or "").lower() in _CODE_STYLES}
    links = opened.part.rels.values()
    notes = [link.target_part.blob for link in links if link.reltype.endswith(("/footnotes", "/endnotes"))]
    roots = [opened.element, *map(parse_xml, notes)]
    for root in roots:
        for copy in list(root.iter(*_COPIES)):
            copy.clear()
    for number, paragraph in enumerate((each for root in roots for each in root.iter(_PARAGRAPH)), 1):
        if (style := paragraph.find(_STYLE)) is None or style.get(qn("w:val")) not in code:
            yield Prose(number, tidy("".join(_texts(paragraph))))


def _texts(paragraph: Any) -> Iterator[str]:
    for run in paragraph.iter(_RUN):
        hidden = run.find(_HIDDEN)
        is_shown = hidden is None or hidden.get(qn("w:val")) in ("0", "false")
        if is_shown and next(run.iterancestors(_PARAGRAPH)) is paragraph:  # and not that of a text box in it
            yield from (
                part.text or "" if part.tag == _TEXT else _CHARACTERS.get(part.tag, "") for part in run
            )
