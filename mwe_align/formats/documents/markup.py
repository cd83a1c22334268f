"""The prose of HTML, as a browser shows it."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode
from w3lib.encoding import html_body_declared_encoding, read_bom

from mwe_align.formats.documents.cleaning import LINE_BREAK, PLACEHOLDER, tidy
from mwe_align.formats.documents.document import Document, Prose
from mwe_align.formats.documents.passages import NEW_PARAGRAPH

LINE = "mwe-line"  # the attribute, or the comment, that carries a line's number through the parser
NO_PROSE = frozenset(
    """head title script style noscript noembed noframes template pre listing xmp plaintext nav svg math
    iframe audio video select datalist textarea rt rp""".split()
)
_BLOCKS = frozenset(
    """address article aside blockquote button caption center dd details dialog div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr label legend li main menu nav ol option p pre
    section summary table td th tr ul""".split()
)
_BLOCK = "|".join(sorted(_BLOCKS))
_EDGE = re.compile(
    rf"(<(?:{_BLOCK}))(?=[\s/>])|(?:(</(?:{_BLOCK})\s*>|<body\b[^<>]*>)|</(?:body|html)\s*>)\s*",
    re.IGNORECASE | re.ASCII,
)
# XHTML's `<script/>`, but not a script's `$("<script/>")`.
_SELF_CLOSED = re.compile(r"""(?<!["'])<(?!br\b)([a-z][\w:-]*+)[^<>]*/>""", re.IGNORECASE)
_LINE_MARK = re.compile(rf"(?:{LINE}=)?(\d{{1,9}})")
_PAGE_FURNITURE = ("navigation", "banner", "contentinfo")  # values of `role`
_ADDRESS = re.compile(r"\s*(?:\w+://|www\.)\S+\s*")
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)


def html_prose(document: Document) -> Iterator[Prose]:
    content = document.content()
    declared = read_bom(content)[0] or html_body_declared_encoding(content)
    return paragraphs(with_line_marks(re.sub(r"\r\n?", "\n", document.decode(content, declared))))


def with_line_marks(page: str, line: int = 1) -> str:
    """HTML with a line's number wherever a paragraph can open, since the parser keeps none.

    `<p>a</p>⏎b` becomes `<p mwe-line=1 >a</p>⏎<!mwe-line=2>b`, of which the second mark is a comment.
    """
    done = 0

    def marked(edge: re.Match[str]) -> str:
        nonlocal line, done
        line, done = line + page.count("\n", done, edge.end()), edge.end()
        return f"{edge[1]} {LINE}={line} " if edge[1] else f"{edge[2] or ''} <!{LINE}={line}>"

    return _EDGE.sub(marked, page)


def paragraphs(page: str) -> Iterator[Prose]:
    """The text between the edges of blocks, each with the line of the last mark before it."""
    held: list[str] = []
    line, last = 1, 0
    for piece in _pieces(page):
        if isinstance(piece, str):
            held += [piece] if held or piece.strip() else []
        elif piece is not None:
            line = line if held else max(line, piece)
        elif held:
            if text := tidy("".join(held)):
                yield Prose(line, NEW_PARAGRAPH * (line == last) + text)
                last = line
            held = []


def _pieces(page: str) -> Iterator[str | int | None]:
    """In the order of reading: each text, each mark's line, and None for each edge of a block."""
    page = _SELF_CLOSED.sub(r"\g<0></\1>", page)
    body = LexborHTMLParser(page, options=LexborDocumentOptions.WO_EVENTS, scripting=True).body
    ahead: list[tuple[LexborNode | None, bool]] = [(None, False)]  # no recursion, as pages can nest deeply
    ahead += [(body.first_child, False)] if body else []
    while ahead:
        node, in_section = ahead.pop()
        if node is None:
            yield None
            continue
        if (after := node.next) is not None:
            ahead.append((after, in_section))
        if node.is_text_node:
            yield node.text_content or ""
        elif node.is_comment_node and (comment := node.comment_content or "").startswith(LINE):
            yield _line_in(comment)
        elif node.is_element_node:
            if node.tag in _BLOCKS:
                yield from (None, _line_in(node.attrs.get(LINE) or ""))
                ahead.append((None, False))
            if (stand_in := _stand_in(node, in_section)) is not None:
                yield stand_in
            elif (child := node.first_child) is not None:
                ahead.append((child, in_section or node.tag in ("article", "main", "section")))


def _line_in(mark: str) -> int:
    return int(found[1]) if (found := _LINE_MARK.fullmatch(mark)) else 0


def _stand_in(element: LexborNode, in_section: bool) -> str | None:
    """What takes the place of an element that is no prose. None for one that is."""
    tag, attributes, child = element.tag, element.attributes, element.first_child
    if tag == "br":
        return LINE_BREAK
    if (
        tag == "a"
        and child is not None
        and child.next is None
        and _ADDRESS.fullmatch(child.text_content or "")
    ):
        return PLACEHOLDER
    is_hidden = attributes.get("hidden", "until-found") != "until-found"  # which only folds a section
    is_hidden = is_hidden or bool(_HIDING_STYLE.search(attributes.get("style") or ""))
    is_furniture = attributes.get("role") in _PAGE_FURNITURE or (
        tag in ("header", "footer") and not in_section
    )
    is_note_mark = tag == "sup" and any(each.tag == "a" for each in element.iter())
    return "" if tag in NO_PROSE or is_hidden or is_furniture or is_note_mark else None


def markdown_prose(document: Document) -> Iterator[Prose]:
    from mwe_align.formats.documents.markdown import as_html  # HTML does without its libraries

    return paragraphs(as_html(document.decode(document.content())))
