"""The format `html`: the text with its expressions highlighted, and a glossary that leads to each place."""

import functools
import re
from collections.abc import Iterable, Iterator
from hashlib import blake2s
from html import escape

from mwe_align.formats.escaping import xml_text
from mwe_align.formats.results.web_pages import page_ends
from mwe_align.languages.profile import profile_of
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
from mwe_align.text.analysis.unwrapping import HIDDEN, hide_breaks_in_words

_TITLES = {
    "idiom": "Idioms",
    "noun": "Compounds",
    "name": "Names",
    "verb-particle": "Phrasal verbs",
    "verb-object": "Verbs with a noun",
    "verb-preposition": "Verbs with a preposition",
    "prepositional": "Prepositional phrases",
    "other": "Formulas and others",
    "function": "Grammar words",
    "": "Expressions",
}
_PARAGRAPH_END = {True: re.compile(r"\n\s*\n"), False: re.compile(r"\n")}  # by whether the text is wrapped
_IN_LINE = re.compile(r"[^\t\r\n]+")


def page_start(subject: str) -> str:
    """What stands before the text, which `subject` names."""
    return _ends(subject)[0]


def marked_sections(passages: Iterable[MarkedPassage], written: Written) -> Iterator[str]:
    """Yield each passage as paragraphs."""
    for marked in passages:
        text, wrapped = shown_text(marked), marked.passage.wrapped
        text = hide_breaks_in_words(text, marked.lang) if wrapped else text
        paragraphs = _PARAGRAPH_END[wrapped].split(with_marks(marked, written, text, _escaped, _around))
        yield f"<h2>{_escaped(heading)}</h2>\n" if (heading := heading_of(marked)) else ""
        yield f'<section lang="{escape(profile_of(marked.lang).code)}">\n'
        yield "".join(f'<p dir="auto">{each.strip()}</p>\n' for each in paragraphs if each.strip())
        yield "</section>\n"


def page_end(written: Written) -> Iterator[str]:
    """Yield the glossary, and the rest of the page."""
    kinds = list(glossary(written))
    yield '</main>\n<aside id="glossary" aria-label="Glossary">\n<h2>Glossary</h2>\n'
    yield "" if kinds else "<p>No expression was found.</p>\n"
    for kind, glosses in kinds:
        title = _escaped(_TITLES.get(kind, kind))
        yield f'<h3><span class="k{kind_number(kind)}">{title}</span></h3>\n<ul>\n'
        for expression, places in glosses:
            links = " ".join(f'<a href="#t{place}">{number}</a>' for number, place in enumerate(places, 1))
            yield (
                f'<li id="{_anchor(kind, expression)}"><bdi lang="">{_escaped(expression)}</bdi> '
                f'<small>{len(places):,}×</small> <span class="places">{links}</span></li>\n'
            )
        yield "</ul>\n"
    yield f"</aside>\n{_ends()[1]}"


def _around(mark: Mark) -> tuple[Ends, Ends, Ends]:
    link = _link(mark.entry.kind, mark.entry.expression) + f' data-link="{mark.link}"' * bool(mark.link)
    whole = f'<span id="t{mark.place}" class="{"gappy" if mark.link else "whole"}">', "</span>"
    return whole, (f"{link}>", "</a>"), (f'{link} tabindex="-1">', "</a>")


@functools.lru_cache(1 << 14)
def _link(kind: str, expression: str) -> str:
    title = escape(xml_text(f"{expression} ({kind})" if kind else expression))
    return f'<a class="k{kind_number(kind)}" href="#{_anchor(kind, expression)}" title="{title}"'


def _anchor(kind: str, expression: str) -> str:
    """By its content, as a cluster's worker knows nothing of the other rows."""
    return "g" + blake2s(f"{kind}\t{expression}".encode(errors="surrogatepass"), digest_size=7).hexdigest()


def _ends(subject: str = "") -> tuple[str, str]:
    return page_ends(__package__, "Marked expressions", subject, ())


def _escaped(text: str) -> str:
    if not text.isprintable():
        text = _IN_LINE.sub(lambda found: xml_text(found[0]), text.replace(HIDDEN, ""))
    return escape(text, quote=False)
