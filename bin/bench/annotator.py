#!/usr/bin/env python3
"""Times `Annotator` against `mwe annotate` and gensim's frozen `Phrases`, at joining a corpus's expressions.

    python bin/bench/annotator.py CORPUS

It also times the command with a lexicon of 500,000 entries, as a table and as a plain list, on one line
and on a million words. CORPUS is a text file with one sentence a line. Needs the extra `dev`.
"""

import argparse
import statistics
import tempfile
import time
from itertools import accumulate
from pathlib import Path

from measuring import MWE, medians, run
from xopen import xopen

from mwe_align import Annotator, extract, write_lexicon

ENTRIES, SINGLE_CALLS, REPEATS = 10_000, 5_000, 3
LARGE_ENTRIES, LARGE_WORDS = 500_000, 1_000_000


def timed(job, *arguments):
    start = time.perf_counter()
    result = job(*arguments)
    return time.perf_counter() - start, result


def main(corpus, folder):
    with xopen(corpus, "rt", encoding="utf-8") as file:
        texts = list(file)
    with_large_lexicon(corpus, texts, folder)  # first, since a child's peak memory starts from its parent's
    from gensim.models.phrases import Phrases

    lexicon, output = folder / "lexicon.tsv", folder / "joined.txt"
    write_lexicon(extract(texts, top=ENTRIES), lexicon)
    frozen = Phrases(map(str.split, texts)).freeze()
    command = [*MWE, "annotate", lexicon, corpus, "--layout", "lines", "--format", "joined", "-q"]
    jobs = {
        "mwe annotate": lambda: run(command, output) and output.read_text("utf-8"),
        "join_batch": lambda: "".join(Annotator(lexicon).join_batch(texts)),
        "find_batch": lambda: len(Annotator(lexicon).find_batch(texts)),
        "gensim, on split words": lambda: [" ".join(frozen[text.split()]) for text in texts],
    }
    rounds = [{name: timed(job) for name, job in jobs.items()} for _ in range(REPEATS)]
    if rounds[0]["join_batch"][1] != rounds[0]["mwe annotate"][1]:
        raise SystemExit("join_batch and the command disagree")
    seconds = {name: statistics.median(each[name][0] for each in rounds) for name in jobs}
    for name, median in seconds.items():
        print(f"{name:26}{median:6.2f} s {median / seconds['mwe annotate']:5.2f}x")
    annotator = Annotator(lexicon)
    annotator.join(texts[0])
    for method in annotator.find, annotator.join:
        sample = texts[method.__name__ == "join" :: max(len(texts) // SINGLE_CALLS, 2)]
        times = sorted(1000 * timed(method, text)[0] for text in sample)
        slow = times[len(times) * 99 // 100]
        print(
            f"{method.__name__}, a new sentence: median {statistics.median(times):.2f} ms, 99% {slow:.2f} ms"
        )


def with_large_lexicon(corpus, texts, folder):
    table, plain, line, long = (folder / name for name in ("large.tsv", "large.txt", "line.txt", "long.txt"))
    run([*MWE, "extract", corpus, "--min-count", "2", "--unpruned", "--top", str(LARGE_ENTRIES), "-q"], table)
    with table.open(encoding="utf-8") as file:
        _, *entries = (row.partition("\t")[0] for row in file)
    plain.write_text("\n".join(entries), "utf-8")
    totals = [total for total in accumulate(len(text.split()) for text in texts) if total <= LARGE_WORDS]
    line.write_text(texts[0], "utf-8")
    long.write_text("".join(texts[: len(totals)]), "utf-8")
    commands = {
        f"{form}, {size}": [*MWE, "annotate", lexicon, text, "--layout", "lines", "--format", "joined", "-q"]
        for form, lexicon in (("table", table), ("list", plain))
        for size, text in (("one line", line), (f"{totals[-1]:,} words", long))
    }
    print(f"mwe annotate with {len(entries):,} entries")
    for name, usage in medians(commands, REPEATS).items():
        print(f"{name:26}{usage.seconds:6.2f} s {usage.cpu_seconds:6.2f} s CPU {usage.megabytes:5.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus")
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args().corpus, Path(scratch))
