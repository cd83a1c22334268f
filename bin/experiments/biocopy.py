#!/usr/bin/env python3
"""Runs the experiments with text generators, through `mwe train` and `mwe generate`.

    python bin/experiments/biocopy.py PAIRS_FOLDER WORK_FOLDER [EXPERIMENT ...]

PAIRS_FOLDER is `data/pairs` of the real data. With no name, all the experiments run. What is in WORK_FOLDER
is not made again, so a stopped run resumes. The tables go to stdout. Needs the extras `dev` and `model`.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import transformers
from biocopy_tasks import EXPERIMENTS, Experiment, Row, read_rows

from mwe_align.base.parallel import available_cores

RESAMPLES = 2000
PLAIN = "plain"
RULES = {"no mask": ["--no-mask"], "joint": ["--tag-rule", "joint"], "paper": ["--tag-rule", "paper"]}


def mwe(output: Path, *arguments: object) -> Path:
    """Run a command on one core unless its output exists. Its log and CPU time go beside that."""
    if not output.exists():
        with Path(f"{output}.log").open("a") as log:
            command = [sys.executable, "-m", "mwe_align", *map(str, arguments), "-j1", "-o", output]
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=log, stderr=log).pid, 0)
        if status:
            sys.exit(f"could not make {output}; see {log.name}")
        Path(f"{output}.seconds").write_text(f"{usage.ru_utime + usage.ru_stime:.0f}")
    return output


def write_inputs(experiment: Experiment, work: Path) -> None:
    """Write the rows and the untrained models. Stop if the folder holds a run with other ones."""
    work.mkdir(parents=True, exist_ok=True)
    files = {
        f"{name}.jsonl": "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        for name, rows in experiment.rows.items()
    }
    files["settings.json"] = json.dumps([experiment.stages, experiment.labels, experiment.decoding])
    for name, text in files.items():
        if (work / name).exists() and (work / name).read_text("utf-8") != text:
            sys.exit(f"{work} holds a run with other settings; give another folder")
        (work / name).write_text(text, "utf-8")
    if callable(experiment.base):
        transformers.logging.disable_progress_bar()
        for seed in range(experiment.seeds):
            experiment.base(seed, work / f"untrained-{seed}")


def run(experiment: Experiment, work: Path, seed: int, masks: bool) -> dict[str, list[Row]]:
    """Train one model, plain or for a mask. Returns the test rows that it writes under each of its rules."""
    kind = "masked" if masks else PLAIN
    model = work / f"untrained-{seed}" if callable(experiment.base) else experiment.base
    for stage, schedule in experiment.stages.items():
        flags = ["--base", model, "--seed", seed, "--resume", *schedule.split()]
        flags += experiment.labels.split() if masks else ["--no-copy"]
        flags += ["--validation", work / "validation.jsonl"] if stage == "train" else []
        model = mwe(work / f"{kind}-{seed}-{stage}", "train", work / f"{stage}.jsonl", *flags)
    rules = {PLAIN: ["--no-mask"]} if not masks else RULES if experiment.stages else {"mask": []}
    command = ["generate", model, work / "test.jsonl", "--beams", 1, *experiment.decoding]
    return {
        rule: read_rows(mwe(work / f"{kind}-{seed}-{rule}.jsonl", *command, *flags))
        for rule, flags in rules.items()
    }


def percentages(counts: np.ndarray) -> np.ndarray:
    """A row of measures for the test set, then one for each resampling of its seeds and its items.

    `counts` is indexed by seed and item, and has each measure's numerator and denominator in turn. Every
    system gets the same draws, so that differences are paired.
    """
    rng = np.random.default_rng(0)
    seeds, items = (
        np.vstack([np.ones(size), rng.multinomial(size, np.full(size, 1 / size), RESAMPLES)])
        for size in counts.shape[:2]
    )
    totals = np.einsum("rs,srm->rm", seeds, items @ counts)
    return 100 * totals[:, ::2] / np.maximum(totals[:, 1::2], 1)


def print_table(heading: str, measures: Sequence[str], rows: dict[str, list[str]]) -> None:
    print(f"\n| {heading} | {' | '.join(measures)} |\n{'|---' * (len(measures) + 1)}|")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |")


def with_intervals(values: np.ndarray, sign: str = "") -> list[str]:
    cells = zip(values[0], *np.percentile(values[1:], [2.5, 97.5], axis=0), strict=True)
    return [f"{value:{sign}.1f} ({low:{sign}.1f} to {high:{sign}.1f})" for value, low, high in cells]


def print_results(name: str, experiment: Experiment, work: Path, outputs: dict[str, list[list[Row]]]) -> None:
    """Each system's figures with 95% intervals, its paired change from the plain model, and each seed's."""
    counts = {
        system: np.array([list(map(experiment.count, rows)) for rows in seeds], float)
        for system, seeds in outputs.items()
    }
    figures = {system: percentages(each) for system, each in counts.items()}
    changes = {system: each - figures[PLAIN] for system, each in figures.items() if system != PLAIN}
    by_seed = {
        system: [
            " ".join(f"{value:.1f}" for value in values)
            for values in zip(*(percentages(seed[None])[0] for seed in each), strict=True)
        ]
        for system, each in counts.items()
    }
    print(f"\n## {name}: {', '.join(f'{len(rows):,} {part}' for part, rows in experiment.rows.items())} rows")
    print_table("System", experiment.measures, {key: with_intervals(each) for key, each in figures.items()})
    print_table(
        "Change", experiment.measures, {key: with_intervals(each, "+") for key, each in changes.items()}
    )
    print_table("By seed", experiment.measures, by_seed)
    configs = [json.loads(path.read_bytes()) for path in sorted(work.glob("masked-*-train/config.json"))]
    print(f"\nRules that training chose: {', '.join(each['biocopy']['tag_rule'] for each in configs) or '-'}")
    minutes = sum(float(path.read_text()) for path in work.glob("*.seconds")) / 60
    print(f"CPU minutes: {minutes:.0f}", flush=True)


def conduct(name: str, experiment: Experiment, work: Path, jobs: int) -> None:
    write_inputs(experiment, work)
    models = [(seed, masks) for seed in range(experiment.seeds) for masks in (False, True)]
    outputs: dict[str, list[list[Row]]] = {}
    if experiment.floor:
        floor = [row | {"output": experiment.floor(row)} for row in experiment.rows["test"]]
        outputs["floor"] = [floor] * experiment.seeds
    with ThreadPoolExecutor(jobs) as pool:
        for systems in pool.map(lambda model: run(experiment, work, *model), models):
            for system, rows in systems.items():
                outputs.setdefault(system, []).append(rows)
    print_results(name, experiment, work, outputs)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("pairs", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("names", nargs="*", metavar="experiment", help=", ".join(EXPERIMENTS))
    parser.add_argument("--jobs", type=int, default=available_cores(), help="models at once")
    options = parser.parse_args()
    if unknown := set(options.names) - EXPERIMENTS.keys():
        parser.error(f"there is no experiment {min(unknown)}; choose from {', '.join(EXPERIMENTS)}")
    for name in options.names or EXPERIMENTS:
        conduct(name, EXPERIMENTS[name](options.pairs), options.work / name, options.jobs)


if __name__ == "__main__":
    main()
