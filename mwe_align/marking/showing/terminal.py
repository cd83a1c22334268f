"""The format `text`: `They [called]¹ the whole thing [off]¹`, in colour on a terminal."""

from collections.abc import Iterable, Iterator
from functools import partial

from mwe_align.formats.escaping import for_screen, printable
from mwe_align.marking.marked import MarkedPassage
from mwe_align.marking.showing.layout import (
    Ends,
    Mark,
    glossary,
    heading_of,
    kind_number,
    shown_text,
    with_marks,
)
from mwe_align.marking.written import Written

_COLOURS = (35, 32, 34, 31, 33, 31, 36, 36, 36)  # ANSI's, for each of FOUND_KINDS
_UNDERLINED, _PLAIN = ("\x1b[4m", "\x1b[24m"), ("", "")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def marked_text(passages: Iterable[MarkedPassage], written: Written, colour: bool) -> Iterator[str]:
    """Yield the text as it was, with brackets around the expressions."""
    for marked in passages:
        if not marked.passage.offset:
            yield "\n" * written.line_is_open + "\n" * bool(written.tokens)
        if heading := heading_of(marked):
            yield f"==> {printable(heading)} <==\n"
        yield with_marks(marked, written, shown_text(marked), for_screen, partial(_around, colour=colour))
        written.line_is_open = not marked.passage.text.endswith("\n")


def text_glossary(written: Written, colour: bool) -> Iterator[str]:
    """Yield what follows the text: each kind in its colour, and its expressions with their counts."""
    yield "\n" * written.line_is_open
    for kind, glosses in glossary(written):
        opening, closing = _coloured(kind) if colour else _PLAIN
        yield f"\n{opening}{printable(kind)}{closing}\n" if kind else "\n"
        yield from (f"{len(places):7,}  {printable(expression)}\n" for expression, places in glosses)


def _coloured(kind: str) -> Ends:
    return f"\x1b[1;{_COLOURS[kind_number(kind)]}m", "\x1b[22;39m"


def _around(mark: Mark, colour: bool) -> tuple[Ends, Ends, Ends]:
    opening, closing = _coloured(mark.entry.kind) if colour else _PLAIN
    run = f"{opening}[", f"]{str(mark.link or '').translate(_RAISED)}{closing}"
    return _UNDERLINED if colour and mark.link else _PLAIN, run, run
