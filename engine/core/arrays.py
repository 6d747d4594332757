"""Array types, and the few array operations that every stage shares."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]


class Layers(Protocol):
    """X⁽¹⁾ to X⁽ᵇ⁾ for n rows, read one layer at a time."""

    @property
    def n_layers(self) -> int: ...

    def __len__(self) -> int: ...

    def layer(self, number: int, rows: Ints | None = None) -> Floats:
        """Return layer 1 to b, for all rows or the given ones: (rows, width)."""


@dataclass(frozen=True, eq=False)
class ArrayLayers:
    """Layers that are in memory."""

    array: Floats  # (b, n, width)

    @property
    def n_layers(self) -> int:
        return len(self.array)

    def __len__(self) -> int:
        return self.array.shape[1]

    def layer(self, number: int, rows: Ints | None = None) -> Floats:
        return self.array[number - 1, slice(None) if rows is None else rows].astype(np.float32)


@dataclass(frozen=True, eq=False)
class SelectedRows:
    """Some rows of other layers, without a copy."""

    source: Layers
    rows: Ints

    @property
    def n_layers(self) -> int:
        return self.source.n_layers

    def __len__(self) -> int:
        return len(self.rows)

    def layer(self, number: int, rows: Ints | None = None) -> Floats:
        return self.source.layer(number, self.rows if rows is None else self.rows[rows])


def unit(x: Floats) -> Floats:
    """Scale the last axis to length 1. A zero vector stays zero."""
    return x / np.maximum(np.linalg.norm(x, axis=-1, keepdims=True), 1e-12)


def distinct(values: Iterable[Hashable]) -> tuple[Ints, Ints]:
    """Return where each distinct value first appears, and which of them each value equals."""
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
    """Draw at most `size` of the numbers below n at random, in order."""
    if n <= size:
        return np.arange(n)
    return np.sort(np.random.default_rng(seed).choice(n, size, replace=False))


def one_hot(labels: Ints, k: int) -> Any:
    """Encode labels as a sparse matrix: (n, k). A row with a negative label is empty."""
    from scipy.sparse import csr_array

    kept = labels >= 0
    columns, starts = labels[kept].astype(np.int32), np.r_[0, kept.cumsum()].astype(np.int32)
    return csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(labels), k))


def cluster_means(x: Any, labels: Ints, k: int) -> Floats:
    """Average each cluster of dense or sparse rows, with zero for an empty one: (k, d)."""
    sums = one_hot(labels, k).T @ x
    sums = sums if isinstance(sums, np.ndarray) else sums.toarray()
    sizes = np.bincount(labels[labels >= 0], minlength=k)
    return sums / np.maximum(1, sizes)[:, None].astype(np.float32)
