import csv
import io
import subprocess
import sys
from dataclasses import astuple
from pathlib import Path

import making
import pytest
from prose import rows_of

from mwe_align import Equivalent, InputError, equivalents

making.needs_documents()

DATA = Path(__file__).parents[3] / "data"
# Model-written.
GERMAN = [
    ("Press the red button now.", "Drücken Sie jetzt den roten Knopf."),
    ("The light is next to the red button.", "Die Lampe ist neben dem roten Knopf."),
    ("The colour of the red button fades.", "Die Farbe des roten Knopfes verblasst."),
    ("Dust lies on the red buttons.", "Auf den roten Knöpfen liegt Staub."),
    ("Water drips from the safety valves.", "Wasser tropft aus den Sicherheitsventilen."),
    ("Rust forms on the safety valves.", "An den Sicherheitsventilen bildet sich Rost."),
    ("We take the costs into account.", "Wir ziehen die Kosten in Betracht."),
    ("They take the weather into account.", "Sie ziehen das Wetter in Betracht."),
    ("Judges take her age into account.", "Richter ziehen ihr Alter in Betracht."),
    ("The filter is dirty.", "Morgen regnet es."),
    ("Clean the filter.", "Das Haus ist groß."),
    ("A filter costs little.", "Wir gehen heim."),
    ("The costs rise.", "Die Kosten steigen."),
    ("The weather is fine.", "Das Wetter ist schön."),
]
TERMS = {
    "red button": "roter Knopf",
    "red buttons": "rote Knöpfe",
    "safety valve": "Sicherheitsventil",
    "safety valves": "Sicherheitsventile",
    "take into account": "in Betracht ziehen",
    "filter": "",
    "ice cream": "",
}


def translations(terms, pairs, **keywords):
    return {row.expression: row.translation for row in equivalents(terms, pairs, **keywords)}


def test_the_nominative_the_number_and_no_guess():
    assert translations(TERMS, GERMAN, target_lang="de") == TERMS


@pytest.mark.parametrize(
    ("lang", "term", "cited", "pairs"),
    [
        (
            "ru",
            "hard disk",
            "жёсткий диск",
            {
                "The size of the hard disk matters.": "Размер жёсткого диска важен.",
                "Files lie on the hard disk.": "Файлы лежат на жёстком диске.",
            },
        ),
        (
            "fr",
            "absolute value",
            "valeur absolue",
            {
                "Sum the absolute values.": "Additionnez les valeurs absolues.",
                "Absolute values are positive.": "Les valeurs absolues sont positives.",
            },
        ),
        (
            "de",
            "switch off",
            "ausschalten",
            {
                "Switch off the pump.": "Schalten Sie die Pumpe aus.",
                "We switch off the light at night.": "Wir schalten nachts das Licht aus.",
                "They switch off all heaters.": "Sie schalten alle Heizungen aus.",
                "You must switch off first.": "Du musst zuerst ausschalten.",
            },
        ),
        (
            "zh",
            "hard disk",
            "硬盘",
            {"Hard disks fail.": "硬盘会出故障。", "We sell hard disks.": "我们出售硬盘。"},
        ),
    ],
)
def test_other_languages_and_shapes(lang, term, cited, pairs):
    assert translations([term], pairs.items(), target_lang=lang) == {term: cited}


def test_the_columns_show_an_inconsistent_memory():
    (row,) = equivalents(["compressor"], DATA / "memory.tmx")
    assert astuple(row)[:5] == ("compressor", "Verdichter", 4, 0.75, "Kompressor (1)")
    assert "compressor" in row.source_example and "Verdichter" in row.target_example
    assert translations(["Wärmepumpe"], DATA / "memory.tmx", lang="de") == {"Wärmepumpe": "heat pump"}
    assert equivalents(["ice cream"], DATA / "memory.tmx") == [Equivalent(expression="ice cream")]


