"""Sources and targets side by side in a web page, with each copied span coloured and linked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple

from mwe_align.formats.corpora.several_texts import separate_texts
from mwe_align.formats.corpora.tables import TableRow
from mwe_align.formats.escaping import xml_text
from mwe_align.spans.attribution import Attribution
from mwe_align.spans.words import Chars

CHUNK_NUMBER = "\0"  # ids hold this until the page is put together, as a chunk does not know its place
_COLOURS = 6


class _Mark(NamedTuple):
    chars: Chars
    span: int | None = None  # its number, if the mark is one
    style: str = ""
    title: str = ""


def as_sections(rows: Sequence[TableRow], attributions: Sequence[Attribution]) -> str:
    """A section of the page for each pair."""
    pairs = enumerate(zip(rows, attributions, strict=True))
    return "".join(_section(f"p{CHUNK_NUMBER}-{number}", *pair) for number, pair in pairs)


def _section(name: str, row: TableRow, result: Attribution) -> str:
    sources = separate_texts(row.texts[0])
    in_source, in_target = defaultdict[int, list[_Mark]](list), []
    for number, span in enumerate(result.spans):
        in_source[span.source].append(_Mark(span.source_chars, number))
        in_target.append(_Mark(span.target_chars, number, title=f"From source {span.source + 1}"))
        for each in span.differences:
            title = f"The source has: {each.source_text}" if each.source_text else "Added"
            in_source[span.source].append(_Mark(each.source_chars, style="differs", title=each.kind.title()))
            in_target.append(_Mark(each.target_chars, style="differs", title=title))
    in_target += [
        _Mark(word.target_chars, style="unsupported", title="In no source") for word in result.unsupported
    ]
    left = ""
    for number, source in enumerate(sources):
        left += f"<h3>Source {number + 1}</h3>" if len(sources) > 1 else "<h3>Source</h3>"
        left += _marked(source, in_source[number], name, "s", "t")
    right = "<h3>Target</h3>" + _marked(row.texts[1], in_target, name, "t", "s")
    figures = f"{result.coverage:.0%} of words copied, {len(result.unsupported):,} unsupported"
    heading = f"<h2>Line {row.line:,} <small>{figures}</small></h2>"
    return f"<section>{heading}<div>{left}</div><div>{right}</div></section>\n"


def _marked(text: str, marks: list[_Mark], name: str, side: str, other_side: str) -> str:
    """A text as a paragraph. Spans may overlap in a source, so each piece lists all that it belongs to."""
    parts = []
    for (start, end), covering in _pieces(len(text), marks):
        piece = _escaped(text[start:end])
        spans = [mark for mark in covering if mark.span is not None]
        if notes := [mark for mark in covering if mark.span is None]:
            styles = " ".join(mark.style for mark in notes)
            title = _escaped(". ".join(mark.title for mark in notes))
            piece = f'<span class="{styles}" title="{title}">{piece}</span>'
        if spans:
            longest = max(spans, key=lambda mark: mark.chars[1] - mark.chars[0])
            anchors = "".join(
                f'<i id="{name}{side}{mark.span}"></i>' for mark in spans if mark.chars[0] == start
            )
            title = f' title="{longest.title}"' * bool(longest.title)
            numbers = " ".join(str(mark.span) for mark in spans)
            piece = (
                f'<a class="c{(longest.span or 0) % _COLOURS}" href="#{name}{other_side}{longest.span}" '
                f'data-spans="{numbers}"{title}>{anchors}{piece}</a>'
            )
        parts.append(piece)
    return f'<p dir="auto">{"".join(parts)}</p>'


def _pieces(length: int, marks: Iterable[_Mark]) -> Iterator[tuple[Chars, list[_Mark]]]:
    """Cut a text wherever a mark starts or ends, and give each piece with the marks that cover it."""
    starting = defaultdict(list)
    for mark in marks:
        starting[mark.chars[0]].append(mark)
    edges = {0, length, *(edge for each in starting.values() for mark in each for edge in mark.chars)}
    covering: list[_Mark] = []
    for start, end in pairwise(sorted(edges)):
        covering = [mark for mark in (*covering, *starting[start]) if mark.chars[1] > start]
        yield (start, end), covering


def _escaped(text: str) -> str:
    return "\n".join(
        escape(xml_text(line.replace("\t", " ").removesuffix("\r"))) for line in text.split("\n")
    )
