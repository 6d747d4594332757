"""`refined`: an ensemble of resampled, smoothed layers, and its consensus.

The members' partitions are (values of k, members, m). With Z their labels in one-hot form, the
co-association is H = ZZᵀ.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, Layers, cluster_means, one_hot, sample_rows
from ..core.clustering import Partition
from ..core.nesting import contingency
from ..core.progress import Progress, silent, steps
from ..embedding.space import fit_space
from .evidence import Sweep, sweep_k
from .graph import join_singletons, set_apart
from .kmeans import MAX_TREE_POINTS, discriminant, kmeans_from, log_volume
from .members import Member
from .residual import SUBJECT, Wording, separate_residual
from .viewpoints import Viewpoints, make_viewpoints

BAND = 1.2  # the members also vote at a k this much lower, and higher
MIN_RARE_PART = 0.1  # a rare group that is less of its cluster waits for the finest level
STARTS, ROUNDS = 9, 8  # of k-means on Z: one start for each member of a large corpus
SHARPNESS = 14  # a k with 95% of the best support weighs half as much
MIN_WEIGHT = 0.1  # a k that weighs less costs time and changes little
MIN_TOGETHER = 0.5  # a majority of the votes keeps texts in one cluster
MAX_ALIKE = 0.5  # two branches with a higher cosine are parts of one mass
ALIKE_PER_AGREEMENT = 0.7  # lowers that bar where members agree little, as on short feedback
MIN_BRANCH = 0.15  # of the mean size of a cluster; a smaller branch is only doubtful texts
MIN_JACCARD = 0.6  # a cluster that overlaps another less has not come back


def refined(
    x: Layers,
    words: Floats | None = None,
    k: int | None = None,
    k_range: tuple[int, int] | None = None,
    seed: int = 0,
    progress: Progress = silent,
    keys: Ints | None = None,
) -> tuple[Partition, list[Member]]:
    """Cluster distinct rows (k or more, and at least four) by their layers and any word vectors."""
    space = fit_space(x, words, progress)
    viewpoints = make_viewpoints(x, space.vectors, words, seed, progress, keys)
    if k:
        return with_k(viewpoints, k, progress)
    return without_k(viewpoints, sweep_k(viewpoints, k_range, progress), k_range, progress)


def with_k(
    viewpoints: Viewpoints, k: int, progress: Progress = silent
) -> tuple[Partition, list[Member]]:
    """Find exactly k clusters."""
    band = _band(viewpoints, k, progress)
    labels = viewpoints.sharpen(consensus_at(viewpoints, band, k))
    return describe(viewpoints, viewpoints.extend(labels), band), viewpoints.members(band[1])


def without_k(
    viewpoints: Viewpoints,
    sweep: Sweep,
    k_range: tuple[int, int] | None = None,
    progress: Progress = silent,
) -> tuple[Partition, list[Member]]:
    """Find the clusters that hold across the sweep, and rare groups that are much of one."""
    labels = join_singletons(viewpoints.sharpen(consensus_across(sweep)), viewpoints.near)
    k = int(labels.max()) + 1
    if not sweep.ks[0] <= k <= sweep.ks[-1]:
        return with_k(viewpoints, int(np.clip(k, sweep.ks[0], sweep.ks[-1])), progress)
    if not k_range:
        around = np.bincount(labels)[labels]
        rare = [g for g in viewpoints.rare if len(g) >= MIN_RARE_PART * np.median(around[g])]
        labels = join_singletons(set_apart(labels, rare), viewpoints.near)
    band = _band(viewpoints, k, progress)
    return describe(viewpoints, viewpoints.extend(labels), band, sweep), viewpoints.members(band[1])


def with_residual(
    viewpoints: Viewpoints,
    partition: Partition,
    wording: Wording,
    vectors: Floats,
    sweep: Sweep | None = None,
    progress: Progress = silent,
) -> tuple[Partition, Ints | None]:
    """Set apart the texts that have no subject, and return each row's kind if any were.

    The number of clusters stays, unless it was estimated from `sweep`. `vectors` has all rows.
    """

    def cut(k: int) -> Ints:
        labels = consensus_at(viewpoints, _band(viewpoints, k, progress), k)
        return viewpoints.extend(viewpoints.sharpen(labels))

    separated = separate_residual(partition.labels, wording, vectors, None if sweep else cut)
    if separated is None:
        return partition, None
    labels, kinds = separated
    described = describe(viewpoints, labels, _band(viewpoints, partition.k, progress), sweep)
    is_certain = (kinds != SUBJECT) & (kinds == wording.kinds)  # its own words put it there
    return replace(described, confidence=np.where(is_certain, 1, described.confidence)), kinds


def describe(
    viewpoints: Viewpoints, labels: Ints, band: Ints, sweep: Sweep | None = None
) -> Partition:
    """Add confidence and firmness to the labels of all rows, and number them by size."""
    fitted = labels[viewpoints.fitted]
    firm, sizes = firmness(fitted, band), np.bincount(fitted)
    rare = np.concatenate([[], *(fitted[group] for group in viewpoints.rare)]).astype(int)
    is_rare = np.bincount(rare, minlength=len(sizes)) == sizes
    if sweep and is_rare.any():  # members find such a group at a higher k than the rest
        anywhere = firmness(np.where(is_rare, is_rare.cumsum(), 0)[fitted], sweep.partitions)
        firm |= {c: anywhere[i] for i, c in enumerate(np.flatnonzero(is_rare).tolist(), 1)}
    fitted_confidence = confidence(viewpoints, band[1], fitted)
    near = viewpoints.unfitted_neighbours
    # A row outside the sample is as sure as those of its neighbours that share its cluster.
    agrees = fitted[near] == labels[viewpoints.unfitted, None]
    merged = viewpoints.merge(fitted_confidence, (fitted_confidence[near] * agrees).mean(axis=1))
    return Partition(labels, merged, firmness=firm).by_size()


def _band(viewpoints: Viewpoints, k: int, progress: Progress) -> Ints:
    """Return the members' partitions below k, at k and above it: (3, members, m)."""
    ks = round(k / BAND), k, min(round(k * BAND), len(viewpoints.fitted))
    return np.stack([viewpoints.cut(k) for k in steps(ks, "Clustering each layer", progress)])


