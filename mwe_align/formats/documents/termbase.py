"""The terms of a TBX termbase, of the 2008 or the 2019 edition."""

import re
from collections.abc import Iterator

from mwe_align.base.errors import notices
from mwe_align.formats.documents.document import Document, Prose
from mwe_align.formats.documents.sides import UNSTATED, Unit, Wording, no_side_error, one_side, side_in
from mwe_align.formats.documents.xml_stream import XML_LANG, Element, text_within, xml_elements

_OWN_NOTE = re.compile(r"pattern: (.*); kind: ([\w-]+); count: \d+")  # as `results/tbx.py` writes it


def tbx_prose(document: Document) -> Iterator[Prose]:
    """Terms, definitions and examples, for a termbase that lies among documents."""

    def side_of(section: Element) -> Wording:
        texts = (" ".join(text_within(each).split()) for each in section.iter("{*}term", "{*}descrip"))
        return Wording(section.get(XML_LANG) or UNSTATED, "\n\n".join(filter(None, texts)))

    entries = enumerate(xml_elements(document, "termEntry", "conceptEntry"), 1)
    units = (
        Unit(number, list(map(side_of, each.iter("{*}langSet", "{*}langSec")))) for number, each in entries
    )
    return one_side(units, document)


def tbx_rows(document: Document) -> Iterator[tuple[str, ...]]:
    """Each term in the document's `lang`, or in its only language, then what our own note on it says."""
    terms: dict[str, list[tuple[str, ...]]] = {}
    for section in xml_elements(document, "langSet", "langSec"):
        rows = list(map(_row, section.iter("{*}term")))
        own = [row for row in rows if row[1:]]  # beside one of these, the others are its variants
        terms.setdefault(section.get(XML_LANG) or UNSTATED, []).extend(own or rows)
    sides = [Wording(lang, "") for lang in terms]
    wanted = [side for side in sides if len(sides) == 1 or side_in([side], document.lang)]
    if sides and not wanted:
        raise no_side_error(document.name, document.lang, terms)
    if len(sides) > 1:
        notices.info(f"{document.name}: read the terms in {', '.join(side.lang for side in wanted)}")
    yield from dict.fromkeys(row for side in wanted for row in terms[side.lang])


def _row(term: Element) -> tuple[str, ...]:
    notes = filter(None, (_OWN_NOTE.fullmatch(note.text or "") for note in term.itersiblings("{*}note")))
    return text_within(term), *next((found.groups("") for found in notes), ())
