"""Member partitions: their whitened PCA (section 2.1), their seeds and their k."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.decomposition import truncated_svd

PAPER_DIMENSIONS = 100  # the paper's d′
DOCUMENTS_PER_DIMENSION = 50  # so that d′ reaches the paper's at 5,000 documents


@dataclass(frozen=True, eq=False)
class Member:
    """One partition of an ensemble."""

    name: str
    layer: int | None
    labels: Ints  # (n,)


def members_at(members: Iterable[Member], rows: Ints) -> tuple[Member, ...]:
    """Return the members with the labels of these rows."""
    return tuple(replace(member, labels=member.labels[rows]) for member in members)


def default_dimensions(n: int, largest_k: int) -> int:
    """Choose d′. With too many dimensions for the documents, whitened points are equidistant."""
    return min(PAPER_DIMENSIONS, max(2 * largest_k, n // DOCUMENTS_PER_DIMENSION))


def whitening(x: Floats, dimensions: int) -> Floats:
    """Return the columns wⱼ / √σⱼ for the top eigenpairs of XᵀX, uncentred: (d, at most d′)."""
    _, singular, rows = truncated_svd(x, dimensions, spare=50)
    kept = singular > singular[0] * 1e-6  # the rank; the rest is rounding
    return rows[kept].T / singular[kept]


def whiten(x: Floats, dimensions: int) -> Floats:
    """Return Y, where yᵢⱼ = xᵢ wⱼᵀ / √σⱼ: (n, at most d′)."""
    return x @ whitening(x, dimensions)


def member_seed(seed: int, *place: int) -> int:
    """Derive an independent seed for each place in a run."""
    return int(np.random.SeedSequence([seed, *place]).generate_state(1)[0])


def layers_and_ks(low: int, high: int, b: int, seed: int) -> list[tuple[int, int]]:
    """Return (layer, k) for each member (section 3). Every layer and every k is used, evenly."""
    ks = np.random.default_rng(seed).permutation(np.arange(low, high + 1))
    return [(i % b + 1, int(ks[i % len(ks)])) for i in range(max(b, len(ks)))]
