#!/usr/bin/env python3
"""Times the local alignment kernel against parasail and Biopython, on pairs of a corpus's clauses.

    python bin/bench/alignment.py CORPUS

All three find the best alignment with its traceback, on one thread. The peers are called from Python for each
pair, as their users call them, and ours runs in a compiled loop, as the product calls it.
"""

import sys
import time
from itertools import islice, pairwise

import numba
import numpy as np
import parasail
from Bio.Align import PairwiseAligner

from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Analysis, Gaps, Scoring
from mwe_align.formats.corpora.sources import read_passages
from mwe_align.kernels import alignment
from mwe_align.patterns.words import BARRIER, words_of
from mwe_align.text.analysis.analyser import analyse_passages

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
LONGEST = len(LETTERS) // 2  # parasail compares bytes, so the words of each pair are renamed to these
SCORING = Scoring()


def clause_pairs(path):
    """Neighbouring clauses that share a word."""
    corpus = analyse_passages(islice(read_passages([path]), 4), Analysis(), Workers())
    lemma = words_of(corpus, Gaps()).lemma
    clauses = [lemma[low + 1 : high].tolist() for low, high in pairwise(np.flatnonzero(lemma == BARRIER))]
    for one, other in pairwise(clause for clause in clauses if 4 <= len(clause) <= LONGEST):
        if set(one) & set(other):
            names = dict(zip(dict.fromkeys(one + other), LETTERS, strict=False))
            yield ["".join(map(names.get, clause)) for clause in (one, other)]


@numba.njit
def align_pairs(lemma, segments, points, costs, table, work, scores):
    for pair in range(len(scores)):
        s, t = (segments[2 * pair], segments[2 * pair + 1]), (segments[2 * pair + 1], segments[2 * pair + 2])
        alignment._load(lemma, s, t, work)
        scores[pair] = alignment._align((0, s[1] - s[0], 0, t[1] - t[0]), points, costs, True, table, work)
    return scores


def contenders(pairs):
    match, mismatch, extend = SCORING.content_match, -SCORING.mismatch, SCORING.gap_extend
    first = SCORING.gap_open + extend
    matrix = parasail.matrix_create(LETTERS, match, mismatch)
    aligner = PairwiseAligner(
        mode="local",
        match_score=match,
        mismatch_score=mismatch,
        open_gap_score=-first,
        extend_gap_score=-extend,
    )
    texts = [text for pair in pairs for text in pair]
    lemma = np.frombuffer("".join(texts).encode(), np.uint8).astype(np.int32)
    segments, points = np.cumsum([0, *map(len, texts)]), np.full(128, match, np.int32)
    arguments = lemma, segments, points, (SCORING.mismatch, SCORING.gap_open, extend, 0)

    def with_parasail(s, t):
        result = parasail.sw_trace_scan_16(s, t, first, extend, matrix)
        return result.score if result.cigar else 0

    return {
        "parasail": lambda: [with_parasail(s, t) for s, t in pairs],
        "Biopython": lambda: [aligner.align(s, t)[0].score for s, t in pairs],
        "mwe-align": lambda: align_pairs(*arguments, *alignment.scratch_for(LONGEST), np.empty(len(pairs))),
    }


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    pairs = list(clause_pairs(sys.argv[1]))
    print(f"Local alignment with traceback, {len(pairs):,} pairs of clauses")
    peer_scores = peer_seconds = None
    for name, work in contenders(pairs).items():
        scores = list(work())
        start = time.perf_counter()
        work()
        seconds = time.perf_counter() - start
        peer_scores, peer_seconds = peer_scores or scores, peer_seconds or seconds
        if scores != peer_scores:
            sys.exit(f"{name} and parasail give different scores")
        print(f"  {name:34}{seconds / len(pairs) * 1e6:7.2f} µs a pair {seconds / peer_seconds:6.2f}x")


if __name__ == "__main__":
    main()
