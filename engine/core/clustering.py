"""A cluster and a confidence for each unit, with the clusters' names and parents."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from .arrays import Floats, Ints, by_size
from .digests import fingerprint

ASIDE = -1
"""The label of a unit that the user has set aside. No method gives it."""
ASIDE_NAME = "Set aside"
GENERAL_PRAISE, GENERAL_COMPLAINT, OTHER = "General praise", "General complaint", "Other"
RESIDUAL_NAMES = (GENERAL_PRAISE, GENERAL_COMPLAINT, OTHER, "Miscellaneous")
"""Of topics with no subject. Stored projects may hold the last, which no new run gives."""

Author = Literal["keywords", "seed", "person", "model"]
"""Of a name. "keywords" stands for the texts' own phrases, and "model" for a language model."""


@dataclass(frozen=True, eq=False)
class Partition:
    """What an algorithm returns. Clusters count from 0, and may be empty."""

    labels: Ints  # (n,)
    confidence: Floats  # (n,) from 0 to 1
    firmness: dict[int, float] = field(default_factory=dict, kw_only=True)
    """For each cluster where it was measured, the share of resamples in which it came back."""

    @property
    def k(self) -> int:
        return int(self.labels.max()) + 1

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels[self.labels != ASIDE], minlength=self.k)

    @cached_property
    def in_use(self) -> list[int]:
        """The clusters that have units, the largest first."""
        return [int(c) for c in np.argsort(-self.sizes, kind="stable") if self.sizes[c]]

    def members(self, cluster: int) -> Ints:
        return np.flatnonzero(self.labels == cluster)

    def at(self, rows: Ints) -> "Partition":
        return Partition(self.labels[rows], self.confidence[rows], firmness=self.firmness)

    def by_size(self) -> "Partition":
        """With its clusters renumbered from 0, the largest first."""
        labels = by_size(self.labels)
        old = self.labels[np.unique(labels, return_index=True)[1]].tolist()
        firmness = {new: self.firmness[c] for new, c in enumerate(old) if c in self.firmness}
        return Partition(labels, self.confidence, firmness=firmness)


@dataclass(frozen=True, eq=False)
class Clustering(Partition):
    """A partition with names. A cluster keeps its number, and so its colour, through every edit."""

    names: tuple[str, ...]  # (k,)
    authors: dict[int, Author] = field(default_factory=dict)
    """Who gave each name that is not made of keywords."""
    descriptions: dict[int, str] = field(default_factory=dict)
    """Those that were given. Any other cluster is described by a sentence of its texts."""
    aside_name: str = ASIDE_NAME

    @property
    def k(self) -> int:
        return len(self.names)

    @cached_property
    def digest(self) -> str:
        return fingerprint((self.labels, self.confidence, self.names))

    def name(self, cluster: int) -> str:
        return self.aside_name if cluster == ASIDE else self.names[cluster]

    def is_residual(self, cluster: int) -> bool:
        """Tell whether a topic has no subject, so that it is listed last and leads no finding."""
        return self.names[cluster] in RESIDUAL_NAMES

    def author(self, cluster: int) -> Author:
        return self.authors.get(cluster, "keywords")


@dataclass(frozen=True, eq=False)
class Tree:
    """Nested clusterings of the same units, the coarsest first. Each level numbers its own."""

    levels: tuple[Clustering, ...]
    default: int = 0
    """The level that `cluster` means, until the person chooses another."""

    def parents(self, level: int) -> dict[int, int]:
        """For each cluster in use, its cluster in the level above. The top level has none."""
        if level == 0:
            return {}
        here, above = self.levels[level].labels, self.levels[level - 1].labels
        clusters, first = np.unique(here, return_index=True)
        return {int(c): int(above[i]) for c, i in zip(clusters, first, strict=True) if c != ASIDE}
