"""How far the coder agrees with the person on the rows that they have not seen.

The reviewed rows are no random sample, so their own F1 would mislead. They only calibrate the
chances, and the F1 is the one that those chances lead us to expect on the other rows.
"""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, sample_rows
from .calibration import chances
from .coder import Coder
from .features import Features
from .hints import Hints

DRAWS, MAX_DRAWN_ROWS = 30, 1000
# The draws take the calibration's form as right and codes as independent. Against people's codes
# the squared error is about twice their variance, so that is doubled.
Z = 1.96 * 2**0.5
HELPS = 0.01  # of micro F1, from doubling the reviews
VAGUE = 0.15  # the width of an interval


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
        return self.gain >= HELPS or self.overall.high - self.overall.low > VAGUE


def agreement(
    coder: Coder,
    features: Features,
    hints: Hints,
    p: Floats,
    member: np.ndarray,
    others: Ints,
    is_copy: np.ndarray,
) -> Agreement:
    """On the rows `others`, from every row's (n, c) chances and themes.

    The interval draws other calibrations that fit the reviews, and codes by their chances.
    A copy of a text that the person has decided is taken to agree.
    """
    random, calibration = np.random.default_rng(0), coder.calibration
    rows = others[sample_rows(len(others), MAX_DRAWN_ROWS, 0)]
    x, said = coder.covariates(features, hints, rows), member[rows]
    p = np.where(is_copy[:, None], member, p)
    values, axes = np.linalg.eigh(calibration.covariance)
    noise = random.normal(size=(DRAWS, len(values))) * np.sqrt(np.maximum(values, 0)) @ axes.T
    drawn = [
        _f1(
            said,
            np.where(
                is_copy[rows, None],
                said,
                random.random(said.shape, np.float32) < chances(x, coefficients),
            ),
        )
        for coefficients in calibration.coefficients + noise
    ]
    *themes, overall = (
        Estimate(f1, max(0.0, f1 - Z * spread), min(1.0, f1 + Z * spread))
        for f1, spread in zip(
            _f1(member[others], p[others]).tolist(), np.std(drawn, axis=0).tolist(), strict=True
        )
    )
    return Agreement(overall, tuple(themes), coder.gain)


def _f1(said: np.ndarray, true: np.ndarray) -> Floats:
    """Of each theme, and then of all together: (c + 1,)."""
    both, either = (said * true).sum(axis=0), said.sum(axis=0) + true.sum(axis=0)
    return 2 * np.r_[both, both.sum()] / np.maximum(np.r_[either, either.sum()], 1e-9)
