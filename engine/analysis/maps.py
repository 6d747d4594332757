"""Two-dimensional UMAP pictures.

UMAP compiles for many seconds and cannot report progress, so it runs in a process of its own,
which keeps the compiled code for the next picture while other jobs go on.
"""

import os
import threading
import time
import warnings
from concurrent.futures import wait
from dataclasses import dataclass
from types import FunctionType
from typing import Any
from unittest.mock import patch

import numpy as np

from ..core.arrays import Floats, Ints, distinct, sample_rows, unit
from ..core.progress import Progress
from ..core.texts import Texts
from ..embedding.layers import EncoderConfig, embed
from ..runtime.memo import Cached
from .neighbours import nearest

LAYER_MAP_POINTS = 4000
MAX_FITTED = 5000
MAX_DRAWN = 50_000
NEIGHBOURS = 15
ANCHORS = 5
LABEL_SIZE = (0.26, 0.05)  # as shares of the map
KEEP_PROCESS_SECONDS = 1800


@dataclass(frozen=True, eq=False)
class Map:
    """Where some or all of the documents are drawn."""

    documents: Ints  # (m,)
    xy: Floats  # (m, 2)
    fitted: int | None = None
    """How many points UMAP laid out, if the others were only placed among them."""

    def caveat(self, n: int) -> str:
        """What a reader should know of a map of n documents, if anything."""
        sample = f"The map shows a random {len(self.documents):,} of the {n:,} documents. "
        placed = f"UMAP laid out {self.fitted or 0:,} texts; the rest lie by their nearest ones."
        return (sample * (len(self.documents) < n) + placed * bool(self.fitted)).strip()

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


@Cached
def layer_map(texts: Texts, encoder: EncoderConfig, layer: int, progress: Progress) -> Map:
    """One layer, for a sample of the documents if they are many."""
    documents = sample_rows(len(texts), LAYER_MAP_POINTS, 0)
    x = embed(texts, encoder, progress).layer(layer, documents)
    return Map(documents, layout(x - x.mean(axis=0), progress))


@Cached
def document_map(vectors: Floats, progress: Progress) -> Map:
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


def layout(x: Floats, progress: Progress) -> Floats:
    """UMAP of the rows by their cosine: (n, 2). Equal rows share a point."""
    from joblib.externals.loky import get_reusable_executor

    points, inverse = np.unique(unit(x), axis=0, return_inverse=True)
    if len(points) < 5:  # too few for a neighbour graph: their first two components
        u, s, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
        return np.pad(u * s, ((0, 0), (0, 2)))[inverse.ravel(), :2]
    worker = get_reusable_executor(
        max_workers=1, timeout=KEEP_PROCESS_SECONDS, initializer=_end_with, initargs=(os.getpid(),)
    )
    drawing = worker.submit(_umap, points)
    try:
        while wait([drawing], timeout=0.01).not_done:
            progress("Drawing the map; the first one takes longer", 0, 0)
    finally:
        drawing.cancel()
    return drawing.result()[inverse.ravel()]


def _end_with(parent: int) -> None:
    """A parent that is killed cannot stop its worker, so the worker watches for that."""

    def watch() -> None:
        while os.getppid() == first:
            time.sleep(1)
        os._exit(0)

    first = parent if os.name == "posix" else os.getppid()  # Windows may put a launcher between
    threading.Thread(target=watch, daemon=True).start()


def _import_umap() -> Any:
    """UMAP, compiling only the functions that run.

    A function that declares its types is compiled on import, and those of UMAP and its neighbour
    search take minutes on a slow machine. Without the declaration it waits for its first call.
    """
    import numba

    njit = numba.njit

    def lazily(*given: Any, **options: Any) -> Any:
        options.pop("parallel", None)  # a seeded map runs on one thread, and this compiles slowly
        is_function = given and isinstance(given[0], FunctionType)
        return njit(*given, **options) if is_function else njit(**options)

    with patch.object(numba, "njit", lazily):
        from umap import UMAP
    return UMAP


def _umap(points: Floats) -> Floats:
    from sklearn.neighbors import NearestNeighbors

    # Exact neighbours take less time at these sizes than compiling UMAP's own search does.
    count = min(NEIGHBOURS, len(points) - 1)
    distances, indices = NearestNeighbors(n_neighbors=count).fit(points).kneighbors(points)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that the map cannot take new points, which it never does
        model = _import_umap()(
            n_neighbors=count,
            min_dist=0.25,
            init="pca",
            precomputed_knn=(indices, distances.astype(np.float32)),
            force_approximation_algorithm=True,
            compatibility_layout=True,
            random_state=0,
            n_jobs=1,
        )
        return model.fit_transform(points)
