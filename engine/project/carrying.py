"""Edits outlive a run: what a person said about texts and names passes to the next one.

Merges and splits speak of one run's clusters, and stay with it.
"""

import numpy as np

from ..core.arrays import Ints
from ..core.clustering import ASIDE
from ..core.wording import counted
from .corrections import Given, moving
from .edits import CARRY, MOVE, Edit, no_rows
from .grouping import EditedRun


def carry(earlier: EditedRun, result: EditedRun, with_aside: bool = True) -> Edit | None:
    """The edit that repeats on `result` the names, moves and setting aside of `earlier`."""
    place = {text: i for i, text in enumerate(earlier.units.texts)}
    there = np.array([place.get(text, -1) for text in result.units.texts])
    here = np.flatnonzero(there >= 0)
    old, new = earlier.labels[there[here]], result.labels[here]
    heirs = _heirs(earlier, result, old, new)
    given = _names(earlier, result, heirs)

    by_hand = np.isin(there[here], _moved_by_hand(earlier)) & (old != ASIDE)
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

    kept = [counted(len(given), "name")] if given else []
    if moved.any():
        kept.append(f"the place of {counted(len(labels), 'document')}")
    if not kept:
        return None
    changes = moving(result, here[moved], labels, (labels != ASIDE).astype(float), given)
    return Edit(CARRY, f"Kept {' and '.join(kept)} from the run before", changes)


def _heirs(earlier: EditedRun, result: EditedRun, old: Ints, new: Ints) -> dict[int, int]:
    """For an earlier cluster, the new one of the same seed, or else of mostly the same texts."""
    first = earlier.run.tree.levels[earlier.level]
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
    first = earlier.run.tree.levels[earlier.level].names
    return {
        heir: (earlier.names[c], "person")
        for c, heir in heirs.items()
        if earlier.clustering.author(c) == "person"
        and earlier.names[c] not in result.names
        and (heir not in result.clustering.authors or result.names[heir] in first)
    }


def _moved_by_hand(result: EditedRun) -> Ints:
    edits = (edit for edit in result.edits if edit.action in (MOVE, CARRY))
    return np.concatenate([no_rows(), *(edit.changes[0].units for edit in edits)])
