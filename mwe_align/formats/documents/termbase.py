"""The terms of a TBX termbase, of the 2008 or the 2019 edition."""

import re
from collections.abc import Iterator

from mwe_align.base.entry import VARIANT_NOTE
from mwe_align.base.errors import notices
from mwe_align.base.settings import WORD_KIND
from mwe_align.formats.documents.document import Document, Prose
from mwe_align.formats.documents.sides import UNSTATED, Unit, Wording, no_side_error, one_side
from mwe_align.formats.documents.xml_stream import XML_LANG, Element, local_name, text_within, xml_elements
from mwe_align.languages.varieties import variety_of

# As `results/tbx.py` writes it.
_OWN_NOTE = re.compile(r"pattern: (.*); kind: ([\w-]+); count: \d+(?:; score: (\S+))?")

_GROUPS = ("{*}tig", "{*}ntig", "{*}termSec")  # a term, and all that is said of it
_DEPRECATED = re.compile(
    r"(?:.*status|normativeAuthorization)=(?:deprecated|supers?[cs]eded|not.?recommended|obsolete|forbidden).*"
    r"|(?:x-)?forbidden=true",
    re.IGNORECASE,
)


def tbx_prose(document: Document) -> Iterator[Prose]:
    """Terms, definitions and examples, for a termbase that lies among documents."""

    def sides_of(entry: Element) -> Iterator[Wording]:
        """A definition of the whole entry goes with the terms in the file's own language."""
        usual = variety_of(entry.getroottree().getroot().get(XML_LANG, UNSTATED))
        places = (entry, *entry.iterchildren("{*}descripGrp"))
        general = [each for place in places for each in place if _category(each) == "definition"]
        for section in entry.iter("{*}langSet", "{*}langSec"):
            lang = section.get(XML_LANG, UNSTATED)
            parts = general * variety_of(lang).serves(usual)
            parts += section.iter("{*}term", "{*}descrip", "{*}definition", "{*}context")
            yield Wording(lang, "\n\n".join(filter(None, map(_text, parts))))

    entries = enumerate(xml_elements(document, "termEntry", "conceptEntry"), 1)
    return one_side((Unit(at, list(sides_of(each)), has_codes=False) for at, each in entries), document)


def tbx_rows(document: Document) -> Iterator[tuple[str, ...]]:
    """Each term in the document's `lang`, or in its only language, then what our own note on it says."""
    terms: dict[str, list[tuple[str, ...] | None]] = {}
    for section in xml_elements(document, "langSet", "langSec"):
        terms.setdefault(section.get(XML_LANG) or UNSTATED, []).extend(_rows(section))
    asked = variety_of(document.lang)
    wanted = [tag for tag in terms if tag == UNSTATED or variety_of(tag).serves(asked)]
    if len(terms) == 1 and variety_of(*terms).language != asked.language:
        wanted = list(terms)
    if terms and not wanted:
        raise no_side_error(document.name, document.lang, terms)
    if len(terms) > 1:
        notices.info(f"{document.name}: read the terms in {', '.join(wanted)}")
    rows = [row for tag in wanted for row in terms[tag]]
    document.left_out["terms that are deprecated, superseded or not recommended"] += rows.count(None)
    yield from dict.fromkeys(filter(None, rows))


def _rows(section: Element) -> Iterator[tuple[str, ...] | None]:
    """The row of each term, or None if it is deprecated. The variants that we listed are no entries."""
    is_own = any(_OWN_NOTE.fullmatch(_text(note)) for note in section.iter("{*}note"))
    for term in section.iter("{*}term"):
        text, group = _text(term), next(term.iterancestors(*_GROUPS), term)
        notes = list(map(_text, group.iter("{*}note")))
        said = (f"{_category(each)}={each.text or ''}" for each in group.iter("{*}*"))
        if any(_DEPRECATED.fullmatch(re.sub(r"\s", "", each)) for each in said):
            yield None
        elif own := next(filter(None, map(_OWN_NOTE.fullmatch, notes)), None):
            yield text, *own.groups("")
        elif VARIANT_NOTE.format(text) not in notes:
            yield text, "", WORD_KIND * (is_own and " " not in text)


def _category(element: Element) -> str:
    """An element's type, or in the style DCT its name."""
    return element.get("type") or local_name(element)


def _text(element: Element) -> str:
    return " ".join(text_within(element).split())
