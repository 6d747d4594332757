"""`refined`: an ensemble of smoothed layers, whose consensus has exactly k clusters."""

from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, Layers, cluster_means, one_hot
from ..core.clustering import Partition
from ..core.progress import Progress, silent, steps
from ..embedding.space import fit_space
from .evidence import select_k
from .firmness import firmness
from .kmeans import kmeans_from
from .members import Member
from .partitioning import cut_tree, discriminant, sharpen
from .viewpoints import Viewpoints, make_viewpoints


def refined(
    x: Layers,
    words: Floats | None = None,
    k: int | None = None,
    k_range: tuple[int, int] | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> tuple[Partition, list[Member]]:
    """Cluster distinct rows (k or more, and at least four) by their layers and any word vectors."""
    space = fit_space(x, words, progress)
    viewpoints = make_viewpoints(x, space.vectors, words, seed, progress)
    k = k or select_k(viewpoints, k_range, progress).best
    members = cluster_viewpoints(viewpoints, k, progress)
    return combine(viewpoints, members, k, progress), members


def cluster_viewpoints(viewpoints: Viewpoints, k: int, progress: Progress = silent) -> list[Member]:
    """k-means from each viewpoint, sharpened in the document space."""
    members = []
    for view in steps(viewpoints.views, "Clustering each layer", progress):
        labels = cut_tree(view.smoothed, view.tree, k)
        labels = sharpen(viewpoints.vectors, viewpoints.scatter, viewpoints.average, labels)
        members.append(Member(view.name, view.layer, viewpoints.extend(labels)))
    return members


def combine(
    viewpoints: Viewpoints, members: list[Member], k: int, progress: Progress = silent
) -> Partition:
    """The members' consensus, numbered by size.

    With Z the members' labels in one-hot form, H = ZZᵀ, so k-means on Z clusters the
    co-association without building it. It starts from each member and keeps the best.
    """
    from scipy.sparse import hstack

    partitions = [member.labels[viewpoints.fitted] for member in members]
    z = hstack([one_hot(labels, k) for labels in partitions], format="csr")
    starts = steps(partitions, "Finding the consensus", progress)
    fits = (kmeans_from(z, cluster_means(z, start, k)) for start in starts)
    labels, _ = min(fits, key=lambda fit: fit[1])
    confidence, extended = _confidence(viewpoints, z, labels, k), viewpoints.extend(labels)
    # A row outside the sample is as sure as those of its neighbours that share its cluster.
    near = viewpoints.their_neighbours
    theirs = (confidence[near] * (labels[near] == extended[viewpoints.others, None])).mean(axis=1)
    firm = firmness(labels, partitions)
    return Partition(extended, viewpoints.merge(confidence, theirs), firmness=firm).by_size()


def _confidence(viewpoints: Viewpoints, z: Any, labels: Ints, k: int) -> Floats:
    """The mean of three signs that a text belongs in its cluster, each from 0 to 1."""
    own, average = (np.arange(len(labels)), labels), viewpoints.average
    votes = (z @ cluster_means(z, labels, k).T)[own] / len(viewpoints.views)  # its mean hᵢⱼ / b
    company = (average @ (average @ one_hot(labels, k).toarray()))[own]
    # How far it lies from the border with its nearest rival (0) toward its own centre (1).
    scores = discriminant(viewpoints.vectors, viewpoints.scatter, labels, k)
    lead = scores[own][:, None] - scores
    at_centre = cluster_means(lead, labels, k)[labels]
    margin = np.divide(lead, at_centre, out=np.ones_like(lead), where=at_centre > 0).min(axis=1)
    return np.clip((votes + company + np.clip(margin, 0, 1)) / 3, 0, 1)
