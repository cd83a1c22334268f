"""Writes a result as TBX-Basic, in the edition of 2008, which translation tools import."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TextIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from mwe_align.base.entry import LIST_SEPARATOR, VARIANT_NOTE, Entries
from mwe_align.base.errors import InputError
from mwe_align.formats.escaping import xml_text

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
    """One entry for each row. `sides` has the expressions' language, then that of any translations."""
    if not len(entries):
        raise InputError(
            "the result is empty, and TBX allows no termbase without an entry; "
            "give more text or a lower --min-count, or write another format"
        )
    file.write(_OPENING.format(sides[0].lang))
    for number, row in enumerate(entries.rows()):
        entry = Element("termEntry", id=f"c{number + 1}")
        for side, (term, example, note) in zip(sides, _terms(row), strict=False):
            if term:
                section = SubElement(entry, "langSet", {"xml:lang": side.lang})
                notes = {"partOfSpeech": side.parts_of_speech[number]}
                _add_term(section, term, notes, example, note)
                for variant in filter(None, row.get("variants", "").split(LIST_SEPARATOR)):
                    kind = "abbreviation" if 2 * len(variant) <= len(term) else "variant"
                    _add_term(section, variant, notes | {"termType": kind}, note=VARIANT_NOTE.format(variant))
        indent(entry)
        file.write(f"{tostring(entry, 'unicode')}\n")
    file.write("</body></text>\n</martif>\n")


def _terms(row: Mapping[str, Any]) -> Iterable[tuple[str, str, str]]:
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
