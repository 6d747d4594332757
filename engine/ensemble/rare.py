"""Small, tight groups, which any cluster of usual size would swallow."""

import numpy as np

from ..core.arrays import Floats, Ints, by_size

MIN_SIZE, MAX_SIZE = 4, 15
MAX_SHARE = 0.05
NEIGHBOURS = 20  # of each text, that the search needs
MAX_OUTSIDE = 0.45  # a group's likeness to its nearest outsiders, as a share of that within it
MAX_NEXT = 0.7  # a quick first test: one text's likeness to its next neighbours, as such a share


def rare_groups(x: Floats, near: Ints) -> list[Ints]:
    """Groups of unit rows that share none, the most distinct first. `near` is nearest first.

    Each candidate is a text with its nearest neighbours.
    """
    cosines = np.stack([(x * x[column]).sum(axis=1) for column in near.T], axis=1)
    candidates = set[tuple[int, ...]]()
    for m in range(MIN_SIZE, min(MAX_SIZE, int(MAX_SHARE * len(x)), near.shape[1] - 3) + 1):
        inside, next_ones = cosines[:, : m - 1].mean(axis=1), cosines[:, m - 1 : m + 2].mean(axis=1)
        for i in np.flatnonzero(next_ones < MAX_NEXT * inside).tolist():
            candidates.add(tuple(sorted([i, *near[i, : m - 1].tolist()])))
    groups, taken = [], set[int]()
    for outside, group in sorted((_outside(x, near, list(group)), group) for group in candidates):
        if outside <= MAX_OUTSIDE and taken.isdisjoint(group):
            groups.append(np.array(group))
            taken.update(group)
    return groups


def _outside(x: Floats, near: Ints, group: list[int]) -> float:
    """Infinite if some outsider belongs there more than one of the group's own texts."""
    m, total = len(group), x[group].sum(axis=0)
    inside = (x[group] @ total - 1) / (m - 1)
    outside = np.sort(x[np.setdiff1d(near[group], group)] @ total / m)[-m:]
    is_closed = inside.min() > max(0, outside[-1])
    return float(outside.mean() / inside.mean()) if is_closed else np.inf


def set_apart(labels: Ints, groups: list[Ints], parents: Ints | None = None) -> Ints:
    """With a new cluster for each group, or for the part of it that is in its main parent."""
    labels = labels.astype(np.int64)
    for group in groups:
        if parents is not None:
            group = group[parents[group] == np.bincount(parents[group]).argmax()]
        if len(group) >= MIN_SIZE:
            labels[group] = labels.max() + 1
    return np.unique(labels, return_inverse=True)[1]


def join_singletons(labels: Ints, near: Ints) -> Ints:
    """A text that is a cluster by itself joins its nearest neighbour that has company."""
    is_alone = np.bincount(labels)[labels] == 1
    host = near[np.arange(len(near)), is_alone[near].argmin(axis=1)]
    return by_size(np.where(is_alone, labels[host], labels))
