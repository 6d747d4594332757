"""Move units at one level of a tree, and let the other levels follow, so that all stay nested."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.clustering import ASIDE, UNFIT, Author, Clustering
from ..core.nesting import majority, nest_under
from ..naming.namer import Level
from ..pipeline.names import level_names
from .edits import BRING_BACK, Change, Edit, apply
from .result import Result

Given = dict[int, tuple[str, Author]]
"""Names that are not made of keywords, by cluster."""


def move_units(
    result: Result, units: Ints, to: int | Ints, confidence: Floats, given: Given | None = None
) -> tuple[Change, ...]:
    """Return the changes that move these units at the level in view, that level's first."""
    levels, level = result.tree.levels, result.level
    labels = np.stack([each.labels for each in levels]).astype(np.int64)
    sure = np.stack([each.confidence for each in levels])
    labels[:, units], sure[:, units] = last_place(result, units)
    labels[level, units], sure[level, units] = to, confidence
    aside = labels[level] == ASIDE
    labels[:, aside], sure[:, aside] = ASIDE, 0
    moved = np.isin(np.arange(len(aside)), units)
    labels[:, ~aside] = _nested(result, labels[:, ~aside], moved[~aside], ~aside)

    named = [_settled(before, here) for before, here in zip(levels, labels, strict=True)]
    changes = [_change(result, level, units, named, sure[level], given or {})]
    for other, before in enumerate(levels):
        touched = np.flatnonzero(labels[other] != before.labels)
        if other != level and len(touched):
            has_new_parent = other < level and (before.labels[touched] != ASIDE).all()
            now = sure[level if has_new_parent else other]
            changes.append(_change(result, other, touched, named, now, {}))
    return tuple(changes)


def restore(result: Result, units: Ints, summary: str = "") -> Edit:
    """Return the edit that takes units that are set aside back to the clusters they last had."""
    labels, confidence = last_place(result, units)
    finest = result.at_level(len(labels) - 1)
    return Edit(BRING_BACK, summary, move_units(finest, units, labels[-1], confidence[-1]))


def last_place(result: Result, units: Ints) -> tuple[Ints, Floats]:
    """Return labels and confidences by level from before any setting aside: (levels, units)."""
    is_aside = (result.labels[units] == ASIDE).any()
    tree, edits = (result.start, result.edits) if is_aside else (result.tree, ())
    labels = np.stack([each.labels[units] for each in tree.levels]).astype(np.int64)
    confidence = np.stack([each.confidence[units] for each in tree.levels])
    for edit in edits:
        tree = apply(tree, [edit])
        if (copied := edit.copied_level) is not None:
            labels = np.insert(labels, copied, labels[copied], axis=0)
            confidence = np.insert(confidence, copied, confidence[copied], axis=0)
        had = tree.levels[0].labels[units] != ASIDE
        labels[:, had] = [each.labels[units[had]] for each in tree.levels]
        confidence[:, had] = [each.confidence[units[had]] for each in tree.levels]
    somewhere = tree.levels[0].labels.argmax()  # for a passage that never showed a code
    labels[:, labels[0] == ASIDE] = [[each.labels[somewhere]] for each in tree.levels]
    return labels, confidence


def _nested(result: Result, labels: Ints, moved: np.ndarray, kept: np.ndarray) -> Ints:
    """Nest the levels again.

    Above the level in view, moved units take their cluster's parent. Below it, clusters follow
    most of their units.
    """
    for level in range(result.level, 0, -1):
        here, above = labels[level], labels[level - 1]
        has_say = ~moved | ~np.isin(here, here[~moved])
        labels[level - 1] = majority(here[has_say], above[has_say])[here]
    for level in range(result.level + 1, len(labels)):
        here, above = labels[level], labels[level - 1]
        if (majority(here, above)[here] != above).any():
            k = result.tree.levels[level].k
            labels[level] = nest_under(above, here, result.vectors[kept], k)
    return labels


def _settled(before: Clustering, labels: Ints) -> Level:
    """Return a level with new labels. A name that nobody gave follows the units of its cluster."""
    used, differ = set(np.unique(labels).tolist()), labels != before.labels
    touched = {*np.unique(labels[differ]).tolist(), *np.unique(before.labels[differ]).tolist()}
    touched -= {c for c in before.in_use if _stays_mixed(before, labels, c)}
    kept = (c for c in range(before.k) if c in used and (c in before.authors or c not in touched))
    return Level(labels, max(before.k, max(used) + 1), {c: before.names[c] for c in kept})


def _stays_mixed(before: Clustering, labels: Ints, c: int) -> bool:
    """Tell whether a topic with no subject is still mostly the same units: no word can tell."""
    if not before.is_residual(c) or before.names[c] == UNFIT:
        return before.is_residual(c)
    then, now = before.labels == c, labels == c
    return bool(3 * (then & now).sum() > 2 * (then | now).sum())


def _change(
    result: Result, level: int, units: Ints, named: list[Level], confidence: Floats, given: Given
) -> Change:
    """Return the change to one level, whose names are then settled in `named`."""
    before, here = result.tree.levels[level], named[level].labels
    used, names = set(np.unique(here).tolist()), {c: name for c, (name, _) in given.items()}
    keep = {**named[level].names, **names}
    named[level] = replace(named[level], names=keep)
    texts, question = result.units.texts, result.corpus.question
    proposed = level_names(texts, named, level, question=question, former=before)
    named[level] = replace(named[level], names={c: proposed[c] for c in used - {ASIDE}})
    for c, name in enumerate(proposed):
        is_new = c >= before.k or (c in used and name != before.names[c])
        if is_new and c not in keep and c not in before.authors:
            names[c] = name
    authors = {c: author for c, (_, author) in given.items()}
    return Change(level, names, authors, units, here[units], confidence[units].astype(np.float32))
