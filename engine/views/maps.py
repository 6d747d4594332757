"""Maps of the documents: where points and names go, and a column as their colours."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, Layers, distinct, sample_rows
from ..core.neighbours import nearest
from ..core.progress import Progress, silent
from ..core.wording import counted
from ..corpus.corpus import Corpus
from ..corpus.scales import places_of
from .layout import layout

LAYER_MAP_POINTS = 4000  # that chart is half a page wide
MAX_FITTED = 5000  # bounds UMAP's time; further points are placed by their neighbours
MAX_DRAWN = 50_000  # bounds what is sent to the browser
ANCHORS = 5  # fitted neighbours that place a further point
LABEL_SIZE = (0.26, 0.05)  # as shares of the map
MAX_VALUES = 12  # colours that can be told apart


@dataclass(frozen=True, eq=False)
class Map:
    """Where some or all of the documents are drawn."""

    documents: Ints  # (m,)
    xy: Floats  # (m, 2)
    fitted: int | None = None
    """How many points UMAP laid out, if the others were only placed among them."""

    def caveat(self, n: int) -> str:
        """Return what a reader should know of a map of n documents, if anything."""
        sentences = []
        if len(self.documents) < n:
            sentences.append(
                f"The map shows a random {len(self.documents):,} of the {n:,} documents."
            )
        if self.fitted:
            sentences.append(
                f"UMAP laid out {self.fitted:,} texts; the rest lie by their nearest ones."
            )
        return " ".join(sentences)

    def label_places(self, labels: Ints, clusters: list[int]) -> dict[int, Floats]:
        """Place each name at its cluster's most central point, or clear of earlier names."""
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
    """Map one layer, for a sample of the documents if they are many."""
    documents = sample_rows(len(layers), LAYER_MAP_POINTS, 0)
    x = layers.layer(number, documents)
    return Map(documents, layout(x - x.mean(axis=0), progress))


def map_documents(vectors: Floats, progress: Progress = silent) -> Map:
    """Map the documents by their unit vectors, in time linear in their number."""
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


def category_codes(corpus: Corpus, column: str) -> tuple[Ints, tuple[str, ...], bool]:
    """Return each document's value as a number, the values, and whether they have an order.

    Blank cells and the rarer values are numbered -1, and the last value stands for them.
    """
    cells = corpus.categories(column)
    counts = Counter(filter(None, cells))
    values = [value for value, _ in counts.most_common(MAX_VALUES)]
    rare = len(counts) - len(values)
    places = None if rare else places_of(values)
    if places is not None:
        values = [values[i] for i in np.argsort(places, kind="stable")]
    code = {value: i for i, value in enumerate(values)}
    codes = np.array([code.get(cell, -1) for cell in cells])
    if rare:
        others = counted(rare, "other value")
        values.append(f"({others} or blank)" if "" in cells else f"({others})")
    elif "" in cells:
        values.append("(blank)")
    return codes, tuple(values), places is not None


def continuous_values(corpus: Corpus, column: str) -> tuple[Floats | None, bool]:
    """Return a column as numbers, or None if it is categorical, and whether they are Unix times."""
    if len(set(corpus.column(column))) > MAX_VALUES:
        typed = corpus.schema[column]
        if typed.scale:
            return typed.scale.values[corpus.rows], False
        if typed.role == "date" and typed.dates is not None:
            times = typed.dates[corpus.rows]
            return np.where(np.isnat(times), np.nan, times.astype(np.int64)), True
    return None, False
