"""A linear classifier over hashed features, for what the spelling of a word says about it."""

import numpy as np

from mwe_align.base.arrays import Floats, Ints
from mwe_align.kernels.jit import lean

CLASSES = 16


def sum_weights(weights: Ints, rows: Ints) -> Ints:
    """[word, class]: the sum of the rows of int8 `weights` that `rows[feature, word]` names."""
    sums = np.zeros((rows.shape[1], CLASSES), np.int32)
    _sum(weights, rows, sums)
    return sums


@lean
def _sum(weights: Ints, rows: Ints, sums: Ints) -> None:
    for word in range(rows.shape[1]):
        own = sums[word]
        for feature in range(len(rows)):
            added = weights[rows[feature, word]]
            for column in range(len(own)):  # of a constant length, it would be unrolled and not vectorised
                own[column] += added[column]


@lean
def learn_softmax(
    rows: Ints, counts: Floats, order: Ints, rate: float, weights: Floats, squares: Floats, error: Floats
) -> None:
    """One AdaGrad pass of softmax regression over the words in `order`. A row below 0 is a hidden feature.

    `counts[word, class]` is the weight of each answer. Updates `weights`, and the sums of squared gradients
    in `squares`. `error` is scratch, with a cell for each class.
    """
    for word in order:
        total = seen = 0.0
        for column in range(CLASSES):
            score = 0.0
            for row in rows[:, word]:
                score += weights[row, column] if row >= 0 else 0.0
            error[column] = np.exp(score)
            total, seen = total + error[column], seen + counts[word, column]
        for column in range(CLASSES):
            gradient = error[column] / total * seen - counts[word, column]
            for row in rows[:, word]:
                if row >= 0:
                    squares[row, column] += gradient * gradient
                    weights[row, column] -= rate * gradient / np.sqrt(squares[row, column])
