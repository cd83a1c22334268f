import csv
import io
import json
import logging
import os
import pty
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest
from prose import COUNTS, SENTENCES, TEXT, counts_of, rows_of

import mwe_align
from mwe_align.base.settings import KINDS, MEASURES

SAMPLE = Path(__file__).parents[2] / "data" / "sample.txt"
COLUMNS = "expression pattern kind count gapped score tmi me rankratio example reordered".split()


@pytest.fixture
def sample(mwe):
    return lambda *flags, **rest: mwe("extract", SAMPLE, "--min-count", 3, *flags, **rest)


def test_the_columns_and_counts_of_a_known_corpus(mwe):
    result = mwe("extract", "-", "--min-count", 3, stdin=TEXT)
    assert result.stdout.partition("\n")[0].split("\t") == COLUMNS
    assert COUNTS.items() <= counts_of(result).items()
    assert f"mwe-align {mwe_align.__version__} lang=en" in result.stderr and "min-count=3" in result.stderr


def test_the_sample_reads_as_a_dictionary_would_print_it(sample):
    rows = {row["expression"]: (row["pattern"], row["kind"]) for row in rows_of(sample())}
    assert rows["make a decision"] == ("make … decision", "verb-object")
    assert rows["United States"] == ("unite state", "name")
    assert rows["according to"] == ("accord to", "prepositional")
    assert rows["city council"] == ("city council", "noun")


def test_csv_jsonl_and_python_hold_the_same_rows(sample, tmp_path):
    rows = rows_of(sample())
    assert list(csv.DictReader(io.StringIO(sample("--format", "csv").stdout))) == rows
    sample("-o", tmp_path / "rows.JSONL")
    stored = list(map(json.loads, (tmp_path / "rows.JSONL").read_text("utf-8").splitlines()))
    assert [(row["expression"], row["score"]) for row in stored] == [
        (row["expression"], float(row["score"])) for row in rows
    ]
    entries = mwe_align.extract(iter(SAMPLE.read_text("utf-8").splitlines()), min_count=3)
    for entry, row in zip(entries, stored, strict=True):
        assert {name: asdict(entry)[name] for name in COLUMNS} == {
            name: pytest.approx(value, rel=1e-5) if isinstance(value, float) else value
            for name, value in row.items()
        }


def test_a_terminal_gets_a_table():
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "mwe_align", "extract", SAMPLE, "--min-count", "3", "--top", "3", "-q"]
    subprocess.run(command, stdout=terminal, check=True)
    os.close(terminal)
    header, *lines = os.read(screen, 10_000).decode().splitlines()
    assert header.split()[:3] == ["#", "expression", "kind"] and len(lines) == 3
    assert all(
        line[header.index("kind") - 2 :].startswith(tuple(f"  {kind}" for kind in KINDS)) for line in lines
    )


@pytest.mark.parametrize("measure", [each for each in MEASURES if each != "keyness"])
def test_rows_come_best_first(sample, measure):
    values = [
        float(row["count" if measure == "frequency" else measure])
        for row in rows_of(sample("--rank-by", measure))
    ]
    assert values == sorted(values, reverse=True) and len(set(values)) > 3


def test_filters_keep_the_order(sample):
    rows = rows_of(sample())
    assert rows_of(sample("--top", 5)) == rows[:5]
    assert rows_of(sample("--kind", "noun,name")) == [row for row in rows if row["kind"] in ("noun", "name")]
    gappy = rows_of(sample("--gappy"))
    assert gappy == [row for row in rows if row in gappy] and all(int(row["gapped"]) for row in gappy)
    assert {row["kind"] for row in rows_of(sample("--terms", "--top", 3))} <= {"noun", "name"}


def test_the_papers_switches(sample):
    default = counts_of(sample(), "pattern")
    ngrams = rows_of(sample("--method", "ngram"))
    assert ngrams and not any(int(row["gapped"]) or "…" in row["pattern"] for row in ngrams)
    aligned = {row["pattern"] for row in rows_of(sample("--kind", "noun,name,verb-preposition"))}
    unpruned = counts_of(sample("--unpruned"), "pattern")
    assert unpruned.keys() > aligned and unpruned.keys() - default.keys()
    assert counts_of(sample("--exhaustive"), "pattern").items() >= default.items()
    narrower = counts_of(sample("--max-gap", 2), "pattern")
    assert (narrower["take … into account"], default["take … into account"]) == (4, 9)
    assert {
        len(each.replace("…", "").split()) for each in counts_of(sample("--max-length", 2), "pattern")
    } == {2}
    assert "city council" not in counts_of(sample("--min-score", 40), "pattern")


def test_the_words_that_may_not_stand_at_an_edge(sample, tmp_path):
    (tmp_path / "words").write_text("# lemmas and tags\nCity, VERB\n")
    first_words = {
        pattern.split()[0] for pattern in counts_of(sample("--never-first", tmp_path / "words"), "pattern")
    }
    assert "flood" in first_words and not first_words & {"city", "take"}


def test_chunks_and_threads_change_no_byte(sample, monkeypatch):
    expected = sample("--jobs", 1).stdout
    monkeypatch.setattr("mwe_align.extraction.index.RANGE_WORDS", 50)
    monkeypatch.setattr("mwe_align.extraction.driver.scoring._ROWS_AT_ONCE", 3)
    monkeypatch.setattr("mwe_align.extraction.driver.ranking._LEAST_BATCH", 1)
    assert sample("--jobs", 3).stdout == expected


