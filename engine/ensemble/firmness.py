"""How often a cluster comes back when the rows are resampled."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Ints
from ..core.nesting import contingency

MIN_JACCARD = 0.6


def firmness(labels: Ints, resampled: Sequence[Ints]) -> dict[int, float]:
    """For each cluster, the share of the resampled partitions that hold much the same one."""
    came_back = []
    for other in resampled:
        shared = contingency(labels, other)
        either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
        came_back.append((shared / np.maximum(1, either)).max(axis=1) >= MIN_JACCARD)
    return dict(enumerate(np.mean(came_back, axis=0).tolist()))
