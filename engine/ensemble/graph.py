"""The graph of nearest neighbours, and what is measured or averaged over it."""

from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, unit
from ..core.neighbours import nearest
from ..core.progress import Progress, silent

MAX_NEIGHBOURS = 15
SMOOTHING_ROUNDS = 3


def neighbour_count(n: int) -> int:
    """Fewer in a small corpus, where 15 would reach across its groups.

    With only two, any four texts that share a form of a word are an island.
    """
    return max(1, min(3, n // 4), min(MAX_NEIGHBOURS, round(n**0.5 / 2)))


def neighbour_graph(x: Floats, progress: Progress = silent, count: int | None = None) -> Ints:
    """For each of two or more unit rows, the closest other rows: (n, count)."""
    found = nearest(x, x, (count or neighbour_count(len(x))) + 1, progress)[0]
    itself_last = np.argsort(found == np.arange(len(x))[:, None], axis=1, kind="stable")
    return np.take_along_axis(found, itself_last[:, :-1], axis=1).astype(np.int32)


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
