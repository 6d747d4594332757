"""How many clusters the corpus supports, if any."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..analysis.scores import ari
from ..core.arrays import Floats, Ints, sample_rows, unit
from ..core.progress import Progress, steps
from ..core.texts import Texts
from ..embedding.layers import EncoderConfig
from ..embedding.space import document_space, fitted_documents
from ..runtime.memo import Cached
from .consensus import Evidence
from .neighbours import averaging, modularity, nearest_rows, smooth
from .partitioning import MAX_K, centres, cut_tree, grow_tree, lloyd
from .viewpoints import Viewpoints, viewpoints

MAX_CLUSTERS = 100
SMALLEST_MEAN_SIZE = 4
GRID_STEP = 1.2
MAX_JUDGES = 6
ISLANDS_BONUS = 1.5
MIN_TESTED = 20
MAX_TESTED = 1000
CLEARLY_FEWER = 0.75


def grid(low: int, high: int) -> list[int]:
    """Every small k, then steps of about a fifth."""
    ks = [low]
    while ks[-1] < high:
        ks.append(min(high, max(ks[-1] + 1, round(ks[-1] * GRID_STEP))))
    return ks


@Cached
def select_k(
    texts: Texts,
    encoder: EncoderConfig,
    seed: int,
    k_range: tuple[int, int] | None,
    progress: Progress,
) -> Evidence:
    """The support for each k of a grid, over the range or over all that the corpus can hold."""
    seen = viewpoints(texts, encoder, seed, progress=progress)
    n = len(seen.fitted)
    low, high = k_range or (2, min(MAX_CLUSTERS, max(min(4, n // 2), n // SMALLEST_MEAN_SIZE)))
    ks = grid(max(2, low), min(high, n, MAX_K))
    found = [support(seen, k) for k in steps(ks, "Weighing each number of clusters", progress)]
    return Evidence(tuple(ks), tuple(found))


def support(seen: Viewpoints, k: int) -> float:
    """How far the members agree at this k, times the squared modularity of their clusters.

    Agreement alone favours one easy split, and modularity alone 10 to 30 clusters in any corpus.
    """
    chosen = np.linspace(0, len(seen.views) - 1, MAX_JUDGES).round().astype(int)
    judges = [seen.views[i] for i in np.unique(chosen)]
    smoothed = [cut_tree(view.smoothed, view.tree, k) for view in judges]
    # Smoothing over one graph makes any two members alike, so each also answers unsmoothed.
    plain = [
        lloyd(view.plain, centres(view.plain, labels, k), rounds=2)[0]
        for view, labels in zip(judges, smoothed, strict=True)
    ]
    agreement = np.mean([ari(*two) for form in (smoothed, plain) for two in combinations(form, 2)])
    quality = np.mean([modularity(seen.neighbours, labels) for labels in smoothed])
    # Modularity would go on rising a little while islands that nothing links are cut up.
    islands = agreement == 1 and (smoothed[0][seen.neighbours] == smoothed[0][:, None]).all()
    return float(
        np.clip(agreement * np.maximum(0, quality) ** 2 * (ISLANDS_BONUS if islands else 1), 0, 1)
    )


@dataclass(frozen=True)
class Shape:
    """At the best k, the links between clusters in the corpus over those in a shapeless cloud."""

    leak: float

    @property
    def shapeless(self) -> bool:
        return self.leak > CLEARLY_FEWER


@Cached
def check_shape(texts: Texts, encoder: EncoderConfig, progress: Progress) -> Shape:
    """Hold the corpus against Gaussian clouds of the same spread, clustered the same way."""
    fitted = fitted_documents(texts)
    vectors = document_space(texts, encoder, progress=progress).vectors
    x = vectors[fitted[sample_rows(len(fitted), MAX_TESTED, 0)]]
    ks, rng = grid(2, min(30, len(x) // SMALLEST_MEAN_SIZE)), np.random.default_rng(0)
    draws = range(min(10, MAX_TESTED // len(x)))  # a small cloud varies more
    clouds = [
        _leaks(unit(rng.standard_normal(x.shape, dtype=np.float32) * x.std(axis=0)), ks)
        for _ in steps(draws, "Checking the groups against chance", progress)
    ]
    lucky_cloud = np.mean(clouds, axis=0) - np.std(clouds, axis=0)
    return Shape(float(np.min(_leaks(x, ks) / np.maximum(lucky_cloud, 1e-9))))


def _leaks(x: Floats, ks: list[int]) -> Floats:
    """For each k, the neighbours that its clusters part, as a share of those that chance would."""
    neighbours = nearest_rows(x)
    smoothed = smooth(averaging(neighbours), x)
    tree = grow_tree(smoothed, 0)

    def leak(labels: Ints) -> float:
        shares = np.bincount(labels) / len(labels)
        return (labels[neighbours] != labels[:, None]).mean() / (1 - shares @ shares)

    return np.array([leak(cut_tree(smoothed, tree, k)) for k in ks])
