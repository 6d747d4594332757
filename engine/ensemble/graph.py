"""The graph of nearest neighbours: smoothing over it, its modularity, and its rare groups."""

from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, by_size, unit
from ..core.neighbours import nearest
from ..core.progress import Progress, silent

MAX_NEIGHBOURS = 15  # as in UMAP's graph
SMOOTHING_ROUNDS = 3  # more would blur neighbouring groups into each other

# A rare group is small and tight, so that any cluster of usual size would swallow it.
MIN_RARE_SIZE, MAX_RARE_SIZE = 4, 15
MAX_RARE_SHARE = 0.05  # of the corpus; a larger group is found by the members themselves
NEIGHBOURS = 20  # of each text: the largest rare group, and a few outsiders
MAX_OUTSIDE = 0.45  # a group's similarity to its nearest outsiders, as a share of that within it
MAX_NEXT = 0.7  # a quick first test: one text's similarity to its next neighbours, as such a share


def neighbour_count(n: int) -> int:
    """Choose fewer neighbours in a small corpus, where 15 would reach across its groups.

    With only two, any four texts that share a form of a word are an island.
    """
    return max(1, min(3, n // 4), min(MAX_NEIGHBOURS, round(n**0.5 / 2)))


def neighbour_graph(x: Floats, progress: Progress = silent, count: int | None = None) -> Ints:
    """Find the closest other rows of each of two or more unit rows: (n, count)."""
    closest = nearest(x, x, (count or neighbour_count(len(x))) + 1, progress)[0]
    itself_last = np.argsort(closest == np.arange(len(x))[:, None], axis=1, kind="stable")
    return np.take_along_axis(closest, itself_last[:, :-1], axis=1).astype(np.int32)


def links(neighbours: Ints, n_columns: int) -> Any:
    """Return a sparse matrix with a 1 for each neighbour of each row."""
    from scipy.sparse import csr_array

    n, count = neighbours.shape
    entries = np.ones(n * count, dtype=np.float32), neighbours.ravel(), np.arange(n + 1) * count
    return csr_array(entries, shape=(n, n_columns))


def averaging(neighbours: Ints) -> Any:
    """Return the matrix that replaces each document by its mean with its neighbours, both ways.

    A link counts by the square of the neighbours that its two ends share, so that a text which is
    vaguely near everything does not pull groups together.
    """
    from scipy.sparse import diags_array, eye_array

    a = links(neighbours, len(neighbours)) + eye_array(len(neighbours), dtype=np.float32)
    a = ((a @ a.T) * ((a + a.T) > 0)).power(2)
    return (diags_array(1 / a.sum(axis=1)) @ a).tocsr()


def smooth(average: Any, x: Floats) -> Floats:
    """Draw each vector toward those of its neighbourhood."""
    for _ in range(SMOOTHING_ROUNDS):
        x = average @ x
    return unit(x)


def modularity(neighbours: Ints, labels: Ints) -> float:
    """Return the share of neighbours that share a cluster, less the share expected by chance."""
    ends = np.bincount(labels[neighbours].ravel(), minlength=labels.max() + 1)
    shares = (ends / neighbours.size + np.bincount(labels) / len(labels)) / 2
    return float((labels[neighbours] == labels[:, None]).mean() - shares @ shares)


def rare_groups(x: Floats, near: Ints) -> list[Ints]:
    """Find disjoint rare groups of unit rows, the most distinct first. `near` is nearest first.

    Each candidate is a text with its nearest neighbours.
    """
    cosines = np.stack([(x * x[column]).sum(axis=1) for column in near.T], axis=1)
    candidates = set[tuple[int, ...]]()
    largest = min(MAX_RARE_SIZE, int(MAX_RARE_SHARE * len(x)), near.shape[1] - 3)
    for m in range(MIN_RARE_SIZE, largest + 1):
        inside, next_ones = cosines[:, : m - 1].mean(axis=1), cosines[:, m - 1 : m + 2].mean(axis=1)
        for i in np.flatnonzero(next_ones < MAX_NEXT * inside).tolist():
            candidates.add(tuple(sorted([i, *near[i, : m - 1].tolist()])))
    groups, taken = [], set[int]()
    ranked = sorted((_outside_ratio(x, near, list(group)), group) for group in candidates)
    for outside, group in ranked:
        if outside <= MAX_OUTSIDE and taken.isdisjoint(group):
            groups.append(np.array(group))
            taken.update(group)
    return groups


def _outside_ratio(x: Floats, near: Ints, group: list[int]) -> float:
    """Return the ratio that MAX_OUTSIDE bounds, or infinity if an outsider outranks a member."""
    m, total = len(group), x[group].sum(axis=0)
    inside = (x[group] @ total - 1) / (m - 1)
    outside = np.sort(x[np.setdiff1d(near[group], group)] @ total / m)[-m:]
    is_closed = inside.min() > max(0, outside[-1])
    return float(outside.mean() / inside.mean()) if is_closed else np.inf


def set_apart(labels: Ints, groups: list[Ints], parents: Ints | None = None) -> Ints:
    """Give a new cluster to each group, or to the part of it that is in its main parent."""
    labels = labels.astype(np.int64)
    for group in groups:
        if parents is not None:
            group = group[parents[group] == np.bincount(parents[group]).argmax()]
        if len(group) >= MIN_RARE_SIZE:
            labels[group] = labels.max() + 1
    return np.unique(labels, return_inverse=True)[1]


def join_singletons(labels: Ints, near: Ints) -> Ints:
    """Join each text that is a cluster by itself to its nearest neighbour that is not."""
    is_alone = np.bincount(labels)[labels] == 1
    host = near[np.arange(len(near)), is_alone[near].argmin(axis=1)]
    return by_size(np.where(is_alone, labels[host], labels))
