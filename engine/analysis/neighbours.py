"""Which unit vectors lie close together."""

import numpy as np

from ..core.arrays import Floats, Ints, unit
from ..core.progress import Progress, silent, steps

CELLS_AT_ONCE = 4_000_000


def nearest(
    queries: Floats, points: Floats, count: int, progress: Progress = silent
) -> tuple[Ints, Floats]:
    """The points with the highest cosine to each query, best first, and the cosines: (m, count).

    The sums are in float64, so that rounding does not make a query's order depend on its batch.
    """
    count, size = min(count, len(points)), max(1, CELLS_AT_ONCE // len(points))
    across, found, cosines = points.T.astype(np.float64), [], []
    for start in steps(range(0, len(queries), size), "Finding neighbours", progress):
        alike = queries[start : start + size].astype(np.float64) @ across
        best = np.argpartition(alike, -count, axis=1)[:, -count:]
        values = np.take_along_axis(alike, best, axis=1)
        order = np.argsort(-values, axis=1, kind="stable")
        found.append(np.take_along_axis(best, order, axis=1))
        cosines.append(np.take_along_axis(values, order, axis=1))
    return np.concatenate(found), np.concatenate(cosines)


def centres(vectors: Floats, labels: Ints, k: int) -> Floats:
    """The mean direction of each cluster, zero for an empty one: (k, d)."""
    from scipy.sparse import csr_array

    kept = np.flatnonzero(labels >= 0)
    ones = np.ones(len(kept), dtype=np.float32)
    return unit(csr_array((ones, (labels[kept], kept)), shape=(k, len(labels))) @ vectors)
