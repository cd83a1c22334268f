"""The segments of translation memories: TMX, XLIFF 1 and 2, and PO."""

import re
from collections.abc import Iterable, Iterator

import polib

from mwe_align.base.settings import Analysis
from mwe_align.formats.documents.cleaning import LINE_BREAK, PLACEHOLDER
from mwe_align.formats.documents.document import Document, Prose
from mwe_align.formats.documents.sides import UNSTATED, Unit, Wording, one_side
from mwe_align.formats.documents.xml_stream import XML_LANG, Element, local_name, xml_elements
from mwe_align.languages.varieties import variety_of

# Codes that open and close a style may stand inside a word. Those that stand alone are for something unseen.
_UNSEEN = "\x01"  # no XML has it
_INLINE_CODES = dict.fromkeys("bpt ept it ut".split(), "") | {"ph": _UNSEEN, "x": _UNSEEN, "cp": " "}

# What the standards, Trados, memoQ and Phrase say of a translation, as `name=value`.
_STATE = r"(?:state|status|conf|confirmationlevel)=(?:x-)?"
_UNTRANSLATED = re.compile(
    rf"translate=no|(?:state-qualifier=|{_STATE})rejected.*"
    rf"|{_STATE}(?:new|initial|needs.?(?:translation|l10n)|(?:un|not.?)translated|not.?started|fuzzy)"
)
_UNCONFIRMED = re.compile(
    rf"confirmed=0|approved=no|locked=(?:true|locked)|{_STATE}"
    r"(?:needs.*|draft|unspecified|(?:partially)?edited|(?:pre|machine).?translated|assembled.*)"
)

# Valid PO that polib stumbles over: comments with no space after their mark, and Unicode's line ends.
_PO_COMMENT = re.compile(r"^[ \t]*+#(?:(,)|(?!~).*)", re.MULTILINE)
_PO_LINE_ENDS = str.maketrans(
    dict.fromkeys("\x85\u2028\u2029", LINE_BREAK) | dict.fromkeys("\v\f\x1c\x1d\x1e", " ")
)
_PO_SOURCE_REGIONS = ("", "US")


def tmx_units(document: Document) -> Iterator[Unit]:
    """TMX has no states, but tools keep theirs in properties. One on a unit is about all but its source."""
    source_lang, number = None, 0
    for unit in xml_elements(document, "header", "tu"):
        if local_name(unit) == "header":
            source_lang = unit.get("srclang")
            continue
        variants = unit.findall("{*}tuv")
        sides = [_side(each.get(XML_LANG) or each.get("lang"), each.find("{*}seg")) for each in variants]
        stated = variety_of(unit.get("srclang") or source_lang or UNSTATED)
        first = next((at for at, side in enumerate(sides) if variety_of(side.lang) == stated), 0)
        for at, variant in enumerate(variants):
            if at != first:
                props = (*unit.iterchildren("{*}prop"), *variant.iterchildren("{*}prop"))
                marks = ((each.get("type", "").lower().removeprefix("x-"), each.text or "") for each in props)
                sides[at] = _judged(sides[at], sides[first], marks)
        number += 1
        yield Unit(number, sides)


def xliff_units(document: Document) -> Iterator[Unit]:
    number = 0
    for unit in xml_elements(document, "trans-unit", "segment"):
        above = {key: value for each in [*unit.iterancestors()][::-1] for key, value in each.items()}
        source, target = unit.find("{*}source"), unit.find("{*}target")
        source_lang = _language(source, above.get("source-language") or above.get("srcLang"))
        target_lang = _language(target, above.get("target-language") or above.get("trgLang"))
        marks = {"translate": above.get("translate", "")} | _attributes(unit, target)
        trados = {each.get("id"): each for each in unit.iterfind("{*}seg-defs/{*}seg")}
        for mid, own_source, own_target in _sentences(unit, source, target):
            own = marks | _attributes(own_source, own_target)
            if (details := trados.get(mid.replace("_x0020_", " "))) is not None:
                own |= {"conf": "unspecified"} | _attributes(details)
            translates = own.pop("translate") != "no"
            first = _side(source_lang, own_source, translates)
            number += 1
            yield Unit(
                number, [first, _judged(_side(target_lang, own_target, translates), first, own.items())]
            )


