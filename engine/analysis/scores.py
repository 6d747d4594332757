"""Scores of one partition against another, all from their table of counts.

They are written out because importing scikit-learn takes longer than a cached run does.
The tests hold them to its values.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints

Partition = Ints | Sequence[str]
MAX_CLASSES = 2000  # above this on both sides, a table of counts is neither small nor useful


@dataclass(frozen=True)
class Scores:
    """Each is 1 for a perfect match. NMI and ARI are near 0 for chance."""

    nmi: float
    ari: float
    accuracy: float
    """The share that is right under the best one-to-one match of clusters to classes."""


@dataclass(frozen=True, eq=False)
class Confusion:
    """Documents by class (rows) and cluster (columns), with matched clusters on the diagonal."""

    classes: tuple[str, ...]
    clusters: Ints
    counts: Ints


def _codes(partition: Partition) -> Ints:
    values = partition if isinstance(partition, np.ndarray) else np.array(partition, dtype=object)
    return np.unique(values, return_inverse=True)[1]


def _counts(a: Partition, b: Partition) -> tuple[Floats, Floats, Floats]:
    """The sizes of the groups of a, of b, and of their non-empty intersections."""
    x, y = _codes(a), _codes(b)
    both = np.unique(x * (y.max() + 1) + y, return_counts=True)[1]
    return np.bincount(x).astype(float), np.bincount(y).astype(float), both.astype(float)


def nmi(a: Partition, b: Partition) -> float:
    """Normalised mutual information, over the arithmetic mean of the entropies."""
    h_a, h_b, h_both = (-(c / len(a)) @ np.log(c / len(a)) for c in _counts(a, b))
    return float(np.clip(2 * (h_a + h_b - h_both) / (h_a + h_b), 0, 1)) if h_a + h_b else 1.0


def ari(a: Partition, b: Partition) -> float:
    """Adjusted Rand index."""
    in_a, in_b, in_both = (c @ (c - 1) / 2 for c in _counts(a, b))
    if in_a == in_b == in_both:
        return 1.0
    chance = in_a * in_b / (len(a) * (len(a) - 1) / 2)
    return float((in_both - chance) / ((in_a + in_b) / 2 - chance))


def known(classes: Sequence[str]) -> Ints:
    """The documents that have a class."""
    return np.flatnonzero([bool(name) for name in classes])


def confusion(classes: Sequence[str], labels: Ints) -> Confusion:
    """Count the documents that have a class. Unmatched clusters come last."""
    from scipy.optimize import linear_sum_assignment

    rows = known(classes)
    names, x = np.unique(np.array(classes, dtype=object)[rows], return_inverse=True)
    clusters, y = np.unique(labels[rows], return_inverse=True)
    counts = np.zeros((len(names), len(clusters)), dtype=np.int64)
    np.add.at(counts, (x, y), 1)
    matched_rows, matched_columns = linear_sum_assignment(-counts)
    down = np.concatenate([matched_rows, np.setdiff1d(np.arange(len(names)), matched_rows)])
    across = np.concatenate(
        [matched_columns, np.setdiff1d(np.arange(len(clusters)), matched_columns)]
    )
    return Confusion(tuple(names[down]), clusters[across], counts[np.ix_(down, across)])


def why_unscorable(classes: Sequence[str]) -> str | None:
    """The reason that scores against these classes would mean nothing, if there is one."""
    named = [name for name in classes if name]
    count = len(set(named))
    if count < 2:
        return "The label column has fewer than two classes, so there is nothing to score against."
    if count == len(named):
        return "The label column has a different value in every row, so it names no classes."
    if count > MAX_CLASSES:
        return f"The label column has {count:,} classes; scores need at most {MAX_CLASSES:,}."
    return None


def score(classes: Sequence[str] | None, labels: Ints) -> Scores | None:
    """Scores over the documents that have a class, or None if the classes allow none."""
    if classes is None or why_unscorable(classes):
        return None
    rows = known(classes)
    truth = _codes([classes[i] for i in rows])
    right = np.trace(confusion(classes, labels).counts) / len(rows)
    return Scores(nmi(truth, labels[rows]), ari(truth, labels[rows]), float(right))
