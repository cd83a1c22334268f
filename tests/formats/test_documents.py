import gzip
import io
import json
import sys
import zipfile
from datetime import date

import making
import pytest
from making import JUNK, convert
from prose import SENTENCES, TEXT, counts_of, rows_of

from mwe_align.formats.corpora.sources import Reading, read_passages
from mwe_align.formats.documents.cleaning import without_codes

making.needs_documents()

PAIRS = [(sentence, f"Das ist rote Grütze {at}.") for at, sentence in enumerate(SENTENCES)]
BILINGUAL = {
    "a.tmx": making.as_tmx(PAIRS),
    "a.xlf": making.as_xliff_1(PAIRS),
    "a.xliff": making.as_xliff_2(PAIRS),
    "a.po": making.as_po(PAIRS),
}
FILES = BILINGUAL | {
    "a.html": making.as_html(SENTENCES),
    "a.md": making.as_markdown(SENTENCES),
    "a.docx": making.as_docx(SENTENCES),
    "a.srt": making.as_srt(SENTENCES),
    "a.xlsx": making.as_xlsx(one=[["junk", "words", each] for each in SENTENCES[:5]], two=[SENTENCES[5:]]),
    "a.parquet": making.as_parquet(number=range(len(SENTENCES)), body=SENTENCES),
}


def prose_of(path, **reading):
    return "".join(passage.text for passage in read_passages([str(path)], Reading(**reading)))


@pytest.fixture(scope="module")
def pdfs(tmp_path_factory):
    """Several pages of the small corpus, in one column and in two, and the same as plain text."""
    folder = tmp_path_factory.mktemp("pdf")
    paragraphs = [" ".join([*SENTENCES[at % 7 :], f"So ends part {at}"]) for at in range(40)]
    (folder / "plain.txt").write_text("\n".join(paragraphs), "utf-8")
    for columns in 1, 2:
        (folder / f"{columns}.docx").write_bytes(making.as_docx(paragraphs, columns))
    return folder / "plain.txt", *convert([folder / "1.docx", folder / "2.docx"], "pdf")


@pytest.mark.parametrize("name", FILES)
def test_the_prose_alone_is_read(extract, clean, save, name):
    path = save(f"folder/{name.upper()}", FILES[name])
    assert counts_of(extract(path)) == counts_of(extract(path.parent)) == counts_of(clean)
    assert JUNK not in prose_of(path) and "junk_" not in prose_of(path)
    packed = save(f"{name}.gz", gzip.compress(path.read_bytes()))
    assert prose_of(packed) == prose_of(path)


@pytest.mark.parametrize("columns", [1, 2])
def test_a_pdf_gives_the_list_of_its_text(extract, mwe, pdfs, columns):
    assert counts_of(extract(pdfs[columns]), "pattern") == counts_of(extract(pdfs[0]), "pattern")
    pypdf = pytest.importorskip("pypdf", reason="needs the extra dev")
    pages = enumerate(pypdf.PdfReader(pdfs[columns]).pages, 1)
    expected = [number for number, page in pages for _ in range(page.extract_text().count("treasurer"))]
    lines = [int(row["line"]) for row in rows_of(mwe("concordance", "treasurer", pdfs[columns]))]
    assert lines == expected and len(set(lines)) > 3


def test_a_word_parted_at_a_line_end_is_spelled_as_elsewhere():
    from mwe_align.formats.documents.document import Prose
    from mwe_align.formats.documents.pdf import _with_own_hyphens

    lines = ["anti-corruption and zorblat, anti-", "corruption or zor-", "blat."]
    mended = _with_own_hyphens([Prose(1, line, line.endswith("-")) for line in lines])
    assert [each.text.strip() for each in mended] == [f"{lines[0]}corruption", "or zorblat.", ""]


@pytest.mark.parametrize("name", ["a.html", "a.tmx", "a.xliff", "a.parquet"])
def test_a_format_is_known_without_its_suffix(extract, clean, name):
    assert counts_of(extract("-", stdin=FILES[name])) == counts_of(clean)


def test_the_format_can_be_named(extract, clean, save):
    assert counts_of(extract("-", "--input-format", "docx", stdin=FILES["a.docx"])) == counts_of(clean)
    assert JUNK in counts_of(extract(save("a.html", FILES["a.html"]), "--input-format", "text", "--keep-all"))


