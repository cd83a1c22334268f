"""Sources and targets side by side in a web page, with each copied span coloured and linked.

The page's script makes the overview from the sections, so that they can be written as they come.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from mwe_align.formats.corpora.several_texts import separate_texts
from mwe_align.formats.corpora.tables import TableRow
from mwe_align.formats.results.web_pages import escaped, page_ends
from mwe_align.spans.tracing.attribution import Attribution, SourcedSpan
from mwe_align.spans.words import LETTER_OR_DIGIT, Chars

_COLOURS = 6
_RIGHT_TO_LEFT, _LEFT_TO_RIGHT = regex.compile(r"[\p{bc=R}\p{bc=AL}]+"), regex.compile(r"\p{bc=L}+")
_SAMPLE_CHARACTERS, _DROPPED_CHARACTERS = 2000, 60
_ID = regex.compile(r"(?i:(?:.*[_ .-])?(?:id|uid|uuid))|.*\p{Ll}I[dD]")


class Page(NamedTuple):
    """The words that differ between the page's two uses. They are HTML."""

    title: str
    item: str
    legend: str = ""


class Pane(NamedTuple):
    """A text under its heading."""

    title: str
    text: str


class Figure(NamedTuple):
    """A column of the overview, for one section."""

    name: str
    value: float
    shown: str


class Mark(NamedTuple):
    chars: Chars
    span: int | None = None  # its number, if the mark is one
    style: str = ""
    title: str = ""


PAIRS_PAGE = Page(
    "Copied spans",
    "Pair",
    '<span class="unsupported">These words</span> are not so in any source, and <span class="doubted">such a '
    "sentence</span> is unsupported. Wording is compared, not meaning.",
)


def ends_of(page: Page, subject: str, summary: str = "") -> tuple[str, str]:
    """The HTML before and after the sections."""
    return page_ends(__package__, page.title, subject, item=page.item, legend=page.legend, summary=summary)


def pair_sections(
    rows: Sequence[TableRow], results: Sequence[Attribution], shown: Sequence[Sequence[SourcedSpan]]
) -> str:
    """A section for each pair of `bio-tag`. `shown` has the spans that are worth a colour."""
    return "".join(map(_pair_section, rows, results, shown))


def _pair_section(row: TableRow, result: Attribution, spans: Sequence[SourcedSpan]) -> str:
    texts = separate_texts(row.texts[0])
    sources = [
        Pane(f"Source {number}" if len(texts) > 1 else "Source", text) for number, text in enumerate(texts, 1)
    ]
    doubted = [each for each in result.sentences if not each.supported]
    marks = [
        Mark(each.target_chars, style="doubted", title=f"Support {each.support:.0%}") for each in doubted
    ]
    marks += [
        Mark(word.target_chars, style="unsupported", title="Not so in any source")
        for word in result.unsupported
    ]
    marks += _left_out(texts, row.texts[1], result.spans)
    lowest = min((each.support for each in result.sentences), default=1)
    figures = [
        Figure("Lowest support", lowest, f"{lowest:.0%}"),
        Figure("Unsupported sentences", len(doubted), f"{len(doubted):,}"),
        Figure("Unsupported words", len(result.unsupported), f"{len(result.unsupported):,}"),
        Figure("Words in a source", result.coverage, f"{result.coverage:.0%}"),
    ]
    ids = sorted(
        (key for key, value in row.fields.items() if _ID.fullmatch(key) and isinstance(value, str | int)),
        key=len,
    )
    label = ", ".join([*(f"{key} {str(row.fields[key])[:80]}" for key in ids[:2]), f"line {row.line:,}"])
    return section(label, figures, sources, Pane("Target", row.texts[1]), spans, marks)


def _left_out(sources: Sequence[str], target: str, spans: Sequence[SourcedSpan]) -> Iterator[Mark]:
    """A gap between two spans that touch in the target, and have a few words between them in their source."""
    for one, other in pairwise(spans):
        end, low, high = one.target_chars[1], one.source_chars[1], other.source_chars[0]
        touches = not target[end : other.target_chars[0]].strip(" ")
        if touches and one.source == other.source and low < high <= low + _DROPPED_CHARACTERS:
            dropped = sources[one.source][low:high].strip()
            if LETTER_OR_DIGIT.search(dropped):
                yield _difference((end, end), dropped)


