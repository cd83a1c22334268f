"""What the experiments with models share: runs that resume, and tables with bootstrap intervals."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

RESAMPLES = 2000
_DECODINGS = {"joint": [], "paper": ["--tag-rule", "paper"], "no mask": ["--no-mask"]}


def read_rows(path: Path) -> list[dict]:
    return list(map(json.loads, path.read_bytes().splitlines()))


def write_rows(path: Path, rows: Iterable[dict]) -> None:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")


def claim_folder(work: Path, options: dict) -> None:
    """Make the folder of a run, and stop if it holds one with other options."""
    work.mkdir(parents=True, exist_ok=True)
    settings = json.dumps({key: value for key, value in options.items() if key not in ("pairs", "work")})
    if (work / "settings.json").exists() and (work / "settings.json").read_text() != settings:
        sys.exit(f"{work} holds a run with other settings; give another folder")
    (work / "settings.json").write_text(settings)


def mwe(output: Path, *arguments: object) -> None:
    """Run a command unless its output exists, and note its CPU time beside that."""
    if output.exists():
        return
    process = subprocess.Popen([sys.executable, "-m", "mwe_align", *map(str, arguments), "-o", output])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"could not make {output}")
    Path(f"{output}.seconds").write_text(f"{usage.ru_utime + usage.ru_stime:.0f}")


def decode(model: Path, has_head: bool, *arguments: object) -> Iterator[tuple[str, list[dict]]]:
    """Each rule that the model can decode by, with the rows that `mwe generate` writes under it."""
    for rule in _DECODINGS if has_head else ["no mask"]:
        output = Path(f"{model}-{rule}.jsonl")
        mwe(output, "generate", model, *arguments, *_DECODINGS[rule])
        yield rule, read_rows(output)


def print_cpu_time(work: Path) -> None:
    print(f"\nCPU minutes: {sum(float(path.read_text()) for path in work.glob('*.seconds')) / 60:.0f}")


def percentages(counts: Sequence[Sequence[int]]) -> np.ndarray:
    """A row for the test set, then one for each resampling of it, the same for every system.

    `counts` has a row for each test item, with each measure's numerator and denominator in turn.
    """
    size = len(counts)
    draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), RESAMPLES)
    totals = np.vstack([np.ones(size), draws]) @ np.array(counts)
    return 100 * totals[:, ::2] / np.maximum(totals[:, 1::2], 1)


def print_tables(title: str, measures: Sequence[str], systems: dict[str, np.ndarray]) -> None:
    """Each system's figures with 95% intervals, and then its paired change from the first system."""
    (first, baseline), *others = systems.items()
    changes = {name: values - baseline for name, values in others}
    for heading, table, sign in (title, systems, ""), (f"Change from {first}", changes, "+"):
        print(f"\n| {heading} | {' | '.join(measures)} |\n{'|---' * (len(measures) + 1)}|")
        for name, values in table.items():
            cells = zip(values[0], *np.percentile(values[1:], [2.5, 97.5], axis=0), strict=True)
            shown = (f"{value:{sign}.1f} ({low:{sign}.1f}, {high:{sign}.1f})" for value, low, high in cells)
            print(f"| {name} | {' | '.join(shown)} |")