@pytest.mark.parametrize("name", BILINGUAL)
def test_lang_names_the_side(extract, refusal, save, name):
    path = save(name, BILINGUAL[name])
    assert counts_of(extract(path, "--lang", "de"))["rote Grütze"] == len(PAIRS)
    assert "has no text in fr, but in " in refusal(path, "--lang", "fr")


def test_a_region_chooses_among_varieties(save):
    path = save("a.tmx", making.as_tmx([("comboio", "trem")], ["pt-PT", "pt-BR"]))
    assert [prose_of(path, lang=lang).strip() for lang in ("pt", "pt_br")] == ["comboio", "trem"]


@pytest.mark.parametrize(
    ("name", "line"), [("a.html", 10), ("a.md", 4 + 4 * 15), ("a.docx", 17), ("a.tmx", 5), ("a.xlsx", 5)]
)
def test_line_and_offsets(mwe, save, name, line):
    marked = mwe(
        "annotate",
        save("list", "treasurer say\nlower interest"),
        save(name, FILES[name]),
        "--format",
        "jsonl",
    )
    (row,) = (row for row in map(json.loads, marked.stdout.splitlines()) if row["expressions"])
    assert row["line"] == line and row["offset"] == len("junk\n\nwords\n\n") * (name == "a.xlsx")


def test_html_has_the_encoding_that_it_declares(save):
    page = "<meta charset='{}'><p>café<br>crème<br>Brûlée"
    for declared, encoding in ("latin1", "cp1252"), ("utf-8", "utf-16"), ("", "utf-8"):
        assert prose_of(save("a.htm", page.format(declared).encode(encoding))) == "café\ncrème\n\nBrûlée\n\n"
    assert "café" in prose_of(save("a.htm", page.format("utf-8").encode("cp850")), encoding="cp850")


def test_tracked_changes_are_accepted(save):
    with (
        zipfile.ZipFile(io.BytesIO(making.as_docx(["The old rate"]))) as old,
        zipfile.ZipFile(path := save("a.docx", ""), "w") as new,
    ):
        change = (
            b"</w:t></w:r><w:del><w:r><w:delText>old</w:delText></w:r></w:del>"
            b'<w:ins><w:r><w:t>new</w:t></w:r></w:ins><w:r><w:t xml:space="preserve">'
        )
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"The old", b"The " + change))
    assert prose_of(path).startswith("The new rate\n")


@pytest.mark.parametrize(
    ("segment", "prose"),
    [
        ("Delete %1$d of {count} <b>fi</b>les &amp; %@", "Delete … of … files & …"),
        ("&Open a _file, R&D, 5% sure, 100%ig, max_length", "Open a file, R&D, 5% sure, 100%ig, max_length"),
        (
            "See :ref:`tut-x`, a *new* :term:`name space` and [this](http://a.b)",
            "See …, a new name space and this",
        ),
    ],
)
def test_placeholders(segment, prose):
    assert without_codes(segment) == prose


def rewritten_pdf(path, change):
    pypdf = pytest.importorskip("pypdf", reason="needs the extra dev")
    change(writer := pypdf.PdfWriter(clone_from=path))
    writer.write(file := io.BytesIO())
    return file.getvalue()


def test_files_that_cannot_be_read(extract, clean, refusal, save, pdfs, tmp_path):
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(260_000_000))
    outside = f'<!DOCTYPE tmx [<!ENTITY x SYSTEM "{save("private", "secret").as_uri()}">]>'
    laughs = "".join(f'<!ENTITY x{at} "{f"&x{at + 1};" * 10}">' for at in range(12))
    using = '<tmx><tu><tuv xml:lang="en"><seg>&{};</seg></tuv></tu></tmx>'.format
    faults = {
        "scan.pdf": (rewritten_pdf(pdfs[1], lambda pdf: pdf.remove_text()), "no text layer"),
        "locked.pdf": (rewritten_pdf(pdfs[1], lambda pdf: pdf.encrypt("key")), "is encrypted"),
        "locked.docx": (b"\xd0\xcf\x11\xe0" + bytes(600), "is encrypted"),
        "bomb.docx": (bomb.getvalue(), "past the limit of 250 MB"),
        "bomb.xlsx": (bomb.getvalue(), "past the limit of 250 MB"),
        "outside.tmx": (outside + using("x"), "is damaged"),
        "laughs.tmx": (f'<!DOCTYPE tmx [{laughs}<!ENTITY x12 "ha">]>' + using("x0"), "is damaged"),
        "cut.pdf": (pdfs[1].read_bytes()[:900], "is damaged"),
        "prose.srt": (TEXT, "is damaged"),
        "prose.po": (TEXT, "is damaged"),
        "wide.parquet": (making.as_parquet(a=["x"], b=["y"]), "--text-field"),
    } | {name: (FILES[name][:-50], "is damaged") for name in ("a.docx", "a.xlsx", "a.tmx", "a.parquet")}
    for name, (content, cause) in faults.items():
        assert cause in refusal(save(f"folder/{name}", content)), name
    save("folder/good.txt", TEXT)
    result = extract(tmp_path / "folder")
    assert result.stdout == clean.stdout and result.stderr.count("mwe: skipped ") == len(faults)


