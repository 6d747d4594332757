"""From scores to probabilities: one logistic model, from which each code may differ a little.

A code with few examples so borrows from the rest. With none, the prior is the first guess.
"""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints

# The covariates, each with its prior mean. Stored coefficients are in this order. Before any
# review a code has a probability of 0.88 where the first guess gives it, and 0.02 elsewhere.
PRIOR = {
    "constant": -4.0,
    "damped score": 0.5,
    "first guess": 6.0,
    "score": 0.0,
    "standard score": 0.0,
    "lead": 0.0,
    "best passage": 0.0,
    "nearness": 0.0,
    "base rate": 0.0,
    "length": 0.0,
}
N_SHARED, N_PER_CODE = len(PRIOR), 3  # the first three also have a coefficient for each code
SHARED_PRECISION, PER_CODE_PRECISION = 1.0, (4.0, 10.0, 2.0)  # codes keep near the shared model
MAX_ITERATIONS, MAX_STEP = 30, 2.0  # a full Newton step overshoots where examples are separable


@dataclass(frozen=True, eq=False)
class Calibration:
    coefficients: Floats  # (N_SHARED + c * N_PER_CODE,)
    covariance: Floats  # of the coefficients, by Laplace's approximation


def stack_covariates(
    scores: Floats, best: Floats, rates: Floats, hits: np.ndarray, nearness: Floats, passages: Ints
) -> Floats:
    """Return (n, c, N_SHARED), in the order of PRIOR. A score is a distance from the base rate."""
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


def logistic(x: Floats, coefficients: Floats) -> Floats:
    """Return the probability that the person would give each document each code: (n, c)."""
    by_code = np.tile(coefficients[:N_SHARED], (x.shape[1], 1)).astype(np.float32)
    by_code[:, :N_PER_CODE] += coefficients[N_SHARED:].reshape(-1, N_PER_CODE)
    from scipy.special import expit

    return expit(np.einsum("ncf,cf->nc", x, by_code))


def calibrate(x: Floats, y: np.ndarray) -> Calibration:
    """Fit (m, c, N_SHARED) covariates to the (m, c) codes given, by Newton's method."""
    from scipy.linalg import block_diag

    c, by_code = x.shape[1], np.ascontiguousarray(x.transpose(1, 2, 0), float)  # (c, N_SHARED, m)
    prior = np.r_[list(PRIOR.values()), np.zeros(c * N_PER_CODE)]
    precision = np.r_[np.full(N_SHARED, SHARED_PRECISION), np.tile(PER_CODE_PRECISION, c)]
    coefficients = prior.copy()
    for _ in range(MAX_ITERATIONS):
        p = logistic(x, coefficients).T.astype(float)
        gradients = np.einsum("cfm,cm->cf", by_code, y.T - p)
        hessians = (by_code * (p * (1 - p))[:, None]) @ by_code.transpose(0, 2, 1)
        cross = hessians[:, :N_PER_CODE].reshape(c * N_PER_CODE, N_SHARED)
        blocks = block_diag(*hessians[:, :N_PER_CODE, :N_PER_CODE])
        hessian = np.diag(precision) + np.block([[hessians.sum(axis=0), cross.T], [cross, blocks]])
        gradient = np.r_[gradients.sum(axis=0), gradients[:, :N_PER_CODE].ravel()]
        step = np.linalg.solve(hessian, gradient - precision * (coefficients - prior))
        if (size := abs(step).max()) < 1e-3:
            break
        coefficients += step * min(1, MAX_STEP / size)
    return Calibration(coefficients, np.linalg.inv(hessian))


def best_f1(p: Floats) -> Floats:
    """Return, for each column of probabilities, the F1 to expect of the best threshold.

    That threshold is half of the F1.
    """
    descending = -np.sort(-p, axis=0)
    counts = np.arange(1, len(p) + 1)[:, None]
    return (2 * descending.cumsum(axis=0) / (counts + descending.sum(axis=0))).max(axis=0)
