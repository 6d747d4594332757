"""A correction as plain data: what changed, and not how it was worked out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.clustering import ASIDE, Author, Clustering, Tree

RENAME, MERGE, SPLIT, MOVE, SET_ASIDE = "rename", "merge", "split", "move", "set aside"
BRING_BACK, CARRY, GROUP, LEARN = "bring back", "carry", "group", "learn"
BY_MODEL = "language model"
MAX_CHANGED = 0.1  # a cluster that gains or loses more is not the one whose firmness was measured


def no_rows() -> Ints:
    return np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class Change:
    """To one level of a tree. A cluster that is merged away keeps its number, and is empty."""

    level: int
    names: dict[int, str] = field(default_factory=dict)
    """New names. A number past the last cluster adds one."""
    authors: dict[int, Author] = field(default_factory=dict)
    """Who gave each of the new names that is not made of keywords."""
    units: Ints = field(default_factory=no_rows)  # (m,)
    labels: Ints = field(default_factory=no_rows)  # (m,) where they go
    confidence: Floats = field(default_factory=lambda: np.empty(0, np.float32))  # (m,)
    descriptions: dict[int, str] = field(default_factory=dict)
    """New descriptions. An empty one gives way to a sentence of the texts."""


@dataclass(frozen=True, eq=False)
class Edit:
    action: str
    summary: str
    """A sentence for the history. It holds users' text."""
    changes: tuple[Change, ...]
    copied_level: int | None = None
    """A level that is first doubled, so that each of its clusters has a parent just like it."""

    def level_after(self, level: int) -> int:
        """Where a level of the tree is after this edit."""
        return level if self.copied_level is None or level < self.copied_level else level + 1

    @property
    def moves_units(self) -> bool:
        return any(len(change.units) for change in self.changes)


def apply(tree: Tree, edits: Sequence[Edit]) -> Tree:
    """The tree after these corrections."""
    for edit in edits:
        levels = list(tree.levels)
        if edit.copied_level is not None:
            levels.insert(edit.copied_level, levels[edit.copied_level])
        for change in edit.changes:
            levels[change.level] = changed(levels[change.level], change)
        tree = Tree(tuple(levels), edit.level_after(tree.default))
    return tree


def changed(before: Clustering, change: Change) -> Clustering:
    labels, confidence = before.labels.astype(np.int64), before.confidence.copy()
    labels[change.units], confidence[change.units] = change.labels, change.confidence
    names = dict(enumerate(before.names)) | change.names
    authors = {c: author for c, author in before.authors.items() if c not in change.names}
    differ = labels != before.labels
    ends = np.r_[labels[differ], before.labels[differ]]
    traffic = np.bincount(ends[ends != ASIDE], minlength=before.k)[: before.k]
    is_same = traffic <= MAX_CHANGED * before.sizes
    return replace(
        before,
        labels=labels,
        confidence=confidence,
        names=tuple(names[c] for c in range(len(names))),
        authors=authors | change.authors,
        descriptions={c: d for c, d in (before.descriptions | change.descriptions).items() if d},
        firmness={c: firm for c, firm in before.firmness.items() if is_same[c]},
    )
