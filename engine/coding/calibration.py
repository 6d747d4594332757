"""From scores to chances: one logistic model for all themes, in which each may differ a little.

Themes with few examples so borrow from the rest, and with no examples the prior is the first guess.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..core.arrays import Floats, Ints

# The covariates, each with its prior mean. The first OWN also have a coefficient for each theme.
PRIOR = {
    "constant": -4.0,
    "damped score": 0.5,
    "hit": 6.0,
    "score": 0.0,
    "standard score": 0.0,
    "lead": 0.0,
    "best passage": 0.0,
    "nearness": 0.0,
    "base rate": 0.0,
    "length": 0.0,
}
SHARED, OWN = len(PRIOR), 3
SHARED_PRECISION, OWN_PRECISION = 1.0, (4.0, 10.0, 2.0)
MAX_STEPS, MAX_STEP = 30, 2.0


@dataclass(frozen=True, eq=False)
class Calibration:
    coefficients: Floats  # (SHARED + c * OWN,)
    covariance: Floats  # of the coefficients, by Laplace's approximation


def covariates(
    scores: Floats, best: Floats, rates: Floats, hits: np.ndarray, nearness: Floats, passages: Ints
) -> Floats:
    """In the order of PRIOR: (n, c, SHARED). A score is a distance from the theme's base rate."""
    standard, level = scores / np.sqrt(rates * (1 - rates)), scores + rates
    log_odds = np.log(rates / (1 - rates))
    columns = (
        np.ones(1),
        np.arcsinh(2 * standard),
        hits,
        scores,
        standard,
        level - level.max(axis=1, keepdims=True),
        best,
        nearness,
        log_odds - log_odds.mean(),
        np.log1p(passages)[:, None] - 1,
    )
    return np.stack(np.broadcast_arrays(*columns), axis=-1, dtype=np.float32)


def chances(x: Floats, coefficients: Floats) -> Floats:
    """That the person would give each document each theme: (n, c)."""
    each = np.tile(coefficients[:SHARED], (x.shape[1], 1)).astype(np.float32)
    each[:, :OWN] += coefficients[SHARED:].reshape(-1, OWN)
    return expit(np.einsum("ncf,cf->nc", x, each))


def calibrate(x: Floats, given: np.ndarray) -> Calibration:
    """Newton's method, on (m, c, SHARED) covariates and the (m, c) codes that were given."""
    from scipy.linalg import block_diag

    c, by_theme = x.shape[1], np.ascontiguousarray(x.transpose(1, 2, 0), float)  # (c, SHARED, m)
    prior = np.r_[list(PRIOR.values()), np.zeros(c * OWN)]
    precision = np.r_[np.full(SHARED, SHARED_PRECISION), np.tile(OWN_PRECISION, c)]
    coefficients = prior.copy()
    for _ in range(MAX_STEPS):
        p = chances(x, coefficients).T.astype(float)
        slopes = np.einsum("cfm,cm->cf", by_theme, given.T - p)
        bends = (by_theme * (p * (1 - p))[:, None]) @ by_theme.transpose(0, 2, 1)
        cross = bends[:, :OWN].reshape(c * OWN, SHARED)
        hessian = np.diag(precision) + np.block(
            [[bends.sum(axis=0), cross.T], [cross, block_diag(*bends[:, :OWN, :OWN])]]
        )
        gradient = np.r_[slopes.sum(axis=0), slopes[:, :OWN].ravel()]
        step = np.linalg.solve(hessian, gradient - precision * (coefficients - prior))
        if (size := abs(step).max()) < 1e-3:
            break
        coefficients += step * min(1, MAX_STEP / size)
    return Calibration(coefficients, np.linalg.inv(hessian))


def best_f1(p: Floats) -> Floats:
    """For each column of chances, the F1 to expect of the best threshold, which is half of it."""
    falling = -np.sort(-p, axis=0)
    taken = np.arange(1, len(p) + 1)[:, None]
    return (2 * falling.cumsum(axis=0) / (taken + falling.sum(axis=0))).max(axis=0)
