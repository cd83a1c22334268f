#!/usr/bin/env python3
"""Whether BioCopy helps where spans are long: from a question and a passage, write the sentence that answers.

    python bin/experiments/xquad.py PAIRS_FOLDER WORK_FOLDER

PAIRS_FOLDER holds xquad-de.jsonl and xquad-en.jsonl. For each, a plain model and two BioCopy models are
trained with `mwe train`, and decode with `mwe generate`. A stopped run resumes. The tables go to stdout.
"""

import argparse
import tempfile
from pathlib import Path

from model_runs import (
    claim_folder,
    decode,
    mwe,
    percentages,
    print_cpu_time,
    print_tables,
    read_rows,
    write_rows,
)
from transformers import AutoTokenizer, PrinterCallback, Seq2SeqTrainingArguments

from mwe_align.hf import BioCopyCollator, BioCopyTrainer, load_biocopy

RUNS = {"plain": ["--no-copy"], "subwords": [], "whole-words": ["--whole-words"]}
MEASURES = ("Exact match", "Not in the passage")
FIELDS = ("--source-field", "question", "--source-field", "passage")
SOURCE_TOKENS, TARGET_TOKENS = 256, 160


def as_pair(row: dict) -> dict:
    return {"source": f"{row['question']}\n{row['passage']}", "target": row["quote"]}


def count(row: dict) -> list[int]:
    """The numerator and the denominator of each of MEASURES. T5 keeps no white space but single spaces."""
    output, quote, passage = (" ".join(row[name].split()) for name in ("output", "quote", "passage"))
    return [output == quote, 1, output not in passage, 1]


def tag_accuracy(folder: Path, rows: list[dict]) -> str:
    """How often the head is right for each tag, given the true quote so far."""
    model, tokenizer = load_biocopy(folder), AutoTokenizer.from_pretrained(folder)
    with tempfile.TemporaryDirectory() as scratch:
        arguments = Seq2SeqTrainingArguments(scratch, report_to="none", disable_tqdm=True)
        trainer = BioCopyTrainer(model, arguments, BioCopyCollator(tokenizer, model))
        trainer.remove_callback(PrinterCallback)
        figures = trainer.evaluate(list(map(as_pair, rows)))
    return ", ".join(f"{tag} {figures[f'eval_tag_accuracy_{tag}']:.1%}" for tag in "OBI")


def run(language: str, options: argparse.Namespace) -> None:
    tokenizer = AutoTokenizer.from_pretrained(options.base)
    rows = [
        row
        for row in read_rows(options.pairs / f"xquad-{language}.jsonl")
        if len(tokenizer(as_pair(row)["source"]).input_ids) < SOURCE_TOKENS
        and len(tokenizer(row["quote"]).input_ids) < TARGET_TOKENS
    ]
    splits = {split: [row for row in rows if row["split"] == split] for split in ("train", "test")}
    train, test = (options.work / f"{language}-{split}.jsonl" for split in splits)
    write_rows(train, splits["train"])
    write_rows(test, splits["test"])
    schedule = [
        "--max-steps",
        options.steps,
        "--batch-size",
        8,
        "--learning-rate",
        5e-4,
        "--seed",
        options.seed,
    ]
    schedule += ["--base", options.base, "--target-field", "quote", "--max-target-length", TARGET_TOKENS]
    systems, accuracies = {}, {}
    for name, labels in RUNS.items():
        model = options.work / f"{language}-{name}"
        mwe(model, "train", train, *FIELDS, *labels, *schedule)
        for rule, outputs in decode(model, name != "plain", test, *FIELDS, "--beams", 1):
            systems[f"{name}, {rule}"] = percentages(list(map(count, outputs)))
        if name != "plain":
            accuracies[name] = tag_accuracy(model, splits["test"])
    sizes = f"{len(splits['train'])} training and {len(splits['test'])} test rows"
    print_tables(f"{language}: {sizes}", MEASURES, systems)
    for name, accuracy in accuracies.items():
        print(f"\nThe head's accuracy, {name}: {accuracy}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("pairs", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--base", default="google-t5/t5-small")
    parser.add_argument("--languages", nargs="+", default=["de", "en"])
    parser.add_argument("--steps", type=int, default=120)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    claim_folder(options.work, vars(options))
    for language in options.languages:
        run(language, options)
    print_cpu_time(options.work)


if __name__ == "__main__":
    main()
