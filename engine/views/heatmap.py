"""A consensus, reduced to what can be drawn at any size."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.clustering import Partition
from ..ensemble.association import association, between_clusters, null_distribution, null_mean
from ..ensemble.consensus import Consensus

BINS = 240
DOCUMENTS_PER_BIN = 10  # a fuller bin is represented by this many, evenly spaced
MAX_COMMUNITIES = 100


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
        """Of the pairs that some member joins, the share that τ sets to zero."""
        linked = self.observed[1:]
        return float(linked[np.arange(1, len(self.observed)) < tau].sum() / (linked.sum() or 1))


def nested_order(consensus: Consensus, levels: Sequence[Partition] = ()) -> Ints:
    """Documents by cluster, from the coarsest level to the finest, and then the surest first."""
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
