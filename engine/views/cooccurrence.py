"""Which themes occur in the same documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.clustering import is_residual_name

MIN_SHARED = 3  # documents; fewer are an anecdote, whatever their p-value
SIGNIFICANCE = 0.05  # the customary level, for all pairs together


@dataclass(frozen=True, eq=False)
class Together:
    both: Ints  # (k, k) documents with both themes; the diagonal has each theme's own
    lift: Floats  # (k, k) those, over what chance would give
    is_beyond_chance: np.ndarray  # (k, k)

    def pairs(self) -> list[tuple[int, int]]:
        """Return the pairs that go together beyond chance, the largest excess first."""
        a, b = np.nonzero(np.triu(self.is_beyond_chance))
        order = np.argsort(-self.both[a, b] * (1 - 1 / self.lift[a, b]), kind="stable")
        return list(zip(a[order].tolist(), b[order].tolist(), strict=True))

    def partners(self, theme: int) -> list[int]:
        return [a + b - theme for a, b in self.pairs() if theme in (a, b)]


def together(member: Any, names: Sequence[str]) -> Together:
    """Test a sparse documents × themes matrix by Fisher's test, with Bonferroni's correction.

    A topic with no subject is not tested: it goes with whatever long texts hold.
    """
    from scipy.stats import hypergeom

    ones, n = member.astype(np.int64), member.shape[0]
    both = (ones.T @ ones).toarray()
    totals, k = both.diagonal(), len(both)
    is_topic = np.array([not is_residual_name(name) for name in names])
    is_tested = (both >= MIN_SHARED) & ~np.eye(k, dtype=bool) & np.outer(is_topic, is_topic)
    a, b = np.nonzero(is_tested)
    is_tested[a, b] = (
        hypergeom.sf(both[a, b] - 1, n, totals[a], totals[b]) * k * (k - 1) / 2 < SIGNIFICANCE
    )
    return Together(both, both * n / np.maximum(1, np.outer(totals, totals)), is_tested)
