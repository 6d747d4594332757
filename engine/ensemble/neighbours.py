"""The graph of nearest neighbours, and what is measured or averaged over it."""

from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, unit
from ..core.progress import Progress, silent, steps

MAX_NEIGHBOURS = 15
SMOOTHING_ROUNDS = 3
BLOCK = 1000


def neighbour_count(n: int) -> int:
    """Fewer in a small corpus, where 15 would reach across its groups."""
    return max(1, min(MAX_NEIGHBOURS, round(n**0.5 / 2)))


def nearest_rows(x: Floats, among: Floats | None = None, progress: Progress = silent) -> Ints:
    """For each unit row, the closest rows of `among`, or the closest other rows of x."""
    others = x if among is None else among
    count, found = neighbour_count(len(others)), []
    for start in steps(range(0, len(x), BLOCK), "Finding neighbours", progress):
        cosines = x[start : start + BLOCK] @ others.T
        if among is None:
            np.fill_diagonal(cosines[:, start:], -np.inf)
        found.append(np.argpartition(cosines, -count, axis=1)[:, -count:].astype(np.int32))
    return np.concatenate(found)


def links(neighbours: Ints, n_columns: int) -> Any:
    """A sparse matrix with a 1 for each neighbour of each row."""
    from scipy.sparse import csr_array

    n, count = neighbours.shape
    entries = np.ones(n * count, dtype=np.float32), neighbours.ravel(), np.arange(n + 1) * count
    return csr_array(entries, shape=(n, n_columns))


def averaging(neighbours: Ints) -> Any:
    """The matrix that replaces each document by its mean with its neighbours, both ways.

    A link counts by the square of the neighbours that its two ends share, so that a text which is
    vaguely near everything does not pull groups together.
    """
    from scipy.sparse import diags_array, eye_array

    a = links(neighbours, len(neighbours)) + eye_array(len(neighbours), dtype=np.float32)
    a = ((a @ a.T) * ((a + a.T) > 0)).power(2)
    return (diags_array(1 / a.sum(axis=1)) @ a).tocsr()


def smooth(average: Any, x: Floats) -> Floats:
    """Draw each vector toward those of its neighbourhood."""
    for _ in range(SMOOTHING_ROUNDS):
        x = average @ x
    return unit(x)


def modularity(neighbours: Ints, labels: Ints) -> float:
    """The share of neighbours that are in one cluster, less the share that chance would give."""
    ends = np.bincount(labels[neighbours].ravel(), minlength=labels.max() + 1)
    shares = (ends / neighbours.size + np.bincount(labels) / len(labels)) / 2
    return float((labels[neighbours] == labels[:, None]).mean() - shares @ shares)
