"""The segments of translation memories: TMX, XLIFF 1.2 and 2, and PO."""

from collections.abc import Iterator

import polib

from mwe_align.base.settings import Analysis
from mwe_align.formats.documents.cleaning import LINE_BREAK, without_codes
from mwe_align.formats.documents.document import Document, Prose
from mwe_align.formats.documents.sides import UNSTATED, Unit, Wording, one_side
from mwe_align.formats.documents.xml_stream import XML_LANG, Element, text_within, xml_elements

# Codes that open and close a style may stand inside a word. Those that stand alone may be a line break.
_INLINE_CODES = dict.fromkeys("bpt ept it ut".split(), "") | dict.fromkeys("ph x cp".split(), " ")
_UNTRANSLATED = ("new", "needs-translation")  # then the target may be a copy of the source


def tmx_units(document: Document) -> Iterator[Unit]:
    for number, unit in enumerate(xml_elements(document, "tu"), 1):
        variants = unit.iterchildren("{*}tuv")
        yield Unit(
            number,
            [_side(each.get(XML_LANG) or each.get("lang"), each.find("{*}seg")) for each in variants],
        )


def xliff_units(document: Document) -> Iterator[Unit]:
    number = 0
    for unit in xml_elements(document, "trans-unit", "segment"):
        stated = {key: value for above in unit.iterancestors() for key, value in above.items()}
        source_lang = stated.get("source-language") or stated.get("srcLang")
        target_lang = stated.get("target-language") or stated.get("trgLang")
        target = unit.find("{*}target")
        if target is not None:
            target_lang = target_lang or target.get(XML_LANG)
            target = None if target.get("state") in _UNTRANSLATED else target
        pairs = [(unit.find("{*}source"), target)]
        if marked := unit.findall("{*}seg-source//{*}mrk[@mtype='seg']"):  # a paragraph, cut into sentences
            translated = [] if target is None else target.findall(".//{*}mrk[@mtype='seg']")
            by_id = {each.get("mid"): each for each in translated}
            pairs = [(each, by_id.get(each.get("mid"))) for each in marked]
        for source, target in pairs:
            number += 1
            yield Unit(number, [_side(source_lang, source), _side(target_lang, target)])


def po_units(document: Document) -> Iterator[Unit]:
    """Sources are English unless the header says otherwise. A fuzzy translation counts as none."""
    content = document.content()
    # polib would take text without a line end for a path.
    messages = polib.pofile(document.decode(content, polib.detect_encoding(content + b"\n")) + "\n")
    target_lang, usual = messages.metadata.get("Language", UNSTATED), Analysis.lang
    source_lang = messages.metadata.get("X-Source-Language", UNSTATED if target_lang == usual else usual)
    for entry in messages:
        targets = [entry.msgstr or entry.msgstr_plural.get(0, ""), entry.msgstr_plural.get(1, "")]
        for source, target in zip((entry.msgid, entry.msgid_plural), targets, strict=True):
            if source and not entry.obsolete:
                texts = (
                    without_codes(each.replace("\n", LINE_BREAK))
                    for each in (source, target * (not entry.fuzzy))
                )
                yield Unit(entry.linenum or 1, list(map(Wording, (source_lang, target_lang), texts)))


def _side(lang: str | None, segment: Element | None) -> Wording:
    return Wording(
        lang or UNSTATED, "" if segment is None else without_codes(text_within(segment, _INLINE_CODES))
    )


def tmx_prose(document: Document) -> Iterator[Prose]:
    return one_side(tmx_units(document), document)


def xliff_prose(document: Document) -> Iterator[Prose]:
    return one_side(xliff_units(document), document)


def po_prose(document: Document) -> Iterator[Prose]:
    return one_side(po_units(document), document)
