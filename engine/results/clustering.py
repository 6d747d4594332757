"""Where every method ends."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..storage.memo import fingerprint

ASIDE = -1
"""The label of a document that the user has set aside. No method gives it."""
ASIDE_NAME = "Set aside"


@dataclass(frozen=True, eq=False)
class Clustering:
    """A cluster and a confidence for each document. Clusters count from 0 and may be empty."""

    labels: Ints  # (n,)
    confidence: Floats  # (n,) from 0 to 1
    names: tuple[str, ...]  # (k,)
    notes: tuple[str, ...] = ()
    """What a reader should know before trusting it."""

    @property
    def k(self) -> int:
        return len(self.names)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels[self.labels != ASIDE], minlength=self.k)

    @cached_property
    def in_use(self) -> list[int]:
        """The clusters that have documents, the largest first."""
        return [int(c) for c in np.argsort(-self.sizes, kind="stable") if self.sizes[c]]

    @cached_property
    def digest(self) -> str:
        return fingerprint((self.labels, self.confidence, self.names))

    def name(self, cluster: int) -> str:
        return ASIDE_NAME if cluster == ASIDE else self.names[cluster]

    def members(self, cluster: int) -> Ints:
        return np.flatnonzero(self.labels == cluster)
