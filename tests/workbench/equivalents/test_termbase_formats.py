from dataclasses import replace
from pathlib import Path

import making
import pytest
from prose import TEXT, rows_of

from mwe_align import Annotator, equivalents, extract, read_corpus, write_lexicon
from mwe_align.formats.corpora.sources import Reading
from mwe_align.formats.lists.lexicons import read_lexicon

making.needs_documents()

DATA = Path(__file__).parents[3] / "data"
EXTRACT = ["extract", DATA / "manuals", "--terms", "--min-length", 1, "--min-count", 2]


def units_of(path):
    tbx = pytest.importorskip("translate.storage.tbx", reason="needs the extra dev")
    return tbx.tbxfile.parsestring(path.read_bytes()).units


def test_a_workbook_has_numbers_a_frozen_header_and_the_rows_of_the_table(mwe, tmp_path):
    import openpyxl

    rows = rows_of(mwe(*EXTRACT))
    mwe(*EXTRACT, "-o", path := tmp_path / "terms.xlsx")
    sheet = openpyxl.load_workbook(path).active
    header, *body = sheet.values
    assert sheet.freeze_panes == "A2" and list(header) == list(rows[0])
    assert [(each[0], each[3], each[5]) for each in body] == [
        (row["expression"], int(row["count"]), float(row["score"])) for row in rows
    ]
    assert mwe(*EXTRACT, "--format", "xlsx").stdout_bytes == path.read_bytes()


def test_a_term_and_its_abbreviation_are_one_entry_and_read_back_as_two_rows(tmp_path):
    entry, path = extract(TEXT, min_count=3)[0], tmp_path / "a.tbx"
    variants = {
        "IC": "insuffisance cardiaque; intervalle de confiance",
        "intervalle de confiance": "IC",
        "insuffisance cardiaque": "IC; insuffisance-cardiaque",
    }
    rows = [
        replace(entry, expression=each, pattern=each.lower(), variants=own) for each, own in variants.items()
    ]
    write_lexicon(rows, path, lang="fr")
    assert [[each.text for each in unit.xmlelement.iter("term")] for unit in units_of(path)] == [
        ["insuffisance cardiaque", "IC", "insuffisance-cardiaque"],
        ["intervalle de confiance", "IC"],
    ]
    read = read_lexicon(str(path), Reading(lang="fr")).entries
    assert sorted(each.expression for each in read) == sorted(variants)


def test_text_stays_text(tmp_path):
    texts = ["=1+1", "007", "1/2", "http://a.b", "<b>&amp;", "_x0041_"]
    entry = extract(TEXT, min_count=3)[0]
    entries = [replace(entry, expression=text, example="a\x07\uffff") for text in texts]
    for name in "a.xlsx", "a.tbx":
        write_lexicon(entries, tmp_path / name)
    (saved,) = making.convert([tmp_path / "a.xlsx"], "csv")
    assert [line.split(",")[0] for line in saved.read_text("utf-8", "replace").splitlines()[1:]] == texts
    assert [unit.source for unit in units_of(tmp_path / "a.tbx")] == texts


def test_a_termbase_has_both_languages_parts_of_speech_and_examples(mwe, save, tmp_path):
    lexicon, path = save("list", "heat pump\nopen\nice cream"), tmp_path / "a.tbx"
    mwe("equivalents", lexicon, DATA / "memory.tmx", "--target-lang", "de_at", "-o", path)
    units = units_of(path)
    assert [(unit.source, unit.target) for unit in units] == [
        ("heat pump", "Wärmepumpe"),
        ("open", "öffnen"),
        ("ice cream", None),
    ]
    notes = [
        [each.text for each in unit.xmlelement.iterfind(".//termNote[@type='partOfSpeech']")]
        for unit in units
    ]
    assert notes == [["noun"] * 2, ["verb"] * 2, ["noun"]]
    assert "Wärmepumpe" in units[0].xmlelement.findall(".//descrip[@type='context']")[1].text
    assert 'xml:lang="de-AT"' in path.read_text("utf-8")
    assert [each.expression for each in read_lexicon(str(path), Reading(lang="de")).entries] == [
        "Wärmepumpe",
        "öffnen",
    ]
    write_lexicon(equivalents(lexicon, DATA / "memory.tmx"), tmp_path / "b.tbx", target_lang="de-AT")
    assert (tmp_path / "b.tbx").read_bytes() == path.read_bytes()


@pytest.mark.parametrize("name", ["a.xlsx", "a.tbx"])
def test_a_result_reads_back_and_is_no_part_of_its_folder(mwe, save, name):
    text = save("folder/sample.txt", (DATA / "sample.txt").read_bytes())
    entries = extract(read_corpus(text), min_count=3, min_length=1)
    for _ in range(2):
        mwe("extract", text.parent, "--min-count", 3, "--min-length", 1, "-o", text.with_name(name))
    assert Annotator(text.with_name(name)).find(text.read_text("utf-8")) == Annotator(entries).find(
        text.read_text("utf-8")
    )
    write_lexicon(entries, other := text.parent.with_name(name))
    assert other.read_bytes() == text.with_name(name).read_bytes()


def test_another_tools_termbase(shared):
    path = shared / "data/bitext/astronomy.DCA.tbx"
    assert Annotator(path).join("Two open clusters") == "Two open_clusters"
    assert Annotator(path, lang="es").join("Los cúmulos abiertos") == "Los cúmulos_abiertos"
