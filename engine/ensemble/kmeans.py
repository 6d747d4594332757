"""scikit-learn's k-means, from random starts or from given centres."""

import warnings
from functools import cache
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.progress import Progress, silent, steps

N_INIT = 10


def kmeans(x: Floats, k: int, seed: int, progress: Progress = silent) -> Any:
    """The fitted `KMeans` that is best of ten starts, taken singly so that a job can be stopped.

    With fewer than k distinct rows, some clusters stay empty.
    """
    state = np.random.RandomState(seed)
    starts = steps(range(N_INIT), "Running k-means", progress)
    fits = (_fit(x, min(k, len(x)), random_state=state) for _ in starts)
    return min(fits, key=lambda fit: fit.inertia_)


def kmeans_from(x: Any, centres: Floats, rounds: int = 20) -> tuple[Ints, float]:
    """Labels and inertia for dense or sparse rows. No cluster is empty."""
    fit = _fit(x, len(centres), init=centres, max_iter=rounds, tol=0)
    if np.bincount(fit.labels_, minlength=len(centres)).all():
        return fit.labels_, fit.inertia_
    return argmax_using_all(-fit.transform(x)), fit.inertia_


def argmax_using_all(scores: Floats) -> Ints:
    """Each row's best column. An unused column takes the row that fits worst where it is."""
    labels = scores.argmax(axis=1).astype(np.int32)
    sizes = np.bincount(labels, minlength=scores.shape[1])
    for empty in np.flatnonzero(sizes == 0):
        row = np.argmin(np.where(sizes[labels] > 1, scores[np.arange(len(labels)), labels], np.inf))
        sizes[labels[row]] -= 1
        labels[row], sizes[empty] = empty, 1
    return labels


def _fit(x: Any, k: int, **options: Any) -> Any:
    """One start on one thread: threads add up in no fixed order, and a seed must fix the result."""
    from sklearn import config_context
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    with (
        _thread_pools().limit(limits=1, user_api="openmp"),
        config_context(assume_finite=True, skip_parameter_validation=True),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),  # too few points
    ):
        return KMeans(k, n_init=1, **options).fit(x)


@cache
def _thread_pools() -> Any:
    """Found once, since that takes longer than a small fit."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="openmp")
