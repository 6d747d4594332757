"""k-means started from Ward's tree, which serves every k at once and varies little with the seed.

Each function returns exactly k clusters, given at least k points.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, cluster_means, sample_rows
from .kmeans import argmax_using_all, kmeans_from

MAX_TREE_POINTS = 1500
MAX_K = 1000
SETTLED = 0.001  # sharpening stops when a smaller share than this moves
SHRINKAGE = 0.5


@dataclass(frozen=True, eq=False)
class Dendrogram:
    """Ward's merges of a sample of the points."""

    rows: Ints
    merges: Floats


def ward_tree(x: Floats, seed: int, among: Ints | None = None) -> Dendrogram:
    """x has two or more rows, of length 1."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    among = np.arange(len(x)) if among is None else among
    rows = among[sample_rows(len(among), MAX_TREE_POINTS, seed)]
    cosines = squareform(x[rows] @ x[rows].T, checks=False)
    return Dendrogram(rows, linkage(np.sqrt(np.maximum(0, 2 - 2 * cosines)), "ward"))


def _branch_centres(x: Floats, tree: Dendrogram, k: int) -> Floats:
    from scipy.cluster.hierarchy import fcluster

    return cluster_means(x[tree.rows], fcluster(tree.merges, k, "maxclust") - 1, k)


def cut_tree(x: Floats, tree: Dendrogram, k: int) -> Ints:
    """k-means from the centres of the tree's k branches."""
    return kmeans_from(x, _branch_centres(x, tree, k))[0]


def rough_cut(x: Floats, tree: Dendrogram, k: int) -> Ints:
    """The same, stopped after one round. More add nothing to a consensus of many."""
    return nearest_centre(x, cluster_means(x, nearest_centre(x, _branch_centres(x, tree, k)), k))


def nearest_centre(x: Floats, centres: Floats) -> Ints:
    scores = x @ centres.T
    scores -= (centres**2).sum(axis=1) / 2
    return argmax_using_all(scores)


def _covariance(scatter: Floats, c: Floats, sizes: Ints) -> Floats:
    """The covariance inside clusters, drawn halfway toward a sphere."""
    within = (scatter - (c.T * sizes) @ c) / sizes.sum()
    sphere = max(np.trace(within) / len(within), 1e-4) * np.eye(len(within))
    return (1 - SHRINKAGE) * within + SHRINKAGE * sphere


def spread(x: Floats, scatter: Floats, labels: Ints) -> float:
    """The log-determinant of the covariance inside clusters. The likeliest partition has least."""
    sizes = np.bincount(labels)
    within = _covariance(scatter, cluster_means(x, labels, len(sizes)), sizes)
    return float(np.linalg.slogdet(within)[1])


def discriminant(x: Floats, scatter: Floats, labels: Ints, k: int) -> Floats:
    """Each point's log-likelihood in each cluster, when all share one covariance: (n, k).

    `scatter` is XᵀX. Directions that vary inside clusters, such as style, count for little.
    """
    c, sizes = cluster_means(x, labels, k), np.bincount(labels, minlength=k)
    w = np.linalg.solve(_covariance(scatter, c, sizes), c.T).astype(np.float32)
    return x @ w - (0.5 * (c.T * w).sum(axis=0) - np.log(sizes)).astype(np.float32)


def sharpen(x: Floats, scatter: Floats, average: Any, labels: Ints, rounds: int = 5) -> Ints:
    """Move points to where they and their neighbours are likeliest."""
    k = int(labels.max()) + 1
    for _ in range(rounds):
        scores = discriminant(x, scatter, labels, k)
        labels, before = argmax_using_all(scores + average @ scores), labels
        if (labels != before).mean() < SETTLED:
            break
    return labels
