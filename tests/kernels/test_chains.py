"""Seeds, chains, extension and clusters, each beside a slow twin or an oracle."""

import itertools

import numpy as np
from Bio.Align import PairwiseAligner
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from mwe_align.base.arrays import bounds_of
from mwe_align.kernels import chains, passages
from mwe_align.spans.seeding import Aligner, Texts

BITS = np.array([1, 2, 3, 5], np.int32)
WORDS = st.lists(st.integers(0, 3), max_size=12)


def texts_of(*texts):
    return Texts(
        np.array(list(itertools.chain(*texts)), np.int32), bounds_of(np.array(list(map(len, texts))))
    )


@given(st.lists(WORDS, min_size=1, max_size=3), st.integers(1, 9))
def test_places_share_a_key_if_they_share_their_shortest_rare_run(texts, need):
    runs = [
        next(
            (tuple(text[at:end]) for end in range(at, len(text) + 1) if BITS[text[at:end]].sum() >= need),
            None,
        )
        for text in texts
        for at in range(len(text))
    ]
    keys = np.empty(len(runs), np.int32)
    chains.hash_seeds(*texts_of(*texts), BITS, need, keys)
    assert [key == chains.NO_SEED for key in keys] == [run is None for run in runs]
    assert len(set(zip(runs, keys.tolist(), strict=True))) == len(set(runs)) == len(set(keys.tolist()))


def chained(anchors, need=8, reach=6):
    pair, there, here = np.array(anchors, np.int64).reshape(-1, 3).T.copy()
    chain, score, run = np.empty((3, len(anchors)), np.int64)
    chains.chain_anchors(pair, here, there, 3 * np.arange(1000), need, reach, chain, score, run)
    return chain, score, run


@given(st.sets(st.tuples(st.integers(0, 1), st.integers(0, 14), st.integers(0, 14)), min_size=1, max_size=9))
def test_the_best_chain_is_the_best_of_all_subsets(anchors):
    def score_of(path):
        total = 8
        for (pair, there, here), (next_pair, next_there, next_here) in itertools.pairwise(path):
            across, along = next_there - there, next_here - here
            if pair != next_pair or not (0 < across <= 6 and 0 < along <= 6):
                return 0
            total += min(3 * along, 8) - min(abs(across - along), 4)
        return total

    anchors = sorted(anchors)
    subsets = (path for size in range(len(anchors)) for path in itertools.combinations(anchors, size + 1))
    assert chained(anchors)[1].max() == max(map(score_of, subsets))


def test_repeats_of_a_passage_do_not_hide_each_other():
    chain, score, run = chained([(0, at, 10 * repeat + at) for at in range(5) for repeat in range(90)])
    assert len(set(chain)) == 90 and set(score) == {8 + 4 * 3} and (run == 5).sum() == 90


@given(WORDS, WORDS, WORDS, WORDS)
def test_an_extension_scores_as_biopythons_best_prefixes(left, right, other_left, other_right):
    oracle = PairwiseAligner(match_score=4, mismatch_score=-3, open_gap_score=-3, extend_gap_score=-2)

    def best(one, other):
        one, other = ("".join(map(str, each)) for each in (one, other))
        ends = itertools.product(range(len(one)), range(len(other)))
        return max([0, *(oracle.score(one[: i + 1], other[: j + 1]) for i, j in ends)])

    queries, texts = texts_of([1], [*left, 0, *right]), texts_of([*other_left, 0, *other_right], [1])
    anchor = np.array([0]), np.array([1 + len(left)]), np.array([len(other_left)])
    ((start, end, low, high, score, matches),), partner = Aligner.of(np.full(4, 4), (3, 1, 2, 0), 16).extend(
        queries, texts, *anchor
    )
    assert score == best(left[::-1], other_left[::-1]) + 4 + best(right, other_right)
    here = np.flatnonzero(partner >= 0)
    assert len(here) == matches and (queries.tokens[here] == texts.tokens[partner[here]]).all()
    assert (here[0], here[-1] + 1, partner[here[0]], partner[here[-1]] + 1) == (start, end, low, high)
    assert (np.diff(partner[here]) > 0).all()


def test_a_group_aligns_no_token_twice():
    aligner, text = Aligner.of(np.full(4, 4), (3, 1, 2, 0), 16), texts_of([0, 1, 2, 3])
    places = np.array([1, 2, 2])
    assert aligner.extend(text, text, np.array([0, 0, 1]), places, places)[0][:, 5].tolist() == [4, 0, 4]


@given(*[st.lists(st.integers(0, 7), min_size=6, max_size=14)] * 2, st.integers(0, 2))
def test_edges_grow_as_a_plain_loop_grows_them(one, other, chance):
    tokens, limits = [*one, *other], [0, len(one), len(one), len(one) + len(other)]
    expected = [2, 4, len(one) + 2, len(one) + 4]
    row, before = np.array([[*expected, 0, 0, 0]]), None
    while before != (before := list(expected)):
        for own, far in (0, 2), (2, 0):
            near = {at + step for at in expected[far : far + 2] for step in range(-3, 3)}
            seen = {tokens[at] for at in near if limits[far] <= at < limits[far + 1]}
            for edge, step in (own, -1), (own + 1, 1):
                passed = [tokens[min(at, at + step)] for at in range(expected[edge], limits[edge], step)]
                leads = [
                    0,
                    *itertools.accumulate((token > 1) * (1 if token in seen else -1) for token in passed),
                ]
                expected[edge] += step * leads.index(max(leads)) * (max(leads) > chance)
    arrays = np.array([limits]), np.array(tokens, np.int32), np.arange(8) > 1
    passages.grow_edges(row, *arrays, 3, chance, np.zeros(8, np.int64))
    assert row[0, :4].tolist() == expected


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(1, 12)), max_size=15))
def test_a_range_is_a_copy_of_the_first_original_that_it_mostly_overlaps(ranges):
    sides, expected = sorted((start, start + size) for start, size in ranges), []
    for row, side in enumerate(sides):
        own = set(range(*side))
        originals = ((at, set(range(*sides[at]))) for at in range(row) if expected[at] == at)
        alike = (at for at, other in originals if 3 * len(own & other) >= 2 * max(len(own), len(other)))
        expected.append(next(alike, row))
    copy, held = np.empty((2, len(sides)), np.int64)
    passages.number_copies(np.array(sides, np.int64).reshape(-1, 2), copy, held)
    assert copy.tolist() == expected


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=15))
def test_a_forest_has_scipys_components(edges):
    edges, root, is_needed = np.array(edges), np.arange(10), np.empty(len(edges), np.bool_)
    passages.span_forest(edges, root, is_needed)
    for kept in edges, edges[is_needed]:
        count, part = connected_components(coo_array((np.ones(len(kept)), kept.T), (10, 10)), directed=False)
        assert ((part[:, None] == part) == (root[:, None] == root)).all() and is_needed.sum() == 10 - count
