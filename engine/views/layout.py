"""UMAP in two dimensions.

UMAP compiles for many seconds and cannot report progress, so it runs in a process of its own,
which keeps the compiled code for the next picture while other jobs go on.
"""

import os
import threading
import time
import warnings
from concurrent.futures import wait
from types import FunctionType
from typing import Any
from unittest.mock import patch

import numpy as np

from ..core.arrays import Floats, unit
from ..core.decomposition import principal_axes
from ..core.neighbours import nearest
from ..core.progress import Progress

NEIGHBOURS = 15  # UMAP's default
KEEP_PROCESS_SECONDS = 1800  # a pause in a sitting, so that UMAP is not compiled twice


def layout(x: Floats, progress: Progress) -> Floats:
    """Lay the rows out by UMAP of their cosines: (n, 2). Equal rows share a point."""
    points, inverse = np.unique(unit(x), axis=0, return_inverse=True)
    if len(points) < 5:  # too few for a neighbour graph: their first two components
        xy = (points - points.mean(axis=0)) @ principal_axes(points, 2)
        return np.pad(xy, ((0, 0), (0, 2)))[inverse.ravel(), :2]
    drawing = _worker().submit(_umap, points)
    try:
        while wait([drawing], timeout=0.01).not_done:
            progress("Drawing the map; the first one takes longer", 0, 0)
    finally:
        drawing.cancel()
    return drawing.result()[inverse.ravel()]


def compile_umap() -> None:
    """Start the worker on a tiny map, so that a real one finds UMAP compiled. Return at once."""
    points = np.random.default_rng(0).standard_normal((2 * NEIGHBOURS, 4), dtype=np.float32)
    _worker().submit(_umap, unit(points))


def _worker() -> Any:
    from joblib.externals.loky import get_reusable_executor

    return get_reusable_executor(
        max_workers=1, timeout=KEEP_PROCESS_SECONDS, initializer=_serve, initargs=(os.getpid(),)
    )


def _serve(parent: int) -> None:
    """Give way to the parent, and watch for its death, since a killed one cannot stop a worker."""
    if hasattr(os, "nice"):
        os.nice(5)

    def watch() -> None:
        while os.getppid() == first:
            time.sleep(1)
        os._exit(0)

    first = parent if os.name == "posix" else os.getppid()  # Windows may put a launcher between
    threading.Thread(target=watch, daemon=True).start()


def _import_umap() -> Any:
    """Import UMAP so that it compiles only the functions that run.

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
    # Exact neighbours take less time at these sizes than compiling UMAP's own search does.
    count = min(NEIGHBOURS, len(points) - 1)
    indices, cosines = nearest(points, points, count)
    distances = np.sqrt(np.maximum(0, 2 - 2 * cosines))
    distances[indices == np.arange(len(points))[:, None]] = 0  # exactly, as UMAP expects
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
