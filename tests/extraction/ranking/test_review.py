"""The column `status`, as the report's download has it."""

import json
from pathlib import Path

import pytest
from prose import TEXT, rows_of

from mwe_align import Annotator, explain, extract, read_corpus

SAMPLE = Path(__file__).parents[3] / "data" / "sample.txt"
DECISIONS = {"interest rate": "accepted", "café owner": "rejected", "long-term debt": ""}


def table(decisions, separator="\t", end="\n"):
    return "".join(
        f"{one}{separator}{other}{end}" for one, other in {"expression": "status", **decisions}.items()
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("review.tsv", table(DECISIONS)),
        ("review.csv", "\ufeffMy review\r\n\r\n" + table(DECISIONS, ";", "\r\n").title()),
        ("joined.tsv", table({"café owner": "accepted"}) + table(DECISIONS)),
        ("review.jsonl", "\n".join(json.dumps({"expression": e, "status": s}) for e, s in DECISIONS.items())),
    ],
)
def test_rejected_rows_are_left_out(mwe, save, name, content):
    review = save(name, content)
    joined = mwe("annotate", review, "-", "--format", "joined", stdin=TEXT).stdout
    assert "interest_rate" in joined and "term_debt" in joined and "café_owner" not in joined
    assert not Annotator(review).find("A café owner came.")
    rows = rows_of(mwe("extract", "-", "--min-count", 3, "--known", review, stdin=TEXT))
    is_new = {row["expression"]: row["new"] for row in rows}
    assert is_new.pop("interest rate") == "no" and set(is_new.values()) == {"yes"}
    assert "long-term debt" in is_new and "café owner" not in is_new
    assert "rejected" in explain("café owner", [TEXT], min_count=3, known=review).reason


def test_another_tools_status_changes_nothing(mwe, save):
    review = save("terms.tsv", table({"interest rate": "approved", "café owner": ""}))
    result = mwe("extract", "-", "--min-count", 3, "--known", review, stdin=TEXT)
    assert {row["expression"] for row in rows_of(result) if row["new"] == "no"} == {
        "interest rate",
        "café owner",
    }
    assert "'approved'" in result.stderr


def test_a_decision_holds_for_just_its_row(mwe, save):
    header, *lines = mwe("extract", SAMPLE, "--keep-all").stdout.splitlines()
    review = save(
        "review.tsv", "\n".join([f"{header}\tstatus", *(f"{line}\trejected" for line in lines[::2])])
    )
    rows = rows_of(mwe("extract", SAMPLE, "--keep-all", "--known", review))
    assert {row["pattern"] for row in rows} == {line.split("\t")[1] for line in lines[1::2]}


def test_a_rejected_frame_is_left_out(save):
    texts = [f"It is not only {one} but also {one}ish." for one in "red blue green cold warm old".split()]
    first, *rest = extract(texts, frames=True)
    review = save(
        "review.tsv", f"expression\tpattern\tstatus\n{first.expression}\t{first.pattern}\trejected\n"
    )
    assert [each.pattern for each in extract(texts, frames=True, known=review)] == [
        each.pattern for each in rest
    ]


@pytest.mark.parametrize("with_accepted", [True, False])
def test_200_decisions_improve_the_next_500_rows(shared, save, with_accepted):
    corpus = read_corpus(shared / "data/terms/wind.txt")
    gold = {
        line.split("\t")[0].lower() for line in (shared / "yardstick/gold-wind.tsv").open(encoding="utf-8")
    }
    first = [entry.expression for entry in extract(corpus, min_count=2)]
    decisions = {
        each: "accepted" * with_accepted if each.lower() in gold else "rejected" for each in first[:200]
    }
    entries = extract(corpus, min_count=2, known=save("review.tsv", table(decisions)))
    second = [entry.expression for entry in entries if entry.expression not in decisions]
    before, after = (sum(each.lower() in gold for each in rows) for rows in (first[200:700], second[:500]))
    assert after > 1.25 * before > 0


def test_an_empty_glossary_knows_nothing():
    assert {row.new for row in extract([TEXT], min_count=3, known=[])} == {True}
