"""`mwe reuse` on files."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

from mwe_align.cli import console
from mwe_align.spans.reuse import page

REPRINTS = Path(__file__).parents[2] / "data/reprints"
COLUMNS = (
    "file line start end other_file other_line other_start other_end words identity cluster text other_text"
)
FIRE = "=A fire at the tannery was put out before it reached the houses. Nobody was hurt,\nbut the owner has"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(REPRINTS, tmp_path / "reprints")
    monkeypatch.chdir(tmp_path)


def rows(mwe, *arguments):
    return [json.loads(line) for line in mwe("reuse", *arguments, "--format", "jsonl").stdout.splitlines()]


def test_a_folder(mwe):
    result = mwe("reuse", "reprints")
    header, *cells = (line.split("\t") for line in result.stdout.splitlines())
    assert header == COLUMNS.split()
    assert [row[:2] + row[4:6] for row in cells] == [
        ["reprints/gazette.txt", "3", "reprints/courier.txt", "3"],
        ["reprints/herald.txt", "5", "reprints/gazette.txt", "5"],
    ]
    assert all(Path(row[0]).read_text()[int(row[2]) : int(row[3])] == row[11] for row in cells)
    assert (
        "2 shared passages in 2 clusters; 73.6% of 208 words are reused, in 3 of 3 documents" in result.stderr
    )
    mwe("index", "reprints", "-o", "all.mwi")
    assert mwe("reuse", "all.mwi").stdout == mwe("reuse", "reprints", "--jobs", "1").stdout == result.stdout


def test_a_table_against_a_folder_of_text(mwe, save):
    save("test.jsonl", "".join(json.dumps({"text": text}) + "\n" for text in ("Nothing.", f"Yes\n\n{FIRE}")))
    found = rows(mwe, "test.jsonl", "--against", "reprints", "--text-field", "text")
    assert [(row["file"], row["line"], row["start"], row["other_file"]) for row in found] == [
        ("test.jsonl", 2, 6, "reprints/gazette.txt"),
        ("test.jsonl", 2, 6, "reprints/herald.txt"),
    ]
    assert found[0]["text"] == FIRE[1:]
    written = mwe(
        "reuse", "test.jsonl", "--against", "reprints", "--text-field", "text", "--format", "csv"
    ).stdout
    assert next(csv.DictReader(io.StringIO(written)))["text"] == FIRE[1:].replace("\n", " ")


def test_a_document_is_not_a_copy_of_itself(mwe):
    found = rows(mwe, Path("reprints/herald.txt").absolute(), "--against", "reprints")
    assert [(row["file"], row["other_file"]) for row in found] == [("herald.txt", "reprints/gazette.txt")]


def test_offsets_in_a_document_are_those_of_annotate(mwe, save):
    pytest.importorskip("selectolax", reason="needs the extra documents")
    save("fire.html", f"<h1>News</h1>\n<p>It was <b>late</b> {FIRE}</p>")
    (row, _), lexicon = rows(mwe, "fire.html", "--against", "reprints"), save("list.txt", "a fire\n")
    marked = map(json.loads, mwe("annotate", lexicon, "fire.html", "--format", "jsonl").stdout.splitlines())
    (place,) = [(each["line"], one["source_spans"][0][0]) for each in marked for one in each["expressions"]]
    assert (row["line"], row["start"]) == place


@pytest.mark.parametrize("name", ["a.tsv", "a.csv", "a.jsonl", "a.html"])
def test_its_output_in_the_folder_is_not_read(mwe, name):
    mwe("reuse", "reprints", "-o", f"reprints/{name}")
    result = mwe("reuse", "reprints")
    assert "mwe's own output" in result.stderr and "3 of 3 documents" in result.stderr


def test_a_stray_nul_is_a_space(mwe):
    before, path = rows(mwe, "reprints"), Path("reprints/herald.txt")
    path.write_text(path.read_text().replace("put out", "put\0out"))
    before[1]["text"] = before[1]["text"].replace("put out", "put\0out")
    assert rows(mwe, "reprints") == before
    path.write_text(path.read_text(), "utf-16-le")
    assert "--encoding utf-16-le" in mwe("reuse", path, "--against", "reprints", code=1).stderr


def test_nothing_to_compare_and_nothing_found(mwe):
    assert "is one document" in mwe("reuse", "reprints/herald.txt", "-o", "a.tsv", code=1).stderr
    assert not Path("a.tsv").exists()
    assert mwe("reuse", "reprints", "--min-words", "99").stdout.split() == COLUMNS.split()


def test_a_terminal_gets_a_table(mwe, monkeypatch):
    monkeypatch.setattr(console, "is_screen", lambda _: True)
    monkeypatch.setenv("COLUMNS", "96")
    assert mwe("reuse", "reprints").stdout.splitlines()[:2] == [
        "cluster  file       other_file  words  identity  text",
        "      1  gazette:3  courier:3      41      0.84  The mayor cut a ribbon at noon, and brass…",
    ]


def test_the_page_shows_both_sides_with_their_differences(mwe, browser, monkeypatch):
    mwe("reuse", "reprints", "-o", "shared.html")
    tab = browser.new_page()
    tab.goto(Path("shared.html").absolute().as_uri())
    assert tab.title() == "Shared passages: reprints" and "73.6%" in tab.inner_text("header")
    assert tab.locator("th").all_inner_texts() == ["Passage", "Words", "Identity", "Cluster"]
    sides = tab.locator("section").nth(1).locator("> div")
    assert [sides.nth(at).locator(".differs").all_text_contents() for at in (0, 1)] == [
        ["the", "houses", "whole"],
        ["tbe", "hou ses", "wbole"],
    ]
    monkeypatch.setattr(page, "PAGE_ROWS", 1)
    result = mwe("reuse", "reprints", "--format", "html")
    assert "the 1 longest" in result.stderr and "mayor" in result.stdout and "tannery" not in result.stdout
