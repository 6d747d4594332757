"""How well the corpus supports each number of clusters."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, cluster_means
from ..core.nesting import contingency
from ..core.progress import Progress, silent, steps
from .consensus import Evidence
from .graph import modularity
from .partitioning import MAX_K, nearest_centre
from .viewpoints import Viewpoints

MAX_CLUSTERS = 258
MIN_MEAN_SIZE = 4
GRID_STEP = 1.2
ISLANDS_BONUS = 1.5


@dataclass(frozen=True, eq=False)
class Sweep:
    """Every member's partition of the fitted rows, at each k of a grid."""

    ks: Ints
    partitions: Ints  # (ks, members, m)
    agreement: Floats  # (ks,) the members' mean ARI
    support: Floats  # (ks,)

    def evidence(self, estimate: int | None = None) -> Evidence:
        return Evidence(tuple(self.ks.tolist()), tuple(self.support.tolist()), estimate)


def grid(low: int, high: int) -> list[int]:
    """Every small k, then steps of about a fifth."""
    ks = [low]
    while ks[-1] < high:
        ks.append(min(high, max(ks[-1] + 1, round(ks[-1] * GRID_STEP))))
    return ks


def sweep_k(
    viewpoints: Viewpoints, k_range: tuple[int, int] | None = None, progress: Progress = silent
) -> Sweep:
    """Over the range, or over all that the corpus can hold."""
    n = len(viewpoints.fitted)
    low, high = k_range or (2, min(MAX_CLUSTERS, max(min(4, n // 2), n // MIN_MEAN_SIZE)))
    ks, partitions, figures = grid(max(2, low), min(high, n, MAX_K)), [], []
    for k in steps(ks, "Weighing each number of clusters", progress):
        partitions.append(viewpoints.cut(k))
        figures.append(_weigh(viewpoints, partitions[-1], k))
    return Sweep(np.array(ks), np.stack(partitions), *np.array(figures).T)


def _weigh(viewpoints: Viewpoints, partitions: Ints, k: int) -> tuple[float, float]:
    """The members' agreement, and the support: agreement times squared modularity.

    Agreement alone favours one easy split, and modularity alone 10 to 30 clusters in any corpus.
    """
    # Smoothing makes any two members alike, so each also answers unsmoothed.
    plain = [
        nearest_centre(view.plain, cluster_means(view.plain, labels, k))
        for view, labels in zip(viewpoints.views, partitions, strict=True)
    ]
    agreement, near = _agreement(list(partitions)), viewpoints.neighbours
    both = (agreement + _agreement(plain)) / 2
    quality = max(0.0, float(np.mean([modularity(near, labels) for labels in partitions[::2]])))
    # Modularity would go on rising a little while islands that nothing links are cut up.
    islands = both == 1 and (partitions[0][near] == partitions[0][:, None]).all()
    return agreement, float(np.clip(both * quality**2 * (ISLANDS_BONUS if islands else 1), 0, 1))


def _agreement(partitions: list[Ints]) -> float:
    """The mean ARI of each member with two others."""
    pairs = ((i, (i + step) % len(partitions)) for i in range(len(partitions)) for step in (1, 4))
    return float(np.mean([rand_index(partitions[i], partitions[j]) for i, j in pairs if i != j]))


def rand_index(labels: Ints, others: Ints) -> float:
    """Adjusted. scikit-learn's spends ten times as long on checks, and a sweep needs a thousand."""
    shared = contingency(labels, others)
    both, mine, theirs = (
        float(np.vdot(counts, counts - 1)) for counts in (shared, shared.sum(1), shared.sum(0))
    )
    chance = mine * theirs / (len(labels) * (len(labels) - 1))
    return 1.0 if both == mine == theirs else (both - chance) / ((mine + theirs) / 2 - chance)