def test_without_the_extra(extract, refusal, save, monkeypatch):
    for library in "lxml", "selectolax", "xlsxwriter":
        monkeypatch.setitem(sys.modules, library, None)
    page, word = (save(f"folder/{name}", FILES[name]) for name in ("a.html", "a.docx"))
    as_text, result = extract(page, "--input-format", "text"), extract(page.parent)
    assert result.stdout == as_text.stdout and result.stderr.count('pip install ".[documents]"') == 2
    assert all(
        'pip install ".[documents]"' in refusal(*each) for each in ([word], [page, "--format", "xlsx"])
    )


def test_a_workbook_without_the_field_does_not_stop_a_folder(extract, clean, refusal, save):
    save("folder/texts.jsonl", "".join(json.dumps({"text": each}) + "\n" for each in SENTENCES))
    budget = save("folder/budget.xlsx", making.as_xlsx(costs=[["Item", "Price"], ["Pier", 9]]))
    result = extract(budget.parent, "--text-field", "text")
    assert result.stdout == clean.stdout and f"skipped {budget}" in result.stderr
    assert "no column 'text'" in refusal(budget, "--text-field", "text")


def test_tables_serve_as_corpus_pairs_and_lexicon(mwe, extract, clean, save):
    rows = [
        ["Our texts"],
        [],
        ["Day", "Source", "Target"],
        *([date(2020, 1, 1), each, "interest rate"] for each in SENTENCES),
    ]
    nested = [{"en": each} for each in SENTENCES]
    tables = {
        save("a.xlsx", making.as_xlsx(cover=[["Hello"]], texts=rows)): "source",
        save(
            "a.parquet",
            making.as_parquet(day=[date(2020, 1, 1)] * 12, source=nested, target=["interest rate"] * 12),
        ): "source.en",
    }
    tags = mwe("bio-tag", save("source", TEXT), save("target", "interest rate\n" * 12)).stdout
    for path, field in tables.items():
        assert extract(path, "--text-field", field).stdout == clean.stdout
        assert mwe("bio-tag", path, "--source-field", field).stdout == tags
        assert "2020-01-01" in mwe("bio-tag", path, "--source-field", field, "--format", "jsonl").stdout
    for lexicon in (
        save("b.xlsx", making.as_xlsx(cover=[["Hello"]], list=[["No.", "Term"], [1, "interest rate"]])),
        save(
            "c.xlsx", making.as_xlsx(list=[["interest rate"], ['one, two "and" three'], ["a, b"], ["c, d"]])
        ),
        save("b.parquet", making.as_parquet(count=[1], expression=["interest rate"])),
    ):
        assert (
            mwe("annotate", lexicon, "-", "--format", "joined", stdin=TEXT).stdout.count("interest_rate") == 3
        )


@pytest.mark.parametrize(
    ("name", "lang", "phrase"),
    [
        ("documents/emma.htm.gz", "en", "Sorrow came—a gentle sorrow"),
        ("documents/stgb.md", "de", "\n\n§ 1 Keine Strafe ohne Gesetz\n\n"),
        ("documents/hf-course.pipeline.en.srt", "en", "API\nof the Transformers"),
        ("bitext/focus-ios.de.xliff", "de", "\nÜber …\n"),
        ("bitext/python-docs.tutorial-classes.es.po", "es", "un nuevo tipo de objeto"),
        ("bitext/tico19.en-fr.tmx.gz", "fr", "douleurs thoraciques"),
        ("bitext/tm2tb.en-es.mqxliff", "es", "oso panda"),
        ("bitext/tm2tb.en-es.tmx", "es", "oso panda"),
        ("bitext/astronomy.DCA.tbx", "es", "cúmulo abierto"),
    ],
)
def test_real_files(shared, name, lang, phrase):
    text = prose_of(shared / f"data/{name}", lang=lang)
    assert phrase in text and not any(mark in text for mark in ("</", "-->", "&amp;", "##", "msgid", "`"))
