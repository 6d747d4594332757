"""Whether a corpus has groups at all: it is compared with Gaussian clouds of the same spread."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, sample_rows, unit
from ..core.progress import Progress, silent, steps
from .evidence import MIN_MEAN_SIZE, grid
from .graph import averaging, neighbour_graph, smooth
from .partitioning import cut_tree, ward_tree

MIN_TESTED = 20
MAX_TESTED = 1000
MAX_LEAK_RATIO = 0.75


@dataclass(frozen=True)
class NullComparison:
    leak_ratio: float
    """At the best k, the links between clusters in the corpus over those in a cloud."""

    @property
    def has_groups(self) -> bool:
        return self.leak_ratio <= MAX_LEAK_RATIO


def compare_with_null(vectors: Floats, progress: Progress = silent) -> NullComparison:
    """Cluster `MIN_TESTED` or more unit vectors, and the clouds, in the same way."""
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
    """For each k, the neighbours that its clusters part, as a share of those that chance would."""
    neighbours = neighbour_graph(x)
    smoothed = smooth(averaging(neighbours), x)
    tree = ward_tree(smoothed, 0)

    def leak(labels: Ints) -> float:
        shares = np.bincount(labels) / len(labels)
        return (labels[neighbours] != labels[:, None]).mean() / (1 - shares @ shares)

    return np.array([leak(cut_tree(smoothed, tree, k)) for k in ks])
