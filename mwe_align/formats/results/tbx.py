"""Writes a result as TBX-Basic, in the edition of 2008, which translation tools import."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TextIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from mwe_align.base.entry import LIST_SEPARATOR, VARIANT_NOTE, Entries
from mwe_align.base.errors import InputError
from mwe_align.formats.escaping import xml_text
from mwe_align.text.spelling import fold_case

_OPENING = """<?xml version="1.0" encoding="UTF-8"?>
<martif type="TBX-Basic" xml:lang="{}">
<martifHeader>
  <fileDesc><sourceDesc><p>mwe-align</p></sourceDesc></fileDesc>
  <encodingDesc><p type="XCSURI">TBXBasicXCSV02.xcs</p></encodingDesc>
</martifHeader>
<text><body>
"""


class TermSide(NamedTuple):
    """What a termbase says of one language, beyond the columns of a result."""

    lang: str  # a code such as pt-BR
    parts_of_speech: Sequence[str]  # of each row, as TBX-Basic names them


def write_tbx(entries: Entries, file: TextIO, sides: Sequence[TermSide]) -> None:
    """One entry for each concept. `sides` has the expressions' language, then that of any translations."""
    if not len(entries):
        raise InputError(
            "the result is empty, and TBX allows no termbase without an entry; "
            "give more text or a lower --min-count, or write another format"
        )
    file.write(_OPENING.format(sides[0].lang))
    rows = list(entries.rows())
    for count, concept in enumerate(_concepts(rows), 1):
        entry = Element("termEntry", id=f"c{count}")
        for place, side in enumerate(sides):
            if len(section := _section(concept, rows, place, side)):
                entry.append(section)
        indent(entry)
        file.write(f"{tostring(entry, 'unicode')}\n")
    file.write("</body></text>\n</martif>\n")


def _concepts(rows: Sequence[Mapping[str, Any]]) -> Iterable[list[int]]:
    """The numbers of the rows, together if one is another's variant. An abbreviation is not first."""
    row_of = {fold_case(row["expression"]): number for number, row in reversed(list(enumerate(rows)))}
    named = [[row_of[key] for key in map(fold_case, _variants(row)) if key in row_of] for row in rows]
    concepts, home = {number: [number] for number in range(len(rows))}, list(range(len(rows)))

    def is_abbreviation(number: int, of: int) -> bool:
        return _is_short(rows[number]["expression"], rows[of]["expression"])

    for number, others in enumerate(named):
        # An abbreviation joins only its commonest meaning, so that two meanings stay two concepts.
        meanings = [other for other in others if is_abbreviation(number, other)]
        spellings = [each for each in others if each not in meanings and not is_abbreviation(each, number)]
        for other in meanings[:1] + spellings:
            first, later = sorted((home[number], home[other]))
            for each in concepts.pop(later) if first != later else ():
                home[each] = first
                concepts[first].append(each)
    for own in concepts.values():
        yield sorted(own, key=lambda number: (any(is_abbreviation(number, each) for each in own), number))


def _section(
    concept: Sequence[int], rows: Sequence[Mapping[str, Any]], place: int, side: TermSide
) -> Element:
    """A concept's terms in one language: those of its rows, and then their other variants."""
    section, head = Element("langSet", {"xml:lang": side.lang}), _terms(rows[concept[0]])[place][0]
    terms = [(number, *_terms(rows[number])[place]) for number in concept]
    # An abbreviation's other meanings are no names of this concept.
    full = [number for number in concept if not _is_short(rows[number]["expression"], head)]
    terms += [
        (number, each, "", VARIANT_NOTE.format(each)) for number in full for each in _variants(rows[number])
    ]
    seen = set[str]()
    for number, term, example, note in terms:
        if term and (example or fold_case(term) not in seen):
            notes = {"partOfSpeech": side.parts_of_speech[number]}
            if len(section):
                notes["termType"] = "abbreviation" if _is_short(term, head) else "variant"
            _add_term(section, term, notes, example, note)
        seen.add(fold_case(term))
    return section


def _variants(row: Mapping[str, Any]) -> list[str]:
    return list(filter(None, (row.get("variants") or "").split(LIST_SEPARATOR)))


def _is_short(term: str, other: str) -> bool:
    return 2 * len(term) <= len(other)


def _terms(row: Mapping[str, Any]) -> list[tuple[str, str, str]]:
    """For each language, the term, its example and a note."""
    if "translation" not in row:
        # TBX-Basic has no fields for these. With this note, a row reads back as from any other format.
        note = f"pattern: {row['pattern']}; kind: {row['kind']}; count: {row['count']}"
        return [(row["expression"], row["example"], f"{note}; score: {row['score']:.6g}")]
    others = f"; alternatives: {row['alternatives']}" * bool(row["alternatives"])
    return [
        (row["expression"], row["source_example"], f"count: {row['count']}"),
        (row["translation"], row["target_example"], f"share: {row['share']:.2f}{others}"),
    ]


def _add_term(
    section: Element, term: str, notes: Mapping[str, str], example: str = "", note: str = ""
) -> None:
    group = SubElement(section, "tig")
    SubElement(group, "term").text = xml_text(term)
    for name, value in notes.items():
        SubElement(group, "termNote", type=name).text = value
    if example:
        SubElement(group, "descrip", type="context").text = xml_text(example)
    if note:
        SubElement(group, "note").text = xml_text(note)
