#!/usr/bin/env python3
"""The relation extraction experiment of the BioCopy paper, at small scale.

    python bin/experiments/nyt24.py PAIRS_FOLDER WORK_FOLDER

PAIRS_FOLDER holds nyt24-dev.src, nyt24-dev.tgt, nyt24-test.src and nyt24-test.tgt. A plain model and
a BioCopy model are trained on the first two with `mwe train`, and decode with `mwe generate`. What is
in WORK_FOLDER is not made again, so a stopped run resumes. The tables go to stdout.
"""

import argparse
import random
from pathlib import Path

from model_runs import claim_folder, decode, mwe, percentages, print_cpu_time, print_tables, write_rows

RUNS = {"plain": ["--no-copy"], "fragments": ["--method", "fragments"]}
MEASURES = (
    "Precision",
    "Recall",
    "F1",
    "Multi-word entities wrong",
    "Multi-word entities cut or garbled",
    "Entities not in the source",
)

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
    write_rows(path, rows)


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
    claim_folder(work, vars(options))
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
        mwe(work / name, "train", work / "train.jsonl", "--base", work / "base", *labels, *schedule)
        for rule, rows in decode(work / name, name != "plain", work / "test.jsonl", *search):
            counts = [count(row["source"], set(test[row["source"]]), parse(row["output"])) for row in rows]
            systems[f"{name}, {rule}"] = percentages(counts)
    print_tables(f"{len(train):,} training and {len(test):,} test sentences", MEASURES, systems)
    print_cpu_time(work)


if __name__ == "__main__":
    main()
