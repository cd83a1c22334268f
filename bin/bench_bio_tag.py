#!/usr/bin/env python3
"""Times `mwe bio-tag` against RapidFuzz and plain Python, in one run.

    python bin/bench_bio_tag.py cnndm.jsonl

The file needs the fields `article` and `highlights`. Nothing is cached between its repeats.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path

MWE = [sys.executable, "-m", "mwe_align", "bio-tag", "-q"]
FIELDS = ["--source-field", "article", "--target-field", "highlights"]
PEER = """
import json, sys
from rapidfuzz.distance import LCSseq
with open(sys.argv[1], encoding="utf-8") as pairs:
    for line in pairs:
        row = json.loads(line)
        source, target = row["article"].split(), row["highlights"].split()
        tags = ["O"] * len(target)
        for block in LCSseq.editops(source, target).as_matching_blocks()[:-1]:
            tags[block.b : block.b + block.size] = ["B"] + ["I"] * (block.size - 1)
        sys.stdout.write(" ".join(tags) + "\\n")
"""


def run(command, output):
    """Wall seconds, CPU seconds, and the peak megabytes of the largest process."""
    start = time.perf_counter()
    with output.open("wb") as file:
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=file).pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes


def write_rows(path, pairs):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(
            json.dumps({"article": source, "highlights": target}) + "\n" for source, target in pairs
        )


def whole_commands(data, count, folder):
    pairs, output = folder / "pairs.jsonl", folder / "tags"
    with pairs.open("wb") as file:
        file.writelines(islice(cycle(line + b"\n" for line in data.read_bytes().splitlines()), count))
    print(f"Whole command, {count:,} pairs")
    peer_seconds = peer_copied = None
    commands = {
        "str.split and RapidFuzz": [sys.executable, "-c", PEER, pairs],
        "mwe bio-tag": [*MWE, pairs, *FIELDS],
        "mwe bio-tag --jobs 1": [*MWE, pairs, *FIELDS, "--jobs", "1"],
    }
    if find_spec("distributed"):
        commands["with --scheduler local"] = [*MWE, pairs, *FIELDS, "--scheduler", "local"]
    for name, command in commands.items():
        seconds, cpu, megabytes = run(command, output)
        tags = output.read_text()
        spans, copied = tags.count("B"), tags.count("B") + tags.count("I")
        peer_seconds, peer_copied = peer_seconds or seconds, peer_copied or copied
        if copied != peer_copied:
            sys.exit(f"{name} copies {copied:,} tokens, and RapidFuzz {peer_copied:,}")
        ratio = seconds / peer_seconds
        print(
            f"  {name:26}{seconds:7.2f} s {ratio:5.2f}x {cpu:7.2f} s CPU {megabytes:5.0f} MB {spans:,} spans"
        )


def other_sizes(rows, folder):
    rng = random.Random(0)
    hanzi = [chr(0x4E00 + rank) for rank in range(3000)]
    zipf = [1 / rank for rank in range(1, len(hanzi) + 1)]
    words = " ".join(row["article"] for row in rows).split()
    summaries = " ".join(row["highlights"] for row in rows).split()
    letters, summary_letters = "".join(words), "".join(summaries)
    starts = [rng.randrange(len(summary_letters) - 4000) for _ in range(3000)]
    chinese = ["".join(rng.choices(hanzi, zipf, k=4450)) for _ in range(100)] * 30
    cases = {
        "4,000 by 450 hanzi, Zipf": ("char", [(text[:4000], text[4000:]) for text in chinese]),
        "4,000 by 450 letters": (
            "char",
            ((letters[at : at + 4000], summary_letters[at : at + 450]) for at in starts),
        ),
        "50,000 by 5,000 words": ("whitespace", [(" ".join(words[:50_000]), " ".join(summaries[:5000]))]),
        "the same, of one token": ("whitespace", [("a " * 50_000, "a " * 5000)]),
        "one short pair": ("whitespace", [("a b", "b")]),
    }
    print("Other sizes, start-up included")
    for name, (tokenizer, pairs) in cases.items():
        write_rows(folder / "case.jsonl", pairs)
        seconds, _, megabytes = run(
            [*MWE, folder / "case.jsonl", *FIELDS, "--tokenizer", tokenizer], folder / "tags"
        )
        count = (folder / "tags").read_text().count("\n")
        print(
            f"  {name:26}{seconds:7.2f} s {megabytes:5.0f} MB"
            + (f" {count / seconds:7.0f} pairs/s" * (count > 1))
        )


def plain_python(source, target):
    """The table alone, without a traceback."""
    above = [0] * (len(target) + 1)
    for token in source:
        row = [0]
        for j, other in enumerate(target):
            row.append(above[j] + 1 if token == other else max(above[j + 1], row[j]))
        above = row
    return above[-1]


def kernels(rows):
    from rapidfuzz.distance import LCSseq

    from mwe_align.biocopy.labels import find_spans, number_pairs

    def microseconds(work, count):
        times = []
        for _ in range(5):
            start = time.perf_counter()
            work()
            times.append(time.perf_counter() - start)
        return min(times) / count * 1e6

    sides = number_pairs([(row["article"].split(), row["highlights"].split()) for row in rows])
    # RapidFuzz is fastest on strings, so it gets the same numbers as characters.
    strings = [
        ["".join(chr(1 + n) for n in side.numbers[side.bounds[k] : side.bounds[k + 1]]) for side in sides]
        for k in range(len(rows))
    ]
    print("Alignment alone, on numbered tokens, one thread")
    for name, work, count in (
        ("mwe-align", lambda: find_spans(*sides, "lcs"), len(rows)),
        ("RapidFuzz", lambda: [LCSseq.editops(*pair) for pair in strings], len(rows)),
        ("plain Python", lambda: [plain_python(*pair) for pair in strings[::10]], len(strings[::10])),
    ):
        print(f"  {name:26}{microseconds(work, count):9.1f} µs a pair")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--pairs", type=int, default=100_000)
    options = parser.parse_args()
    rows = [json.loads(line) for line in options.data.read_bytes().splitlines()]
    with tempfile.TemporaryDirectory() as scratch:
        run([*MWE, options.data, *FIELDS], Path(scratch, "tags"))  # compiles the kernels if need be
        whole_commands(options.data, options.pairs, Path(scratch))
        other_sizes(rows, Path(scratch))
    kernels(rows)  # last, since a child's peak memory starts from its parent's


if __name__ == "__main__":
    main()
