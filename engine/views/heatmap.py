"""The co-association heatmap: its bins, the blocks of the tree, and the graph of communities."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.clustering import Partition, Tree
from ..ensemble.association import association, between_clusters, null_distribution, null_mean
from ..ensemble.consensus import Consensus

BINS = 240  # about three pixels each in the chart
DOCUMENTS_PER_BIN = 10  # a fuller bin is represented by this many, evenly spaced
MAX_COMMUNITIES = 100  # the layout's time grows with their cube
MAX_NAMED = 30  # the names that fit along an axis

Zoom = tuple[int, ...]
"""A level, then one or two of its clusters. The whole matrix is ()."""


@dataclass(frozen=True, eq=False)
class Heatmap:
    """H for some documents in a given order, averaged over bins."""

    order: Ints  # (n,) documents
    edges: Ints  # (bins + 1,) places in the order
    before: Floats  # (bins, bins)
    after: Floats  # the same, with the entries below τ at zero
    observed: Floats  # (b + 1,) the share of pairs with h = 0, 1, … b
    null: Floats  # the same for shuffled partitions of all documents
    null_mean: float
    sampled: bool

    def removed(self, tau: float) -> float:
        """Return the share that τ sets to zero, of the pairs that some member joins."""
        linked = self.observed[1:]
        return float(linked[np.arange(1, len(self.observed)) < tau].sum() / (linked.sum() or 1))


def nested_order(consensus: Consensus, levels: Sequence[Partition] = ()) -> Ints:
    """Sort documents by cluster, from the coarsest level to the finest, the surest first."""
    final = consensus.partition
    clusters = [level.labels for level in reversed(levels or [final])]
    return np.lexsort((*consensus.partitions, -final.confidence, *clusters))


def bin_association(consensus: Consensus, order: Ints | None = None) -> Heatmap:
    """Bin the co-association. Without a τ of its own, a consensus is cut at the null mean."""
    order, partitions = nested_order(consensus) if order is None else order, consensus.partitions
    edges = np.linspace(0, len(order), min(BINS, len(order)) + 1).round().astype(int)
    sizes = np.minimum(np.diff(edges), DOCUMENTS_PER_BIN)
    places = [
        np.linspace(start, end - 1, size).round().astype(int)
        for start, end, size in zip(edges, edges[1:], sizes, strict=False)
    ]
    h = association(partitions[:, order[np.concatenate(places)]])
    starts, null = np.cumsum(sizes) - sizes, null_mean(partitions)

    def binned(values: Ints) -> Floats:
        sums = np.add.reduceat(np.add.reduceat(values, starts, dtype=np.int64), starts, axis=1)
        return sums / np.outer(sizes, sizes)

    pairs = np.bincount(h.ravel(), minlength=len(partitions) + 1)
    pairs[-1] -= len(h)  # the diagonal
    return Heatmap(
        order,
        edges,
        before=binned(h),
        after=binned(h * (h >= (null if consensus.tau is None else consensus.tau))),
        observed=pairs / max(1, pairs.sum()),
        null=null_distribution(partitions),
        null_mean=null,
        sampled=len(h) < len(order),
    )


@dataclass(frozen=True, eq=False)
class CommunityGraph:
    """The largest clusters, placed so that those which the members mix up lie close."""

    xy: Floats  # (k, 2)
    links: tuple[tuple[int, int, float], ...]
    """Two clusters, and the share of members that join a pair of their documents."""


def link_communities(consensus: Consensus) -> CommunityGraph:
    """Link each cluster to the three that it is most often mixed with."""
    import networkx as nx

    k = min(consensus.partition.k, MAX_COMMUNITIES)
    mixed = between_clusters(consensus.partitions, consensus.partition.labels, k)
    np.fill_diagonal(mixed, 0)
    graph = nx.empty_graph(k)
    graph.add_weighted_edges_from(
        (c, int(d), float(mixed[c, d]))
        for c in range(k)
        for d in np.argsort(-mixed[c])[:3]
        if mixed[c, d] > 0
    )
    # Lengths from 1 to 2 keep every name readable, however strong or absent a link is.
    length = (2 - np.sqrt(mixed / (mixed.max() or 1))) * (1 - np.eye(k))
    place = nx.kamada_kawai_layout(graph, {c: dict(enumerate(length[c])) for c in range(k)})
    return CommunityGraph(np.array([place[c] for c in range(k)]), tuple(graph.edges(data="weight")))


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
        """Return whether this tree has such a block."""
        if not isinstance(zoom, tuple) or len(zoom) < 2 or zoom[0] >= len(self.tree.levels):
            return False
        return set(zoom[1:]) <= set(self.tree.levels[zoom[0]].in_use)

    @cached_property
    def order(self) -> Ints:
        """Return the units in view."""
        if not self.zoom:
            return self.everything
        labels = self.tree.levels[self.zoom[0]].labels
        return self.everything[np.isin(labels[self.everything], self.zoom[1:])]

    @cached_property
    def blocks(self) -> list[list[Block]]:
        """Return each level's clusters in view, from the top left."""
        by_level = []
        for level, clustering in enumerate(self.tree.levels):
            labels = clustering.labels[self.order]
            edges = [0, *(np.flatnonzero(np.diff(labels)) + 1).tolist(), len(labels)]
            by_level.append([Block(level, int(labels[a]), a, b) for a, b in pairwise(edges)])
        return by_level

    @cached_property
    def named(self) -> list[Block]:
        """Return the blocks of the level that the axes name, and that a click opens."""
        if self.zoom:
            finer = self.blocks[self.zoom[0] :]
            return next((blocks for blocks in finer if len(blocks) > 1), finer[0])
        coarser = reversed(self.blocks[: self.tree.default + 1])
        return next((blocks for blocks in coarser if len(blocks) <= MAX_NAMED), self.blocks[0])

    @property
    def outer(self) -> Zoom:
        """Return the view one step out, from which a click leads here."""
        view, before = Nesting(self.tree, self.everything), Zoom()
        while len(view.named) > 1 and (level := view.named[0].level) < self.zoom[0]:
            before = level, int(self.tree.levels[level].labels[self.order[0]])
            view = Nesting(self.tree, self.everything, before)
        return before

    def name(self, zoom: Zoom) -> str:
        return " and ".join(self.tree.levels[zoom[0]].names[c] for c in zoom[1:])

    def outline(self, most: int) -> list[Block]:
        """Return the largest blocks of all levels, each parent before its children."""
        every = [block for blocks in self.blocks for block in blocks]
        largest = sorted(every, key=lambda block: -block.size)[:most]
        return sorted(largest, key=lambda block: (block.start, block.level))
