import bz2
import csv
import gzip
import io
import json
import lzma
import textwrap
import unicodedata

import fuzzing
import pytest
from prose import COUNTS, PARAGRAPHS, SENTENCES, TEXT, counts_of
from xopen import xopen

from mwe_align.formats import reading
from mwe_align.formats.corpora.sources import read_passages
from mwe_align.formats.folders import START_BYTES


def wrapped(width, indent=""):
    paragraphs = (textwrap.fill(" ".join(each), width, subsequent_indent=indent) for each in PARAGRAPHS)
    return "\n\n".join(paragraphs) + "\n"


def table(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


ROWS = [("Id", "Text"), *enumerate(SENTENCES)]
SAME_TEXT = {
    "paragraphs": "".join(" ".join(each) + "\n" for each in PARAGRAPHS),
    "one line": " ".join(SENTENCES),
    "wrapped": wrapped(60),
    "wrapped, indented, CRLF": wrapped(72, "    ").replace("\n", "\r\n"),
    "empty lines": TEXT.replace("\n", "\n \n\n"),
    "BOM": f"\ufeff{TEXT}",
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "decomposed": unicodedata.normalize("NFD", TEXT),
    "curly": TEXT.replace("'", "’"),
    "no-break spaces": TEXT.replace("t r", "t\u00a0r"),
    "soft hyphens": TEXT.replace("interest", "inter\u00adest"),
    "gzip": gzip.compress(TEXT.encode()),
    "bzip2": bz2.compress(TEXT.encode()),
    "xz": lzma.compress(TEXT.encode()),
}
SAME_TABLE = {
    "a.csv": table(ROWS),
    "semicolons.csv": "\ufeff" + table(ROWS, delimiter=";"),
    "quoted.csv": table(ROWS, quoting=csv.QUOTE_ALL),
    "titled.CSV": table([("Harbour news", ""), (), *ROWS[:5], ("", ""), *ROWS[5:]], delimiter=";"),
    "cells.csv": table([("TEXT",), *(("\n".join(each),) for each in PARAGRAPHS)]),
    "a.tsv": table(ROWS, delimiter="\t"),
    "a.jsonl": "\n\n".join(json.dumps({"text": each}) for each in SENTENCES),
}


@pytest.mark.parametrize("name", SAME_TEXT)
def test_the_same_text_saved_another_way(extract, clean, save, name):
    result = extract(save("corpus.txt", SAME_TEXT[name]))
    assert result.stdout == clean.stdout == extract("-", stdin=SAME_TEXT[name]).stdout
    assert ("joined the hard-wrapped lines" in result.stderr) == name.startswith("wrapped")


@pytest.mark.parametrize("name", SAME_TABLE)
def test_the_same_text_in_a_table(extract, clean, save, name):
    assert extract(save(name, SAME_TABLE[name]), "--text-field", "text").stdout == clean.stdout


def test_zstd(extract, clean, tmp_path):
    with xopen(tmp_path / "corpus.zst", "wb") as file:
        file.write(TEXT.encode())
    assert extract(tmp_path / "corpus.zst").stdout == clean.stdout


def test_capitals(extract, clean):
    assert counts_of(extract("-", stdin=TEXT.upper()), "pattern") == counts_of(clean, "pattern")


@pytest.mark.parametrize("name", ["paragraphs", "wrapped", "decomposed", "CRLF"])
def test_where_a_block_ends_changes_nothing(extract, clean, save, monkeypatch, name):
    monkeypatch.setattr(reading, "BLOCK_BYTES", 101)
    layout = "wrapped" if name == "wrapped" else "lines"
    assert extract(save("corpus.txt", SAME_TEXT[name]), "--layout", layout).stdout == clean.stdout


def test_layout_overrides_the_guess(extract):
    assert (
        "new york"
        in counts_of(
            extract("-", "--layout", "wrapped", stdin="we like new\nyork\n\n" * 3 + "x"), "pattern"
        ).popitem()[0]
    )
    assert not COUNTS.items() <= counts_of(extract("-", "--layout", "lines", stdin=wrapped(40))).items()


def test_real_wrapped_articles_equal_their_paragraphs(mwe, shared, tmp_path):
    for path in (shared / "data/corpus/wrapped").iterdir():
        paragraphs = "\n".join(map(str.strip, path.read_text("utf-8").split("\n"))).split("\n\n")
        (tmp_path / path.name).write_text(
            "".join(" ".join(each.split()) + "\n" for each in paragraphs), "utf-8"
        )
    published = mwe("extract", shared / "data/corpus/wrapped")
    assert "joined the hard-wrapped lines" in published.stderr and "and 57 more" in published.stderr
    assert counts_of(published) == counts_of(mwe("extract", tmp_path, "--layout", "lines"))


def test_a_folder(extract, clean, save, tmp_path):
    files = [
        save(name, "\n".join(each)) for name, each in zip(("a", "b/c.txt", "d.md"), PARAGRAPHS, strict=True)
    ]
    for name, content in {".DS_Store": TEXT, "e.png": b"\x89PNG\0", "f.pdf": "%PDF-1.7", "g.txt": ""}.items():
        save(name, content)
    result = extract(tmp_path)
    assert result.stdout == clean.stdout == extract(*files).stdout
    assert all(f"skipped as {reason}" in result.stderr for reason in ("hidden", "binary", "empty"))


@pytest.mark.parametrize("size", [START_BYTES - 1, START_BYTES, START_BYTES + 1])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_in_a_folder_is_read_to_its_end(save, size, pack):
    text = "a b\n" * (size // 4) + "c" * (size % 4)
    folder = save("folder/a", pack(text.encode())).parent
    assert "".join(passage.text for passage in read_passages([str(folder)])) == text


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 4), ("utf-16", 1), ("utf-16-le", 1)])
def test_another_encoding(extract, clean, refusal, save, encoding, line):
    path = save("corpus.txt", TEXT.encode(encoding))
    assert extract(path, "--encoding", encoding).stdout == clean.stdout
    assert "corpus.txt:" in refusal(path) and "--encoding" in refusal(path)
    assert encoding == "utf-16-le" or f"corpus.txt:{line}:" in refusal(path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "", "a.txt: is empty"),
        ("a.txt", " \n\n", "a.txt: is empty"),
        ("a.txt", "%PDF-1.7\n", "is no PDF file"),
        ("a.docx", b"PK\x03\x04", "is no DOCX file"),
        ("a.odt", b"PK\x03\x04", "other zip file"),
        ("a.gz", gzip.compress(TEXT.encode())[:99], "check that the file is whole"),
        ("a.csv", table(ROWS), "--text-field"),
        ("a.conllu", fuzzing.CONLLU.replace("\tmouse", ""), "a.conllu:3: expected 10"),
    ],
    ids=range(8),
)
def test_bad_files(refusal, save, name, content, message):
    assert message in refusal(save(name, content))


