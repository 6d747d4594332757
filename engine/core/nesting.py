"""Make one partition nest inside another."""

import numpy as np

from .arrays import Floats, Ints, cluster_means, unit


def contingency(labels: Ints, others: Ints) -> Ints:
    """Count the rows that each cluster of `labels` shares with each of `others`."""
    k, width = int(labels.max()) + 1, int(others.max()) + 1
    cells = labels.astype(np.int64) * width + others
    return np.bincount(cells, minlength=k * width).reshape(k, width)


def majority(labels: Ints, others: Ints) -> Ints:
    """Find, for each cluster of `labels`, the cluster of `others` that holds most of it: (k,)."""
    return contingency(labels, others).argmax(axis=1)


def nest_under(parents: Ints, labels: Ints, vectors: Floats, k: int = 0) -> Ints:
    """Change the labels so that each cluster lies inside one parent.

    A cluster stays with the parent that holds most of it, and its strays join the nearest cluster
    of their own parent. A parent that is left with no cluster gets a new one, numbered from k.
    """
    labels = labels.astype(np.int64)
    parent_of = majority(labels, parents)
    strays = parent_of[labels] != parents
    centres = unit(cluster_means(vectors[~strays], labels[~strays], len(parent_of)))
    in_use, k = np.unique(labels), max(k, len(parent_of))
    for parent in np.unique(parents[strays]):
        rows = np.flatnonzero(strays & (parents == parent))
        children = in_use[parent_of[in_use] == parent]
        if len(children):
            labels[rows] = children[(vectors[rows] @ centres[children].T).argmax(axis=1)]
        else:
            labels[rows], k = k, k + 1
    return labels
