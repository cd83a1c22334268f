"""A logistic model whose features are hashed: it weighs sets of words, and is fitted to labelled ones."""

from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints
from mwe_align.kernels.jit import lean, plain

CELL_BITS = 22  # there are so many weights, as a power of two. The first is never used.
CUE_FACTS = 4  # the most that one cue combines
# In place of a role: a value of the candidate itself, or one trait of several words.
OWN, IN_ORDER, ANY_ORDER, HIGHEST, GAP_IN_ORDER, GAP_HIGHEST = range(-6, 0)

_MIX = 0x2545F4914F6CDD1D
_SECOND, _THIRD, _FOURTH = 0x5851F42D4C957F2D, 0x27BB2EE687B0B0FD, 0x369DEA0F31A53F85  # odd, and unrelated
_ROUNDS = 40


class Cues(NamedTuple):
    """A fact is one trait of the word in one role. A cue combines a few, and each outcome has a weight."""

    facts: Ints  # [fact]: its role, its trait, and a bit for each group of candidates that needs it
    members: Ints  # unsigned, [cue]: its facts, padded with the number of facts
    groups: Ints  # [cue]: a bit for each group of candidates that it applies to
    seeds: Ints  # [cue]


class Evidence(NamedTuple):
    """All that is known of some candidates."""

    traits: Ints  # [word, trait]
    first: Ints  # [candidate]: its first word
    shape: Ints  # [candidate]: bit k says that it has the k-th word from there
    groups: Ints  # [candidate]
    roles: Ints  # [role, candidate]: a word
    own: Ints  # [value, candidate]


def hash_cues(cues: Cues, evidence: Evidence) -> Ints:
    """[candidate, cue]: a 64-bit hash of the outcome, or 0 where the cue does not apply."""
    hashes = np.zeros((len(evidence.first), len(cues.seeds)), np.int64)
    values = np.zeros(len(cues.facts) + 1, np.int64)
    _weigh(cues, evidence, np.zeros(0, np.float32), values, hashes, np.zeros(0))
    return hashes


def cells_of(hashes: Ints) -> Ints:
    """The place of each hash's weight."""
    return (hashes >> 64 - CELL_BITS & (1 << CELL_BITS) - 1).astype(np.int32)


def weigh_cues(cues: Cues, evidence: Evidence, weights: Floats) -> Floats:
    """`weights[cells_of(hash_cues(cues, evidence))].sum(axis=1)`, without the room that this takes."""
    total, values = np.zeros(len(evidence.first)), np.zeros(len(cues.facts) + 1, np.int64)
    _weigh(cues, evidence, weights, values, np.zeros((0, 0), np.int64), total)
    return total


def fit_weights(
    prior: Floats, cells: Ints, labels: Flags, offset: Floats, importance: Floats, variance: Floats
) -> Floats:
    """Weights such that `offset + weights[cells].sum(axis=1)` is the log odds of the labels.

    Each weight has a normal prior, with its cue's `variance`. The method is dual coordinate ascent
    (Shalev-Shwartz and Zhang 2013), which gives the same bytes on any number of threads.
    """
    weights, dual, random = prior.astype(np.float32), np.zeros(len(cells)), np.random.RandomState(0)
    for _ in range(_ROUNDS):
        _ascend(random.permutation(len(cells)), cells, labels, offset, importance, variance, dual, weights)
    return weights


@plain
def _mixed(value: int) -> int:
    value *= _MIX
    return value ^ value >> 29


@plain
def _summary(traits: Ints, first: int, shape: int, role: int, trait: np.uint64) -> int:
    wanted, summary = int(role < GAP_IN_ORDER), 0
    while shape:
        if shape & 1 == wanted:
            value: int = np.int64(traits[np.uint64(first), trait])  # type: ignore[assignment]
            if role == ANY_ORDER:
                summary += _mixed(_mixed(value + _THIRD))
            elif role in (HIGHEST, GAP_HIGHEST):
                summary = max(summary, value)
            else:
                summary = (summary + value + 1) * _MIX
        first, shape = first + 1, shape >> 1
    return summary


@lean
def _weigh(
    cues: Cues, evidence: Evidence, weights: Floats, values: Ints, hashes: Ints, total: Floats
) -> None:
    """Fill in `total` if there are weights, and else `hashes`. Unsigned indexes spare a test of the sign."""
    facts, members, applies, seeds = cues
    traits, first, shape, groups, roles, own = evidence
    for row in range(len(first)):
        group, odds = groups[row], 0.0
        for fact in range(len(facts)):
            if facts[fact, 2] & group:
                role, trait = facts[fact, 0], np.uint64(facts[fact, 1])
                if role >= 0:
                    values[fact] = traits[np.uint64(roles[np.uint64(role), row]), trait]
                elif role == OWN:
                    values[fact] = own[trait, row]
                else:
                    values[fact] = _summary(traits, first[row], shape[row], role, trait)
        for cue in range(len(seeds)):
            if applies[cue] & group:
                key = seeds[cue] + values[members[cue, 0]] * _MIX + values[members[cue, 1]] * _SECOND
                key = _mixed(key + values[members[cue, 2]] * _THIRD + values[members[cue, 3]] * _FOURTH)
                if len(weights):
                    odds += weights[np.uint64(key) >> np.uint64(64 - CELL_BITS)]
                else:
                    hashes[row, cue] = key
        if len(weights):
            total[row] = odds


@lean
def _ascend(
    order: Ints,
    cells: Ints,
    labels: Flags,
    offset: Floats,
    importance: Floats,
    variance: Floats,
    dual: Floats,
    weights: Floats,
) -> None:
    for row in order:
        odds, reach = offset[row], 0.0
        for cue in range(len(variance)):
            if cells[row, cue]:
                odds += weights[cells[row, cue]]
                reach += variance[cue]
        error = importance[row] * (labels[row] - 1 / (1 + np.exp(-odds)))
        # The loss's curvature is a quarter at most.
        step = (error - dual[row]) / (1 + reach * importance[row] / 4)
        dual[row] += step
        for cue in range(len(variance)):
            if cells[row, cue]:
                weights[cells[row, cue]] += step * variance[cue]
