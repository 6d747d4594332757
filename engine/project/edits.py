"""A correction as plain data: what changed, and not how it was worked out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.clustering import ASIDE, Author, Clustering, Topic, Tree, topic_id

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
    ids: dict[int, str] = field(default_factory=dict)
    """Of the earlier run's topics whose place these clusters take."""


@dataclass(frozen=True, eq=False)
class Edit:
    action: str
    summary: str
    """A sentence for the history, with users' text. Without one it is part of the step before."""
    changes: tuple[Change, ...]
    copied_level: int | None = None
    """A level that is first doubled, so that each of its clusters has a parent just like it."""

    def level_after(self, level: int) -> int:
        """Return where a level of the tree is after this edit."""
        return level if self.copied_level is None or level < self.copied_level else level + 1

    @property
    def moves_units(self) -> bool:
        return any(len(change.units) for change in self.changes)


def apply(tree: Tree, edits: Sequence[Edit]) -> Tree:
    """Return the tree after these corrections."""
    for edit in edits:
        levels = list(tree.levels)
        if edit.copied_level is not None:
            levels.insert(edit.copied_level, _as_parents(levels[edit.copied_level], len(levels)))
        for change in edit.changes:
            levels[change.level] = apply_change(levels[change.level], change)
        tree = Tree(tuple(levels), edit.level_after(tree.default))
    return tree


def apply_change(before: Clustering, change: Change) -> Clustering:
    labels, confidence = before.labels.astype(np.int64), before.confidence.copy()
    labels[change.units], confidence[change.units] = change.labels, change.confidence
    topics = list(before.topics)
    for c, name in sorted(change.names.items()):
        if c == len(topics):
            topics.append(Topic(topic_id(topics[-1].id + name, c), name))
        topics[c] = replace(topics[c], name=name, author=change.authors.get(c, "keywords"))
    for c, description in change.descriptions.items():
        topics[c] = replace(topics[c], description=description)
    for c, id in change.ids.items():
        topics[c] = replace(topics[c], id=id)
    differ = labels != before.labels
    ends = np.r_[labels[differ], before.labels[differ]]
    traffic = np.bincount(ends[ends != ASIDE], minlength=before.k)[: before.k]
    is_same = traffic <= MAX_CHANGED * before.sizes
    firmness = {c: firm for c, firm in before.firmness.items() if is_same[c]}
    return replace(
        before, labels=labels, confidence=confidence, topics=tuple(topics), firmness=firmness
    )


def with_twins(tree: Tree, edit: Edit) -> Edit:
    """Extend an edit's names and descriptions to the same clusters at the other levels."""
    before, after, more = apply(tree, [replace(edit, changes=())]), apply(tree, [edit]), []
    for change in edit.changes:
        old, new = before.levels[change.level].topics, after.levels[change.level].topics
        for c in sorted({*change.names, *change.descriptions}):
            was = old[c] if c < len(old) else new[c]
            if not (was.is_worded or new[c].is_worded):
                continue
            for level, twin in after.twins(change.level, c).items():
                there = after.levels[level]
                is_taken = any(there.names[o] == new[c].name for o in there.in_use if o != twin)
                has_other_name = there.author(twin) == "person" and there.names[twin] != was.name
                if not (is_taken or has_other_name):
                    about = there.topics[twin].description
                    about = new[c].description if about in ("", was.description) else about
                    more.append(wording(level, {twin: replace(new[c], description=about)}))
    return replace(edit, changes=(*edit.changes, *more))


def wording(level: int, topics: dict[int, Topic]) -> Change:
    """Return the change that gives these clusters the names and descriptions of those topics."""
    return Change(
        level,
        {c: topic.name for c, topic in topics.items()},
        {c: topic.author for c, topic in topics.items() if topic.author != "keywords"},
        descriptions={c: topic.description for c, topic in topics.items()},
    )


def _as_parents(level: Clustering, n_levels: int) -> Clustering:
    topics = (replace(topic, id=topic_id(topic.id, n_levels)) for topic in level.topics)
    return replace(level, topics=tuple(topics))
