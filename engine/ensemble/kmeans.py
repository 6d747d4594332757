"""k-means, started from random points, given centres or Ward's tree, and its sharpening.

Ward's tree serves every k at once and varies little with the seed.
"""

import warnings
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, cluster_means, sample_rows
from ..core.parallel import map_steps, thread_pools
from ..core.progress import Progress, silent, steps, within

N_INIT = 10  # random starts, scikit-learn's default for a long time
MAX_TREE_POINTS = 1500  # the time and memory of a tree grow with the square of its points
CONVERGED_SHARE = 0.001  # sharpening stops when a smaller share of the points moves
SHRINKAGE = 0.5  # a covariance estimated from few points is noisy
STAGE = "Running k-means"


def kmeans(x: Floats, k: int, seed: int, progress: Progress = silent) -> Any:
    """Return the best `KMeans` of ten k-means++ starts, which run side by side.

    With fewer than k distinct rows, some clusters stay empty.
    """
    starts = _starts(x, min(k, len(x)), seed, within(progress, STAGE, 0, 2))
    with _allowing_empty_clusters():
        fits = map_steps(partial(_fit, x), starts, STAGE, within(progress, STAGE, 1, 2))
    return min(fits, key=lambda fit: fit.inertia_)


def _starts(x: Floats, k: int, seed: int, progress: Progress) -> list[Floats]:
    """Draw the starts that `KMeans` would. It turns float32 into float64 anew for each centre."""
    from sklearn.cluster import kmeans_plusplus

    centred = (x - x.mean(axis=0)).astype(np.float64)
    squares, state = np.einsum("ij,ij->i", centred, centred), np.random.RandomState(seed)
    draw = partial(kmeans_plusplus, centred, k, x_squared_norms=squares, random_state=state)
    return [x[draw()[1]] for _ in steps(range(N_INIT), STAGE, progress)]


def kmeans_from(x: Any, centres: Floats, rounds: int = 20) -> tuple[Ints, float]:
    """Return labels and inertia for dense or sparse rows. No cluster is empty."""
    with _allowing_empty_clusters():
        fit = _fit(x, centres, max_iter=rounds, tol=0)
    if np.bincount(fit.labels_, minlength=len(centres)).all():
        return fit.labels_, fit.inertia_
    return argmax_using_all(-fit.transform(x)), fit.inertia_


def argmax_using_all(scores: Floats) -> Ints:
    """Return each row's best column. An unused column takes the row that fits worst."""
    labels = scores.argmax(axis=1).astype(np.int32)
    sizes = np.bincount(labels, minlength=scores.shape[1])
    for empty in np.flatnonzero(sizes == 0):
        row = np.argmin(np.where(sizes[labels] > 1, scores[np.arange(len(labels)), labels], np.inf))
        sizes[labels[row]] -= 1
        labels[row], sizes[empty] = empty, 1
    return labels


def _fit(x: Any, centres: Floats, **options: Any) -> Any:
    """Fit on one thread: threads add in no fixed order, and a seed must fix the result."""
    from sklearn import config_context
    from sklearn.cluster import KMeans

    with (
        thread_pools("openmp").limit(limits=1),
        config_context(assume_finite=True, skip_parameter_validation=True),
    ):
        return KMeans(len(centres), init=centres, n_init=1, **options).fit(x)


def _allowing_empty_clusters() -> AbstractContextManager[None]:
    from sklearn.exceptions import ConvergenceWarning

    return warnings.catch_warnings(action="ignore", category=ConvergenceWarning)


@dataclass(frozen=True, eq=False)
class Dendrogram:
    """Ward's merges of a sample of the points."""

    rows: Ints
    merges: Floats


def ward_tree(x: Floats, seed: int, among: Ints | None = None) -> Dendrogram:
    """Build Ward's tree of a sample of two or more unit rows."""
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
    """Run k-means from the centres of the tree's k branches."""
    return kmeans_from(x, _branch_centres(x, tree, k))[0]


def rough_cut(x: Floats, tree: Dendrogram, k: int) -> Ints:
    """Run one round of `cut_tree`. More add nothing to a consensus of many."""
    return nearest_centre(x, cluster_means(x, nearest_centre(x, _branch_centres(x, tree, k)), k))


def nearest_centre(x: Floats, centres: Floats) -> Ints:
    scores = x @ centres.T
    scores -= (centres**2).sum(axis=1) / 2
    return argmax_using_all(scores)


def _covariance(scatter: Floats, c: Floats, sizes: Ints) -> Floats:
    """Return the covariance inside clusters, drawn halfway toward a sphere."""
    within = (scatter - (c.T * sizes) @ c) / sizes.sum()
    sphere = max(np.trace(within) / len(within), 1e-4) * np.eye(len(within))
    return (1 - SHRINKAGE) * within + SHRINKAGE * sphere


def log_volume(x: Floats, scatter: Floats, labels: Ints) -> float:
    """Return the log-determinant of the covariance inside clusters. Less is likelier."""
    sizes = np.bincount(labels)
    within = _covariance(scatter, cluster_means(x, labels, len(sizes)), sizes)
    return float(np.linalg.slogdet(within)[1])


def discriminant(x: Floats, scatter: Floats, labels: Ints, k: int) -> Floats:
    """Return each point's log-likelihood in each cluster, under one covariance: (n, k).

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
        if (labels != before).mean() < CONVERGED_SHARE:
            break
    return labels
