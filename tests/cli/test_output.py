"""Where output goes, what it is called, and that it stays in step with the input."""

import csv
import gzip
import io
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from fuzzing import CONLLU
from prose import TEXT, rows_of

MWE = f"{sys.executable} -m mwe_align"
FORMULAS = "".join(f"{sign}1+1 red wine {sign}2+2\n" for sign in "=+-@")


@pytest.fixture(autouse=True)
def folder(save, tmp_path, monkeypatch):
    save("texts/a.txt", TEXT)
    save("list.txt", "interest rate\n")
    monkeypatch.chdir(tmp_path)


def shell(script):
    return subprocess.run(["bash", "-c", script.replace("mwe ", f"{MWE} ")], capture_output=True, text=True)


@pytest.mark.parametrize("target", ["/dev/stdout >>log", "/dev/fd/3 3>>log", "link >>log"])
def test_an_open_descriptor_is_written_in_place(target):
    Path("link").symlink_to("/dev/stdout")
    shell(f"echo before >log; mwe bio-tag list.txt list.txt -q -o {target}; echo after >>log")
    assert Path("log").read_text() == "before\nB I\nafter\n"


@pytest.mark.parametrize("name", ["out.ods", "OUT.Parquet", "out.json.gz"])
@pytest.mark.parametrize(
    ("command", "chosen"),
    [
        (["extract", "texts"], "tsv"),
        (["concordance", "interest rate", "texts"], "tsv"),
        (["annotate", "list.txt", "texts"], "jsonl"),
        (["bio-tag", "list.txt", "list.txt"], "tags"),
        (["explain", "interest rate", "texts"], None),
        (["evaluate", "list.txt", "list.txt"], None),
        (["index", "texts"], None),
    ],
)
def test_a_suffix_of_a_format_that_is_not_written(mwe, command, chosen, name):
    (message,) = mwe(*command, "-o", name, code=1).stderr.splitlines()
    assert "writes no ." in message and ("--format" in message) == bool(chosen) and not Path(name).exists()
    if chosen:
        mwe(*command, "-o", name, "--format", chosen)
        assert Path(name).stat().st_size


def test_our_own_files_in_a_folder_are_skipped(mwe):
    extract = ["extract", "texts", "--min-count", 3]
    first = mwe(*extract).stdout
    runs = [
        *([*extract, "-o", f"texts/found.{each}"] for each in ("html", "tsv", "csv", "jsonl", "tsv.gz")),
        *(
            ["annotate", "list.txt", "texts", "-o", f"texts/marked.{each}"]
            for each in ("cupt", "bio", "jsonl")
        ),
        ["concordance", "interest rate", "texts", "-o", "texts/lines.tsv"],
        ["explain", "interest rate", "texts", "--min-count", 3, "-o", "texts/why.txt"],
        ["evaluate", "list.txt", "list.txt", "-o", "texts/scores.tsv"],
        ["index", "texts", "-o", "texts/all.mwi"],
    ]
    for run in runs * 2:
        mwe(*run)
    again = mwe(*extract)
    assert (
        again.stdout == first
        and f"own output: texts/all.mwi, texts/found.csv, texts/found.html and {len(runs) - 3} more"
        in again.stderr
    )


def test_marked_text_without_its_source_is_a_corpus(mwe, save):
    save("marked/a.cupt", mwe("annotate", "list.txt", "texts").stdout)
    assert len(rows_of(mwe("concordance", "interest rate", "marked"))) == 3


def test_a_text_in_the_folder_is_never_overwritten(mwe):
    assert "is also an input" in mwe("extract", "texts", "-o", "texts/a.txt", code=1).stderr


def test_stdout_into_the_folder_is_not_read():
    run = shell("echo interest rate >texts/z.txt; mwe annotate list.txt texts --format jsonl >>texts/z.txt")
    assert "own output: texts/z.txt" in run.stderr and "3 times" in run.stderr


def test_a_tsv_cell_is_no_formula(mwe):
    lines = rows_of(mwe("concordance", "red wine", "-", stdin=FORMULAS))
    assert [(line["left"], line["right"]) for line in lines] == [
        (f" {each}1+1", f" {each}2+2") for each in "=+-@"
    ]
    (row,) = rows_of(mwe("extract", "-", "--min-count", 4, "--top", 1, stdin=FORMULAS))
    assert row["example"].startswith(" =")


