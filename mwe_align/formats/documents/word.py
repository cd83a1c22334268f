"""The prose that Word shows of a file, with its tracked changes accepted."""

import email
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from mwe_align.base.errors import InputError
from mwe_align.formats.documents.cleaning import LINE_BREAK, PLACEHOLDER, tidy
from mwe_align.formats.documents.document import Document, Prose
from mwe_align.formats.documents.markup import html_prose
from mwe_align.formats.documents.office import Package, attribute, is_on
from mwe_align.formats.documents.word_characters import field_text, in_font, symbol
from mwe_align.formats.documents.xml_stream import Element, local_name

_Paragraph = list[str]  # its pieces

_STAND_INS = {"br": LINE_BREAK, "cr": LINE_BREAK, "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_STAND_INS |= dict.fromkeys(("oMath", "oMathPara"), PLACEHOLDER)
_NOT_SHOWN = frozenset("del moveFrom rt pPr rPr sdtPr tblPr trPr tcPr".split())
# An element is not shown either if it has one of these: a deleted row or cell, and a form's prompt.
_NOT_SHOWN_WITH = {"tr": "{*}trPr/{*}del", "tc": "{*}tcPr/{*}cellDel", "sdt": "{*}sdtPr/{*}showingPlcHdr"}
_NOTE_MARKS = ("footnoteReference", "endnoteReference")
_CODE_STYLES = ("source code", "preformatted text", "html preformatted", "code", "code block")
_UNREAD = "embedded or linked files"


def docx_prose(document: Document) -> Iterator[Prose]:
    """The body, then the notes. Page headers and footers are parts of their own, and are not read."""
    for number, pieces in enumerate(_Reader(document).read(), 1):
        if (text := tidy("".join(pieces))).strip(f"{PLACEHOLDER} \n"):
            yield Prose(number, text)


@dataclass(frozen=True)
class _Style:
    """What a style, or a run's own properties, say about its text."""

    is_hidden: bool = False
    is_code: bool = False
    font: str = ""

    def changed_by(self, properties: Element | None) -> "_Style":
        style = self
        for each in () if properties is None else properties.iterchildren("{*}vanish", "{*}rFonts"):
            if local_name(each) == "vanish":
                style = replace(style, is_hidden=is_on(each))
            elif font := attribute(each, "ascii") or attribute(each, "asciiTheme"):
                style = replace(style, font=font)
        return style

    def under(self, inner: "_Style") -> "_Style":
        """With a style of another kind on top. Two that hide cancel out, as two in italics do."""
        return _Style(self.is_hidden != inner.is_hidden, self.is_code, inner.font or self.font)


@dataclass
class _Field:
    """A field that has begun."""

    mark: Element
    paragraph: _Paragraph
    start: int  # among the pieces
    code: list[str] = field(default_factory=list)
    has_result: bool = False


class _Reader:
    """Gathers the paragraphs of one file. Those of a text box or a diagram follow the one that holds it."""

    def __init__(self, document: Document, outer: Package | None = None) -> None:
        self._document, self._package = document, Package(document, "document", outer)
        self._part = self._package.main
        self._styles = {
            attribute(style, "styleId"): style
            for part in self._package.linked(self._part, "styles")
            for style in self._package.root(part).iterchildren("{*}style")
        }
        self._style = cache(self._inherited)
        self._paragraphs: list[_Paragraph] = []
        self._runs_on: _Paragraph = []  # the last paragraph, if its end is not shown
        self._fields: list[_Field] = []
        self._shown_notes: set[tuple[str, str]] = set()

    def read(self) -> list[_Paragraph]:
        body = self._package.main_root
        self._walk(body, [], _Style())
        marks = body.iter(*(f"{{*}}{name}" for name in _NOTE_MARKS))
        gone = {(local_name(mark), attribute(mark, "id")) for mark in marks} - self._shown_notes
        for part in self._package.linked(self._package.main, "footnotes", "endnotes"):
            self._part = part
            for note in self._package.root(part):
                is_gone = (f"{local_name(note)}Reference", attribute(note, "id")) in gone
                if is_gone or attribute(note, "type") not in ("", "normal"):  # or a separator
                    self._pass_over(note)
                else:
                    self._runs_on = []
                    self._walk(note, [], _Style())
        return self._paragraphs

    def _inherited(self, name: str) -> _Style:
        chain: dict[str, Element] = {}
        while name in self._styles and name not in chain:
            chain[name] = self._styles[name]
            name = attribute(chain[name].find("{*}basedOn"), "val")
        style = _Style()
        for each in reversed(chain.values()):
            is_code = attribute(each.find("{*}name"), "val").lower() in _CODE_STYLES
            style = replace(style.changed_by(each.find("{*}rPr")), is_code=is_code)
        return style

    def _style_at(self, element: Element, path: str) -> _Style:
        return self._style(attribute(element.find(path), "val"))

    def _pass_over(self, element: Element) -> None:
        """Its paragraphs keep their numbers."""
        self._paragraphs += [[] for _ in element.iter("{*}p")]

    def _walk(self, elements: Iterable[Element], paragraph: _Paragraph, style: _Style) -> None:
        for element in elements:
            name = local_name(element)
            if name in _NOT_SHOWN:
                continue
            if name == "t":
                paragraph.append(in_font(element.text or "", style.font))
            elif name == "r":
                self._read_run(element, paragraph, style)
            elif name == "p":
                self._read_paragraph(element, style)
            elif name in _STAND_INS:
                paragraph.append(_STAND_INS[name])
            elif name in _NOT_SHOWN_WITH and is_on(element.find(_NOT_SHOWN_WITH[name])):
                paragraph.append(PLACEHOLDER)
                self._pass_over(element)
            elif name == "tbl":
                self._walk(element, [], self._style_at(element, "{*}tblPr/{*}tblStyle"))
            elif name in ("tc", "txbxContent"):
                self._runs_on = []
                self._walk(element, [], style if name == "tc" else _Style())
                self._runs_on = []
            elif name == "AlternateContent":  # the same thing several times, for programs of several ages
                with_text = [each for each in element if each.find(".//{*}t") is not None]
                self._walk((with_text or list(element))[:1], paragraph, style)
            else:
                self._read_object(name, element, paragraph, style)
                self._walk(element, paragraph, style)

    def _read_paragraph(self, element: Element, outer: _Style) -> None:
        self._paragraphs.append([])
        paragraph = self._runs_on or self._paragraphs[-1]
        own = self._style_at(element, "{*}pPr/{*}pStyle")
        style = replace(outer.under(own), is_code=own.is_code)
        self._walk(element, paragraph, style)
        is_initial = attribute(element.find("{*}pPr/{*}framePr"), "dropCap") in ("drop", "margin")
        self._runs_on = paragraph if is_initial or _is_gone(element.find("{*}pPr/{*}rPr")) else []

    def _read_run(self, run: Element, paragraph: _Paragraph, style: _Style) -> None:
        if (properties := run.find("{*}rPr")) is not None:
            style = style.under(self._style_at(properties, "{*}rStyle")).changed_by(properties)
        for element in run:
            if (name := local_name(element)) == "fldChar":
                self._read_field_mark(element, paragraph)
            elif style.is_hidden or style.is_code:
                continue
            elif name in _NOTE_MARKS:
                self._shown_notes.add((name, attribute(element, "id")))
                if attribute(element, "customMarkFollows") in ("1", "true", "on"):
                    break
            else:
                self._walk([element], paragraph, style)

    def _read_field_mark(self, mark: Element, paragraph: _Paragraph) -> None:
        """A field is `begin`, its code, perhaps `separate` and its result, and `end`."""
        if (kind := attribute(mark, "fldCharType")) == "begin":
            self._fields.append(_Field(mark, paragraph, len(paragraph)))
        elif self._fields:
            last = self._fields.pop() if kind == "end" else self._fields[-1]
            if not last.has_result:
                del last.paragraph[last.start :]  # the results of the fields within its code
                last.has_result = kind == "separate"
            if not last.has_result:
                paragraph.append(_choice(last.mark) or field_text("".join(last.code)))

    def _read_object(self, name: str, element: Element, paragraph: _Paragraph, style: _Style) -> None:
        """What an element shows apart from its runs and paragraphs."""
        match name:
            case "instrText" if self._fields:
                self._fields[-1].code.append(element.text or "")
            case "fldSimple" if not len(element):
                paragraph.append(field_text(attribute(element, "instr")))
            case "sym":
                code = int(attribute(element, "char")[-4:] or "0", 16)
                paragraph.append(symbol(code, attribute(element, "font") or style.font))
            case "inline" | "object":  # a picture or an old equation, between the words
                paragraph.append(PLACEHOLDER)
            case "textpath" if text := element.get("string"):  # WordArt
                self._paragraphs.append([text])
            case "OLEObject" | "subDoc" if not element.get("ProgID", "").startswith("Equation"):
                self._document.left_out[_UNREAD] += 1
            case "relIds" | "chart" | "altChunk":
                part = self._package.target(self._part, attribute(element, "dm") or attribute(element, "id"))
                if not part:
                    self._document.left_out[_UNREAD] += 1
                else:
                    texts = self._embedded(part) if name == "altChunk" else _labels(self._package.root(part))
                    self._paragraphs += [[text] for text in texts if text]
                    self._runs_on = []

    def _embedded(self, part: str) -> list[str]:
        """The paragraphs of a file that Word makes part of the text when it opens this one."""
        content, kind = self._package.content(part), self._package.content_type(part)
        encoding = self._document.encoding
        if kind in ("message/rfc822", "multipart/related"):  # MHT
            pages = (each for each in email.message_from_bytes(content).walk() if not each.is_multipart())
            if page := next((each for each in pages if each.get_content_maintype() == "text"), None):
                content, kind = page.get_payload(decode=True), page.get_content_type()  # type: ignore[assignment]
                encoding = page.get_content_charset() or encoding
        inner = replace(self._document, pieces=[content], encoding=encoding)
        if content.startswith(b"PK\3\4") and "word" in kind:
            return ["".join(each) for each in _Reader(inner, self._package).read()]
        if kind not in ("text/html", "application/xhtml+xml", "text/plain"):
            self._document.left_out[_UNREAD] += 1
            return []
        try:
            return _page_texts(inner, kind)
        except InputError:  # Word takes the code page of Windows, where none is declared
            return _page_texts(replace(inner, encoding="cp1252"), kind)


def _page_texts(page: Document, kind: str) -> list[str]:
    if kind == "text/plain":
        content = page.content()
        return page.decode(
            content, "utf-16" if content[:2] in (BOM_UTF16_LE, BOM_UTF16_BE) else None
        ).splitlines()
    return [prose.text.replace("\n\n", LINE_BREAK) for prose in html_prose(page)]


def _is_gone(mark: Element | None) -> bool:
    """Whether these properties delete or hide a paragraph's end. A run-in heading still ends a sentence."""
    if mark is None or is_on(mark.find("{*}specVanish")):
        return False
    return any(map(is_on, mark.iterchildren("{*}del", "{*}moveFrom", "{*}vanish")))


def _choice(mark: Element) -> str:
    """The chosen entry, if a field is a drop-down list."""
    chosen = attribute(mark.find("{*}ffData/{*}ddList/{*}result"), "val") or "0"
    entries = {str(place): entry for place, entry in enumerate(mark.iter("{*}listEntry"))}
    return attribute(entries.get(chosen), "val")


def _labels(drawing: Element) -> Iterator[str]:
    """The texts of SmartArt or a chart. Each series of a chart repeats the names of the categories."""
    for paragraph in drawing.iter("{*}p"):
        yield "".join(
            _STAND_INS.get(local_name(each), each.text or "") for each in paragraph.iter("{*}t", "{*}br")
        )
    lists = drawing.iter("{*}strCache", "{*}strLit", "{*}multiLvlStrCache")
    yield from dict.fromkeys(value.text or "" for each in lists for value in each.iter("{*}v"))
