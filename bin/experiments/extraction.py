#!/usr/bin/env python3
"""Reruns the experiments of Duan et al. (2006), and measures what each stage adds. Prints Markdown tables.

    python bin/experiments/extraction.py CORPUS GOLD PHRASES [--also LANG CORPUS GOLD ...] --plot growth.png

CORPUS has one sentence a line, and GOLD and PHRASES are lists that `mwe evaluate` reads. Wherever `score`
is judged, each expression is scored by a model that was fitted without it. Needs the extra `dev`.
"""

import argparse
import sys
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path
from unittest import mock

import numpy as np

from mwe_align.base.parallel import Workers
from mwe_align.base.settings import MIN_COUNT, Analysis, Gaps, Mining, Ranking
from mwe_align.extraction.driver import mining
from mwe_align.extraction.driver.mining import mine
from mwe_align.extraction.driver.ranking import rank
from mwe_align.formats.corpora.sources import passages_from_texts, read_passages
from mwe_align.formats.lists.lexicons import read_lexicon
from mwe_align.formats.reading import read_lines
from mwe_align.marking.evaluation.gold import attested, gold_of
from mwe_align.marking.evaluation.ranked import score_list
from mwe_align.patterns.matcher import Matcher
from mwe_align.patterns.words import PLAIN_GAP, words_of
from mwe_align.text.analysis.analyser import analyse_passages

sys.path.append(str(Path(__file__).parents[1]))
from fit_ranking import Gold, examples_of, fold_forests, load, part_of, rank_unseen, training_runs

SAMPLE_LINES, CUT_OFF, STEP, DEPTH = 8000, 1000, 10_000, 10_000
MEASURES = ("frequency", "tmi", "me", "rankratio")
METHODS = {"n-gram": Mining(MIN_COUNT, method="ngram"), "alignment": Mining(MIN_COUNT)}
NO_REPAIR = Mining(gaps=Gaps(repair=False))


