"""The judge's kernels, against plain Python and scikit-learn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mwe_align.kernels import cues as kernel

ROLES = [
    0,
    1,
    kernel.OWN,
    kernel.IN_ORDER,
    kernel.ANY_ORDER,
    kernel.HIGHEST,
    kernel.GAP_IN_ORDER,
    kernel.GAP_HIGHEST,
]


def naive_fact(evidence, row, role, trait):
    traits, first, shape = (
        evidence.traits[:, trait].tolist(),
        int(evidence.first[row]),
        int(evidence.shape[row]),
    )
    inside, gap = (
        [traits[first + k] for k in range(shape.bit_length()) if shape >> k & 1 == bit] for bit in (1, 0)
    )
    if role >= 0:
        return traits[evidence.roles[role, row]]
    return {
        kernel.OWN: evidence.own[trait, row],
        kernel.IN_ORDER: tuple(inside),
        kernel.ANY_ORDER: tuple(sorted(inside)),
        kernel.HIGHEST: max(inside),
        kernel.GAP_IN_ORDER: tuple(gap),
        kernel.GAP_HIGHEST: max(gap, default=0),
    }[role]


@given(st.integers(0, 1000))
def test_two_outcomes_share_a_hash_if_and_only_if_their_facts_agree(seed):
    random, rows = np.random.default_rng(seed), 40
    facts = np.array([(role, trait, 3) for role in ROLES for trait in (0, 1)])
    members = random.integers(0, len(facts) + 1, (6, kernel.CUE_FACTS)).astype(np.uint32)
    members[:, 2:] = np.where(random.random((6, 2)) < 0.7, len(facts), members[:, 2:])
    cues = kernel.Cues(facts, members, random.integers(1, 4, 6), random.integers(0, 1 << 32, 6))
    evidence = kernel.Evidence(
        random.integers(0, 3, (30, 2), np.int32),
        random.integers(0, 25, rows),
        random.integers(0, 16, rows) * 2 + 1,
        random.integers(1, 4, rows),
        random.integers(0, 30, (2, rows), np.int32),
        random.integers(0, 2, (2, rows), np.int32),
    )
    hashes, pairs = kernel.hash_cues(cues, evidence), set()
    assert ((hashes != 0) == (evidence.groups[:, None] & cues.groups > 0)).all()
    for row, cue in zip(*hashes.nonzero(), strict=True):
        own = (naive_fact(evidence, row, *facts[each, :2]) for each in members[cue] if each < len(facts))
        pairs.add(((cue, *own), hashes[row, cue]))
    assert len(pairs) == len({outcome for outcome, _ in pairs}) == len({hashed for _, hashed in pairs})

    cells, weights = kernel.cells_of(hashes), np.zeros(1 << kernel.CELL_BITS, np.float32)
    weights[cells] = random.integers(1, 100, cells.shape) * (cells > 0)
    assert kernel.weigh_cues(cues, evidence, weights).tolist() == weights[cells].sum(axis=1).tolist()


def problem():
    random = np.random.default_rng(0)
    cells = (random.integers(1, 6, (300, 3)) + np.arange(3) * 5).astype(np.int32) * (
        random.random((300, 3)) < 0.8
    )
    labels = random.random(300) < 1 / (1 + np.exp(-random.normal(size=16)[cells].sum(axis=1)))
    return cells, labels, random.uniform(0.2, 2, 300), (cells[:, :, None] == np.arange(1, 16)).any(axis=1)


def test_the_fit_is_that_of_scikit_learn():
    linear = pytest.importorskip("sklearn.linear_model", reason="needs the extra dev")
    cells, labels, importance, matrix = problem()
    weights = kernel.fit_weights(np.zeros(16), cells, labels, np.zeros(300), importance, np.full(3, 0.5))
    model = linear.LogisticRegression(C=0.5, fit_intercept=False, tol=1e-9).fit(matrix, labels, importance)
    assert weights[0] == 0 and weights[1:] == pytest.approx(model.coef_[0], abs=1e-3)


def test_the_fit_balances_the_errors_against_the_prior():
    cells, labels, importance, matrix = problem()
    prior, offset, variance = np.arange(16) / 8, np.linspace(-3, 1, 300), np.array([0.1, 0.4, 1.0])
    weights = kernel.fit_weights(prior, cells, labels, offset, importance, variance)
    errors = importance * (labels - 1 / (1 + np.exp(-offset - weights[cells].sum(axis=1))))
    assert (weights - prior)[1:] == pytest.approx(np.repeat(variance, 5) * (errors @ matrix), abs=1e-3)
