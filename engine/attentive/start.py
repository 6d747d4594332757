"""Where training starts: the keywords' vectors, the first centroids and the first targets."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np

from ..core.arrays import Floats, Ints, unit
from ..core.neighbours import nearest
from ..text.segment import word_spans
from ..text.words import fold, is_topical
from .inputs import known_mean
from .seeds import Seed
from .settings import Recipe

COMMON_WORDS = 500  # enough to estimate the spread of a text's cosines to unrelated words
_fold = lru_cache(maxsize=65536)(fold)
VOTE_SHARPNESS = 20.0  # a lead of 0.1 in cosine gives a keyword seven times the vote
REFIT_ROUNDS = 3  # few, so that the mixture cannot drift far from the keywords
DOCUMENTS_PER_NEIGHBOUR = 4  # of an average cluster, so that neighbours stay within clusters


@dataclass(frozen=True, eq=False)
class KeywordVectors:
    vectors: Floats  # (keywords, width) the mean of each one's known words, or zeros
    owner: Floats  # (keywords, N) its seed, one-hot

    @property
    def known(self) -> np.ndarray:
        return np.asarray(self.vectors.any(axis=1))

    @property
    def directions(self) -> Floats:
        """Return each seed's unit vector: (N, width)."""
        return unit(self.owner.T @ unit(self.vectors))


def keyword_vectors(seeds: Sequence[Seed], words: Iterable[Floats]) -> KeywordVectors:
    """Average the word vectors of each keyword, (words, width), given in the seeds' order."""
    means = list(map(known_mean, words))
    owner = np.repeat(np.eye(len(seeds)), [len(seed.keywords) for seed in seeds], axis=0)
    return KeywordVectors(np.array(means), owner)


def words_of(text: str, spans: Ints) -> list[str]:
    return [_fold(text[start:end]) for start, end in spans.tolist()]


def occurrences(keywords: Sequence[str], texts: Sequence[list[str]]) -> np.ndarray:
    """Return whether each text's `words_of` hold each keyword as whole words: (n, keywords)."""
    wanted = [words_of(keyword, word_spans(keyword, len(keyword))[0]) for keyword in keywords]
    phrases = [f" {' '.join(words)} " for words in wanted]
    spaced = (f" {' '.join(words)} " for words in texts)
    return np.array([[phrase in text for phrase in phrases] for text in spaced])


def common_words(texts: Sequence[list[str]], stop_words: frozenset[str]) -> list[str]:
    """Return the topical words that most texts have."""
    counts = Counter(word for words in texts for word in dict.fromkeys(words))
    topical = (word for word, _ in counts.most_common() if is_topical(word, stop_words))
    return list(islice(topical, COMMON_WORDS))


@dataclass(frozen=True, eq=False)
class Start:
    cc: Floats  # (N, d_model)
    votes: Floats | None = None  # (n, N), which set the first targets, and half of later ones

    @property
    def in_use(self) -> np.ndarray:
        """Return which clusters may take documents: those with a centroid that win a vote."""
        if self.votes is not None:
            return np.bincount(self.votes.argmax(axis=1), minlength=len(self.cc)) > 0
        return np.asarray(self.cc.any(axis=1) | (not self.cc.any()))


def from_keywords(
    x: Floats, w: Floats, owner: Floats, contains: np.ndarray, recipe: Recipe
) -> Start:
    """Start each centroid at the mean of its keywords, or at zero if none is known.

    x is (n, d), the documents' directions; w (keywords, d), with zeros for an unknown one; owner
    (keywords, N), one-hot; and contains (n, keywords), whether a document spells a keyword out.
    """
    known = np.asarray(w.any(axis=1))
    w, owner, contains = w[known], owner[known], contains[:, known]
    if recipe.centre and owner.any(axis=0).sum() > 1:
        w = unit(w - w.mean(axis=0))  # what all keywords share tells nothing
    cc = unit(owner.T @ w).astype(np.float32)
    if not recipe.keyword_vote:
        return Start(cc)
    count = min(recipe.neighbours, len(x) // (DOCUMENTS_PER_NEIGHBOUR * len(cc)))
    neighbours = (
        nearest(x, x, count + 1)[0] if count else np.arange(len(x))[:, None]
    )  # each with itself
    return Start(cc, keyword_vote(x, unit(w), owner, contains, neighbours))


def keyword_vote(
    x: Floats, w: Floats, owner: Floats, contains: np.ndarray, neighbours: Ints
) -> Floats:
    """Return how far each document belongs to each seed, before any training: (n, N).

    A seed's keywords often name different things, so each first moves to the documents that it
    attracts. Documents then share their votes with their neighbours, which leaves nothing to a
    seed that only wins a stray document here and there.
    """
    from scipy.special import softmax

    n, N = len(x), owner.shape[1]
    attracted = softmax(VOTE_SHARPNESS * x @ w.T, axis=1)
    alone = attracted @ owner
    prior = np.bincount(alone[neighbours].mean(axis=1).argmax(axis=1), minlength=N) / n
    moved = unit(unit(attracted.T @ x) + w / 2)
    bias = np.log(owner @ (prior / np.maximum(owner.sum(axis=0), 1)) + 1e-12)
    votes = (softmax(VOTE_SHARPNESS * x @ moved.T + bias, axis=1) @ owner)[neighbours].mean(axis=1)
    votes = (votes + refit(x, votes, neighbours)) / 2
    # A group too small to win a neighbourhood keeps the documents that spell out its keywords.
    spelt = contains @ owner >= np.clip(owner.sum(axis=0), 1, 2)
    for j in np.setdiff1d(np.arange(N), votes.argmax(axis=1)):
        kept = spelt[:, j] & (alone.argmax(axis=1) == j)
        votes[kept] = alone[kept]
    return votes


def refit(x: Floats, votes: Floats, neighbours: Ints) -> Floats:
    """Return the votes after a few rounds of a Gaussian mixture whose seeds share one covariance.

    Directions that vary within the seeds, such as style, then count for little.
    """
    from scipy.special import softmax

    winners = np.unique(votes.argmax(axis=1))
    posterior, identity = votes[:, winners], np.eye(x.shape[1])
    for _ in range(REFIT_ROUNDS):
        sizes = posterior.sum(axis=0) + 1e-6
        means = posterior.T @ x / sizes[:, None]
        within = (x.T @ x - (means.T * sizes) @ means) / len(x)
        sphere = max(np.trace(within) / len(within), 1e-4) * identity
        w = np.linalg.solve((within + sphere) / 2, means.T)
        scores = x @ w - (means.T * w).sum(axis=0) / 2 + np.log(sizes)
        posterior = softmax((scores + scores[neighbours].mean(axis=1)) / 2, axis=1)
    return posterior @ np.eye(votes.shape[1])[winners]


def from_kmeans(x: Floats, N: int, recipe: Recipe, seed: int) -> Start:
    """Start the centroids by k-means++. Converged k-means stands in for the keywords' vote."""
    from scipy.special import softmax
    from sklearn.cluster import KMeans, kmeans_plusplus

    if not recipe.keyword_vote:
        return Start(unit(kmeans_plusplus(x, N, random_state=seed)[0]))
    with warnings.catch_warnings(action="ignore"):  # fewer distinct points than N: noted later
        centres = KMeans(N, n_init=5, random_state=seed).fit(x).cluster_centers_
    return Start(unit(centres), softmax(VOTE_SHARPNESS * x @ unit(centres).T, axis=1))
