"""explain, concordance and index."""

import gzip
import re
import struct
from pathlib import Path

import pytest
from prose import TEXT, rows_of

from mwe_align.formats.reading import INDEX_SIGNATURE

SAMPLE = Path(__file__).parents[2] / "data" / "sample.txt"


@pytest.fixture
def run(mwe):
    return lambda command, *arguments, **rest: mwe(command, *arguments, "--min-count", 3, **rest)


def facts(result):
    return dict(
        re.split(r"  +", line, maxsplit=1) for line in result.stdout.partition("\n\n")[0].splitlines()
    )


@pytest.mark.parametrize("flags", [[], ["--no-repair"], ["--method", "ngram"], ["--lang", "xx"]])
def test_every_row_has_the_same_numbers_in_all_three_commands(run, flags):
    for rank, row in enumerate(rows_of(run("extract", SAMPLE, *flags)), 1):
        lines = rows_of(run("concordance", row["expression"], SAMPLE, *flags))
        assert (len(lines), sum(bool(line["filler"]) for line in lines)) == (
            int(row["count"]),
            int(row["gapped"]),
        )
        told = facts(run("explain", row["pattern"], SAMPLE, *flags))
        assert (told["count"].split()[0], told["rank"].split()[0]) == (row["count"], str(rank))
        assert all(
            told[name] == row[name] for name in ("expression", "gapped", "score", "tmi", "me", "rankratio")
        )


@pytest.mark.parametrize(
    "typed", ["took into account", "take ... into account", "Taking * into account", "take sth into account"]
)
def test_explain(run, save, typed):
    result = run("explain", typed, save("a.txt", TEXT), save("b.txt", "Nothing here."))
    assert facts(result)["pattern"] == "take … into account"
    for part in "2  2 words", "1  the rising costs", "Spread over 1 of 2 files", "Star alignment of 3":
        assert part in result.stdout


@pytest.mark.parametrize(
    ("typed", "count", "reason"),
    [
        ("harbour board", 1, "under --min-count 3"),
        ("the board", 3, "is not bound enough to act as one word"),
        ("into account", 3, "fragment of “take … into account”"),
        ("purple cow", 0, "no word with the lemma “purple”"),
    ],
)
def test_explain_says_why_an_expression_is_not_listed(run, typed, count, reason):
    told = facts(run("explain", typed, "-", stdin=TEXT))
    assert told["count"].startswith(f"{count} ") and reason in told["not listed"]


@pytest.mark.parametrize(
    ("order", "lines"),
    [("position", [2, 5, 9]), ("left", [5, 2, 9]), ("right", [5, 9, 2]), ("filler", [5, 2, 9])],
)
def test_concordance(run, order, lines):
    rows = rows_of(run("concordance", "take into account", "-", "--sort", order, stdin=TEXT))
    assert [int(row["line"]) for row in rows] == lines
    (row,) = (row for row in rows if row["line"] == "2")
    assert (row["file"], row["left"], row["match"]) == (
        "stdin",
        "Its members must",
        "take [the rising costs] into account",
    )


def test_a_concordance_table_is_aligned(run):
    lines = run("concordance", "interest rate", "-", "--format", "table", stdin=TEXT).stdout.splitlines()
    assert len(lines) == 3 and len({line.index("interest rate") for line in lines}) == 1


def test_an_index_stands_for_its_corpus(mwe, run, save, tmp_path):
    corpus, index, lexicon = save("a.txt", TEXT), tmp_path / "a.mwi", save("lexicon", "interest rate")
    mwe("index", corpus, "-o", index)
    commands = [["extract"], ["explain", "café owner"], ["concordance", "café owner"]]
    expected = [run(*command, corpus).stdout for command in commands], mwe("annotate", lexicon, corpus).stdout
    both = run("extract", corpus, SAMPLE).stdout
    corpus.unlink()
    assert (
        [run(*command, index).stdout for command in commands],
        mwe("annotate", lexicon, index).stdout,
    ) == expected
    assert run("extract", save("a.mwi.gz", gzip.compress(index.read_bytes())), SAMPLE).stdout == both


def test_an_index_of_version_1_opens(run):
    stored = Path(__file__).parents[1] / "stored" / "version-1.mwi"
    assert [row["line"] for row in rows_of(run("concordance", "take into account", stored))] == [
        "2",
        "5",
        "9",
    ]


def test_a_damaged_or_later_index(mwe, save, tmp_path):
    mwe("index", "-", "-o", tmp_path / "a.mwi", stdin=TEXT)
    whole = (tmp_path / "a.mwi").read_bytes()
    for content in whole[:20], whole[:-9], whole.replace(b"harbour", b"harbouR"):
        assert "make it again" in mwe("extract", save("b.mwi", content), code=1).stderr
    later = INDEX_SIGNATURE + struct.pack("<I", 3) + whole[len(INDEX_SIGNATURE) + 4 :]
    assert "upgrade" in mwe("extract", save("b.mwi", later), code=1).stderr
