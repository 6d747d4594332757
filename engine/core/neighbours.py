"""Exact nearest neighbours by cosine."""

import numpy as np

from .arrays import Floats, Ints
from .progress import Progress, silent, steps

BLOCK = 1000
TIE_BREAK = 1e-13  # for each place in the list: above float64's rounding, far below float32's


def nearest(
    queries: Floats, points: Floats, count: int, progress: Progress = silent
) -> tuple[Ints, Floats]:
    """Find the points of highest cosine to each query, best first, and the cosines: (m, count).

    Rows have length 1 or 0. Of equally near points the earlier wins, whatever the query's batch.
    """
    from sklearn.neighbors import NearestNeighbors

    count, points = min(count, len(points)), points.astype(np.float64)
    # One more coordinate evens the points' lengths, so that the quick Euclidean search ranks by
    # dot product, zero vectors too.
    squares = np.einsum("ij,ij->i", points, points)
    padding = np.sqrt(squares.max() - squares + TIE_BREAK * np.arange(len(points)))
    search = NearestNeighbors(n_neighbors=count, algorithm="brute").fit(np.c_[points, padding])
    indices, cosines = np.empty((len(queries), count), np.int64), np.empty((len(queries), count))
    for start in steps(range(0, len(queries), BLOCK), "Finding neighbours", progress):
        rows = slice(start, start + BLOCK)
        block = queries[rows].astype(np.float64)
        indices[rows] = search.kneighbors(np.pad(block, ((0, 0), (0, 1))), return_distance=False)
        for rank, ranked in enumerate(indices[rows].T):
            cosines[rows, rank] = (block * points[ranked]).sum(axis=1)
    return indices, cosines
