"""Topics, and the nested levels in which each unit has one."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from .arrays import Floats, Ints, by_size
from .digests import digest, fingerprint

ASIDE = -1
"""The label of a unit that the user has set aside. No method gives it."""
ASIDE_NAME = "Set aside"
GENERAL_PRAISE, GENERAL_COMPLAINT, OTHER = "General praise", "General complaint", "Other"
NO_ANSWER = "No answer"
UNFIT = "Fits no topic"
"""Holds the rows of a later batch that resemble none before them."""
RESIDUAL_NAMES = (GENERAL_PRAISE, GENERAL_COMPLAINT, NO_ANSWER, OTHER, UNFIT, "Miscellaneous")
"""Of topics with no subject. Stored projects may hold the last, which no new run gives."""

Author = Literal["keywords", "seed", "person", "model"]
"""Of a name. "keywords" stands for the texts' own phrases, and "model" for a language model."""


def is_residual_name(name: str) -> bool:
    """Tell whether a name, ours or a person's, stands for no subject. A parent may add "(all)"."""
    ours = map(str.casefold, RESIDUAL_NAMES)
    return name.casefold().removesuffix(" (all)") in (*ours, "misc", "others")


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
        """Renumber the clusters from 0, the largest first."""
        labels = by_size(self.labels)
        old = self.labels[np.unique(labels, return_index=True)[1]].tolist()
        firmness = {new: self.firmness[c] for new, c in enumerate(old) if c in self.firmness}
        return Partition(labels, self.confidence, firmness=firmness)


@dataclass(frozen=True)
class Topic:
    """A cluster, a theme or a code."""

    id: str
    """Stays through every edit, and passes with a person's words to a later run."""
    name: str
    author: Author = "keywords"
    description: str = ""
    """Empty unless one was given: a sentence of the texts then describes the topic."""

    @property
    def is_worded(self) -> bool:
        """Tell whether it has words that no run would give it again."""
        return self.author in ("person", "model") or bool(self.description)


def topic_id(origin: str, number: int) -> str:
    """Return the id of a new topic. `origin` names what made it, such as a level of a run."""
    return digest(origin, str(number))[:16]


def make_topics(
    names: Iterable[str], origin: str = "", author: Author = "keywords"
) -> tuple[Topic, ...]:
    return tuple(Topic(topic_id(origin, c), name, author) for c, name in enumerate(names))


@dataclass(frozen=True, eq=False)
class Clustering(Partition):
    """A partition into topics. Each keeps its number, and so its colour, through every edit."""

    topics: tuple[Topic, ...]  # (k,)
    aside_name: str = ASIDE_NAME

    @property
    def k(self) -> int:
        return len(self.topics)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(topic.name for topic in self.topics)

    @cached_property
    def authors(self) -> dict[int, Author]:
        """Who gave each name that is not made of keywords."""
        return {c: t.author for c, t in enumerate(self.topics) if t.author != "keywords"}

    @cached_property
    def descriptions(self) -> dict[int, str]:
        """Those that were given."""
        return {c: t.description for c, t in enumerate(self.topics) if t.description}

    @cached_property
    def in_use(self) -> list[int]:
        """The topics that have units: the largest first, and those with no subject last."""
        by_size = np.argsort(-self.sizes, kind="stable").tolist()
        return sorted((c for c in by_size if self.sizes[c]), key=self.is_residual)

    @cached_property
    def digest(self) -> str:
        return fingerprint((self.labels, self.confidence, repr(self.topics)))

    def name(self, cluster: int) -> str:
        return self.aside_name if cluster == ASIDE else self.names[cluster]

    def is_residual(self, cluster: int) -> bool:
        """Tell whether a topic has no subject, so that it is listed last and leads no finding."""
        return is_residual_name(self.names[cluster])

    def author(self, cluster: int) -> Author:
        return self.topics[cluster].author


@dataclass(frozen=True, eq=False)
class Tree:
    """Nested clusterings of the same units, the coarsest first. Each level numbers its own."""

    levels: tuple[Clustering, ...]
    default: int = 0
    """The level that `cluster` means, until the person chooses another."""

    def parents(self, level: int) -> dict[int, int]:
        """Map each cluster in use to its cluster in the level above. The top level has none."""
        if level == 0:
            return {}
        here, above = self.levels[level].labels, self.levels[level - 1].labels
        clusters, first = np.unique(here, return_index=True)
        return {int(c): int(above[i]) for c, i in zip(clusters, first, strict=True) if c != ASIDE}

    def twins(self, level: int, cluster: int) -> dict[int, int]:
        """Return, by level, the clusters of the other levels that hold exactly the same units."""
        members = self.levels[level].members(cluster)
        twins = {}
        for other, clustering in enumerate(self.levels):
            there = np.unique(clustering.labels[members])
            if other != level and len(there) == 1 and clustering.sizes[there[0]] == len(members):
                twins[other] = int(there[0])
        return twins
