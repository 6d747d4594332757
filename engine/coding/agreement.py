"""How far the coder agrees with the person on the rows that they have not seen.

The reviewed rows need not be a random sample, so their F1 could mislead. They only calibrate the
probabilities, and the F1 is the one that those lead us to expect on the other rows.
"""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, sample_rows
from .calibration import logistic
from .coder import Coder
from .features import Features
from .first_guess import Hints

DRAWS, MAX_DRAWN_ROWS = 30, 1000  # few, since they are drawn again after every review
# The draws take the calibration's form as right and codes as independent. Against people's codes
# the squared error is about twice their variance, so that is doubled.
Z = 1.96 * 2**0.5
MIN_GAIN = 0.01  # of micro F1 from doubling the reviews; less would not show in two decimals
MAX_WIDTH = 0.15  # a wider interval cannot tell a fair coder from a good one


@dataclass(frozen=True)
class Estimate:
    """An F1, with its 95% interval."""

    f1: float
    low: float
    high: float


@dataclass(frozen=True)
class Agreement:
    overall: Estimate
    themes: tuple[Estimate, ...]
    gain: float
    """What the later half of the reviews added to micro F1."""

    @property
    def more_helps(self) -> bool:
        """Whether the reviews are still adding, or are too few to tell."""
        return self.gain >= MIN_GAIN or self.overall.high - self.overall.low > MAX_WIDTH


def agreement(
    coder: Coder,
    features: Features,
    hints: Hints,
    p: Floats,
    member: np.ndarray,
    others: Ints,
    is_copy: np.ndarray,
) -> Agreement:
    """Estimate the F1 on the rows `others`, from every row's (n, c) probabilities and codes.

    The interval draws other calibrations that fit the reviews, and codes by their probabilities.
    A copy of a text that the person has decided is taken to agree.
    """
    random, calibration = np.random.default_rng(0), coder.calibration
    rows = others[sample_rows(len(others), MAX_DRAWN_ROWS, 0)]
    x, predicted = coder.covariates(features, hints, rows), member[rows]
    values, axes = np.linalg.eigh(calibration.covariance)
    noise = random.normal(size=(DRAWS, len(values))) * np.sqrt(np.maximum(values, 0)) @ axes.T

    def draw_f1(coefficients: Floats) -> Floats:
        drawn = random.random(predicted.shape, np.float32) < logistic(x, coefficients)
        return _f1(predicted, np.where(is_copy[rows, None], predicted, drawn))

    spreads = np.std([draw_f1(drawn) for drawn in calibration.coefficients + noise], axis=0)
    expected = _f1(member[others], np.where(is_copy[:, None], member, p)[others])
    *themes, overall = (
        Estimate(f1, max(0.0, f1 - Z * spread), min(1.0, f1 + Z * spread))
        for f1, spread in zip(expected.tolist(), spreads.tolist(), strict=True)
    )
    return Agreement(overall, tuple(themes), coder.gain)


def _f1(predicted: np.ndarray, true: np.ndarray) -> Floats:
    """Return the F1 of each code, and then of all together: (c + 1,)."""
    both, either = (predicted * true).sum(axis=0), predicted.sum(axis=0) + true.sum(axis=0)
    return 2 * np.r_[both, both.sum()] / np.maximum(np.r_[either, either.sum()], 1e-9)
