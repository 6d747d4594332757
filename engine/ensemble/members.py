"""Member partitions: whitened PCA and k-means on one layer (section 2.1, and line 3)."""

import warnings
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..progress import Progress, silent, steps

N_INIT = 10
MOST_EXACT = 2000  # a larger eigenproblem, as of concatenated layers, is solved by sampling
PAPER_DIMENSIONS = 100
DOCUMENTS_PER_DIMENSION = 50


@dataclass(frozen=True, eq=False)
class Member:
    """One opinion in an ensemble."""

    name: str
    layer: int | None
    labels: Ints  # (n,)


def default_dimensions(n: int, largest_k: int) -> int:
    """d′. With many dimensions for few documents, whitened points are nearly equidistant."""
    return min(PAPER_DIMENSIONS, max(2 * largest_k, n // DOCUMENTS_PER_DIMENSION))


def whitening(x: Floats, dimensions: int) -> Floats:
    """The columns wⱼ / √σⱼ for the leading eigenpairs of XᵀX, uncentred: (d, at most d′)."""
    from scipy.linalg import eigh

    if min(x.shape) > MOST_EXACT:
        from sklearn.utils.extmath import randomized_svd

        _, singular, rows = randomized_svd(x, dimensions, n_oversamples=50, random_state=0)
        kept = singular > singular[0] * 1e-6
        return rows[kept].T / singular[kept]
    x = x.astype(np.float64)
    wide = x.shape[1] > len(x)  # then XXᵀ is the smaller matrix with the same eigenvalues
    gram = x @ x.T if wide else x.T @ x
    sigma, w = eigh(gram, subset_by_index=(max(0, len(gram) - dimensions), len(gram) - 1))
    kept = np.flatnonzero(sigma > sigma[-1] * 1e-12)[::-1]  # the rank; the rest is rounding
    sigma, w = sigma[kept], w[:, kept]
    return (x.T @ w / sigma if wide else w / np.sqrt(sigma)).astype(np.float32)


def whiten(x: Floats, dimensions: int) -> Floats:
    """Y, where yᵢⱼ = xᵢ wⱼᵀ / √σⱼ: (n, at most d′)."""
    return x @ whitening(x, dimensions)


def kmeans(x: Floats, k: int, seed: int, progress: Progress = silent) -> tuple[Ints, Floats]:
    """The best of ten starts of k-means: labels (n,) and centres (k, d)."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    state, runs = np.random.RandomState(seed), []
    for _ in steps(range(N_INIT), "Running k-means", progress):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct points than k
            runs.append(KMeans(min(k, len(x)), n_init=1, random_state=state).fit(x))
    best = min(runs, key=lambda run: run.inertia_)
    return best.labels_.astype(np.int32), best.cluster_centers_


def nearest(x: Floats, centres: Floats) -> Ints:
    """The centre closest to each point."""
    return np.argmax(x @ centres.T - 0.5 * (centres**2).sum(axis=1), axis=1).astype(np.int32)


def member_seed(seed: int, *place: int) -> int:
    """An independent seed for each place in a run."""
    return int(np.random.SeedSequence([seed, *place]).generate_state(1)[0])


def spread(low: int, high: int, b: int, seed: int) -> list[tuple[int, int]]:
    """(layer, k) for each member (section 3). Every layer and every k is used, evenly."""
    ks = np.random.default_rng(seed).permutation(np.arange(low, high + 1))
    return [(i % b + 1, int(ks[i % len(ks)])) for i in range(max(b, len(ks)))]
