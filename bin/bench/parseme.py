#!/usr/bin/env python3
"""Scores a .cupt file as a lexicon on another, beside plain lemma look-up with a two-word gap.

    python bin/bench/parseme.py en train.cupt test.cupt
    python bin/bench/parseme.py fr dev.cupt

One file is cut in two, and each half is the lexicon for the other.
"""

import argparse
from collections import defaultdict

from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Analysis, Search
from mwe_align.formats.corpora.conllu import conllu_passages
from mwe_align.formats.corpora.cupt import read_cupt
from mwe_align.formats.lists.lexicons import cupt_lexicon
from mwe_align.formats.reading import read_lines
from mwe_align.marking.evaluation.parseme import score_sentences
from mwe_align.marking.marker import Marker
from mwe_align.text.analysis.analyser import analyse_passages

LOOK_UP_GAP = 2


def look_up(train, test, lang):
    by_first = defaultdict(set)
    for sentence in read_cupt("train", train):
        for _, places in sentence.marked:
            first, *rest = (sentence.words[place]["LEMMA"].lower() for place in places)
            by_first[first].add(tuple(rest))
    for sentence in read_cupt("test", test):
        lemmas, found = [row["LEMMA"].lower() for row in sentence.words], []
        for start, lemma in enumerate(lemmas):
            for rest in by_first[lemma]:
                places = [start]
                for word in rest:
                    window = lemmas[places[-1] + 1 : places[-1] + 2 + LOOK_UP_GAP]
                    if word not in window:
                        break
                    places.append(places[-1] + 1 + window.index(word))
                else:
                    found.append(frozenset(places))
        yield found


def annotate(train, test, lang):
    corpus = analyse_passages(conllu_passages("test", test), Analysis(lang), Workers(1))
    found = [[] for _ in corpus.sentence_bounds[1:]]
    for match in Marker(cupt_lexicon("train", train), lang, Search()).matches(corpus):
        sentence = corpus.sentence_bounds.searchsorted(match.tokens[0], "right") - 1
        found[sentence].append(frozenset(match.tokens - corpus.sentence_bounds[sentence]))
    return found


def halves(lines):
    ends = [number + 1 for number, line in enumerate(lines) if not line]
    middle = ends[len(ends) // 2 - 1]
    return lines[:middle], [lines[0], *lines[middle:]]


def compare(lang, train_path, test_path=None):
    """Each method's scores."""
    train = list(read_lines(train_path))
    splits = [(train, list(read_lines(test_path)))] if test_path else [halves(train), halves(train)[::-1]]
    gold = [[frozenset(each.places) for each in s.marked] for _, test in splits for s in read_cupt("", test)]
    return {
        name: score_sentences(zip(gold, (s for split in splits for s in method(*split, lang)), strict=True))
        for name, method in {"look-up": look_up, "annotate": annotate}.items()
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("lang")
    parser.add_argument("train_path")
    parser.add_argument("test_path", nargs="?")
    for name, scores in compare(**vars(parser.parse_args())).items():
        shown = (f"{scope} P {t.precision:.3f} R {t.recall:.3f} F {t.f:.3f}" for scope, t in scores.items())
        print(f"{name:9}", *shown, sep="  ")
