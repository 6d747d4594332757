"""Where every method ends."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..storage.memo import fingerprint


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
        return np.bincount(self.labels, minlength=self.k)

    @cached_property
    def digest(self) -> str:
        return fingerprint((self.labels, self.confidence, self.names))
