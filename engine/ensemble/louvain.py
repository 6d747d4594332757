"""Louvain on H (line 13), without a graph of all pairs.

Documents with the same label in every partition are interchangeable, so each such signature is
one weighted node. python-louvain takes a small graph whole. In a large one the first level runs
here, over the matrix, and python-louvain takes the graph of communities that is left.
"""

from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, Ints, by_size
from ..core.progress import Progress, silent
from .association import CoAssociation

MAX_SMALL_GRAPH = 200  # python-louvain, in pure Python, is slow on a larger dense graph
MAX_SIGNATURES = 12_000  # their matrix takes a byte for each pair; rarer ones join afterwards
BLOCK = 256  # rows of H computed at a time, to bound memory
STAGE = "Finding the communities"


def louvain(H: CoAssociation, seed: int, progress: Progress = silent) -> Ints:
    """Return each document's community, numbered by size."""
    rng = np.random.default_rng(seed)
    unique, inverse, counts = np.unique(
        H.partitions, axis=1, return_inverse=True, return_counts=True
    )
    signatures = replace(H, partitions=unique.astype(np.min_scalar_type(unique.max())))
    # Commonest first, and equally common ones in random order.
    order = np.lexsort((rng.random(len(counts)), -counts))
    fitted, rest = order[:MAX_SIGNATURES], order[MAX_SIGNATURES:]
    weight = counts[fitted].astype(np.float64)
    blocks = np.array_split(fitted, len(fitted) // BLOCK + 1)
    h = np.concatenate([signatures.block(block, fitted) for block in blocks])
    # A signature's documents link to each other, but none links to itself.
    inner = h.diagonal() * weight * (weight - 1)
    np.fill_diagonal(h, 0)
    degree = weight * np.array([row @ weight for row in h]) + inner

    communities: Ints = np.arange(len(fitted))
    if degree.any() and len(fitted) <= MAX_SMALL_GRAPH:
        communities = _merge_communities(h, weight, inner, communities, seed)
    elif degree.any():
        communities = _move_nodes(h, weight, degree, communities, rng, progress)
        communities = _merge_communities(h, weight, inner, communities, seed)
        communities = _move_nodes(h, weight, degree, communities, rng, progress)

    labels = np.empty(len(counts), dtype=np.int64)
    labels[fitted] = communities
    share = np.bincount(communities, degree) / max(degree.sum(), 1)
    for start in range(0, len(rest), BLOCK):
        progress("Placing the remaining documents", start, len(rest))
        block = rest[start : start + BLOCK]
        for signature, row in zip(block, signatures.block(block, fitted), strict=True):
            links = np.bincount(communities, row * weight)
            labels[signature] = np.argmax(links - links.sum() * share)
    return by_size(labels[inverse.ravel()])


def _move_nodes(
    h: Ints,
    weight: Floats,
    degree: Floats,
    start: Ints,
    rng: np.random.Generator,
    progress: Progress,
) -> Ints:
    """Move each node to the community that gains most modularity, until little is gained."""
    communities, two_m = start, degree.sum()
    while True:
        communities = np.unique(communities, return_inverse=True)[1]
        total, gained = np.bincount(communities, degree), 0.0
        for step, i in enumerate(rng.permutation(len(h))):
            if step % 2000 == 0:
                progress(STAGE, step, len(h))
            current = communities[i]
            total[current] -= degree[i]
            links = weight[i] * np.bincount(communities, h[i] * weight, minlength=len(total))
            gain = links - total * (degree[i] / two_m)
            best = np.argmax(np.where(links > 0, gain, -np.inf))
            if links[best] > 0 and gain[best] > gain[current]:
                gained += gain[best] - gain[current]
                communities[i] = best
            total[communities[i]] += degree[i]
        if 2 * gained / two_m < 1e-5:
            return np.unique(communities, return_inverse=True)[1]


def _merge_communities(
    h: Ints, weight: Floats, inner: Floats, communities: Ints, seed: int
) -> Ints:
    """Run python-louvain on the graph whose nodes are the communities."""
    import community
    import networkx as nx

    graph = nx.Graph()
    for c in range(communities.max() + 1):
        nodes = np.flatnonzero(communities == c)
        links = np.bincount(communities, sum(weight[i] * h[i] for i in nodes) * weight)
        links[c] = (links[c] + inner[nodes].sum()) / 2  # each inner edge was seen from both ends
        graph.add_node(c)
        graph.add_weighted_edges_from((c, int(d), links[d]) for d in np.flatnonzero(links[: c + 1]))
    merged = community.best_partition(graph, random_state=seed)
    return np.array([merged[c] for c in range(len(merged))])[communities]
