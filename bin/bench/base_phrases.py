#!/usr/bin/env python3
"""Scores the base-phrase detector on a CoNLL-2000 chunking file, over spans of up to four words.

    python bin/bench/base_phrases.py conll2000-test.txt.gz

A span should be accepted if it is an NP, ADJP or ADVP chunk, and refused if it is another chunk, lies in one,
or crosses a chunk's edge. Not judged: spans with punctuation, parts of the three kinds of chunk, and noun
phrases joined by `of` or a possessive, which the paper counts as base phrases and the file does not.
"""

import sys
from collections import Counter
from itertools import groupby

import numpy as np

from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Analysis, Gaps
from mwe_align.formats.corpora.sources import Reading, read_passages
from mwe_align.formats.reading import read_lines
from mwe_align.patterns.words import grammar_of, phrase_lengths, words_of
from mwe_align.text.analysis.analyser import analyse_passages
from mwe_align.text.corpus import Passage

LONGEST = 4
BASE = ("NP", "ADJP", "ADVP")


def judged_spans(rows):
    """(first token, last token, what the span is) for one file's rows of word, tag and chunk tag."""
    chunk = np.cumsum([not label.startswith("I") for _, _, label in rows]).tolist()
    sizes, kinds = Counter(chunk), [label[2:] for _, _, label in rows]
    for first in range(len(rows)):
        for last in range(first, min(first + LONGEST, len(rows))):
            inside = range(first, last + 1)
            if chunk[first] == chunk[last] and kinds[first] in BASE:
                # The file gives a possessive to the chunk after it, which is then no phrase by itself.
                if sizes[chunk[first]] == len(inside) and rows[first][1] != "POS":
                    yield first, last, kinds[first]
            elif not _is_joined_noun_phrase([rows[at] for at in inside], kinds[first], kinds[last]):
                yield first, last, "none"


def _is_joined_noun_phrase(rows, first_kind, last_kind):
    joints = [word == "of" or tag == "POS" for word, tag, _ in rows]
    within = (
        joint or label == "I-NP" or after
        for joint, (_, _, label), after in zip(joints[1:], rows[1:], joints, strict=False)
    )
    return first_kind == last_kind == "NP" and all(within)


def score(corpus, rows):
    assert len(corpus.form) == len(rows)
    words = words_of(corpus, Gaps())
    phrases = phrase_lengths(corpus, words.lemma, words.tag, grammar_of(Gaps(), corpus.lang)).tolist()
    position = {token: at for at, token in enumerate(words.token.tolist())}
    right, total = Counter(), Counter()
    for first, last, kind in judged_spans(rows):
        at, size = position.get(first, 0), last - first + 1
        if words.token[at : at + size].tolist() == list(range(first, last + 1)):
            total[kind] += 1
            right[kind] += (phrases[at] >> size & 1) == (kind != "none")
    groups = {
        "NP accepted": ["NP"],
        "all accepted": BASE,
        "others refused": ["none"],
        "accuracy": list(total),
    }
    return {name: (sum(map(right.get, of)), sum(map(total.get, of))) for name, of in groups.items()}


def compare(path):
    blocks = groupby(map(str.split, read_lines(path)), bool)
    sentences = [list(rows) for is_sentence, rows in blocks if is_sentence]
    text = "".join(" ".join(row[0] for row in rows) + "\n" for rows in sentences)
    passages = {
        "the file's tags": read_passages([path], Reading(columns="word,tag")),
        "built-in analyser": [Passage(path, text)],
    }
    rows = [row for sentence in sentences for row in sentence]
    return {
        name: score(analyse_passages(each, Analysis(pretokenized=True), Workers()), rows)
        for name, each in passages.items()
    }


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for tags, scores in compare(sys.argv[1]).items():
        print(
            f"{tags:18}",
            *(f"{name} {right / of:.1%} of {of:,}" for name, (right, of) in scores.items()),
            sep="  ",
        )
