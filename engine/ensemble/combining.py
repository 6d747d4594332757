"""The consensus of the members' partitions, which are (values of k, members, m).

With Z their labels in one-hot form, the co-association is H = ZZᵀ.
"""

from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, cluster_means, one_hot, sample_rows
from .evidence import Sweep
from .kmeans import kmeans_from
from .partitioning import MAX_TREE_POINTS, discriminant, spread
from .viewpoints import Viewpoints

STARTS, ROUNDS = 9, 8
SHARPNESS = 14  # a k with 95% of the best support weighs half as much
MIN_WEIGHT = 0.1
MIN_TOGETHER = 0.5
MAX_ALIKE = 0.5
MIN_BRANCH = 0.15  # of the mean size of a cluster


def indicators(partitions: Ints, weights: Floats | None = None) -> Any:
    """Z, scaled so that hᵢⱼ is a share of the votes. Each value of k may have a weight."""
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
    """k-means on Z clusters the co-association without building it.

    It starts from members of the band's middle, which have k clusters. Z can hardly tell its
    optima apart, so the one with the tightest clusters in the document space wins.
    """
    z, members = indicators(band), band[1]
    chosen = members[np.unique((2 * np.arange(starts) + 1) * len(members) // (2 * starts))]
    fits = (kmeans_from(z, cluster_means(z, start, k), ROUNDS)[0] for start in chosen)
    return min(fits, key=lambda labels: spread(viewpoints.vectors, viewpoints.scatter, labels))


def consensus_across(sweep: Sweep) -> Ints:
    """The clusters that hold across all well supported values of k, however many they are.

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
    branches = _joined(z[rows], fcluster(merges, 1 - MIN_TOGETHER, "distance") - 1)
    # A twig of doubtful texts is no cluster. They join the branch that they are most often with.
    sizes, usual_k = np.bincount(branches), np.average(sweep.ks[kept], weights=weights[kept])
    is_kept = sizes >= min(sizes.max(), max(2, MIN_BRANCH * len(rows) / usual_k))
    centres = cluster_means(z[rows], branches, len(sizes))[is_kept]
    return np.unique((z @ centres.T).argmax(axis=1), return_inverse=True)[1]


def _joined(z: Any, branches: Ints) -> Ints:
    """Join branches while the votes between two are a fair share of the votes inside them.

    Members cut a shapeless mass anywhere, so its parts are hardly more together than apart. The
    share is the cosine of two branches' sums of Z.
    """
    sums = one_hot(branches, int(branches.max()) + 1).T @ z
    votes = (sums @ sums.T).toarray()
    while True:
        lengths = np.sqrt(np.maximum(votes.diagonal(), 1e-9))
        alike = np.triu(votes, 1) / np.outer(lengths, lengths)
        a, b = np.unravel_index(alike.argmax(), alike.shape)
        if alike[a, b] < MAX_ALIKE:
            return branches
        votes[a] += votes[b]
        votes[:, a] += votes[:, b]
        votes[b] = votes[:, b] = 0
        branches = np.where(branches == b, a, branches)


def confidence(viewpoints: Viewpoints, members: Ints, labels: Ints) -> Floats:
    """The mean of three signs that a text belongs in its cluster, each from 0 to 1."""
    k, z = int(labels.max()) + 1, indicators(members[None])
    own, average = (np.arange(len(labels)), labels), viewpoints.average
    votes = (z @ cluster_means(z, labels, k).T)[own]  # its mean hᵢⱼ / b
    company = (average @ (average @ one_hot(labels, k).toarray()))[own]
    # How far it lies from the border with its nearest rival (0) toward its own centre (1).
    scores = discriminant(viewpoints.vectors, viewpoints.scatter, labels, k)
    lead = scores[own][:, None] - scores
    at_centre = cluster_means(lead, labels, k)[labels]
    margin = np.divide(lead, at_centre, out=np.ones_like(lead), where=at_centre > 0).min(axis=1)
    return np.clip((votes + company + np.clip(margin, 0, 1)) / 3, 0, 1)