def po_units(document: Document) -> Iterator[Unit]:
    """Sources are English unless the header says otherwise. A fuzzy translation counts as none."""
    content = document.content()
    text = document.decode(content, polib.detect_encoding(content + b"\n")).translate(_PO_LINE_ENDS)
    # polib would take text without a line end for a path.
    messages = polib.pofile(_PO_COMMENT.sub(r"#\1 ", text) + "\n")
    target_lang, usual = messages.metadata.get("Language", UNSTATED), Analysis.lang
    variety = variety_of(target_lang)
    source_lang = messages.metadata.get("X-Source-Language", "C")
    if source_lang == "C":
        source_lang = UNSTATED if variety.tag == usual else usual
    # The sources' own catalogue translates only those that it rewords.
    is_own = source_lang in (UNSTATED, usual) and variety.language == usual
    is_own = is_own and variety.region in _PO_SOURCE_REGIONS
    for entry in messages:
        if entry.obsolete or not entry.msgid:
            continue
        forms = [form for _, form in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
        for at, form in enumerate(forms + [""] * (bool(entry.msgid_plural) and len(forms) == 1)):
            source = (entry.msgid_plural if at else entry.msgid).replace("\n", LINE_BREAK)
            sides = [Wording(source_lang, source, alone="" if at > 1 else None)]
            if not is_own or (form and not entry.fuzzy):
                text = "" if entry.fuzzy else form.replace("\n", LINE_BREAK)
                sides.append(Wording(target_lang, text, entry.fuzzy and bool(form)))
            yield Unit(entry.linenum or 1, sides)


def _language(side: Element | None, of_file: str | None) -> str | None:
    """The file's language, unless the side names a variety of it. A copied source may still name its own."""
    own = None if side is None else side.get(XML_LANG)
    is_finer = own and of_file and variety_of(own).language == variety_of(of_file).language
    return own if not of_file or (is_finer and not variety_of(own).is_plain) else of_file


def _sentences(
    unit: Element, source: Element | None, target: Element | None
) -> list[tuple[str, Element | None, Element | None]]:
    """The number and both sides of each sentence into which a unit is cut, or else of the whole."""
    marked = unit.findall("{*}seg-source//{*}mrk[@mtype='seg']")
    translated = [] if target is None else target.findall(".//{*}mrk[@mtype='seg']")
    if not marked or (not translated and _side(UNSTATED, target).text.strip()):
        return [("", source, target)]
    by_id = {each.get("mid"): each for each in translated}
    return [(each.get("mid", ""), each, by_id.get(each.get("mid"))) for each in marked]


def _attributes(*elements: Element | None) -> dict[str, str]:
    """By their names in any namespace. Those of a later element hold."""
    items = (item for each in elements if each is not None for item in each.items())
    return {name.rpartition("}")[2]: value for name, value in items}


def _judged(target: Wording, source: Wording, marks: Iterable[tuple[str, str]]) -> Wording:
    """A target is passed over if it is marked as untranslated, or is a copy that nobody has confirmed."""
    stated = [f"{name}={value.strip()}".lower() for name, value in marks]
    is_copy = any(map(_UNCONFIRMED.fullmatch, stated)) and target.text.split() == source.text.split()
    is_cut = target.alone not in (None, target.text)
    if is_copy or any(map(_UNTRANSLATED.fullmatch, stated)) or (is_cut and not re.search(r"\w", target.text)):
        return Wording(target.lang, "", bool(target.text.strip()))
    return Wording(target.lang, target.text, is_cut)


def _side(lang: str | None, segment: Element | None, translates: bool = True) -> Wording:
    """A stretch that is not to be translated is a barrier, unless its side is read alone."""
    if segment is None:
        return Wording(lang or UNSTATED, "")
    pieces = list(_pieces(segment, translates, {}))
    for inner in segment.iter("{*}sub"):  # such as a footnote, inside a code
        pieces += [(f"{LINE_BREAK}{PLACEHOLDER} ", True), *_pieces(inner, translates, {})]
    texts = (
        "".join(text if is_open or is_alone or not text.strip() else PLACEHOLDER for text, is_open in pieces)
        for is_alone in (False, True)
    )
    paired, alone = (text.strip(f" \t\n{_UNSEEN}").replace(_UNSEEN, PLACEHOLDER) for text in texts)
    return Wording(lang or UNSTATED, paired, alone=alone)


def _pieces(element: Element, translates: bool, spans: dict[str, bool]) -> Iterator[tuple[str, bool]]:
    """Each stretch of text, and whether it is to be translated. `spans` has the open `sm` marks."""
    yield element.text or "", next(reversed(spans.values()), translates)
    for inner in element:
        name, marks = local_name(inner), _attributes(inner)
        stated = "no" if marks.get("mtype") == "protected" else marks.get("translate")
        if name in _INLINE_CODES:
            yield _INLINE_CODES[name], True
        elif name == "sm" and stated:
            spans[marks.get("id", "")] = stated != "no"
        elif name == "em":
            spans.pop(marks.get("startRef", ""), None)
        elif marks.get("mtype") != "x-sdl-deleted" and marks.get("tctype") != "del":  # tracked changes
            yield from _pieces(inner, stated != "no" if stated else translates, spans)
        yield inner.tail or "", next(reversed(spans.values()), translates)


def tmx_prose(document: Document) -> Iterator[Prose]:
    return one_side(tmx_units(document), document)


def xliff_prose(document: Document) -> Iterator[Prose]:
    return one_side(xliff_units(document), document)


def po_prose(document: Document) -> Iterator[Prose]:
    return one_side(po_units(document), document)