def test_every_form_of_memory_gives_the_same_bytes(mwe, save, tmp_path):
    csv.writer(table := io.StringIO(), delimiter=";").writerows([("English", "German"), *GERMAN])
    sources, targets = zip(*GERMAN, strict=True)
    save("folder/1.tmx", making.as_tmx(GERMAN[:5]))
    save("folder/2.xlf", making.as_xliff_1([*GERMAN[5:], ("Not yet translated: a red button.", "")]))
    save("folder/3.tmx", "<tmx><tu>")
    forms = [
        [save("a.en", "\r\n".join(sources)), save("a.de", "\n".join(targets))],
        [save("a.tmx", making.as_tmx(GERMAN).replace('"1.0"', '"1.0" encoding="UTF-16"').encode("utf-16"))],
        [save("a.xliff", making.as_xliff_2(GERMAN))],
        [save("a.csv", table.getvalue()), "--source-field", "english", "--target-field", 2],
        [save("a.xlsx", making.as_xlsx(memory=[("DE", "EN"), *(pair[::-1] for pair in GERMAN)]))],
        [save("a.parquet", making.as_parquet(source=sources, target=targets)), "--jobs", 1],
        [tmp_path / "folder"],
    ]
    lexicon = save("list.txt", "\n".join(TERMS))
    first, *others = (mwe("equivalents", lexicon, *each, "--target-lang", "de") for each in forms)
    assert {row["expression"]: row["translation"] for row in rows_of(first)} == TERMS
    assert [each.stdout for each in others] == [first.stdout] * len(others)
    from_po = mwe("equivalents", lexicon, save("a.po", making.as_po(GERMAN)))
    assert [row["translation"] for row in rows_of(from_po)] == list(TERMS.values())


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("a.tmx --target-lang fr", 1, "has no text in fr, but in DE, en-GB; give --target-lang"),
        ("a.tmx --lang fr", 1, "give --lang"),
        ("a.en a.en", 2, "give --target-lang"),
        ("a.en list --target-lang de", 1, "line counts differ"),
        ("a.tsv --target-lang de", 1, "no column 'source', 'target' among 'x', 'y'"),
        ("empty.tmx", 1, "has no translated segment"),
        ("absent.tmx", 1, "No such file"),
        ("a.tmx -o out.html", 1, "writes no .html"),
        ("a.tmx -o a.tmx --format tbx", 1, "is also an input"),
    ],
)
def test_refusals(mwe, save, tmp_path, monkeypatch, arguments, code, message):
    monkeypatch.chdir(tmp_path)
    files = {
        "a.tmx": making.as_tmx(GERMAN),
        "empty.tmx": making.as_tmx([]),
        "a.en": "a\nb\n",
        "a.tsv": "x\ty\n",
    }
    for name, content in (files | {"list": "red button"}).items():
        save(name, content)
    assert message in mwe("equivalents", "list", *arguments.split(), code=code).stderr


def test_the_function_refuses_what_is_no_pairs():
    with pytest.raises(InputError, match="bitext:2: is no pair"):
        equivalents(["a"], [("a", "b"), ("c",)], target_lang="de")
    with pytest.raises(InputError, match="give target_lang"):
        equivalents(["a"], GERMAN)


def test_the_help_of_libreoffice(mwe, shared, tmp_path):
    gold, result = shared / "yardstick/gold-help.en-fr.tsv", tmp_path / "found.tsv"
    mwe("equivalents", gold, shared / "data/bitext/help.en-fr.tsv.gz", "--target-lang", "fr", "-o", result)
    command = [sys.executable, shared / "yardstick/equivalents.py", "score", "fr", gold, result]
    _, right, _, spelled, _ = subprocess.run(command, capture_output=True, check=True).stdout.split()
    assert float(right) >= 0.88 and float(spelled) >= 0.82


def test_an_article_that_always_comes_with_a_noun_is_no_part_of_it():
    pairs = [
        ("Oil the fuel pump.", "Ölen Sie die Benzinpumpe."),
        ("Sell the fuel pump.", "Verkaufen Sie die Benzinpumpe."),
        ("Oil the chain.", "Ölen Sie die Kette."),
        ("Sell the car.", "Verkaufen Sie den Wagen."),
    ]
    assert translations(["fuel pump"], pairs, target_lang="de") == {"fuel pump": "Benzinpumpe"}
