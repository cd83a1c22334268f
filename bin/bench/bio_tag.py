#!/usr/bin/env python3
"""Times `mwe bio-tag` against RapidFuzz and plain Python, in one run.

    python bin/bench/bio_tag.py cnndm.jsonl

The file is JSONL with the fields `article` and `highlights`, unless options name others. It is repeated up to
--pairs, and nothing is cached between its repeats.
"""

import argparse
import json
import random
import sys
import tempfile
import time
import timeit
from collections import Counter
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from measuring import Usage, medians, run

MWE = [sys.executable, "-m", "mwe_align", "bio-tag", "-q"]
PLAIN_SHARE = 100  # plain Python is given one pair in so many
PEER = """
import json, sys
{matcher}
with open(sys.argv[1], encoding="utf-8") as pairs:
    for line in pairs:
        row = json.loads(line)
        source, target = row["source"].split(), row["target"].split()
        tags = ["O"] * len(target)
        tag(source, target, tags)
        sys.stdout.write(" ".join(tags) + "\\n")
"""
RAPIDFUZZ = """
from rapidfuzz.distance import LCSseq
def tag(source, target, tags):
    for block in LCSseq.editops(source, target).as_matching_blocks()[:-1]:
        tags[block.b : block.b + block.size] = ["B"] + ["I"] * (block.size - 1)
"""
PLAIN_PYTHON = """
def tag(source, target, tags):
    table = [[0] * (len(target) + 1)]
    for token in source:
        above, row = table[-1], [0]
        for j, other in enumerate(target):
            row.append(above[j] + 1 if token == other else max(above[j + 1], row[j]))
        table.append(row)
    i, j, last = len(source), len(target), None
    while i and j:
        if source[i - 1] == target[j - 1]:
            if last == (i, j):
                tags[j] = "I"
            last = i, j = i - 1, j - 1
            tags[j] = "B"
        elif table[i][j - 1] > table[i - 1][j]:
            j -= 1
        else:
            i -= 1
"""

Pair = tuple[str, str]


def write_rows(path: Path, pairs: Iterable[Pair]) -> Path:
    rows = (json.dumps({"source": source, "target": target}, ensure_ascii=False) for source, target in pairs)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(row + "\n" for row in rows)
    return path