def test_a_part_that_opens_with_a_possessive_is_counted_at_each_of_them(mwe):
    lines = "Why did Kim lose {0} temper?\nLose {0} temper now.\nWe like {0} temper.\n"
    result = mwe("extract", "-", stdin="".join(map(lines.format, "his her their our my your".split())))
    (row,) = (each for each in rows_of(result) if each["pattern"] == "like one's temper")
    # `one's temper` occurs 18 times, and the other two parts 6 times, in 84 words.
    assert float(row["me"]) == pytest.approx(6 / 84 * 6 / 10, rel=1e-5)


def test_a_sentence_that_is_repeated_more_often_than_16_bits_count(mwe):
    result = mwe("extract", "-", stdin="We drink red wine.\n" * 70_000 + "Red wine stains.\n")
    assert counts_of(result, "pattern")["red wine"] == 70_001


def test_keyness_is_a_ratio_of_smoothed_rates(sample, tmp_path):
    (tmp_path / "other.txt").write_text("the city council met\n")
    result = sample("--reference", tmp_path / "other.txt", "--rank-by", "keyness")
    words = int(result.stderr.split()[-2].replace(",", ""))
    first, *_, last = rows_of(result)
    assert float(first["keyness"]) == pytest.approx(1e6 * int(first["count"]) / words + 1, rel=1e-5)
    assert last["expression"] == "city council" and float(last["keyness"]) < 1
    assert "needs --reference" in sample("--rank-by", "keyness", code=2).stderr


def test_a_glossary_marks_the_new_rows(sample, tmp_path):
    (tmp_path / "known.txt").write_text("City Councils\ntook into account\nnever seen\n")
    rows = rows_of(sample("--known", tmp_path / "known.txt"))
    assert {row["expression"] for row in rows if row["new"] == "no"} == {
        "city council",
        "take … into account",
    }


def test_the_default_list_is_the_start_of_the_whole_one(mwe):
    usual, every = mwe("extract", SAMPLE), mwe("extract", SAMPLE, "--keep-all")
    rows, end = rows_of(every), len(rows_of(usual))
    assert rows[:end] == rows_of(usual) and float(rows[end - 1]["score"]) >= 1 > float(rows[end]["score"])
    assert "--keep-all" in usual.stderr and "--keep-all" not in every.stderr
    assert rows_of(mwe("extract", SAMPLE, "--top", end + 5)) == rows[: end + 5]
    assert len(rows_of(mwe("extract", SAMPLE, "--rank-by", "pmi"))) == len(rows)
    last = rows[-1]["expression"]
    assert "below the cut" in mwe("explain", last, SAMPLE).stdout
    assert "not listed" not in mwe("explain", last, SAMPLE, "--keep-all").stdout


def test_a_known_row_is_listed_however_unlikely():
    corpus = mwe_align.read_corpus(SAMPLE)
    last = mwe_align.extract(corpus, keep_all=True)[-1]
    assert last.pattern in [entry.pattern for entry in mwe_align.extract(corpus, known=[last])]


@pytest.mark.parametrize(("words", "least"), [(4_996, 2), (49_996, 2), (50_000, 3), (400_000, 5)])
def test_the_minimum_count_follows_the_corpus(mwe, words, least):
    result = mwe("extract", "-", "--keep-all", stdin="Red wine is good.\n" * (words // 4))
    assert f"occur {least} times or more in {words:,} words" in result.stderr
    assert ("too few for statistics" in result.stderr) == (words < 5_000)


def test_an_empty_list_suggests_a_lower_count(mwe):
    result = mwe("extract", "-", "--min-count", 5, stdin=TEXT)
    assert not rows_of(result) and "lower --min-count" in result.stderr


def test_a_formula_stays_text_in_csv(mwe):
    text = "".join(f"=SUM(A{number}) red wine\n" for number in range(3))
    (row,) = csv.DictReader(
        io.StringIO(mwe("extract", "-", "--min-count", 3, "--format", "csv", stdin=text).stdout)
    )
    assert row["example"].startswith("'=SUM(A")


@pytest.mark.parametrize(
    ("texts", "options"),
    [
        ([], {}),
        (["a", 1], {}),
        (SENTENCES, {"max_gap": 8}),
        (SENTENCES, {"kind": "verb"}),
        (SENTENCES, {"jobs": 0}),
    ],
)
def test_python_raises_input_error(texts, options):
    with pytest.raises(mwe_align.InputError):
        mwe_align.extract(texts, **options)


def test_python_sends_notices_to_the_logger(caplog):
    with caplog.at_level(logging.INFO, "mwe_align"):
        assert mwe_align.extract("One short string.") == []
    assert "try more text" in caplog.text


def test_align_draws_an_lcs_and_a_star(mwe):
    assert mwe("align", "cats eat fish", "cats never eat", "--method", "lcs").stdout.startswith(
        "length 2: cat … eat"
    )
    drawing = mwe("align", "take it into account", "take old debts into account", "took into account").stdout
    assert drawing.splitlines()[0].endswith(": take … into account")
    assert len({line.index("into") for line in drawing.splitlines()[1:]}) == 1
    assert "two sentences" in mwe("align", "one", code=2).stderr
