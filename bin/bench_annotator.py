#!/usr/bin/env python3
"""Times `Annotator` against `mwe annotate` and gensim's frozen `Phrases`, at joining a corpus's expressions.

    python bin/bench_annotator.py CORPUS

CORPUS is a text file with one sentence a line. Needs the extra `dev`.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

from gensim.models.phrases import Phrases
from measuring import MWE, run
from xopen import xopen

from mwe_align import Annotator, extract, write_lexicon

ENTRIES, SINGLE_CALLS, REPEATS = 10_000, 5_000, 3


def timed(job, *arguments):
    start = time.perf_counter()
    result = job(*arguments)
    return time.perf_counter() - start, result


def main(corpus, folder):
    with xopen(corpus, "rt", encoding="utf-8") as file:
        texts = list(file)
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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus")
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args().corpus, Path(scratch))
