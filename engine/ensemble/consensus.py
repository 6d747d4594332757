"""What an ensemble returns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Ints
from ..core.clustering import Partition
from ..core.digests import fingerprint
from ..core.notices import Notice
from .members import Member

MIN_RATIO = 1.3  # between two values of k that are both worth offering


@dataclass(frozen=True)
class Evidence:
    """How well the corpus supports each number of clusters, from 0 to 1."""

    ks: tuple[int, ...]
    support: tuple[float, ...]
    estimate: int | None = None
    """How many clusters held across the well supported values."""

    @property
    def best(self) -> int:
        return self.estimate or self.ks[int(np.argmax(self.support))]

    def alternatives(self) -> list[int]:
        """Return the best two coarser and two finer values, each clearly apart from the rest."""
        chosen = [self.best]
        for k in (self.ks[i] for i in np.argsort(self.support)[::-1]):
            on_this_side = sum((other - self.best) * (k - self.best) > 0 for other in chosen)
            if on_this_side < 2 and all(max(k, c) >= MIN_RATIO * min(k, c) for c in chosen):
                chosen.append(k)
        return sorted(chosen[1:])


@dataclass(frozen=True, eq=False)
class Consensus:
    """A partition, with the member partitions that it was drawn from."""

    partition: Partition
    members: tuple[Member, ...]
    n_layers: int
    token_limit: int
    n_cut: int
    """Documents that went on past the token limit."""
    tau: float | None = None
    dimensions: int | None = None
    evidence: Evidence | None = None
    """Why `refined` chose its k, if it chose."""
    backend: str = "float32"
    """How the encoder computed."""
    notices: tuple[Notice, ...] = ()
    kinds: Ints | None = None
    """Each text's kind (see `residual`), if some were set apart for having no subject."""

    @cached_property
    def partitions(self) -> Ints:
        """(members, n)"""
        return np.stack([member.labels for member in self.members])

    @cached_property
    def digest(self) -> str:
        return fingerprint(
            (self.partition.labels, self.partition.confidence, self.members, self.tau)
        )
