"""Edits outlive a run: what a person said about texts and names passes to the next one.

Merges, splits and groups speak of one run's clusters, and stay with it.
"""

from collections.abc import Iterator

import numpy as np

from ..core.arrays import Ints
from ..core.clustering import ASIDE
from ..core.wording import counted
from .edits import CARRY, MOVE, Change, Edit, no_rows
from .grouping import EditedRun
from .relabelling import Given, moving


def carry(earlier: EditedRun, result: EditedRun, with_aside: bool = True) -> Edit | None:
    """The edit that repeats on `result` the names, moves and setting aside of `earlier`."""
    earlier, result = (run.at_level(run.tree.default) for run in (earlier, result))
    place = {text: i for i, text in enumerate(earlier.units.texts)}
    there = np.array([place.get(text, -1) for text in result.units.texts])
    here = np.flatnonzero(there >= 0)
    old, new = earlier.labels[there[here]], result.labels[here]
    heirs = _heirs(earlier, result, old, new)
    given = _names(earlier, result, heirs)

    by_hand = np.isin(there[here], moved_by_hand(earlier)) & (old != ASIDE)
    heirs[ASIDE] = ASIDE
    for c in np.unique(old[by_hand]).tolist():
        is_own = earlier.clustering.author(c) == "person" and earlier.names[c] not in result.names
        if is_own and c not in heirs:  # a cluster that the person made is made again
            heirs[c] = max(result.clustering.k, max(heirs.values()) + 1)
            given[heirs[c]] = earlier.names[c], "person"
    moved = by_hand & np.isin(old, list(heirs))
    if with_aside and (old == ASIDE).sum() < len(result.units):
        moved |= old == ASIDE
    labels = np.array([heirs[c] for c in old[moved].tolist()], dtype=np.int64)

    renamed = list(_other_levels(earlier, result, there[here], here))
    n_names = len(given) + sum(len(change.names) for change in renamed)
    kept = [counted(n_names, "name")] if n_names else []
    if moved.any():
        kept.append(f"the place of {counted(len(labels), 'document')}")
    if not kept:
        return None
    changes = moving(result, here[moved], labels, (labels != ASIDE).astype(float), given)
    return Edit(CARRY, f"Kept {' and '.join(kept)} from the run before", (*changes, *renamed))


def lost_names(earlier: EditedRun, result: EditedRun) -> list[str]:
    """The person's names for which `result` has no cluster of mostly the same texts."""
    now = {name for level in result.tree.levels for name in level.names}
    levels = earlier.tree.levels
    own = (one.names[c] for one in levels for c in one.in_use if one.author(c) == "person")
    return [name for name in dict.fromkeys(own) if name not in now]


def _other_levels(
    earlier: EditedRun, result: EditedRun, there: Ints, here: Ints
) -> Iterator[Change]:
    """The names of each other level pass to the level that has about as many clusters."""
    sizes = np.log([level.k for level in result.tree.levels])
    for level in range(len(earlier.tree.levels)):
        then = earlier.at_level(level)
        if level != earlier.level and "person" in then.clustering.authors.values():
            now = result.at_level(int(abs(sizes - np.log(len(then.clustering.in_use))).argmin()))
            given = _names(then, now, _heirs(then, now, then.labels[there], now.labels[here]))
            names = {c: name for c, (name, _) in given.items() if name not in earlier.names}
            yield Change(now.level, names, dict.fromkeys(names, "person"))


def _heirs(earlier: EditedRun, result: EditedRun, old: Ints, new: Ints) -> dict[int, int]:
    """For an earlier cluster, the new one of the same seed, or else of mostly the same texts."""
    first = earlier.run.tree.levels[earlier.run.tree.default]
    seeded = {result.names[c]: c for c in result.clustering.authors}
    heirs = {c: seeded[first.names[c]] for c in first.authors if first.names[c] in seeded}
    heirs = {c: heir for c, heir in heirs.items() if c in earlier.clustering.in_use}
    for c in earlier.clustering.in_use:
        shared = np.bincount(new[old == c], minlength=result.clustering.k)
        best = int(shared.argmax())
        same = 2 * shared[best] > max(shared.sum(), result.clustering.sizes[best])
        if same and c not in heirs and best not in heirs.values():
            heirs[c] = best
    return heirs


def _names(earlier: EditedRun, result: EditedRun, heirs: dict[int, int]) -> Given:
    """A person's names. A seed that has been given another name since keeps that one."""
    first = earlier.run.tree.levels[earlier.run.tree.default].names
    return {
        heir: (earlier.names[c], "person")
        for c, heir in heirs.items()
        if earlier.clustering.author(c) == "person"
        and earlier.names[c] not in result.names
        and (heir not in result.clustering.authors or result.names[heir] in first)
    }


def moved_by_hand(result: EditedRun) -> Ints:
    edits = (edit for edit in result.edits if edit.action in (MOVE, CARRY))
    return np.concatenate([no_rows(), *(edit.changes[0].units for edit in edits)])
