"""Move units at one level of a tree, and let the other levels follow, so that all stay nested."""

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.clustering import ASIDE, Author
from ..core.nesting import majority, nest_under
from .edits import Change, apply
from .grouping import EditedRun
from .pipeline.names import cluster_names

Given = dict[int, tuple[str, Author]]
"""Names that are not made of keywords, by cluster."""


def moving(
    result: EditedRun, units: Ints, to: int | Ints, confidence: Floats, given: Given | None = None
) -> tuple[Change, ...]:
    """The changes that move these units at the level in view, whose own change comes first."""
    levels, level = result.tree.levels, result.level
    labels = np.stack([one.labels for one in levels]).astype(np.int64)
    sure = np.stack([one.confidence for one in levels])
    labels[:, units], sure[:, units] = last_place(result, units)
    labels[level, units], sure[level, units] = to, confidence
    aside = labels[level] == ASIDE
    labels[:, aside], sure[:, aside] = ASIDE, 0
    moved = np.isin(np.arange(len(aside)), units)
    labels[:, ~aside] = _nested(result, labels[:, ~aside], moved[~aside], ~aside)

    changes = [_change(result, level, units, labels[level], sure[level], given or {})]
    for other, before in enumerate(levels):
        touched = np.flatnonzero(labels[other] != before.labels)
        if other != level and len(touched):
            now = np.where(moved, sure[level], sure[other]) if other < level else sure[other]
            changes.append(_change(result, other, touched, labels[other], now, {}))
    return tuple(changes)


def last_place(result: EditedRun, units: Ints) -> tuple[Ints, Floats]:
    """Labels and confidences at each level, from before any setting aside: (levels, units)."""
    trees = [result.tree]
    if (result.labels[units] == ASIDE).any():
        trees = [result.run.tree]
        for edit in result.edits:
            trees.append(apply(trees[-1], [edit]))
    labels = np.full((len(result.tree.levels), len(units)), ASIDE)
    confidence = np.zeros(labels.shape, np.float32)
    for tree in trees:
        # A level that was added later began as a copy of the top one.
        then = tree.levels[:1] * (len(labels) - len(tree.levels)) + tree.levels
        had = then[0].labels[units] != ASIDE
        labels[:, had] = [one.labels[units[had]] for one in then]
        confidence[:, had] = [one.confidence[units[had]] for one in then]
    return labels, confidence


def _nested(result: EditedRun, labels: Ints, moved: np.ndarray, kept: np.ndarray) -> Ints:
    """Above the level in view, moved units take their cluster's parent. Below it, clusters follow
    most of their units."""
    for level in range(result.level, 0, -1):
        own, above = labels[level], labels[level - 1]
        has_say = ~moved | ~np.isin(own, own[~moved])
        labels[level - 1] = majority(own[has_say], above[has_say])[own]
    for level in range(result.level + 1, len(labels)):
        own, above = labels[level], labels[level - 1]
        if (majority(own, above)[own] != above).any():
            k = result.tree.levels[level].k
            labels[level] = nest_under(above, own, result.vectors[kept], k)
    return labels


def _change(
    result: EditedRun, level: int, units: Ints, labels: Ints, confidence: Floats, given: Given
) -> Change:
    """The change to one level. The names that are made of keywords follow its units."""
    before = result.tree.levels[level]
    used = set(np.unique(labels).tolist())
    names = {c: name for c, (name, _) in given.items()}
    kept = {c: before.names[c] for c in before.authors} | names
    taken = {name for c, name in kept.items() if c in used}
    for c, name in enumerate(
        cluster_names(result.units.texts, labels, max(before.k, max(used) + 1))
    ):
        name = f"{name} ({c})" if name in taken else name
        if c not in kept and (c >= before.k or (c in used and name != before.names[c])):
            names[c] = name
    authors = {c: author for c, (_, author) in given.items()}
    sure = confidence[units].astype(np.float32)
    return Change(level, names, authors, units, labels[units], sure)
