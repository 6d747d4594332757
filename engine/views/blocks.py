"""The blocks that a tree of clusters makes in the heatmap, and zooming into them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..core.arrays import Ints
from ..core.clustering import Tree

MAX_NAMED = 30

Zoom = tuple[int, ...]
"""A level, then one or two of its clusters. The whole matrix is ()."""


class Block(NamedTuple):
    level: int
    cluster: int
    start: int
    end: int

    @property
    def size(self) -> int:
        return self.end - self.start


@dataclass(frozen=True, eq=False)
class Nesting:
    """The part of the heatmap that is in view."""

    tree: Tree
    everything: Ints
    """All units, in an order that keeps each cluster of each level together."""
    zoom: Zoom = ()

    def __contains__(self, zoom: object) -> bool:
        """Whether this tree has such a block."""
        if not isinstance(zoom, tuple) or len(zoom) < 2 or zoom[0] >= len(self.tree.levels):
            return False
        return set(zoom[1:]) <= set(self.tree.levels[zoom[0]].in_use)

    @cached_property
    def order(self) -> Ints:
        """The units in view."""
        if not self.zoom:
            return self.everything
        labels = self.tree.levels[self.zoom[0]].labels
        return self.everything[np.isin(labels[self.everything], self.zoom[1:])]

    @cached_property
    def blocks(self) -> list[list[Block]]:
        """For each level, its clusters in view, from the top left."""
        found = []
        for level, clustering in enumerate(self.tree.levels):
            labels = clustering.labels[self.order]
            edges = [0, *(np.flatnonzero(np.diff(labels)) + 1).tolist(), len(labels)]
            found.append([Block(level, int(labels[a]), a, b) for a, b in pairwise(edges)])
        return found

    @cached_property
    def named(self) -> list[Block]:
        """The blocks of the level that the axes name, and that a click opens."""
        if self.zoom:
            finer = self.blocks[self.zoom[0] :]
            return next((blocks for blocks in finer if len(blocks) > 1), finer[0])
        coarser = reversed(self.blocks[: self.tree.default + 1])
        return next((blocks for blocks in coarser if len(blocks) <= MAX_NAMED), self.blocks[0])

    @property
    def outer(self) -> Zoom:
        """One step out: the view from which a click leads here."""
        view, before = Nesting(self.tree, self.everything), Zoom()
        while len(view.named) > 1 and (level := view.named[0].level) < self.zoom[0]:
            before = level, int(self.tree.levels[level].labels[self.order[0]])
            view = Nesting(self.tree, self.everything, before)
        return before

    def name(self, zoom: Zoom) -> str:
        return " and ".join(self.tree.levels[zoom[0]].names[c] for c in zoom[1:])

    def outline(self, most: int) -> list[Block]:
        """The largest blocks of all levels, each parent before its children."""
        every = [block for blocks in self.blocks for block in blocks]
        largest = sorted(every, key=lambda block: -block.size)[:most]
        return sorted(largest, key=lambda block: (block.start, block.level))
