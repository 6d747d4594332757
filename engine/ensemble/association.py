"""The co-association matrix H, which is never stored for all pairs, and its null model.

`partitions` is always (b, n): the label that each of b members gives each of n documents.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Floats, Ints


def association(partitions: Ints, others: Ints | None = None) -> Ints:
    """Count hᵢⱼ, the members that put i and j together, for a block: (n, n others)."""
    others = partitions if others is None else others
    h = np.zeros((partitions.shape[1], others.shape[1]), dtype=np.min_scalar_type(len(partitions)))
    for row_labels, column_labels in zip(partitions, others, strict=True):
        h += row_labels[:, None] == column_labels
    return h


@dataclass(frozen=True, eq=False)
class CoAssociation:
    """H, held as its partitions and computed a block at a time."""

    partitions: Ints
    tau: float = 0

    def thresholded(self, tau: float) -> "CoAssociation":
        """Return H with every hᵢⱼ < τ set to 0."""
        return replace(self, tau=tau)

    def block(self, rows: Ints, columns: Ints) -> Ints:
        h = association(self.partitions.take(rows, axis=1), self.partitions.take(columns, axis=1))
        h[h < self.tau] = 0
        return h


def _probability_together(partitions: Ints) -> Floats:
    return np.array([((np.bincount(labels) / len(labels)) ** 2).sum() for labels in partitions])


def null_mean(partitions: Ints) -> float:
    """Return τ, the mean of Hʳ. Shuffling keeps the cluster sizes, so it has a closed form."""
    return float(_probability_together(partitions).sum())


def null_distribution(partitions: Ints) -> Floats:
    """Return the share of Hʳ's entries that equal 0, 1, … b."""
    shares = np.ones(1)
    for p in _probability_together(partitions):
        shares = np.convolve(shares, [1 - p, p])
    return shares


def cohesion(partitions: Ints, labels: Ints) -> Floats:
    """Return each document's mean hᵢⱼ / b over the others in its cluster, or 0 if alone."""
    votes = np.zeros(len(labels))
    for member in partitions:
        cell = labels.astype(np.int64) * (int(member.max()) + 1) + member
        _, inverse, counts = np.unique(cell, return_inverse=True, return_counts=True)
        votes += counts[inverse] - 1
    return votes / (len(partitions) * np.maximum(1, np.bincount(labels)[labels] - 1))


def between_clusters(partitions: Ints, labels: Ints, k: int) -> Floats:
    """Return the mean of hᵢⱼ / b over each block of H, for clusters 0 to k − 1: (k, k)."""
    blocks, shown = np.zeros((k, k)), labels < k
    for member in partitions:
        shares = np.zeros((k, int(member.max()) + 1))
        np.add.at(shares, (labels[shown], member[shown]), 1)
        shares /= np.maximum(1, shares.sum(axis=1, keepdims=True))
        blocks += shares @ shares.T
    return blocks / len(partitions)
