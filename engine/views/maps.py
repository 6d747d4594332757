"""Where the documents and the clusters' names are drawn on a map."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, Layers, distinct, sample_rows
from ..core.neighbours import nearest
from ..core.progress import Progress, silent
from .layout import layout

LAYER_MAP_POINTS = 4000
MAX_FITTED = 5000
MAX_DRAWN = 50_000
ANCHORS = 5
LABEL_SIZE = (0.26, 0.05)  # as shares of the map


@dataclass(frozen=True, eq=False)
class Map:
    """Where some or all of the documents are drawn."""

    documents: Ints  # (m,)
    xy: Floats  # (m, 2)
    fitted: int | None = None
    """How many points UMAP laid out, if the others were only placed among them."""

    def caveat(self, n: int) -> str:
        """What a reader should know of a map of n documents, if anything."""
        said = []
        if len(self.documents) < n:
            said.append(f"The map shows a random {len(self.documents):,} of the {n:,} documents.")
        if self.fitted:
            said.append(f"UMAP laid out {self.fitted:,} texts; the rest lie by their nearest ones.")
        return " ".join(said)

    def label_places(self, labels: Ints, clusters: list[int]) -> dict[int, Floats]:
        """Where each name goes: at the cluster's most central point, or clear of earlier names."""
        room = np.maximum(np.ptp(self.xy, axis=0), 1e-6) * LABEL_SIZE
        drawn = labels[self.documents]
        places: dict[int, Floats] = {}
        for c in clusters:
            if len(xy := self.xy[drawn == c]):
                middle = xy[np.abs(xy - np.median(xy, axis=0)).sum(axis=1).argmin()]
                for shift in (0, 0.5, -0.5, 1, -1, 1.5, -1.5):
                    spot = middle + room * (0, shift)
                    if not any((np.abs(spot - other) < room).all() for other in places.values()):
                        places[c] = spot
                        break
        return places


def map_layer(layers: Layers, number: int, progress: Progress = silent) -> Map:
    """One layer, for a sample of the documents if they are many."""
    documents = sample_rows(len(layers), LAYER_MAP_POINTS, 0)
    x = layers.layer(number, documents)
    return Map(documents, layout(x - x.mean(axis=0), progress))


def map_documents(vectors: Floats, progress: Progress = silent) -> Map:
    """The documents by their unit vectors. The time grows no faster than their number."""
    documents = sample_rows(len(vectors), MAX_DRAWN, 0)
    first, inverse = distinct(row.tobytes() for row in vectors[documents])
    x = vectors[documents[first]]
    fitted = sample_rows(len(x), MAX_FITTED, 0)
    xy = drawn = layout(x[fitted], progress)
    if len(fitted) < len(x):
        # Anchors far from the nearest one lie on other islands, and would pull a point to sea.
        anchors = drawn[nearest(x, x[fitted], ANCHORS, progress)[0]]  # (m, ANCHORS, 2)
        apart = np.linalg.norm(anchors - anchors[:, :1], axis=2, keepdims=True)
        weights = 1 / (1 + apart**2)
        xy = (weights * anchors).sum(axis=1) / weights.sum(axis=1)
        xy[fitted] = drawn
    return Map(
        documents, xy[inverse].astype(np.float32), len(fitted) if len(fitted) < len(x) else None
    )