def whole_commands(pairs: list[Pair], count: int, folder: Path) -> None:
    output = folder / "tags"
    many = write_rows(folder / "pairs.jsonl", islice(cycle(pairs), count))
    commands = {
        "str.split and RapidFuzz": [sys.executable, "-c", PEER.format(matcher=RAPIDFUZZ), many],
        "mwe bio-tag": [*MWE, many],
        "mwe bio-tag --jobs 1": [*MWE, many, "--jobs", "1"],
    }
    if find_spec("distributed"):
        commands["with --scheduler local"] = [*MWE, many, "--scheduler", "local"]
    print(f"Whole command, {count:,} pairs")
    peer_seconds = peer_copied = None

    def show(name: str, usage: Usage, note: str) -> None:
        print(f"  {name:26}{usage.beside(peer_seconds)}  {note}", flush=True)

    for name, command in commands.items():
        usage = run(command, output)
        tags = output.read_text()
        spans, copied = tags.count("B"), tags.count("B") + tags.count("I")
        peer_seconds, peer_copied = peer_seconds or usage.seconds, peer_copied or copied
        if copied != peer_copied:
            sys.exit(f"{name} copies {copied:,} tokens, and RapidFuzz {peer_copied:,}")
        show(name, usage, f"{spans:,} spans")
    fewer = max(count // PLAIN_SHARE, 1)
    few = write_rows(folder / "few.jsonl", islice(cycle(pairs), fewer))
    seconds, cpu_seconds, peak = run([sys.executable, "-c", PEER.format(matcher=PLAIN_PYTHON), few], output)
    scaled = Usage(seconds * count / fewer, cpu_seconds * count / fewer, peak)
    show("plain Python", scaled, f"times scaled from {fewer:,} pairs")


def jsonl_over_tags(pairs: list[Pair], count: int, folder: Path) -> None:
    print("JSONL over tags, medians of five")
    for size in sorted({len(pairs), max(count // 10, 1), count}):
        path = write_rows(folder / "pairs.jsonl", islice(cycle(pairs), size))
        usages = medians({form: [*MWE, path, "--format", form] for form in ("tags", "jsonl")}, 5)
        print(f"  {size:>9,} pairs {usages['jsonl'].beside(usages['tags'].seconds)}", flush=True)


def other_sizes(pairs: list[Pair], folder: Path) -> None:
    rng = random.Random(0)
    hanzi = [chr(0x4E00 + rank) for rank in range(3000)]
    zipf = [1 / rank for rank in range(1, len(hanzi) + 1)]
    words, summaries = (
        list(islice(cycle(" ".join(side).split()), 50_000)) for side in zip(*pairs, strict=True)
    )
    letters, summary_letters = "".join(words), "".join(summaries)
    starts = [rng.randrange(min(len(letters), len(summary_letters)) - 4000) for _ in range(3000)]
    chinese = ["".join(rng.choices(hanzi, zipf, k=4450)) for _ in range(100)] * 30
    cases = {
        "4,000 by 450 hanzi, Zipf": ("char", [(text[:4000], text[4000:]) for text in chinese]),
        "4,000 by 450 letters": (
            "char",
            ((letters[at : at + 4000], summary_letters[at : at + 450]) for at in starts),
        ),
        "50,000 by 5,000 words": ("whitespace", [(" ".join(words), " ".join(summaries[:5000]))]),
        "the same, of one token": ("whitespace", [("a " * 50_000, "a " * 5000)]),
        "one short pair": ("whitespace", [("a b", "b")]),
    }
    print("Other sizes, start-up included")
    for name, (tokenizer, case) in cases.items():
        path = write_rows(folder / "case.jsonl", case)
        seconds, _, megabytes = run([*MWE, path, "--tokenizer", tokenizer], folder / "tags")
        count = (folder / "tags").read_text().count("\n")
        print(
            f"  {name:26}{seconds:7.2f} s {megabytes:5.0f} MB"
            + (f" {count / seconds:7.0f} pairs/s" * (count > 1))
        )


def stages(path: Path) -> None:
    from mwe_align.formats.corpora.pairs import PairFiles
    from mwe_align.spans.labels import find_spans
    from mwe_align.spans.summary import summarise
    from mwe_align.spans.tagging import read_chunks
    from mwe_align.spans.tokens import text_tokenizer
    from mwe_align.spans.writers import Labelled, as_tags

    seconds: Counter[str] = Counter()

    def timed(stage: str, work: Callable[..., Any], *arguments: Any) -> Any:
        start = time.perf_counter()
        result = work(*arguments)
        seconds[stage] += time.perf_counter() - start
        return result

    chunks = read_chunks(PairFiles([str(path)], ["source", "target"]))
    tokenize = text_tokenizer("whitespace", False, None)
    while chunk := timed("read and parse", next, chunks, None):
        tokenized = timed("tokenise", tokenize, *zip(*(row.texts for row in chunk.rows), strict=True))
        spans = timed("align", find_spans, tokenized.sources, tokenized.targets, "lcs")
        timed("summarise", summarise, tokenized, spans)
        timed("format", as_tags, Labelled(chunk.rows, tokenized, spans))
    print("Our time by stage, one thread")
    for stage, taken in seconds.items():
        print(f"  {stage:26}{taken:7.2f} s {taken / seconds.total():5.0%}")


def kernels(pairs: list[Pair]) -> None:
    from rapidfuzz.distance import LCSseq

    from mwe_align.spans.labels import find_spans, number_pairs

    def microseconds(work: Callable[[], object], count: int) -> float:
        return min(timeit.repeat(work, number=1, repeat=5)) / count * 1e6

    sides = number_pairs([(source.split(), target.split()) for source, target in pairs])
    # RapidFuzz is fastest on strings, so it gets the same numbers as characters.
    strings = [
        ["".join(chr(1 + n) for n in side.numbers[side.bounds[k] : side.bounds[k + 1]]) for side in sides]
        for k in range(len(pairs))
    ]
    plain: dict[str, Any] = {}
    exec(PLAIN_PYTHON, plain)
    few = strings[::10]
    times = {
        "RapidFuzz": microseconds(lambda: [LCSseq.editops(*pair) for pair in strings], len(pairs)),
        "mwe-align": microseconds(lambda: find_spans(*sides, "lcs"), len(pairs)),
        "plain Python": microseconds(lambda: [plain["tag"](*pair, list(pair[1])) for pair in few], len(few)),
    }
    print("Alignment alone, on numbered tokens, one thread")
    for name, taken in times.items():
        print(f"  {name:26}{taken:7.1f} µs a pair {taken / times['RapidFuzz']:6.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--source-field", default="article")
    parser.add_argument("--target-field", default="highlights")
    parser.add_argument("--pairs", type=int, default=100_000)
    options = parser.parse_args()
    try:
        with options.data.open("rb") as file:
            rows = map(json.loads, islice(file, options.pairs))
            pairs = [(row[options.source_field], row[options.target_field]) for row in rows]
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"{options.data}: {error!r}; give a JSONL file of pairs, and name its fields")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        run([*MWE, write_rows(folder / "first.jsonl", pairs[:1])], folder / "tags")  # compiles if need be
        whole_commands(pairs, options.pairs, folder)
        jsonl_over_tags(pairs, options.pairs, folder)
        other_sizes(pairs, folder)
        # These come last, since a child's peak memory starts from its parent's.
        kernels(pairs[:1000])
        stages(folder / "pairs.jsonl")


if __name__ == "__main__":
    main()