def test_libreoffice_runs_no_cell(mwe, save, tmp_path):
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice; .ci/run installs it")
    guarded = mwe("concordance", "red wine", "-", stdin=FORMULAS).stdout
    files = save("guarded.tsv", guarded), save("bare.tsv", guarded.replace("\t ", "\t"))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    options = ["--headless", "--infilter=CSV:9,34,76", "--convert-to", "fods"]
    subprocess.run(["soffice", profile, *options, *files], check=True, capture_output=True)
    assert ["table:formula" in file.with_suffix(".fods").read_text() for file in files] == [False, True]


def test_the_order_of_files_changes_no_score(mwe, shared, save):
    with gzip.open(shared / "data/corpus/oanc-144k.txt.gz") as file:
        names = [save(f"{name}.txt", b"".join(file.readlines(100_000))).name for name in "abc"]
    mwe("index", *names[::-1], "-o", "index")
    assert len({mwe("extract", *each).stdout for each in (names, names[::-1], ["index"])}) == 1
    files = [line["file"] for line in rows_of(mwe("concordance", "of the", *names[::-1]))]
    assert list(dict.fromkeys(files)) == names[::-1]


@pytest.mark.parametrize("numbered", [True, False])
def test_given_sentences_are_not_split(mwe, save, numbered):
    sentences = ["Wow ! The interest rate fell .", "Good .", "So be it ."]
    lines = (
        (f"{at}\t{word}\t{word.lower()}\t{tag}\tO\t0\t\t\ts{number}" if numbered else f"{word}\t{tag}")
        if word
        else ""
        for number, each in enumerate(sentences)
        for at, word in enumerate([*each.split(), ""], 1)
        for tag in ["NOUN" if word.isalpha() else "PUNCT"]
    )
    marked = mwe("annotate", "list.txt", save("given.txt", "\n".join(lines)), "--format", "bio").stdout
    blocks = [block.splitlines() for block in marked.strip().split("\n\n")]
    assert [" ".join(line.split("\t")[1] for line in block) for block in blocks] == sentences


@pytest.mark.parametrize("width", [1, 2])
def test_joined_has_a_line_for_each_row(mwe, save, width):
    cells = ["", "The interest rate. It fell.", "", "One\n\nmore\r\ninterest rate\n", " last\rone"]
    csv.writer(table := io.StringIO()).writerows([cell, "x"][:width] for cell in ["text", *cells])
    result = mwe(
        "annotate", "list.txt", save("a.csv", table.getvalue()), "--text-field", "text", "--format", "joined"
    )
    assert result.stdout == "\nThe interest_rate. It fell.\n\nOne more interest_rate\nlast one\n"


def test_each_cupt_sentence_names_its_source_once(mwe, save):
    once = mwe("annotate", "list.txt", save("a b.conllu", CONLLU).name).stdout
    assert [block.count("# source_sent_id = . a_b.conllu ") for block in once.strip().split("\n\n")] == [
        1
    ] * CONLLU.count("\n1\t")
    assert mwe("annotate", "list.txt", save("again.cupt", once)).stdout == once


@pytest.mark.parametrize(
    "command", ["extract texts", "align a b", "bio-tag list.txt list.txt -o /dev/stdout"]
)
def test_a_closed_stdout(command):
    run = shell(f"mwe {command} >&-")
    assert (run.returncode, run.stderr.count("\n")) == (1, 1) and "stdout is closed" in run.stderr


def test_closed_streams_that_are_not_needed(mwe):
    assert shell("mwe extract texts --min-count 3 -o found.tsv <&- >&- 2>&-").returncode == 0
    assert shell("mwe extract texts --min-count 3 2>&-").stdout == Path("found.tsv").read_text("utf-8") != ""


@pytest.mark.parametrize("script", ["cat index | mwe extract -", "mwe extract <(cat index)"])
def test_an_index_through_a_pipe(mwe, script):
    mwe("index", "texts", "-o", "index")
    (message,) = shell(script).stderr.splitlines()
    assert "an index" in message and "not through a pipe" in message


def test_a_reader_that_has_gone_before_the_first_line():
    run = shell("mwe annotate list.txt texts -q | true")
    assert (run.returncode, run.stderr) == (0, "")
