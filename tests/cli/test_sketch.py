import math
from pathlib import Path

import pandas as pd
import pytest
from prose import rows_of

from mwe_align import InputError, extract, read_corpus, sketch
from mwe_align.text.analysis.language import language_of

SAMPLE = Path(__file__).parents[2] / "data" / "sample.txt"
TEXT = """\
They drink strong tea. We drink strong tea too. She sells strong coffee. It was a strong argument.
He built a powerful engine. They want powerful engines. That is a powerful argument.
The plan failed. We like the plan. They have a good plan. They plan a trip.
"""


@pytest.fixture
def run(mwe):
    return lambda *arguments, text=TEXT, code=0: mwe(
        "sketch", arguments[0], "-", *arguments[1:], stdin=text, code=code
    )


@pytest.mark.parametrize("word", ["strong", "stronger"])
def test_an_adjective_has_its_degrees(run, word):
    drinkers = "We", "They", "You", "Cats", "Dogs"
    text = "".join(f"{who} drink strong tea. {who} want stronger coffee.\n" for who in drinkers)
    rows = rows_of(run(word, text=text + "It is the strongest tea."))
    counts = {(row["relation"], row["collocate"]): row["count"] for row in rows}
    assert (counts["modifies", "tea"], counts["modifies", "coffee"]) == ("6", "5")
    assert any(relation == "expression" and "stronger coffee" in text for relation, text in counts)


def test_the_plain_degree_of_english_adjectives():
    plain = "big happy true fine small free late good bad honest latter other proper modest further".split()
    given = "biggest happier truest finer smaller freer latest best worse".split() + plain[9:]
    assert list(map(language_of("en").plain_degree, given)) == plain


def test_a_pipe_gets_rows_ranked_by_logdice(run):
    rows = rows_of(run("STRONG"))
    assert list(rows[0]) == ["relation", "collocate", "count", "logdice", "example"]
    assert [(row["collocate"], row["count"]) for row in rows] == [
        ("tea", "2"),
        ("coffee", "1"),
        ("argument", "1"),
    ]
    for row, frequency in zip(rows, (2, 1, 2), strict=True):
        assert float(row["logdice"]) == pytest.approx(
            14 + math.log2(2 * int(row["count"]) / (4 + frequency)), 1e-5
        )
        assert f"strong {row['collocate']}" in row["example"]
    assert len(rows_of(run("strong", "--min-count", 2))) == 2 and len(rows_of(run("strong", "--top", 1))) == 1


def test_pos_picks_the_part_of_speech(run):
    result = run("plan")
    assert "--pos verb" in result.stderr and ("object of", "like") in [
        tuple(row.values())[:2] for row in rows_of(result)
    ]
    for name in "verb", "V":
        assert [tuple(row.values())[:2] for row in rows_of(run("plan", "--pos", name))] == [
            ("object", "trip")
        ]


def test_versus_shows_what_two_words_share(run, monkeypatch):
    rows = rows_of(run("strong", "--versus", "powerful"))
    assert [(row["collocate"], row["count"], row["versus_count"]) for row in rows] == [
        ("tea", "2", "0"),
        ("coffee", "1", "0"),
        ("argument", "1", "1"),
        ("engine", "0", "2"),
    ]
    assert rows[0]["versus_logdice"] == rows[-1]["logdice"] == ""
    monkeypatch.setenv("COLUMNS", "100")
    heading = run("strong", "--versus", "powerful", "--format", "table").stdout.splitlines()[2]
    assert heading.split("    ") == ["modifies: mostly strong", "modifies: both", "modifies: mostly powerful"]


@pytest.mark.parametrize(("width", "on_one_line"), [(120, True), (24, False)])
def test_a_screen_gets_groups_side_by_side(run, monkeypatch, width, on_one_line):
    monkeypatch.setenv("COLUMNS", str(width))
    title, *lines = run("plan", "--format", "table").stdout.splitlines()
    assert title == "plan (noun, 3 times)" and max(map(len, lines)) <= width
    assert any("object of" in line and "modifier" in line for line in lines) == on_one_line


def test_expressions_are_those_of_extract():
    corpus = read_corpus(SAMPLE)
    listed = {entry.expression: entry for entry in extract(corpus, min_count=3, rank_by="logdice")}
    for word, expected in ("accounts", "take … into account"), ("council", "city council"):
        rows = [row for row in sketch(word, corpus, min_count=3) if row.relation == "expression"]
        assert expected in [row.collocate for row in rows]
        for row in rows:
            assert (row.count, row.logdice) == (listed[row.collocate].count, listed[row.collocate].logdice)


def test_frames_that_hold_the_word():
    texts = [
        f"The court fined the {who} and sent the papers to the judge."
        for who in "cook,old man,firm,new bank,poor boy,owner".split(",")
    ]
    (frame,) = extract(texts, frames=True)
    found = [(row.collocate, row.count) for row in sketch("court", texts) if row.relation == "frame"]
    assert found == [(frame.expression, frame.count)]


def test_the_library_gives_the_same_rows(run, tmp_path):
    result = sketch("strong", TEXT.splitlines())
    assert list(pd.DataFrame(result)["collocate"]) == ["tea", "coffee", "argument"]
    result.save(tmp_path / "sketch.tsv")
    assert (tmp_path / "sketch.tsv").read_text("utf-8") == run("strong").stdout
    with pytest.raises(InputError, match="give it first"):
        sketch(TEXT.splitlines(), "strong")


def test_an_index_and_any_jobs_give_the_same_bytes(mwe, tmp_path):
    mwe("index", SAMPLE, "-o", index := tmp_path / "sample.mwi")
    expected = mwe("sketch", "take", SAMPLE, "--jobs", 1).stdout
    assert expected.count("\n") > 4 and mwe("sketch", "take", index, "--jobs", 2).stdout == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["zebra"], "no word of the corpus"),
        (["strong tea"], "give one word"),
        ([""], "no word of the corpus"),
        (["the"], "no noun, verb"),
        (["tea", "--pos", "verb"], "never a verb"),
        (["tea", "--versus", "strong"], "never a noun"),
        (["tea", "--lang", "xx"], "needs parts of speech"),
    ],
)
def test_bad_input_gets_one_line(run, arguments, cause):
    result = run(*arguments, "-q", code=1)
    assert cause in result.stderr and result.stderr.count("\n") == 1 and not result.stdout


def test_a_folder_is_read_without_its_sketches(mwe, save, tmp_path):
    save("text.txt", TEXT)
    for name in "a.tsv", "b.csv", "c.jsonl", "d.html":
        mwe("sketch", "strong", tmp_path, "-o", tmp_path / name)
    assert mwe("sketch", "strong", tmp_path).stdout == (tmp_path / "a.tsv").read_text("utf-8")


def test_a_row_of_the_page_opens_its_examples(run, browser, tmp_path):
    run("strong", "-o", path := tmp_path / "sketch.html", text=TEXT + "<img src=x> Have a strong drink & go.")
    page = browser.new_page(viewport={"width": 390, "height": 700})
    page.goto(path.as_uri())
    assert not page.get_by_text("<img src=x>").is_visible()
    page.click("summary >> text=drink")
    assert page.locator("details[open] mark").all_inner_texts() == ["strong", "drink"]
    assert "Have a strong drink & go." in page.inner_text("details[open]") and not page.locator("img").count()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
