#!/usr/bin/env python3
"""How much a review teaches the ranking: the table in docs/explanation/quality.md.

    bin/bench/review.py SHARED

A gold list stands in for the reviewer, and decides the first rows. The figure is how many of the next rows
it lists, without those decisions and with them. SHARED is the folder that data/README.md describes.
"""

import sys
import tempfile
from pathlib import Path

import click

from mwe_align import extract, read_corpus

sys.path.append(str(Path(__file__).parents[1]))
from fit_ranking import label_key, read_gold

DECIDED, NEXT = 200, 500
SMALL, TERMS = {"min_count": 2}, {"min_count": 2, "terms": True}
RUNS = (
    ("terms/corruption.txt", "en", "corruption", SMALL),
    ("terms/corruption.txt", "en", "corruption", TERMS),
    ("terms/wind.txt", "en", "wind", SMALL),
    ("terms/wind.txt", "en", "wind", TERMS),
    ("terms/wind-fr.txt", "fr", "all-wind-fr", TERMS),
    ("terms/wind-nl.txt", "nl", "all-wind-nl", TERMS | {"min_length": 1}),
    ("corpus/oanc-144k.txt.gz", "en", "mixed-200k", {}),
    ("corpus/de-mixed.txt.gz", "de", "de-mixed", {}),
    ("corpus/fr-mixed.txt.gz", "fr", "fr-mixed", {}),
)


def gold_in_next_rows(corpus_path: Path, lang: str, gold_path: Path, **settings) -> tuple[int, int]:
    """Before the review, and after it."""
    corpus, gold = read_corpus(corpus_path, lang=lang), read_gold(str(gold_path), lang)

    def is_gold(entry) -> bool:
        return label_key(entry.expression, lang) in gold

    first = extract(corpus, top=DECIDED + NEXT, **settings)
    rows = [(each.expression, each.pattern, "accepted" if is_gold(each) else "rejected") for each in first]
    with tempfile.TemporaryDirectory() as folder:
        review = Path(folder, "review.tsv")
        lines = map("\t".join, [("expression", "pattern", "status"), *rows[:DECIDED]])
        review.write_text("\n".join(lines), "utf-8")
        second = [each for each in extract(corpus, top=DECIDED + NEXT, known=review, **settings) if each.new]
    return sum(map(is_gold, first[DECIDED:])), sum(map(is_gold, second[:NEXT]))


@click.command(help=__doc__)
@click.argument("shared", type=click.Path(exists=True, path_type=Path))
def main(shared: Path) -> None:
    for corpus, lang, gold, settings in RUNS:
        gold_path = shared / "yardstick" / f"gold-{gold}.tsv"
        print(corpus, settings, *gold_in_next_rows(shared / "data" / corpus, lang, gold_path, **settings))


if __name__ == "__main__":
    main()