def indicators(partitions: Ints, weights: Floats | None = None) -> Any:
    """Return Z, scaled so that hᵢⱼ is a share of the votes. Each value of k may have a weight."""
    from scipy.sparse import hstack

    weights = np.ones(len(partitions)) if weights is None else weights
    scales = np.sqrt(weights / weights.sum() / partitions.shape[1]).astype(np.float32)
    blocks = [
        one_hot(labels, int(labels.max()) + 1) * scale
        for members, scale in zip(partitions, scales, strict=True)
        for labels in members
    ]
    return hstack(blocks, format="csr")


def consensus_at(viewpoints: Viewpoints, band: Ints, k: int, starts: int = STARTS) -> Ints:
    """Run k-means on Z, which clusters the co-association without building it.

    It starts from members of the band's middle, which have k clusters. Z can hardly tell its
    optima apart, so the one with the tightest clusters in the document space wins.
    """
    z, members = indicators(band), band[1]
    chosen = members[np.unique((2 * np.arange(starts) + 1) * len(members) // (2 * starts))]
    fits = (kmeans_from(z, cluster_means(z, start, k), ROUNDS)[0] for start in chosen)
    return min(fits, key=lambda labels: log_volume(viewpoints.vectors, viewpoints.scatter, labels))


def consensus_across(sweep: Sweep) -> Ints:
    """Find the clusters that hold across all well supported values of k, however many they are.

    Support is often flat, and its peak moves with a few rows. These clusters do not.
    """
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    weights = ((sweep.support + 1e-9) / (sweep.support.max() + 1e-9)) ** SHARPNESS
    kept = weights >= MIN_WEIGHT
    z = indicators(sweep.partitions[kept], weights[kept])
    rows = sample_rows(z.shape[0], MAX_TREE_POINTS, 0)
    h = z[rows] @ z[rows].T.toarray()
    merges = linkage(np.maximum(0, 1 - squareform(h, checks=False)), "average")
    # Where members agree little, many pairs of branches are about half alike, and a few rows would
    # decide which of them join. A lower bar joins them all.
    agreement = np.average(sweep.agreement[kept], weights=weights[kept])
    bar = float(np.clip(ALIKE_PER_AGREEMENT * agreement, MAX_ALIKE / 2, MAX_ALIKE))
    branches = _join_alike(z[rows], fcluster(merges, 1 - MIN_TOGETHER, "distance") - 1, bar)
    # A twig of doubtful texts is no cluster. They join the branch that they are most often with.
    sizes, usual_k = np.bincount(branches), np.average(sweep.ks[kept], weights=weights[kept])
    is_kept = sizes >= min(sizes.max(), max(2, MIN_BRANCH * len(rows) / usual_k))
    centres = cluster_means(z[rows], branches, len(sizes))[is_kept]
    return np.unique((z @ centres.T).argmax(axis=1), return_inverse=True)[1]


def _join_alike(z: Any, branches: Ints, bar: float) -> Ints:
    """Join branches while the votes between two are at least `bar` of the votes inside them.

    Members cut a shapeless mass anywhere, so its parts are hardly more together than apart. The
    share is the cosine of two branches' sums of Z.
    """
    sums = one_hot(branches, int(branches.max()) + 1).T @ z
    votes = (sums @ sums.T).toarray()
    while True:
        lengths = np.sqrt(np.maximum(votes.diagonal(), 1e-9))
        alike = np.triu(votes, 1) / np.outer(lengths, lengths)
        a, b = np.unravel_index(alike.argmax(), alike.shape)
        if alike[a, b] < bar:
            return branches
        votes[a] += votes[b]
        votes[:, a] += votes[:, b]
        votes[b] = votes[:, b] = 0
        branches = np.where(branches == b, a, branches)


def confidence(viewpoints: Viewpoints, members: Ints, labels: Ints) -> Floats:
    """Return the mean of three signs that a text belongs in its cluster, each from 0 to 1."""
    k, z = int(labels.max()) + 1, indicators(members[None])
    assigned, average = (np.arange(len(labels)), labels), viewpoints.average
    votes = (z @ cluster_means(z, labels, k).T)[assigned]  # its mean hᵢⱼ / b
    neighbourhood = (average @ (average @ one_hot(labels, k).toarray()))[assigned]
    # How far it lies from the border with its nearest rival (0) toward its own centre (1).
    scores = discriminant(viewpoints.vectors, viewpoints.scatter, labels, k)
    lead = scores[assigned][:, None] - scores
    at_centre = cluster_means(lead, labels, k)[labels]
    margin = np.divide(lead, at_centre, out=np.ones_like(lead), where=at_centre > 0).min(axis=1)
    return np.clip((votes + neighbourhood + np.clip(margin, 0, 1)) / 3, 0, 1)


def firmness(labels: Ints, resampled: Ints) -> dict[int, float]:
    """Return, for each cluster, the share of the members that found much the same one at any of
    their values of k. `resampled` is (values of k, members, n)."""
    overlaps = np.array([[_best_jaccard(labels, other) for other in row] for row in resampled])
    return dict(enumerate((overlaps.max(axis=0) >= MIN_JACCARD).mean(axis=0).tolist()))


def _best_jaccard(labels: Ints, other: Ints) -> np.ndarray:
    """Return each cluster's Jaccard index with the other cluster that holds most of it."""
    shared = contingency(labels, other)
    most, best = shared.max(axis=1), shared.argmax(axis=1)
    return most / np.maximum(1, shared.sum(axis=1) + shared.sum(axis=0)[best] - most)
