"""What the pages draw of a run: maps, the heatmap and the results of a search."""

from dataclasses import dataclass

from ..core.arrays import Floats, Ints
from ..core.progress import Progress
from ..core.units import Texts
from ..embedding.layers import EncoderConfig, embed
from ..embedding.space import Space
from ..ensemble.consensus import Consensus
from ..runtime.memo import Cached, CachedInMemory
from ..views.heatmap import CommunityGraph, Heatmap, bin_association, link_communities
from ..views.maps import Map, map_documents, map_layer
from .placing import place


@dataclass(frozen=True, eq=False)
class Similarities:
    cosines: Floats  # (n,) of each document to a query


@Cached
def document_map(vectors: Floats, progress: Progress) -> Map:
    return map_documents(vectors, progress)


@Cached
def layer_map(texts: Texts, encoder: EncoderConfig, layer: int, progress: Progress) -> Map:
    return map_layer(embed(texts, encoder, progress), layer, progress)


@Cached
def heatmap(consensus: Consensus, order: Ints, progress: Progress) -> Heatmap:
    return bin_association(consensus, order)


@Cached
def community_graph(consensus: Consensus, progress: Progress) -> CommunityGraph:
    return link_communities(consensus)


@CachedInMemory
def by_meaning(
    space: Space, query: str, encoder: EncoderConfig, progress: Progress
) -> Similarities:
    """Read the query as one more document. Nothing of it reaches the disk."""
    vector = place(space, Texts([query]), encoder, progress, keep=False)[0]
    return Similarities(space.vectors @ vector)
