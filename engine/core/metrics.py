"""Scores of one partition against another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .arrays import Ints
from .nesting import contingency

Labels = Ints | Sequence[str]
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


def _codes(labels: Labels) -> Ints:
    """Number the labels from 0. Those that are such numbers already stay as they are."""
    values = labels if isinstance(labels, np.ndarray) else np.array(labels, dtype=object)
    if values.dtype.kind == "i" and 0 <= values.min() <= values.max() <= MAX_CLASSES:
        return values
    return np.unique(values, return_inverse=True)[1]


# The layer curves and the sweep over k need hundreds of these. scikit-learn's are ten times slower.


def nmi(a: Labels, b: Labels) -> float:
    """Normalised mutual information, over the arithmetic mean of the entropies."""
    shared = contingency(_codes(a), _codes(b))
    both, apart = _entropy(shared), _entropy(shared.sum(0)) + _entropy(shared.sum(1))
    return float(np.clip(2 - 2 * both / apart, 0, 1)) if apart else 1.0


def ari(a: Labels, b: Labels) -> float:
    """Adjusted Rand index."""
    shared = contingency(_codes(a), _codes(b))
    both, in_a, in_b = (float(np.vdot(n, n - 1)) for n in (shared, shared.sum(1), shared.sum(0)))
    if both == in_a == in_b:
        return 1.0
    expected = in_a * in_b / (len(a) * (len(a) - 1))
    return (both - expected) / ((in_a + in_b) / 2 - expected)


def _entropy(counts: Ints) -> float:
    shares = np.sort(counts[counts > 0]) / counts.sum()  # sorted, so that a perfect match gives 1
    return float(-shares @ np.log(shares))


def known(classes: Sequence[str]) -> Ints:
    """Return the documents that have a class."""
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
    down = _matched_first(matched_rows, counts[:, matched_columns])
    across = _matched_first(matched_columns, counts[matched_rows].T)
    return Confusion(tuple(names[down]), clusters[across], counts[np.ix_(down, across)])


def _matched_first(matched: Ints, counts: Ints) -> Ints:
    """Order the matched rows first, then the others by their fullest columns."""
    rest = np.setdiff1d(np.arange(len(counts)), matched)
    fullest = [counts[row].argmax() for row in rest]
    return np.concatenate([matched, rest[np.argsort(fullest, kind="stable")]])


def why_unscorable(classes: Sequence[str]) -> str | None:
    """Say why scores against these classes would mean nothing, if they would."""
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
