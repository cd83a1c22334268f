"""Logistic regression that adjusts a model which is already there."""

import numpy as np

from mwe_align.base.arrays import Flags, Floats


def probability(log_odds: Floats) -> Floats:
    """Log odds as probabilities: 0 gives 0.5. No value overflows."""
    chance: Floats = np.exp(-np.logaddexp(0, -log_odds))
    return chance


def fit_logistic(
    features: Floats, labels: Flags, log_odds: Floats, ridge: float, intercept: bool = False
) -> Floats:
    """A weight for each feature, such that `log_odds + weights @ features` predicts the labels.

    `features` is [feature, example], and `log_odds` is what was believed of each example before. A larger
    `ridge` holds the weights nearer to 0. With `intercept`, a free constant is fitted too, and not returned.
    """
    from scipy.optimize import minimize  # slow to import, and most runs fit nothing
    from scipy.special import expit

    def loss(parameters: Floats) -> tuple[float, Floats]:
        constant, weights = parameters[0], parameters[1:]
        # einsum adds in a fixed order, whereas BLAS's depends on the number of threads.
        fitted = log_odds + constant + np.einsum("f,fr->r", weights, features)
        error = expit(fitted) - labels
        value = np.logaddexp(0, fitted).sum() - fitted[labels].sum() + ridge * (weights**2).sum() / 2
        slopes = np.einsum("r,fr->f", error, features) + ridge * weights
        return value, np.append(error.sum() if intercept else 0.0, slopes)

    weights: Floats = minimize(loss, np.zeros(len(features) + 1), jac=True, method="L-BFGS-B").x[1:]
    return weights
