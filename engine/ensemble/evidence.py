"""How many clusters the corpus supports."""

from itertools import combinations

import numpy as np

from ..core.arrays import cluster_means
from ..core.progress import Progress, silent, steps
from .consensus import Evidence
from .graph import modularity
from .kmeans import kmeans_from
from .partitioning import MAX_K, cut_tree
from .viewpoints import Viewpoints

MAX_CLUSTERS = 100
MIN_MEAN_SIZE = 4
GRID_STEP = 1.2
MAX_JUDGES = 6
ISLANDS_BONUS = 1.5


def grid(low: int, high: int) -> list[int]:
    """Every small k, then steps of about a fifth."""
    ks = [low]
    while ks[-1] < high:
        ks.append(min(high, max(ks[-1] + 1, round(ks[-1] * GRID_STEP))))
    return ks


def select_k(
    viewpoints: Viewpoints, k_range: tuple[int, int] | None = None, progress: Progress = silent
) -> Evidence:
    """The support for each k of a grid, over the range or over all that the corpus can hold."""
    n = len(viewpoints.fitted)
    low, high = k_range or (2, min(MAX_CLUSTERS, max(min(4, n // 2), n // MIN_MEAN_SIZE)))
    ks = grid(max(2, low), min(high, n, MAX_K))
    found = [
        support(viewpoints, k) for k in steps(ks, "Weighing each number of clusters", progress)
    ]
    return Evidence(tuple(ks), tuple(found))


def support(viewpoints: Viewpoints, k: int) -> float:
    """How far the members agree at this k, times the squared modularity of their clusters.

    Agreement alone favours one easy split, and modularity alone 10 to 30 clusters in any corpus.
    """
    from sklearn.metrics import adjusted_rand_score

    chosen = np.linspace(0, len(viewpoints.views) - 1, MAX_JUDGES).round().astype(int)
    judges = [viewpoints.views[i] for i in np.unique(chosen)]
    smoothed = [cut_tree(view.smoothed, view.tree, k) for view in judges]
    # Smoothing over one graph makes any two members alike, so each also answers unsmoothed.
    plain = [
        kmeans_from(view.plain, cluster_means(view.plain, labels, k), rounds=1)[0]
        for view, labels in zip(judges, smoothed, strict=True)
    ]
    pairs = [*combinations(smoothed, 2), *combinations(plain, 2)]
    agreement = np.mean([adjusted_rand_score(*pair) for pair in pairs])
    quality = np.mean([modularity(viewpoints.neighbours, labels) for labels in smoothed])
    # Modularity would go on rising a little while islands that nothing links are cut up.
    islands = agreement == 1 and (smoothed[0][viewpoints.neighbours] == smoothed[0][:, None]).all()
    return float(
        np.clip(agreement * np.maximum(0, quality) ** 2 * (ISLANDS_BONUS if islands else 1), 0, 1)
    )
