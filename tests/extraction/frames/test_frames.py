"""Frames: how they are mined, typed, explained and marked."""

import re
from itertools import product

import pytest
from prose import rows_of

from mwe_align import Annotator, concordance, explain, extract, write_lexicon

USERS, FILES = ["Ann", "Bob Lee", "Cem", "the new admin"], ["notes", "old tax records", "photos"]
LOG = [
    f"User {user} failed to open {file}, after {tries} attempts on the backup server."
    for tries, (user, file) in enumerate(product(USERS, FILES), 2)
]
TEMPLATE = "User […] failed to open […] after […] attempts on the backup server"


def test_a_template_is_one_row_whatever_the_limits_of_an_expression(mwe, monkeypatch):
    result = mwe("extract", "-", "--frames", "--max-gap", 0, "--max-length", 2, stdin="\n".join(LOG))
    (row,) = rows_of(result)
    assert (row["expression"], row["kind"], row["count"], row["gapped"]) == (TEMPLATE, "frame", "12", "12")
    assert row["pattern"] == "user […] fail to open […] after […] attempt on the backup server"
    monkeypatch.setattr("mwe_align.extraction.index.RANGE_WORDS", 20)
    assert mwe("extract", "-", "--frames", "--jobs", 2, stdin="\n".join(LOG)).stdout == result.stdout


def test_the_odd_sentence_makes_no_second_frame():
    odd = [line.replace("backup", "mail") for line in LOG[:2]]
    assert [(entry.expression, entry.count) for entry in extract(LOG + odd, frames=True)] == [(TEMPLATE, 12)]


def test_identical_sentences_have_no_frame(mwe):
    result = mwe("extract", "-", "--frames", stdin=f"{LOG[0]}\n" * 9)
    assert not rows_of(result) and "no frame occurs 2 times" in result.stderr


@pytest.mark.parametrize("typed", [TEMPLATE, TEMPLATE.replace("…", "...")])
def test_a_frame_is_explained_with_each_slots_fillers(typed):
    found = explain(typed, LOG)
    assert (found.kind, found.count, found.rank, found.fillers["the new admin"]) == ("frame", 12, 1, 3)
    assert re.search(r"Fillers of open \[…\] after\n  4  notes\n  4  old tax records\n", str(found))
    assert (
        concordance(typed, LOG)[1].match
        == "User [Ann] failed to open [old tax records,] after [3] attempts on the backup server"
    )


def test_a_frame_that_is_not_listed_is_counted():
    found = explain("failed [...] server", LOG)
    assert (found.count, found.rank) == (12, None) and "frame" in found.reason


def test_a_frame_is_marked_across_commas_but_not_across_sentences():
    annotator = Annotator(["not only [...] but also"])
    assert (
        annotator.join("It is not only small, dark and cold, but also wet.")
        == "It is not_only small, dark and cold, but_also wet."
    )
    assert not annotator.find("It is not only small. But also wet.") and not annotator.find(
        "Not only but also."
    )


@pytest.mark.parametrize(("size", "found"), [(30, 1), (31, 0)])
def test_a_lexicon_allows_a_frame_of_thirty_words(size, found):
    words = [f"w{letter}{other}x" for letter, other in product("bcdfgh", repeat=2)][:size]
    entry, text = (" ".join([*words[:9], slot, *words[9:]]) for slot in ("[...]", "some words"))
    assert len(Annotator([entry, "red wine"]).find(text)) == found


def test_mined_frames_are_a_lexicon_and_a_report(mwe, tmp_path):
    entries = extract(LOG, frames=True)
    write_lexicon(entries, tmp_path / "frames.tsv")
    assert "12 times" in mwe("annotate", tmp_path / "frames.tsv", "-", stdin="\n".join(LOG)).stderr
    write_lexicon(entries, tmp_path / "own.html", corpus=LOG)
    mwe("extract", "-", "--frames", "-o", tmp_path / "command.html", stdin="\n".join(LOG))
    for name in "own.html", "command.html":
        assert '["old tax records",4]' in (tmp_path / name).read_text("utf-8")


def test_frames_have_a_keyness():
    (entry,) = extract(LOG, frames=True, reference=LOG[:6] + ["Nothing happened."] * 50)
    assert 1 < entry.keyness < 3


@pytest.mark.parametrize("flags", ["--frames --terms", "--frames --rank-by loglik", "--kind frame"])
def test_flags_that_do_not_fit_are_refused(mwe, flags):
    assert "--frames" in mwe("extract", "-", *flags.split(), stdin=LOG[0], code=2).stderr
