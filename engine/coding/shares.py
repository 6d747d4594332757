"""Each code's share of a file, corrected by a random sample of reviewed rows.

This is prediction-powered inference (Angelopoulos et al. 2023): the coder's mean probability over
all rows, plus its mean error on the sample. The better the coder, the narrower the interval.
"""

import numpy as np

from ..core.arrays import Floats, Ints

ORDER_SEED = 20_230_123  # any number, but the same in every run, or old reviews leave the order
MAX_SKIPPED = 0.2  # of the order so far; where more are missing, the reviews did not follow it
# How many standard errors a sample may lie from its file, on the worst of some 400 features. On
# real answers at most one random sample in a hundred exceeds this, and rows found by a search
# reach 10 to 20.
MAX_Z = 5.5
PRIOR_ERRORS = 3.0  # a code with a few examples shows too few errors to trust their count


def review_order(rows: Ints) -> Ints:
    """Return the positions of these rows of a table in a fixed random order.

    A row keeps its place among the others when the table is filtered or grows.
    """
    return np.argsort(np.random.default_rng(ORDER_SEED).random(rows.max(initial=0) + 1)[rows])


def random_sample(
    order: Ints, is_reviewed: np.ndarray, is_known: np.ndarray, features: Floats
) -> Ints:
    """Return the most documents with known codes that can be taken as a random sample.

    The start of `order`, up to its first gap, is one by design. Rows after a skip, and rows that
    were reviewed in another way, join it only if the whole then resembles the file in its (n, a)
    `features`. `is_known` adds to `is_reviewed` the copies of reviewed texts, which Review passes.
    """
    known = is_known[order]
    is_dense = known & (known.cumsum() >= (1 - MAX_SKIPPED) * np.arange(1, len(order) + 1))
    reached = order[: np.flatnonzero(is_dense).max(initial=-1) + 1]
    in_order = reached[is_known[reached]]
    for sample in (np.union1d(in_order, np.flatnonzero(is_reviewed)), in_order):
        if _resembles_all(sample, features):
            return sample
    return order[: np.argmin(np.r_[known, False])]


def _resembles_all(sample: Ints, features: Floats) -> bool:
    m, n = len(sample), len(features)
    if m in (0, n):
        return True
    standard_error = (features.std(axis=0) + 1e-6) * np.sqrt(1 / m - 1 / n)
    differences = features[sample].mean(axis=0) - features.mean(axis=0)
    return bool((abs(differences) <= MAX_Z * standard_error).all())


def estimate_shares(p: Floats, y: np.ndarray, sample: Ints) -> tuple[Floats, Floats, Floats]:
    """Return each code's share of n rows, and the ends of its 95% interval: three of (c,).

    `p` has their (n, c) probabilities, each from a coder that had not seen the row. `y` has the
    (m, c) true codes of the rows `sample`, which must be random.

    The interval is Jeffreys', which holds for rare codes where the normal one fails, at the size
    of a plain sample that would be as precise.
    """
    from scipy.stats import beta

    n, m, counts = len(p), len(sample), y.sum(axis=0)
    if m == n:
        return counts / n, counts / n, counts / n
    errors, rest = y - p[sample].astype(float), np.delete(p, sample, axis=0)
    least, most = counts / n, (counts + n - m) / n
    corrected = rest.mean(axis=0, dtype=float) + errors.mean(axis=0)
    share = np.clip(least + (n - m) / n * corrected, least, most)

    # A sample can miss the hard rows, so the doubt that the coder has about the rest counts too.
    observed, expected = errors.var(axis=0, ddof=1), (rest * (1 - rest)).mean(axis=0)
    variance = np.maximum(observed, (observed + expected) / 2)
    design_effect = (m * variance + PRIOR_ERRORS) / (m * share * (1 - share) + PRIOR_ERRORS)
    size = m / np.minimum(1, design_effect) / (1 - m / n)
    low, high = beta.ppf([[0.025], [0.975]], share * size + 0.5, (1 - share) * size + 0.5)
    return share, np.clip(low, least, share), np.clip(high, share, most)
