#!/usr/bin/env python3
"""The relation extraction experiment of the BioCopy paper, at small scale.

    python bin/nyt24_experiment.py PAIRS_FOLDER WORK_FOLDER

PAIRS_FOLDER holds nyt24-dev.src, nyt24-dev.tgt, nyt24-test.src and nyt24-test.tgt. A plain model and
three BioCopy models are trained on the first two with `mwe train`, and decode with `mwe generate`. What is
in WORK_FOLDER is not made again, so a stopped run resumes. The tables go to stdout.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np

RUNS = {
    "plain": ["--no-copy"],
    "lcs": ["--method", "lcs"],
    "fragments": ["--method", "fragments"],
    "long-fragments": ["--method", "fragments", "--min-span", "2"],
}
MEASURES = (
    "Precision",
    "Recall",
    "F1",
    "Multi-word entities wrong",
    "Multi-word entities cut or garbled",
    "Entities not in the source",
)
RESAMPLES = 2000

Triple = tuple[str, ...]


def read_pairs(stem: Path) -> dict[str, list[Triple]]:
    """Each distinct sentence and its distinct triples, with `/people/person/place_lived` as `place lived`."""
    sources, targets = (stem.with_suffix(end).read_text("utf-8").splitlines() for end in (".src", ".tgt"))
    pairs: dict[str, list[Triple]] = {}
    for source, target in zip(sources, targets, strict=True):
        triples = [
            (head, tail, relation.rpartition("/")[2].replace("_", " "))
            for head, tail, relation in (triple.strip().split(" ; ") for triple in target.split(" | "))
        ]
        pairs[source] = list(dict.fromkeys([*pairs.get(source, []), *triples]))
    return pairs


def write_pairs(path: Path, pairs: dict[str, list[Triple]]) -> None:
    rows = (
        {"source": source, "target": " | ".join(map("; ".join, triples))} for source, triples in pairs.items()
    )
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")


def parse(output: str) -> set[Triple]:
    """A malformed triple stays, and so counts against precision."""
    return {
        tuple(" ".join(part.split()) for part in triple.split(";"))
        for triple in output.split("|")
        if triple.strip()
    }


def count(source: str, gold: set[Triple], found: set[Triple]) -> list[int]:
    """The numerator and the denominator of each of MEASURES, for one sentence."""
    right = len(gold & found)
    gold_entities = {entity for triple in gold for entity in triple[:2]}
    entities = {entity for triple in found for entity in triple[:2]}
    long = {entity for entity in gold_entities if " " in entity}
    strays = {word for entity in entities - gold_entities for word in entity.split()}
    garbled = [entity for entity in long - entities if strays & set(entity.split())]
    invented = [entity for entity in entities if f" {entity} " not in f" {source} "]
    return [
        *(right, len(found)),
        *(right, len(gold)),
        *(2 * right, len(found) + len(gold)),
        *(len(long - entities), len(long)),
        *(len(garbled), len(long)),
        *(len(invented), len(entities)),
    ]


def percentages(counts: np.ndarray) -> np.ndarray:
    """A row for the test set, then one for each resampling of its sentences, the same for every system."""
    size = len(counts)
    draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), RESAMPLES)
    totals = np.vstack([np.ones(size), draws]) @ counts
    return 100 * totals[:, ::2] / np.maximum(totals[:, 1::2], 1)


def print_table(title: str, systems: dict[str, np.ndarray], sign: str = "") -> None:
    print(f"\n| {title} | {' | '.join(MEASURES)} |\n{'|---' * (len(MEASURES) + 1)}|")
    for name, values in systems.items():
        cells = zip(values[0], *np.percentile(values[1:], [2.5, 97.5], axis=0), strict=True)
        shown = (f"{value:{sign}.1f} ({low:{sign}.1f}, {high:{sign}.1f})" for value, low, high in cells)
        print(f"| {name} | {' | '.join(shown)} |")


def mwe(output: Path, *arguments: object) -> None:
    """Run a command unless its output exists, and note its CPU time beside that."""
    if output.exists():
        return
    process = subprocess.Popen([sys.executable, "-m", "mwe_align", *map(str, arguments), "-o", output])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"could not make {output}")
    Path(f"{output}.seconds").write_text(f"{usage.ru_utime + usage.ru_stime:.0f}")


def prepare_base(name: str, folder: Path, dropout: float) -> None:
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    AutoTokenizer.from_pretrained(name).save_pretrained(folder)
    AutoModelForSeq2SeqLM.from_pretrained(name, dropout_rate=dropout).save_pretrained(folder)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("pairs", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--base", default="google-t5/t5-small", help="a T5 model")
    parser.add_argument("--steps", type=int, default=900)
    parser.add_argument("--batch-size", type=int, default=8)
    parser.add_argument("--learning-rate", type=float, default=7e-4)
    parser.add_argument(
        "--dropout", type=float, default=0.0, help="of little use in so few passes, and slow on a CPU"
    )
    parser.add_argument("--bf16", action="store_true", help="as for mwe train")
    parser.add_argument("--test-pairs", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="of training; the test pairs stay the same")
    options = parser.parse_args()
    work = options.work

    train = read_pairs(options.pairs / "nyt24-dev")
    unseen = [pair for pair in read_pairs(options.pairs / "nyt24-test").items() if pair[0] not in train]
    test = dict(random.Random(0).sample(unseen, options.test_pairs))
    work.mkdir(parents=True, exist_ok=True)
    settings = json.dumps(
        {key: value for key, value in vars(options).items() if key not in ("pairs", "work")}
    )
    if (work / "settings.json").exists() and (work / "settings.json").read_text() != settings:
        sys.exit(f"{work} holds a run with other settings; give another folder")
    (work / "settings.json").write_text(settings)
    write_pairs(work / "train.jsonl", train)
    write_pairs(work / "test.jsonl", test)
    if not (work / "base" / "model.safetensors").exists():
        prepare_base(options.base, work / "base", options.dropout)

    schedule = ["--max-steps", options.steps, "--batch-size", options.batch_size]
    schedule += ["--learning-rate", options.learning_rate, "--seed", options.seed]
    schedule += ["--bf16"] if options.bf16 else []
    search = ["--beams", 1, "--batch-size", 32, "--max-target-length", 64]
    systems = {}
    for name, labels in RUNS.items():
        decodings = {name: []} | ({} if name == "plain" else {f"{name}-no-mask": ["--no-mask"]})
        for system, flags in decodings.items():
            if not (output := work / f"{system}.jsonl").exists():
                mwe(work / name, "train", work / "train.jsonl", "--base", work / "base", *labels, *schedule)
                mwe(output, "generate", work / name, work / "test.jsonl", *search, *flags)
            rows = map(json.loads, output.read_text("utf-8").splitlines())
            counts = [count(row["source"], set(test[row["source"]]), parse(row["output"])) for row in rows]
            systems[system] = percentages(np.array(counts))

    print(f"{len(train):,} training and {len(test):,} test sentences; {settings}")
    print(
        "CPU seconds:",
        ", ".join(f"{path.stem} {path.read_text()}" for path in sorted(work.glob("*.seconds"))),
    )
    print_table("Per cent, with 95% intervals", systems)
    changes = {name: values - systems["plain"] for name, values in systems.items() if name != "plain"}
    print_table("Change from plain, paired", changes, "+")


if __name__ == "__main__":
    main()
