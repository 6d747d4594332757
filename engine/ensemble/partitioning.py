"""k-means started from Ward's tree, which serves every k at once and varies little with the seed.

Each function returns exactly k clusters, given at least k points.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, sample_rows

TREE_POINTS = 1500
MAX_K = 1000
SETTLED = 0.001  # k-means stops when a smaller share than this moves
SHRINKAGE = 0.5


@dataclass(frozen=True, eq=False)
class Tree:
    """Ward's merges of a sample of the points."""

    rows: Ints
    merges: Floats


def grow_tree(x: Floats, seed: int) -> Tree:
    """x has two or more rows, of length 1."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    rows = sample_rows(len(x), TREE_POINTS, seed)
    cosines = squareform(x[rows] @ x[rows].T, checks=False)
    return Tree(rows, linkage(np.sqrt(np.maximum(0, 2 - 2 * cosines)), "ward"))


def cut_tree(x: Floats, tree: Tree, k: int) -> Ints:
    """k-means from the centres of the tree's k branches."""
    from scipy.cluster.hierarchy import fcluster

    branches = fcluster(tree.merges, k, "maxclust") - 1
    return lloyd(x, centres(x[tree.rows], branches, k))[0]


def one_hot(labels: Ints, k: int) -> Any:
    """Sparse: (n, k)."""
    from scipy.sparse import csr_array

    n = len(labels)
    return csr_array((np.ones(n, dtype=np.float32), labels, np.arange(n + 1)), shape=(n, k))


def centres(x: Any, labels: Ints, k: int) -> Floats:
    """The mean of each cluster of dense or sparse rows: (k, d)."""
    sums = one_hot(labels, k).T @ x
    sums = sums if isinstance(sums, np.ndarray) else sums.toarray()
    return sums / np.maximum(1, np.bincount(labels, minlength=k))[:, None].astype(np.float32)


def best_of(scores: Floats) -> Ints:
    """Each row's best column. An empty one takes the row that fits worst where it is."""
    labels = scores.argmax(axis=1).astype(np.int32)
    sizes = np.bincount(labels, minlength=scores.shape[1])
    for empty in np.flatnonzero(sizes == 0):
        row = np.argmin(np.where(sizes[labels] > 1, scores[np.arange(len(labels)), labels], np.inf))
        sizes[labels[row]] -= 1
        labels[row], sizes[empty] = empty, 1
    return labels


def lloyd(x: Any, start: Floats, rounds: int = 20) -> tuple[Ints, float]:
    """k-means from these centres: the labels, and a fit that rises as the inertia falls."""
    labels, c = np.full(x.shape[0], -1), start
    for _ in range(rounds):
        scores = x @ c.T - 0.5 * (c**2).sum(axis=1)
        labels, before = best_of(scores), labels
        if (labels != before).mean() < SETTLED:
            break
        c = centres(x, labels, len(c))
    return labels, float(scores.max(axis=1).sum())


def _covariance(scatter: Floats, c: Floats, sizes: Ints) -> Floats:
    """The covariance inside clusters, drawn halfway toward a sphere."""
    within = (scatter - (c.T * sizes) @ c) / sizes.sum()
    sphere = max(np.trace(within) / len(within), 1e-4) * np.eye(len(within))
    return (1 - SHRINKAGE) * within + SHRINKAGE * sphere


def discriminant(x: Floats, scatter: Floats, labels: Ints, k: int) -> Floats:
    """Each point's log-likelihood in each cluster, when all share one covariance: (n, k).

    `scatter` is XᵀX. Directions that vary inside clusters, such as style, count for little.
    """
    c, sizes = centres(x, labels, k), np.bincount(labels, minlength=k)
    w = np.linalg.solve(_covariance(scatter, c, sizes), c.T).astype(np.float32)
    return x @ w - (0.5 * (c.T * w).sum(axis=0) - np.log(sizes)).astype(np.float32)


def sharpen(x: Floats, scatter: Floats, average: Any, labels: Ints, rounds: int = 5) -> Ints:
    """Move points to where they and their neighbours are likeliest."""
    k = int(labels.max()) + 1
    for _ in range(rounds):
        scores = discriminant(x, scatter, labels, k)
        labels, before = best_of(scores + average @ scores), labels
        if (labels != before).mean() < SETTLED:
            break
    return labels
