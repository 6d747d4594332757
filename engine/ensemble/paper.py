"""Algorithm 1 of Ait-Saada, Role and Nadif (2021), with the range of k of their section 3."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Ints, Layers, sample_rows
from ..core.clustering import Partition
from ..core.progress import Progress, silent, within
from .association import CoAssociation, cohesion, null_mean
from .kmeans import kmeans
from .louvain import louvain
from .members import layers_and_ks, member_seed, whitening

MAX_FITTED = 20_000  # above this, each layer is fitted on a sample and labels the rest
STAGE = "Clustering each layer"


@dataclass(frozen=True)
class MemberSpec:
    """How one member is made."""

    layer: int
    k: int
    dimensions: int | None
    """d′, or None to cluster the layer raw."""
    seed: int


@dataclass(frozen=True, eq=False)
class LayerPartition:
    """p⁽ˡ⁾."""

    labels: Ints  # (n,)
    dimensions: int | None
    """The d′ that the layer's rank allowed."""


def member_specs(
    b: int, low: int, high: int, dimensions: int | None, seed: int
) -> list[MemberSpec]:
    """Plan a member for each of b layers, or for each k from low to high if those are more."""
    return [
        MemberSpec(layer, k, dimensions, member_seed(seed, i))
        for i, (layer, k) in enumerate(layers_and_ks(low, high, b, seed))
    ]


def cluster_layer(X: Layers, spec: MemberSpec, progress: Progress = silent) -> LayerPartition:
    """Run the paper's C₁: whitened PCA, then k-means."""
    fitted = X.layer(spec.layer, sample_rows(len(X), MAX_FITTED, spec.seed))
    w = whitening(fitted, spec.dimensions) if spec.dimensions else None
    fit = kmeans(fitted if w is None else fitted @ w, spec.k, spec.seed, progress)
    labels = fit.labels_
    if len(fitted) < len(X):
        rows = np.array_split(np.arange(len(X)), len(X) // MAX_FITTED + 1)
        blocks = (X.layer(spec.layer, block) for block in rows)
        labels = np.concatenate([fit.predict(x if w is None else x @ w) for x in blocks])
    return LayerPartition(labels, None if w is None else w.shape[1])


def algorithm_1(
    X: Layers,
    specs: Sequence[MemberSpec],
    tau: float | None = None,
    seed: int = 0,
    C1: Callable[[Layers, MemberSpec, Progress], LayerPartition] = cluster_layer,
    progress: Progress = silent,
) -> tuple[Partition, list[LayerPartition], float]:
    """Return p*, the partitions p⁽ˡ⁾, and τ. The comments give the paper's line numbers."""
    p = []
    for i, spec in enumerate(specs):  # 1
        p.append(C1(X, spec, within(progress, STAGE, i, len(specs))))  # 2 and 3
    partitions = np.stack([p_l.labels for p_l in p])
    H = CoAssociation(partitions)  # 5
    if tau is None:
        tau = null_mean(partitions)  # 6 and 7: the average of Hʳ
    H = H.thresholded(tau)  # 8 to 12
    p_star = louvain(H, seed, progress)  # 13: C₂
    return Partition(p_star, cohesion(partitions, p_star)), p, tau  # 14