def print_table(title, header, rows):
    print(f"\n{title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def ranked_by(mined, measure, top):
    return mined.expressions(rank(mined, Ranking(measure, top)).rows)


def table_1(sample, gold, forests):
    gold = attested(gold, [sample], MIN_COUNT, Gaps())
    runs = [mine(sample, replace(settings, unpruned=True), Workers()) for settings in METHODS.values()]
    lists = {measure: [ranked_by(mined, measure, CUT_OFF) for mined in runs] for measure in MEASURES}
    pruned = (examples_of(sample, Gold(()), settings) for settings in METHODS.values())
    lists["score, with pruning"] = [rank_unseen(run, forests)[:CUT_OFF] for run in pruned]
    tallies = {name: [score_list(gold, each)["all"] for each in pair] for name, pair in lists.items()}
    print_table(
        f"Table 1: top {CUT_OFF:,} on {SAMPLE_LINES:,} lines, against {len(gold.entries):,} gold entries",
        ["Measure", *(f"{method} {figure}" for method in METHODS for figure in "PRF")],
        (
            [
                name,
                *(f"{100 * share:.1f}" for each in pair for share in (each.precision, each.recall, each.f)),
            ]
            for name, pair in tallies.items()
        ),
    )


def seeding(sample):
    seeded, every = (
        mine(sample, Mining(MIN_COUNT, unpruned=True, exhaustive=each), Workers()) for each in (False, True)
    )
    seeded, every = (set(mined.table.patterns.spell(mined.lemmas.strings)) for mined in (seeded, every))
    print(f"\nSeeding finds {len(seeded & every):,} of the {len(every):,} patterns that --exhaustive finds.")


def figure_1(corpus, gold, path):
    from matplotlib.figure import Figure

    sizes = range(STEP, len(corpus.sentence_bounds), STEP)
    figure = Figure((9, 3.4), layout="constrained")
    panels = dict(zip(("Expressions listed", "Gold entries among them"), figure.subplots(1, 2), strict=True))
    for method, settings in METHODS.items():
        runs = (mine(part_of(corpus, 0, size), settings, Workers()) for size in sizes)
        tallies = [score_list(gold, mined.expressions(mined.kept))["all"] for mined in runs]
        for panel, count in zip(panels.values(), ("predicted", "correct"), strict=True):
            panel.plot(np.array(sizes) / 1000, [getattr(each, count) for each in tallies], ".-", label=method)
        print(f"\nFigure 1, {method}: (listed, gold) {[(each.predicted, each.correct) for each in tallies]}")
    for title, panel in panels.items():
        panel.set(title=title, xlabel="Thousands of sentences", xlim=0, ylim=0)
        panel.legend()
    figure.savefig(path, dpi=100, metadata={"Software": None})


def ablations(corpus, gold, phrases, forests, path):
    variants = {"Default": Mining(), "`--method ngram`": METHODS["n-gram"], "`--no-repair`": NO_REPAIR}
    variants["`--fixed-order`"] = Mining(gaps=Gaps(fixed_order=True))
    lists = {
        name: rank_unseen(examples_of(corpus, Gold(()), each), forests) for name, each in variants.items()
    }
    with mock.patch.object(mining, "consistent_sets", lambda index, seeds, shared: seeds):
        lists["Every seed, without pairwise alignment"] = rank_unseen(
            examples_of(corpus, Gold(()), Mining()), forests
        )
    ours, seeded = (lists[name] for name in ("Default", "Every seed, without pairwise alignment"))
    print(f"\nPairwise alignment leaves {len(ours):,} of {len(seeded):,} rows, and changes", end=" ")
    print(f"{len(set(ours[:CUT_OFF]) - set(seeded[:CUT_OFF])):,} of the top {CUT_OFF:,}.")
    if path:
        Path(path).write_text("".join(f"{each}\n" for each in ours), "utf-8")
    for suffix, settings in {"": Mining(), " --unpruned": Mining(unpruned=True)}.items():
        mined = mine(corpus, settings, Workers())
        lists |= {f"`--rank-by {measure}{suffix}`": ranked_by(mined, measure, DEPTH) for measure in MEASURES}

    def figures(ranked):
        every, gappy = score_list(gold, ranked[:DEPTH]).values()
        shares = every.precision_at(100), every.precision_at(1000), every.average_precision, every.recall
        return [
            f"{share:.3f}"
            for share in (*shares, gappy.recall, score_list(phrases, ranked[:DEPTH])["all"].recall)
        ]

    header = ["Run", "P@100", "P@1000", "AP", "Recall", "Gappy recall", "Phrase recall"]
    print_table(
        f"Ablations: the first {DEPTH:,} rows",
        header,
        ([name, *figures(each)] for name, each in lists.items()),
    )


def repair(corpus):
    """A slot holds at most PLAIN_GAP words without repair, so a longer gap is repair's own."""
    in_order = Mining(gaps=Gaps(fixed_order=True))
    default, plain = (mine(corpus, settings, Workers()) for settings in (in_order, NO_REPAIR))
    tables = [mined.table[mined.kept] for mined in (default, plain)]
    ours, theirs = (set(map(tuple, table.words.tolist())) for table in tables)
    slotted = [default.pattern(row) for row in default.kept[tables[0].slots != 0].tolist()]
    found = Matcher.of(slotted, corpus.lemmas.strings).find(words_of(corpus, Gaps(fixed_order=True)))
    long = np.diff(found.positions).max(axis=1) > PLAIN_GAP + 1
    gapped = [table.gapped.sum() for table in tables]
    print(
        f"\nRepair adds {len(ours - theirs):,} entries and removes {len(theirs - ours):,}. "
        f"Of {gapped[0]:,} gapped occurrences, {long.sum():,} have a gap that only repair bridges; "
        f"without it there are {gapped[1]:,}."
    )


def agreement(corpus):
    counts, star_patterns = Counter(), mining.star_patterns

    def counting(index, sets):
        patterns = star_patterns(index, sets)
        same = (patterns.words == sets.words).all(axis=1)
        gaps = np.append(0, np.cumsum(sets.spans[:, 1] - sets.spans[:, 0] + 1))
        has_gap = gaps[sets.high] - gaps[sets.low] > (sets.high - sets.low) * patterns.length
        counts["consistent sets"] += len(same)
        counts["get other words"] += int((~same).sum())
        counts["get a slot"] += int((same & (patterns.slots != 0)).sum())
        counts["stay fixed despite gaps"] += int((same & (patterns.slots == 0) & has_gap).sum())
        return patterns

    with mock.patch.object(mining, "star_patterns", counting):
        mine(corpus, Mining(), Workers(1))
    print("\nColumn agreement:", ", ".join(f"{count:,} {name}" for name, count in counts.items()))


def frames(corpus):
    """What alignment adds to the seeds of frames, which are a phrase, a slot and one word."""

    def figures():
        mined = mine(corpus, Mining(frames=True), Workers())
        top = mined.table[rank(mined, Ranking(top=100)).rows]
        slots = np.array([each.bit_count() for each in top.slots.tolist()])
        words = set(map(tuple, (row[row >= 0] for row in top.words)))
        return words, [
            f"{len(mined.kept):,}",
            f"{top.length.mean():.1f}",
            str(top.length.max()),
            str((slots > 1).sum()),
        ]

    ours, aligned = figures()
    with mock.patch.object(mining, "align_frames", lambda index, seeds: seeds):
        theirs, seeded = figures()
    header = ["Run", "Frames", "Mean words, top 100", "Most words", "With several slots"]
    print_table("Frames", header, [["Aligned", *aligned], ["Seeds alone", *seeded]])
    print(f"\nAlignment changes {len(ours - theirs)} of the top 100 frames.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("gold")
    parser.add_argument("phrases")
    parser.add_argument("--also", nargs=3, action="append", default=[], help="more to fit the model on")
    parser.add_argument("--ranked", help="where the cross-validated list goes")
    parser.add_argument("--plot", required=True, help="where Figure 1 goes")
    options = parser.parse_args()
    corpus = analyse_passages(read_passages([options.corpus]), Analysis(), Workers())
    sample = analyse_passages(
        passages_from_texts(islice(read_lines(options.corpus), SAMPLE_LINES)), Analysis(), Workers()
    )
    gold, phrases = (gold_of(read_lexicon(path)) for path in (options.gold, options.phrases))
    frames(corpus)
    repair(corpus)
    agreement(corpus)
    seeding(sample)
    runs = list(training_runs(*load("en", options.corpus, options.gold, options.phrases)))
    runs += [run for other in options.also for run in training_runs(*load(*other))]
    forests = fold_forests(runs)
    table_1(sample, gold, forests)
    ablations(corpus, gold, phrases, forests, options.ranked)
    figure_1(corpus, gold, options.plot)


if __name__ == "__main__":
    main()
