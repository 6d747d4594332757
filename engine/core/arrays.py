"""Array types, and the few array operations that every stage shares."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]


def unit(x: Floats) -> Floats:
    """Scale the last axis to length 1. A zero vector stays zero."""
    return x / np.maximum(np.linalg.norm(x, axis=-1, keepdims=True), 1e-12)


def distinct(values: Iterable[Hashable]) -> tuple[Ints, Ints]:
    """Where each distinct value first appears, and which of them each value equals."""
    seen: dict[Hashable, int] = {}
    inverse = np.array([seen.setdefault(value, len(seen)) for value in values], dtype=np.int64)
    return np.unique(inverse, return_index=True)[1], inverse


def by_size(labels: Ints) -> Ints:
    """Renumber clusters from 0, the largest first."""
    _, first, inverse, sizes = np.unique(
        labels, return_index=True, return_inverse=True, return_counts=True
    )
    return np.argsort(np.lexsort((first, -sizes)))[inverse]


def sample_rows(n: int, size: int, seed: int) -> Ints:
    """At most `size` of the numbers below n, drawn at random, in order."""
    if n <= size:
        return np.arange(n)
    return np.sort(np.random.default_rng(seed).choice(n, size, replace=False))


def leading_svd(x: Any, rank: int, rounds: int = 7, spare: int = 10) -> tuple[Floats, ...]:
    """U, S and Vᵀ of a dense or sparse matrix, cut at a rank (Halko, Martinsson and Tropp 2011).

    Importing scikit-learn's would take longer than running it does.
    """
    from scipy.linalg import lu, qr, svd

    if x.shape[0] < x.shape[1]:
        v, singular, u = leading_svd(x.T, rank, rounds, spare)
        return u.T, singular, v.T
    q = np.random.RandomState(0).normal(size=(x.shape[1], rank + spare)).astype(x.dtype)
    for side in (x, x.T) * rounds:
        q = lu(side @ q, permute_l=True, check_finite=False)[0]
    q = qr(x @ q, mode="economic", check_finite=False)[0]
    u, singular, v = svd(q.T @ x, full_matrices=False)
    return q @ u[:, :rank], singular[:rank], v[:rank]
