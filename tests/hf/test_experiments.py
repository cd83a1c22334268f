"""The measures and the runner behind the figures in docs/explanation/biocopy-experiments.md."""

import importlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def script(monkeypatch):
    pytest.importorskip("rouge_score", reason="needs the extra dev")
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "bin/experiments")
    return importlib.import_module("biocopy")


@pytest.fixture
def tasks(script):
    return importlib.import_module("biocopy_tasks")


def test_triples_and_entities_by_length(tasks):
    row = {
        "source": "Ada Byron left New York City for Ohio",
        "target": "Ada Byron; Ohio; lived | Ada Byron; New York City; lived",
        "output": "Ada  Byron ; Ohio; lived | Ada Byron; New City; lived | Ohio",
    }
    assert tasks.count_triples(row) == [2, 5, 1, 3, 0, 1, 0, 1, 1, 1]


def test_rouge_counts_chinese_characters(tasks):
    scores = tasks.count_rouge({"target": "基础建设", "output": "建设基础"})[::2]
    assert scores == pytest.approx([1, 2 / 3, 1 / 2, 0.2 + 0.4 * 2 / 3 + 0.4 / 2])


def test_intervals_are_paired_and_cover_the_seeds(script):
    right = np.random.default_rng(0).integers(0, 2, (3, 50))
    counts = np.stack([right, np.ones_like(right)], 2)
    figures = script.percentages(counts)[:, 0]
    assert figures[0] == pytest.approx(100 * right.mean()) and figures.std() > 1
    assert script.percentages(counts + np.array([0.1, 0]))[:, 0] - figures == pytest.approx(10)
    counts[..., 0] = [[0], [0], [1]]  # only the seeds differ
    assert set(script.percentages(counts)[:, 0].round()) == {0, 33, 67, 100}


def test_no_test_row_is_trained_on(tasks, shared):
    for make in tasks.relations, tasks.titles:
        sources = {
            name: {row["source"] for row in rows} for name, rows in make(shared / "data/pairs").rows.items()
        }
        assert len(sources["test"]) >= 300
        assert sources["test"].isdisjoint(sources["train"] | sources["validation"])
        assert sources["validation"].isdisjoint(sources["train"])


def test_a_short_run_prints_every_system(script, tasks, shared, mwe, tmp_path, monkeypatch, capsys):
    def run_here(output, *arguments):
        mwe(*arguments, "-j1", "-o", output)
        return output

    monkeypatch.setattr(script, "mwe", run_here)
    titles = tasks.titles(shared / "data/pairs")
    stages = {name: f"{flags} --max-steps 1 --max-target-length 4" for name, flags in titles.stages.items()}
    short = replace(
        titles, rows={name: rows[:4] for name, rows in titles.rows.items()}, stages=stages, seeds=1
    )
    script.conduct("titles", short, tmp_path, 1)
    printed = capsys.readouterr().out
    assert [printed.count(f"\n| {name} |") for name in ("floor", "plain", *script.RULES)] == [3, 2, 3, 3, 3]
    with pytest.raises(SystemExit, match="other settings"):
        script.conduct("titles", replace(short, labels=""), tmp_path, 1)
