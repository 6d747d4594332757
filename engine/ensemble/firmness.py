"""How often a cluster comes back when the rows are resampled."""

import numpy as np

from ..core.arrays import Ints
from ..core.nesting import contingency

MIN_JACCARD = 0.6


def firmness(labels: Ints, resampled: Ints) -> dict[int, float]:
    """For each cluster, the share of the members that found much the same one, at any of their
    values of k. `resampled` is (values of k, members, n)."""
    overlaps = np.array([[_best_jaccard(labels, other) for other in row] for row in resampled])
    return dict(enumerate((overlaps.max(axis=0) >= MIN_JACCARD).mean(axis=0).tolist()))


def _best_jaccard(labels: Ints, other: Ints) -> np.ndarray:
    """A cluster that overlaps by more than half is the one that holds most of it."""
    shared = contingency(labels, other)
    most, best = shared.max(axis=1), shared.argmax(axis=1)
    return most / np.maximum(1, shared.sum(axis=1) + shared.sum(axis=0)[best] - most)
