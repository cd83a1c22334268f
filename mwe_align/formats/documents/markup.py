"""The prose of HTML, and of Markdown by way of HTML."""

import re
from collections.abc import Callable, Iterator

from lxml import etree
from w3lib.encoding import html_body_declared_encoding, read_bom

from mwe_align.formats.documents.cleaning import LINE_BREAK, PLACEHOLDER, tidy
from mwe_align.formats.documents.document import Document, Prose

_BLOCKS = frozenset(
    """address article aside blockquote body button caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr label legend li main nav ol option p pre section
    summary table td th tr ul""".split()
)
_NO_PROSE = frozenset(
    "head title script style noscript template pre nav svg math iframe select textarea rt rp".split()
)
_PAGE_FURNITURE = ("navigation", "banner", "contentinfo")  # values of `role`
_ADDRESS = re.compile(r"\s*(?:\w+://|www\.)\S+\s*")
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)


def html_prose(document: Document) -> Iterator[Prose]:
    content = document.content()
    declared = read_bom(content)[0] or html_body_declared_encoding(content)
    return _paragraphs(document.decode(content, declared), lambda element: element.sourceline or 0)


def markdown_prose(document: Document) -> Iterator[Prose]:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.deflist import deflist_plugin
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.front_matter import front_matter_plugin

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.use(front_matter_plugin).use(deflist_plugin).use(footnote_plugin, move_to_end=False)
    for name in ("footnote_reference_open", "footnote_reference_close"):
        parser.add_render_rule(name, lambda *_: "")
    tokens = parser.parse(document.decode(document.content()), env := {})  # type: ignore[var-annotated]
    for token in tokens:
        if token.map and token.type == "html_block":
            token.content = f'<hr line="{token.map[0] + 1}">{token.content}'
        elif token.map:
            token.attrs["line"] = token.map[0] + 1
    return _paragraphs(parser.renderer.render(tokens, parser.options, env), _line_attribute)


def _line_attribute(element: etree._Element) -> int:
    return int(line) if (line := element.get("line", "")).isdecimal() and len(line) < 10 else 0


def _paragraphs(page: str, line_of: Callable[[etree._Element], int]) -> Iterator[Prose]:
    """The text between the edges of blocks, each with the line of the last block that opened."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(f"{page}<p>".encode(), parser)  # an empty page has no root
    if fatal := parser.error_log.filter_from_fatals():
        raise ValueError(fatal[0].message)
    held: list[str] = []
    line, walk = 1, etree.iterwalk(root, ("start", "end"))
    for event, element in walk:
        if element.tag in _BLOCKS:
            yield Prose(line, tidy("".join(held)))
            held, line = [], max(line, line_of(element))
        if event == "end":
            held.append(element.tail or "")
        elif (stand_in := _stand_in(element)) is not None:
            held.append(stand_in)
            walk.skip_subtree()
        else:
            held.append(element.text or "")
    yield Prose(line, tidy("".join(held)))


def _stand_in(element: etree._Element) -> str | None:
    """What takes the place of an element that is no prose. None for one that is."""
    tag = element.tag
    if tag == "br":
        return LINE_BREAK
    if tag == "a" and _ADDRESS.fullmatch(element.text or ""):
        return PLACEHOLDER
    is_hidden = "hidden" in element.attrib or _HIDING_STYLE.search(element.get("style", ""))
    is_furniture = element.get("role") in _PAGE_FURNITURE or (
        tag in ("header", "footer") and not list(element.iterancestors("article", "main", "section"))
    )
    is_note_mark = tag == "sup" and element.find("a") is not None
    return "" if tag in _NO_PROSE or is_hidden or is_furniture or is_note_mark else None
