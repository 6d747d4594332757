"""How well the corpus supports each number of clusters, and whether it has groups at all."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, cluster_means, sample_rows, unit
from ..core.metrics import ari
from ..core.parallel import map_steps
from ..core.progress import Progress, silent, steps
from .consensus import Evidence
from .graph import averaging, modularity, neighbour_graph, smooth
from .kmeans import cut_tree, nearest_centre, ward_tree
from .settings import MAX_K
from .viewpoints import Viewpoints

MAX_CLUSTERS = 258  # a point of the grid, and more clusters than anyone reads
MIN_MEAN_SIZE = 4  # texts in a cluster; fewer are no group
GRID_STEP = 1.2  # nearer values of k give nearly the same partitions
ISLANDS_BONUS = 1.5  # outweighs the little modularity that cutting up islands gains
MIN_TESTED = 20  # in fewer texts, groups cannot be told from chance
MAX_TESTED = 1000  # bounds the time of that test
MAX_LEAK_RATIO = 0.75  # a margin below 1, since shapeless texts are not exactly Gaussian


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
    """Return every small k, then steps of about a fifth."""
    ks = [low]
    while ks[-1] < high:
        ks.append(min(high, max(ks[-1] + 1, round(ks[-1] * GRID_STEP))))
    return ks


def sweep_k(
    viewpoints: Viewpoints, k_range: tuple[int, int] | None = None, progress: Progress = silent
) -> Sweep:
    """Weigh each k of the range, or each that the corpus can hold."""
    n = len(viewpoints.fitted)
    low, high = k_range or (2, min(MAX_CLUSTERS, max(min(4, n // 2), n // MIN_MEAN_SIZE)))
    ks = grid(max(2, low), min(high, n, MAX_K))

    def weigh(k: int) -> tuple[Ints, float, float]:
        partitions = viewpoints.cut(k)
        return partitions, *_agreement_and_support(viewpoints, partitions, k)

    weighed = map_steps(weigh, ks, "Weighing each number of clusters", progress)
    return Sweep(np.array(ks), *map(np.array, zip(*weighed, strict=True)))


def _agreement_and_support(viewpoints: Viewpoints, partitions: Ints, k: int) -> tuple[float, float]:
    """Return the members' agreement, and the support: agreement times squared modularity.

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
    """Return the mean ARI of each member with two others."""
    pairs = ((i, (i + step) % len(partitions)) for i in range(len(partitions)) for step in (1, 4))
    return float(np.mean([ari(partitions[i], partitions[j]) for i, j in pairs if i != j]))


@dataclass(frozen=True)
class NullComparison:
    leak_ratio: float
    """At the best k, the links between clusters in the corpus over those in a cloud."""

    @property
    def has_groups(self) -> bool:
        return self.leak_ratio <= MAX_LEAK_RATIO


def compare_with_null(vectors: Floats, progress: Progress = silent) -> NullComparison:
    """Cluster `MIN_TESTED` or more unit vectors, and Gaussian clouds of the same spread."""
    x = vectors[sample_rows(len(vectors), MAX_TESTED, 0)]
    ks, rng = grid(2, min(30, len(x) // MIN_MEAN_SIZE)), np.random.default_rng(0)
    draws = range(min(10, MAX_TESTED // len(x)))  # a small cloud varies more
    clouds = [
        _leaks(unit(rng.standard_normal(x.shape, dtype=np.float32) * x.std(axis=0)), ks)
        for _ in steps(draws, "Checking the groups against chance", progress)
    ]
    lucky_cloud = np.mean(clouds, axis=0) - np.std(clouds, axis=0)
    return NullComparison(float(np.min(_leaks(x, ks) / np.maximum(lucky_cloud, 1e-9))))


def _leaks(x: Floats, ks: list[int]) -> Floats:
    """Return, for each k, the links between clusters as a share of those expected by chance."""
    neighbours = neighbour_graph(x)
    smoothed = smooth(averaging(neighbours), x)
    tree = ward_tree(smoothed, 0)

    def leak(labels: Ints) -> float:
        shares = np.bincount(labels) / len(labels)
        return (labels[neighbours] != labels[:, None]).mean() / (1 - shares @ shares)

    return np.array([leak(cut_tree(smoothed, tree, k)) for k in ks])