def _difference(chars: Chars, other_side: str) -> Mark:
    title = f"The other side has: {other_side}" if other_side else "Only on this side"
    return Mark(chars, style="differs" if chars[0] < chars[1] else "gap", title=title)


def section(
    label: str,
    figures: Sequence[Figure],
    sources: Sequence[Pane],
    target: Pane,
    spans: Sequence[SourcedSpan],
    marks: Sequence[Mark] = (),
) -> str:
    """One pair, with further `marks` in its target."""
    in_source, in_target = defaultdict[int, list[Mark]](list), list(marks)
    for number, span in enumerate(spans):
        in_source[span.source].append(Mark(span.source_chars, number))
        in_target.append(
            Mark(span.target_chars, number, title=f"From {sources[span.source].title}" * (len(sources) > 1))
        )
        for each in span.differences:
            in_source[span.source].append(_difference(each.source_chars, each.text))
            in_target.append(_difference(each.target_chars, each.source_text))
    left = "".join(_marked(pane, in_source[number]) for number, pane in enumerate(sources))
    cells = "".join(f'<dt>{each.name}<dd data-value="{each.value:g}">{each.shown}' for each in figures)
    sides = f"<div>{left}</div><div>{_marked(target, in_target)}</div>"
    return f"<section><h2><bdi>{escaped(label)}</bdi></h2><dl>{cells}</dl>{sides}</section>\n"


def _marked(pane: Pane, marks: list[Mark]) -> str:
    """A text as a paragraph. Spans may overlap in a source, so each piece lists all that it belongs to."""
    parts, text = [], pane.text
    for (start, end), covering in _pieces(len(text), marks):
        piece = escaped(text[start:end])
        spans = [mark for mark in covering if mark.span is not None]
        if notes := [mark for mark in covering if mark.span is None]:
            styles, title = (
                " ".join(mark.style for mark in notes),
                ". ".join(mark.title for mark in reversed(notes)),
            )
            piece = f'<span class="{styles}" title="{escaped(title)}">{piece}</span>'
        if spans:
            spans.sort(key=lambda mark: mark.chars[0] - mark.chars[1])
            title = f' title="{escaped(spans[0].title)}"' * bool(spans[0].title)
            numbers = " ".join(str(mark.span) for mark in spans)
            colour = (spans[0].span or 0) % _COLOURS
            piece = f'<mark class="c{colour}" data-spans="{numbers}"{title}>{piece}</mark>'
        parts.append(piece)
    return f'<h3><bdi>{escaped(pane.title)}</bdi></h3><p dir="{_direction(text)}">{"".join(parts)}</p>'


def _pieces(length: int, marks: Iterable[Mark]) -> Iterator[tuple[Chars, list[Mark]]]:
    """Cut a text wherever a mark starts or ends, and give each piece with the marks that cover it.

    A mark of no length gets a piece of no length.
    """
    starting = defaultdict(list)
    for mark in marks:
        starting[mark.chars[0]].append(mark)
    edges = {0, length, *(edge for each in starting.values() for mark in each for edge in mark.chars)}
    covering: list[Mark] = []
    for start, end in pairwise(sorted(edges)):
        covering = [mark for mark in (*covering, *starting[start]) if mark.chars[1] > start]
        if empty := [mark for mark in starting[start] if mark.chars[1] == start]:
            yield (start, start), [*(mark for mark in covering if mark.span is not None), *empty]
        yield (start, end), covering


def _direction(text: str) -> str:
    """That of most words, since a browser would go by the first letter alone."""
    right, left = (
        len(each.findall(text, endpos=_SAMPLE_CHARACTERS)) for each in (_RIGHT_TO_LEFT, _LEFT_TO_RIGHT)
    )
    return "rtl" if right and 3 * right >= 2 * left else "ltr"
