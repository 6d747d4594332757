"""The paper's k-means: the best of ten starts from greedy k-means++.

It is scikit-learn's algorithm, but the starts advance together. One wide matrix product then serves
them all, which is several times quicker than ten narrow ones.
"""

from collections.abc import Callable

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.progress import Progress, silent

N_INIT = 10
MAX_ROUNDS = 300
MAX_DISTANCES = 20_000_000  # held at once; with more, the starts go in groups


def kmeans(x: Floats, k: int, seed: int, progress: Progress = silent) -> tuple[Ints, Floats]:
    """Labels (n,) and centres (k, d). With fewer than k distinct rows, some clusters stay empty."""
    k, mean, rng = min(k, len(x)), x.mean(axis=0), np.random.default_rng(seed)
    x = x - mean  # a large common part would use up the digits of the distances
    together = max(1, MAX_DISTANCES // (len(x) * k))
    runs: list[tuple[Ints, Floats, float]] = []

    def report(done: int = 0) -> None:
        progress("Running k-means", len(runs) + done, N_INIT)

    while starts := min(together, N_INIT - len(runs)):
        runs += _lloyd(x, _first_centres(x, k, starts, rng, report), report)
    labels, centres, _ = max(runs, key=lambda run: run[2])
    return labels, centres + mean


def nearest(x: Floats, centres: Floats) -> Ints:
    """The centre closest to each point: (n,) for centres (k, d), and (n, s) for (s, k, d)."""
    flat = centres.reshape(-1, x.shape[1])
    closeness = x @ flat.T
    closeness -= 0.5 * (flat**2).sum(axis=1)
    return closeness.reshape(len(x), *centres.shape[:-1]).argmax(axis=-1).astype(np.int32)


def _first_centres(
    x: Floats, k: int, starts: int, rng: np.random.Generator, report: Callable[[], None]
) -> Floats:
    """(starts, k, d). Each is the best of a few points, drawn by their squared distance."""
    squares = np.einsum("ij,ij->i", x, x)

    def distances(rows: Ints) -> Floats:
        products = (x[rows.ravel()] @ x.T).reshape(*rows.shape, -1)
        return np.maximum(squares[rows][..., None] + squares - 2 * products, 0)

    chosen, each = [rng.integers(len(x), size=starts)], np.arange(starts)
    closest = distances(chosen[0])
    for _ in range(k - 1):
        report()
        sums = closest.cumsum(axis=1, dtype=np.float64)
        draws = rng.random((starts, 2 + int(np.log(k)))) * sums[:, -1:]
        tried = np.array([np.searchsorted(*pair) for pair in zip(sums, draws, strict=True)])
        after = np.minimum(distances(tried), closest[:, None])
        best = after.sum(axis=2).argmin(axis=1)
        chosen.append(tried[each, best])
        closest = after[each, best]
    return x[np.stack(chosen, axis=1)]


def _lloyd(
    x: Floats, centres: Floats, report: Callable[[int], None]
) -> list[tuple[Ints, Floats, float]]:
    """For each start: labels, centres, and the sum of squares between clusters."""
    from scipy.sparse import csr_array

    (starts, k, d), n = centres.shape, len(x)
    # Every point leaves a spare cluster k in the first round. Later, few move, and only they count.
    labels = np.full((n, starts), k, dtype=np.int32)
    sums, sizes = np.zeros((starts, k + 1, d)), np.zeros((starts, k + 1, 1))
    moving = np.arange(starts)
    for _ in range(MAX_ROUNDS):
        report(starts - len(moving))
        new, old = nearest(x, centres[moving]), labels[:, moving]
        rows, which = np.nonzero(new != old)
        if not len(rows):
            break
        places = np.tile(moving[which] * (k + 1), 2) + np.r_[new[rows, which], old[rows, which]]
        signs = np.repeat(np.array([1, -1], dtype=x.dtype), len(rows))
        moves = csr_array((signs, (places, np.tile(rows, 2))), shape=(starts * (k + 1), n))
        sums += (moves @ x).reshape(sums.shape)
        sizes += moves.sum(axis=1).reshape(sizes.shape)
        np.divide(sums[:, :k], sizes[:, :k], out=centres, where=sizes[:, :k] > 0)
        labels[:, moving], moving = new, moving[np.unique(which)]
    between = (sums[:, :k] ** 2 / np.maximum(sizes[:, :k], 1)).sum(axis=(1, 2))
    return list(zip(labels.T.copy(), centres, between, strict=True))
