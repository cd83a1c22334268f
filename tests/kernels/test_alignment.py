import naive
import numpy as np
import pytest
from Bio.Align import PairwiseAligner
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mwe_align.base.settings import Scoring
from mwe_align.extraction.alignment.ranges import align_star
from mwe_align.kernels import alignment
from mwe_align.kernels.agreement import agree_columns

POINTS = np.array([6, 4, 6, 4], np.int32)
words = st.lists(st.integers(0, 3), max_size=12)
segments = st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=6), min_size=1, max_size=6)
costs = st.tuples(st.integers(1, 9), st.integers(0, 4), st.integers(1, 3))


def align(s, t, points, costs, local):
    table, work = alignment.scratch_for(max(len(s), len(t), 1))
    work[alignment._S, : len(s)], work[alignment._T, : len(t)] = s, t
    score = alignment._align((0, len(s), 0, len(t)), points, (*costs, 0), local, table, work)
    return score, [(i, j) for i, j in enumerate(work[alignment._PATH, : len(s)].tolist()) if j >= 0]


@pytest.mark.parametrize("longest", [12, 128])
def test_scores_equal_biopythons_and_tracebacks_rescore(longest):
    rng = np.random.default_rng(longest)
    for _ in range(600):
        s, t = (rng.integers(0, 4, rng.integers(1, longest + 1)).tolist() for _ in "st")
        match, mismatch, h, g = rng.integers([1, 1, 0, 1], [7, 7, 6, 7]).tolist()
        oracle = PairwiseAligner(mode="local", match_score=match, mismatch_score=-mismatch)
        oracle.open_gap_score, oracle.extend_gap_score = -h - g, -g
        score, pairs = align(s, t, np.full(4, match, np.int32), (mismatch, h, g), True)
        assert score == oracle.score(*("".join(map(str, each)) for each in (s, t)))
        assert score == naive.path_score(s, t, pairs, [match] * 4, mismatch, h, g)


@settings(max_examples=300)
@given(words, words, costs)
@example(
    [0, 2, 1, 1, 1, 0, 2], [0, 2, 1, 0, 2], (9, 2, 1)
)  # one long gap ties with two short ones on the way
@example([0, 0, 1, 1, 2, 2], [0, 0, 3, 3, 2, 2], (9, 1, 1))  # a blank in s beside a blank in t
def test_both_forms_equal_their_twin(s, t, costs):
    score, pairs = align(s, t, POINTS, costs, True)
    assert (
        score == naive.best_score(s, t, POINTS, *costs, True) == naive.path_score(s, t, pairs, POINTS, *costs)
    )
    score, pairs = align(s, t, POINTS, costs, False)
    assert score == naive.best_score(s, t, POINTS, *costs, False)
    closed = [(-1, -1), *pairs, (len(s), len(t))]  # both ends face the word added here
    assert score == naive.path_score([*s, 0], [*t, 0], closed, POINTS, *costs) - 2 * POINTS[0]


@given(words, words, costs)
def test_every_fragment_is_the_best_of_the_words_left(s, t, costs):
    table, work = alignment.scratch_for(12)
    spans = (0, len(s)), (len(s), len(s) + len(t))
    count = alignment.find_fragments(np.array(s + t, np.int32), *spans, POINTS, (*costs, 0), table, work)
    s, t = list(s), list(t)
    for fragment in range(count):
        assert work[alignment.SCORE, fragment] == naive.best_score(s, t, POINTS, *costs, True)
        for i in np.flatnonzero(work[alignment.FRAGMENT, : len(s)] == fragment):
            j = work[alignment.PARTNER, i]
            assert s[i] == t[j]
            s[i], t[j] = "used in s", "used in t"
    assert not set(s) & set(t)


@given(segments)
def test_a_star_keeps_its_members_and_has_the_best_centre(members):
    lemma, bounds = np.concatenate(members, dtype=np.int32), np.cumsum([0, *map(len, members)])
    ranges = np.column_stack([bounds[:-1], bounds[1:]])
    star = align_star(lemma, ranges.tolist(), POINTS, Scoring())
    rows = [[int(lemma[at]) if at >= 0 else None for at in row] for row in star.rows]
    assert [[word for word in row if word is not None] for row in rows] == members
    scores = [[naive.best_score(s, t, POINTS, 2, 1, 2, False) for t in members] for s in members]
    totals = [sum(row) - row[number] for number, row in enumerate(scores)]
    assert star.score == totals[star.centre] == max(totals)

    column = np.nonzero(star.rows >= 0)[1].astype(np.int32)
    whole, seeds = np.array([0, len(members)]), np.full((1, 12), -1, np.int32)
    tags, optional = np.ones(len(lemma), np.uint8), np.zeros(4, np.bool_)
    (agreed,), _ = agree_columns(lemma, tags, ranges, whole, column, 60, seeds, optional)
    assert agreed[agreed >= 0].tolist() == naive.agreeing_words(rows, 60)
