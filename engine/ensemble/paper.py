"""Algorithm 1 of Ait-Saada, Role and Nadif (2021), with the range of k of their section 3."""

from dataclasses import dataclass, replace

import numpy as np

from ..analysis.keywords import name_clusters
from ..core.arrays import Ints, distinct, sample_rows
from ..core.clustering import Clustering
from ..core.progress import Progress, within
from ..core.texts import Texts
from ..embedding.layers import LayerEmbeddings, embed
from ..runtime.memo import Cached
from .association import cohesion, null_mean
from .consensus import Consensus
from .kmeans import kmeans, nearest
from .louvain import communities
from .members import Member, default_dimensions, member_seed, spread, whitening
from .settings import PAPER_RANGE, Settings

MAX_FITTED = 20_000  # above this, each layer is fitted on a sample and labels the rest


@dataclass(frozen=True, eq=False)
class LayerPartitions:
    """p⁽¹⁾ to p⁽ᵇ⁾."""

    members: tuple[Member, ...]
    dimensions: int | None


def algorithm_1(texts: Texts, settings: Settings, progress: Progress) -> Consensus:
    """The paper's clustering ensemble."""
    x = embed(texts, settings.encoder, progress)  # line 2
    p = layer_partitions(texts, replace(settings, tau=None), True, progress=progress)  # line 3
    partitions = np.stack([member.labels for member in p.members])  # H follows from these: line 5
    tau = null_mean(partitions) if settings.tau is None else settings.tau  # lines 6 and 7
    p_star = communities(partitions, tau, settings.seed, progress)  # lines 8 to 13
    names = name_clusters(texts, p_star, progress=progress)
    return Consensus(
        Clustering(p_star, cohesion(partitions, p_star), names, _notes(p_star, settings.k)),
        p.members,
        n_layers=x.n_layers,
        token_limit=x.token_limit,
        n_cut=int(x.cut.sum()),
        tau=tau,
        dimensions=p.dimensions,
        path=x.path,
    )


@Cached
def layer_partitions(
    texts: Texts, settings: Settings, whitened: bool, progress: Progress
) -> LayerPartitions:
    """k-means on each layer, raw or after whitened PCA."""
    x = embed(texts, settings.encoder, progress)
    low, high = (settings.k,) * 2 if settings.k else settings.k_range or PAPER_RANGE
    high = min(high, texts.n_distinct)
    low = low if settings.k else min(max(2, low), high)
    dimensions = (settings.dimensions or default_dimensions(len(x), high)) if whitened else None
    first, inverse = distinct(texts)
    members, used = [], None
    plan = spread(low, high, x.n_layers, settings.seed)
    for i, (layer, k) in enumerate(plan):
        part = within(progress, "Clustering each layer", i, len(plan))
        labels, used = _partition(x, layer, k, dimensions, member_seed(settings.seed, i), part)
        name = f"Layer {layer}" if low == high else f"Layer {layer}, k = {k}"
        members.append(Member(name, layer, labels[first][inverse]))
    return LayerPartitions(tuple(members), used if whitened else None)


def _partition(
    x: LayerEmbeddings, layer: int, k: int, dimensions: int | None, seed: int, progress: Progress
) -> tuple[Ints, int]:
    fitted = x.layer(layer, sample_rows(len(x), MAX_FITTED, seed))
    w = whitening(fitted, dimensions) if dimensions else np.eye(x.width, dtype=np.float32)
    labels, centres = kmeans(fitted @ w if dimensions else fitted, k, seed, progress)
    if len(fitted) < len(x):
        blocks = np.array_split(np.arange(len(x)), len(x) // MAX_FITTED + 1)
        labels = np.concatenate([nearest(x.layer(layer, rows) @ w, centres) for rows in blocks])
    return labels, w.shape[1]


def _notes(p_star: Ints, k: int | None) -> tuple[str, ...]:
    notes = []
    if k and (found := p_star.max() + 1) != k:
        notes.append(
            f"Each layer was split into {k} clusters, and Louvain found {found} communities in "
            "their votes. The paper's method reports that as it is."
        )
    if len(p_star) > MAX_FITTED:
        notes.append(
            f"Each layer was fitted on {MAX_FITTED:,} random documents, and the rest joined the "
            "nearest centre."
        )
    return tuple(notes)
