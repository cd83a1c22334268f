"""Times queries with open words against `mwe concordance decision`, all from one index."""

import argparse
import tempfile
from pathlib import Path

from measuring import MWE, medians, run

QUERIES = [
    "decision",
    "[ADJ] decision",
    'as [pos="ADJ"] as [pos="NOUN"]',
    '[word="decid.*"]',
    '[word="took"]',
    '[lemma="make|take"] [] []{0,1} decision',
    '[lemma="hand" & pos!="NOUN"] over',
    "take ... into [NOUN]",
    "[ADJ] [NOUN]",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="English text")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        index, lines = Path(folder, "corpus.mwi"), Path(folder, "lines.tsv")
        run([*MWE, "index", "-q", arguments.corpus, "-o", index])
        commands = {query: [*MWE, "concordance", "-q", query, index] for query in QUERIES}
        counts = {}
        for query, command in commands.items():  # which also compiles the kernels
            run(command, lines)
            counts[query] = lines.read_bytes().count(b"\n") - 1
        usages = medians(dict(commands), arguments.repeats)
    for query, usage in usages.items():
        print(f"{query:42} {counts[query]:8,} lines {usage.beside(usages[QUERIES[0]].seconds)}")


if __name__ == "__main__":
    main()
