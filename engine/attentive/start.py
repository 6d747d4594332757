"""Where training starts: the first centroids, and the first targets."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from ..core.arrays import Floats, Ints, unit
from ..core.neighbours import nearest
from .settings import Recipe

VOTE_SHARPNESS = 20.0
REFIT_ROUNDS = 3
DOCUMENTS_PER_NEIGHBOUR = 4  # of an average cluster, so that neighbours stay within clusters


@dataclass(frozen=True, eq=False)
class Start:
    cc: Floats  # (N, d_model)
    votes: Floats | None = None  # (n, N), which set the first targets, and half of later ones

    @property
    def in_use(self) -> np.ndarray:
        """Which clusters may take documents: not one that has no centroid, or wins no vote."""
        if self.votes is not None:
            return np.bincount(self.votes.argmax(axis=1), minlength=len(self.cc)) > 0
        return np.asarray(self.cc.any(axis=1) | (not self.cc.any()))


def from_keywords(x: Floats, w: Floats, owner: Floats, holds: np.ndarray, recipe: Recipe) -> Start:
    """Each centroid is the mean of its keywords. A seed with no known keyword has zeros.

    x is (n, d), the documents' directions; w (keywords, d), with zeros for an unknown one; owner
    (keywords, N), one-hot; and holds (n, keywords), whether a document spells a keyword out.
    """
    known = np.asarray(w.any(axis=1))
    w, owner, holds = w[known], owner[known], holds[:, known]
    if recipe.centre and owner.any(axis=0).sum() > 1:
        w = unit(w - w.mean(axis=0))  # what all keywords share tells nothing
    cc = unit(owner.T @ w).astype(np.float32)
    if not recipe.keyword_vote:
        return Start(cc)
    count = min(recipe.neighbours, len(x) // (DOCUMENTS_PER_NEIGHBOUR * len(cc)))
    near = nearest(x, x, count + 1)[0] if count else np.arange(len(x))[:, None]  # each with itself
    return Start(cc, keyword_vote(x, unit(w), owner, holds, near))


def keyword_vote(x: Floats, w: Floats, owner: Floats, holds: np.ndarray, near: Ints) -> Floats:
    """How far each document belongs to each seed, before any training: (n, N).

    A seed's keywords often name different things, so each first moves to the documents that it
    attracts. Documents then share their votes with their neighbours, which leaves nothing to a
    seed that only wins a stray document here and there.
    """
    n, N = len(x), owner.shape[1]
    attracted = softmax(VOTE_SHARPNESS * x @ w.T, axis=1)
    alone = attracted @ owner
    prior = np.bincount(alone[near].mean(axis=1).argmax(axis=1), minlength=N) / n
    moved = unit(unit(attracted.T @ x) + w / 2)
    bias = np.log(owner @ (prior / np.maximum(owner.sum(axis=0), 1)) + 1e-12)
    votes = (softmax(VOTE_SHARPNESS * x @ moved.T + bias, axis=1) @ owner)[near].mean(axis=1)
    votes = (votes + refit(x, votes, near)) / 2
    # A group too small to win a neighbourhood keeps the documents that spell out its keywords.
    spelt = holds @ owner >= np.clip(owner.sum(axis=0), 1, 2)
    for j in np.setdiff1d(np.arange(N), votes.argmax(axis=1)):
        own = spelt[:, j] & (alone.argmax(axis=1) == j)
        votes[own] = alone[own]
    return votes


def refit(x: Floats, votes: Floats, near: Ints) -> Floats:
    """The votes after a few rounds of a Gaussian mixture whose seeds share one covariance.

    Directions that vary within the seeds, such as style, then count for little.
    """
    winners = np.unique(votes.argmax(axis=1))
    own, identity = votes[:, winners], np.eye(x.shape[1])
    for _ in range(REFIT_ROUNDS):
        sizes = own.sum(axis=0) + 1e-6
        means = own.T @ x / sizes[:, None]
        within = (x.T @ x - (means.T * sizes) @ means) / len(x)
        sphere = max(np.trace(within) / len(within), 1e-4) * identity
        w = np.linalg.solve((within + sphere) / 2, means.T)
        scores = x @ w - (means.T * w).sum(axis=0) / 2 + np.log(sizes)
        own = softmax((scores + scores[near].mean(axis=1)) / 2, axis=1)
    return own @ np.eye(votes.shape[1])[winners]


def from_kmeans(x: Floats, N: int, recipe: Recipe, seed: int) -> Start:
    """Centroids by k-means++. In place of the keywords' vote, k-means then runs to its end."""
    from sklearn.cluster import KMeans, kmeans_plusplus

    if not recipe.keyword_vote:
        return Start(unit(kmeans_plusplus(x, N, random_state=seed)[0]))
    with warnings.catch_warnings(action="ignore"):  # fewer distinct points than N: noted later
        centres = KMeans(N, n_init=5, random_state=seed).fit(x).cluster_centers_
    return Start(unit(centres), softmax(VOTE_SHARPNESS * x @ unit(centres).T, axis=1))