def test_a_missing_file_and_an_empty_folder(refusal, tmp_path):
    assert "absent: No such file" in refusal(tmp_path / "absent")
    assert "holds no text files" in refusal(tmp_path)


WORDS = [
    ("Wugs", "wug", "NOUN", "NNS"),
    ("glorp", "glirp", "VERB", "VBP"),
    ("this", "this", "PRON", "DT"),
    ("up", "up", "ADP", "RP"),
]


def sentences(row, opening="", closing=""):
    variants = (WORDS, WORDS[:2] + WORDS[3:], [WORDS[1], WORDS[0], WORDS[3]])
    return "".join(
        opening + "".join(row.format(at, *word) for at, word in enumerate(each, 1)) + closing
        for each in variants
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.conllu", sentences("{0}\t{1}\t{2}\t{3}\t_\t_\t_\t_\t_\t_\n", "# text\n", "\n")),
        ("a.txt", sentences("{0}\t{1}\t{2}\t_\t{4}\t_\t_\t_\t_\t_\r\n", closing="\r\n")),
        ("a.cupt", sentences("{0}\t{1}\t{2}\t{3}\t_\t_\t_\t_\t_\t_\t*\n", closing="\n")),
        ("a.vert", sentences("{1}\t{4}\t{2}\n", "<s>\n", "</s>\n")),
        ("a.txt", sentences("{1}\t{2}-x\t{3}\n", '<s id="1">\n', "</s>\n")),
    ],
    ids=range(5),
)
def test_a_files_own_lemmas_and_tags_are_used(extract, save, name, content):
    assert counts_of(extract(save(name, content)), "pattern") == {"glirp … up": 3}


def test_pretokenized(extract):
    text = "".join(f"{word} C++ code\n" for word in ("good", "old", "some"))
    assert counts_of(extract("-", "--pretokenized", stdin=text)) == {"C++ code": 3}
