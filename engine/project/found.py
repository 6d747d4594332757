"""The method's own clusters, called and coloured as they are after the person's edits."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce

from ..core.clustering import Tree
from ..core.palette import tree_colours
from .edits import Edit, apply


def found_tree(own: Tree, edits: Sequence[Edit]) -> Tree:
    """A cluster that was merged away or set aside keeps its last name, unless another has it.

    One that took a name over in a merge has its own again, since here it lacks those texts.
    """
    edited, levels = apply(own, edits), []
    for level, clustering in enumerate(own.levels):
        now = edited.levels[_level_after(level, edits)]
        names = list(now.names[: clustering.k])
        gone = sorted(set(clustering.in_use) - set(now.in_use))
        for c in gone:
            heir = int(now.labels[clustering.members(c)[0]])
            if 0 <= heir < clustering.k and names[heir] == names[c]:
                names[heir] = clustering.names[heir]
        taken = {name for c, name in enumerate(names) if c not in gone}
        for c in gone:
            names[c] = f"{names[c]} ({c})" if names[c] in taken else names[c]
            taken.add(names[c])
        levels.append(replace(clustering, names=tuple(names)))
    return replace(own, levels=tuple(levels))


def found_colours(own: Tree, edits: Sequence[Edit], level: int) -> Callable[[int], str]:
    edited, at = apply(own, edits), _level_after(level, edits)
    before, now, in_use = (
        tree_colours(own, level),
        tree_colours(edited, at),
        edited.levels[at].in_use,
    )
    return lambda cluster: (now if cluster in in_use else before)(cluster)


def _level_after(level: int, edits: Sequence[Edit]) -> int:
    return reduce(lambda at, edit: edit.level_after(at), edits, level)
