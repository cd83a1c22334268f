"""Reads XML an element at a time, and never anything outside its file."""

from collections.abc import Iterator, Mapping

from lxml import etree

from mwe_align.formats.documents.document import Document

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
Element = etree._Element


def xml_elements(document: Document, *names: str) -> Iterator[Element]:
    """Yield each element with one of these names, in any namespace. It is emptied when the next is taken."""
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{name}" for name in names],
        resolve_entities="internal",
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    for piece in document.pieces:
        parser.feed(piece)
        for _, element in parser.read_events():
            assert isinstance(element, Element)
            yield element
            element.clear()
            if (before := element.getprevious()) is not None and (parent := element.getparent()) is not None:
                parent.remove(before)
    parser.close()


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def text_within(element: Element, stand_ins: Mapping[str, str] = {}) -> str:
    """All the text of an element. Inner elements with one of these names give their stand-in."""
    parts = [element.text or ""]
    for inner in element:
        name = local_name(inner)
        parts += [stand_ins[name] if name in stand_ins else text_within(inner, stand_ins), inner.tail or ""]
    return "".join(parts)
