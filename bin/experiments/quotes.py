#!/usr/bin/env python3
"""How well models that were not trained for it quote a passage, with `mwe generate --quotes` and without.

    python bin/experiments/quotes.py PAIRS_FOLDER WORK_FOLDER

PAIRS_FOLDER holds xquad-en.jsonl. A stopped run resumes. The tables go to stdout.
"""

import argparse
from pathlib import Path

from model_runs import claim_folder, mwe, percentages, print_cpu_time, print_tables, read_rows, write_rows

MODELS = ("HuggingFaceTB/SmolLM2-135M-Instruct", "google/flan-t5-base")
PROMPT = r'{passage}\n\nQuestion: {question}\nQuote the words of the passage that answer the question: "'
MEASURES = (
    "First quote closed",
    "Closed quotes in the passage",
    "First quote holds the answer",
    "Holds it, and is in the passage",
    "Mean words in the first quote",
)


def count(row: dict) -> list[int]:
    """The numerator and the denominator of each of MEASURES. It trusts nothing but the output's text."""
    parts = [part.strip() for part in row["output"].split('"')]
    quotes, first = parts[1:-1:2], "".join(parts[1:2])  # the first counts even if it is never closed
    holds = row["answer"] in first
    return [
        *(bool(quotes), 1),
        *(sum(bool(quote) and quote in row["passage"] for quote in quotes), len(quotes)),
        *(holds, 1),
        *(holds and first in row["passage"], 1),
        *(len(first.split()), 100),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("pairs", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--prompt", default=PROMPT)
    parser.add_argument("--split", default="test")
    parser.add_argument("--rows", type=int, help="take only so many, evenly spread")
    options = parser.parse_args()
    claim_folder(options.work, vars(options))
    rows = [row for row in read_rows(options.pairs / "xquad-en.jsonl") if row["split"] == options.split]
    rows = rows[:: len(rows) // (options.rows or len(rows))][: options.rows]
    write_rows(test := options.work / "test.jsonl", rows)
    flags = ["--quotes", "--source-field", "passage", "--prompt", options.prompt, "--beams", 1]
    flags += ["--max-target-length", 96, "--batch-size", 16]
    for model in MODELS:
        systems = {}
        for name, mask in ("no mask", ["--no-mask"]), ("mask", []):
            output = options.work / f"{Path(model).name}-{name}.jsonl"
            mwe(output, "generate", model, test, *flags, *mask)
            systems[name] = percentages(list(map(count, read_rows(output))))
        print_tables(f"{model}, {len(rows)} rows", MEASURES, systems)
    print_cpu_time(options.work)


if __name__ == "__main__":
    main()
