#!/usr/bin/env python3
"""Times `mwe find` against `mwe annotate` with the first 10,000 rows that `extract` lists in a corpus.

    python bin/bench/find.py CORPUS

CORPUS is an English text file with one sentence a line, and a million words or more.
"""

import argparse
import statistics
import tempfile
import time
from itertools import accumulate
from pathlib import Path

from measuring import MWE, medians, run
from xopen import xopen

ENTRIES, WORDS, SINGLE_CALLS, REPEATS = 10_000, 1_000_000, 2_000, 5


def main(corpus, folder):
    lexicon, line, long = (folder / name for name in ("lexicon.tsv", "line.txt", "long.txt"))
    run([*MWE, "extract", corpus, "--top", str(ENTRIES), "-q"], lexicon)
    with xopen(corpus, "rt", encoding="utf-8") as file:
        texts = list(file)
    size = sum(total <= WORDS for total in accumulate(len(text.split()) for text in texts))
    line.write_text(texts[0], "utf-8")
    long.write_text("".join(texts[:size]), "utf-8")
    for text, form in (line, "cupt"), *((long, each) for each in ("cupt", "jsonl", "joined", "html")):
        flags = [text, "--format", form, "-q"]
        used = medians({"peer": [*MWE, "annotate", lexicon, *flags], "find": [*MWE, "find", *flags]}, REPEATS)
        print(f"{text.stem} {form:7}{used['find'].beside(used['peer'].seconds)}")
    from mwe_align import Annotator  # last, since a child's peak memory starts from its parent's

    annotators = Annotator(lexicon), Annotator()
    rounds = [[timed(each.find, text) for each in annotators] for text in texts[:SINGLE_CALLS]]
    peer, own = map(statistics.median, zip(*rounds, strict=True))
    print(f"a warm Annotator, on a new sentence: {1000 * own:.2f} ms {own / peer:.2f}x")


def timed(job, *arguments):
    start = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus")
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args().corpus, Path(scratch))
