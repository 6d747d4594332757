"""What an ensemble returns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Ints
from ..results.clustering import Clustering
from ..storage.memo import fingerprint
from .members import Member


@dataclass(frozen=True, eq=False)
class Consensus:
    """A clustering, with the member partitions that it was drawn from."""

    clustering: Clustering
    members: tuple[Member, ...]
    n_layers: int
    token_limit: int
    n_cut: int
    """Documents that went on past the token limit."""
    tau: float | None = None
    dimensions: int | None = None

    @cached_property
    def partitions(self) -> Ints:
        """(members, n)"""
        return np.stack([member.labels for member in self.members])

    @cached_property
    def digest(self) -> str:
        return fingerprint((self.clustering, self.members, self.tau))
