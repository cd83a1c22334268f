"""`--reference` and `--range`."""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from prose import SENTENCES, TEXT, rows_of
from pytest import approx
from scipy.stats import power_divergence

from mwe_align import concordance, explain, extract, read_corpus
from mwe_align.extraction.ranking import dispersion
from mwe_align.extraction.ranking.keyness import keyness_columns

SAMPLE = Path(__file__).parents[3] / "data" / "sample.txt"


def columns(count, size, reference_count, reference_size):
    found = keyness_columns(np.array([count]), size, np.array([reference_count]), reference_size)
    return {name: column[0] for name, column in found.items()}


@pytest.mark.parametrize(
    ("counts", "loglik"),
    [  # the results of Paul Rayson's calculator at UCREL, as the CLiC project records them
        ((540, 116_000, 7525, 5_451_382), 534.64),
        ((29, 116_000, 504, 5_451_382), 20.50),
        ((16, 116_000, 650, 5_451_382), 0.32),
        ((540, 116_000, 0, 5_451_382), 4180.78),
        ((7, 10_000, 0, 100_000), 33.57),
        ((10, 150, 10, 150), 0),
    ],
)
def test_log_likelihood_is_that_of_the_ucrel_calculator(counts, loglik):
    assert columns(*counts)["keyness_loglik"] == approx(loglik, abs=0.005)


def test_log_likelihood_is_scipys_g_test():
    for count, other, size, other_size in np.random.default_rng(0).integers(1, 10**5, (50, 4)).tolist():
        expected = np.array([size, other_size]) * (count + other) / (size + other_size)
        oracle = power_divergence([count, other], expected, lambda_="log-likelihood").statistic
        assert columns(count, size, other, other_size)["keyness_loglik"] == approx(oracle)


@pytest.mark.parametrize(
    ("reference_count", "ratio"), [(80, 0), (40, 1), (10, 3), (320, -2), (0, np.log2(160))]
)
def test_each_point_of_log_ratio_is_a_doubling(reference_count, ratio):
    assert columns(8, 1000, reference_count, 10_000)["log_ratio"] == approx(ratio)


def test_the_new_columns_follow_the_released_ones(mwe, save):
    corpus, other = (
        save("a.txt", TEXT),
        save("b.txt", "The interest rate fell.\nSo did a second interest rate."),
    )
    flags = "--min-count", 3, "--reference", other, "--known", save("k.txt", "interest rate"), "--range"
    result = mwe("extract", corpus, *flags)
    row = next(row for row in rows_of(result) if row["expression"] == "interest rate")
    assert list(row)[9:] == [
        *("example", "keyness", "new", "reordered", "reference_count", "per_million"),
        *("reference_per_million", "keyness_loglik", "log_ratio", "range"),
    ]
    assert (row["reference_count"], row["reference_per_million"]) == ("2", "200000")
    assert float(row["log_ratio"]) == approx(np.log2(float(row["per_million"]) / 200_000), rel=1e-4)
    assert "reference=b.txt" in result.stderr and "k.txt" in result.stderr.partition("known=")[2]
    assert "one document" in result.stderr


def test_ranking_by_log_likelihood_puts_the_underused_last():
    entries = extract(SENTENCES, min_count=3, reference=["interest rate"] * 50, rank_by="keyness_loglik")
    assert entries[-1].expression == "interest rate"
    assert entries[-1].keyness_loglik > entries[0].keyness_loglik >= entries[1].keyness_loglik


@pytest.mark.parametrize("part_tokens", [7, 60, 300_000])
@pytest.mark.parametrize("settings", [{}, {"bundles": True}, {"min_length": 1}], ids=str)
def test_range_is_the_number_of_files_in_the_concordance(save, monkeypatch, part_tokens, settings):
    monkeypatch.setattr(dispersion, "_PART_TOKENS", part_tokens)
    texts = [SENTENCES[:5], SENTENCES[5:6], ["."], SENTENCES[6:], SENTENCES[:2] * 2]
    corpus = read_corpus([save(f"{at}.txt", "\n".join(text)) for at, text in enumerate(texts)])
    entries = extract(corpus, min_count=3, range=True, **settings)
    assert len({entry.range for entry in entries}) > 1
    for entry in entries:
        lines = concordance(entry.pattern, corpus, min_count=3, **settings)
        assert entry.range == len({line.file for line in lines}), entry.expression


def test_a_row_of_a_table_is_a_document(mwe, save, tmp_path):
    texts = ["Red wine.\nMore red wine.", "", "No red wine!", "Red wine.\nMore red wine.", "Cold tea. " * 5]
    table = save("rows.jsonl", "".join(json.dumps({"text": text}) + "\n" for text in texts))
    mwe("index", table, "--text-field", "text", "-o", index := tmp_path / "rows.mwi")
    for corpus in (table, "--text-field", "text"), (index,):
        rows = rows_of(mwe("extract", *corpus, "--range", "--min-count", 5))
        assert {row["pattern"]: row["range"] for row in rows} == {"red wine": "3", "cold tea": "1"}
    assert [(entry.pattern, entry.range) for entry in extract(texts, min_count=5, min_range=2)] == [
        ("red wine", 3)
    ]
    assert "--min-range 2" in explain("cold tea", texts, min_range=2).reason


def test_a_paragraph_of_a_document_is_none(mwe, save):
    page = save("page.html", "<html><body>" + "<p>We like red wine.</p>" * 5)
    assert {row["range"] for row in rows_of(mwe("extract", page, "--range"))} == {"1"}


def test_a_long_file_is_one_document(save):
    corpus = read_corpus(save("long.txt", "They drank red wine.\n" * 120_000), save("short.txt", "Red wine."))
    assert len(corpus._corpus.passages) > 2
    ranges = defaultdict(set)
    for entry in extract(corpus, bundles=True, range=True):
        ranges[entry.range].add(entry.pattern)
    assert ranges.keys() == {1, 2} and ranges[2] == {"red wine"}
