"""Where training starts: the first centroids, and the first targets."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, unit
from ..core.errors import TextstrataError
from ..core.progress import Progress
from ..text.segment import word_spans
from ..text.words import fold
from .inputs import Document, Source, WordSpace
from .seeds import Seed
from .settings import Recipe

VOTE_SHARPNESS = 20.0
DOCUMENTS_PER_NEIGHBOUR = 4  # of an average cluster, so that neighbours stay within clusters


@dataclass(frozen=True, eq=False)
class Start:
    cc: Floats  # (N, d_model)
    votes: Floats | None = None  # (n, N), which set the first targets, and half of later ones
    notes: tuple[str, ...] = ()

    @property
    def in_use(self) -> np.ndarray:
        """Which clusters may take documents: not one that has no centroid, or wins no vote."""
        if self.votes is not None:
            return np.bincount(self.votes.argmax(axis=1), minlength=len(self.cc)) > 0
        return np.asarray(self.cc.any(axis=1) | (not self.cc.any()))


def seed_directions(seeds: Sequence[Seed], source: Source, progress: Progress) -> Floats | None:
    """The seeds among the source's own vectors, (N, width), if cosines mean something there."""
    if not (seeds and source.has_origin()):
        return None
    raw, owner = _keyword_vectors(seeds, source, progress)
    return unit(owner.T @ unit(raw))


def _keyword_vectors(
    seeds: Sequence[Seed], source: Source, progress: Progress
) -> tuple[Floats, Floats]:
    """Each keyword's vector, (keywords, width), and its seed, one-hot: (keywords, N)."""
    keywords = [keyword for seed in seeds for keyword in seed.keywords]
    raw = np.array([_mean(vectors) for vectors in source.vectors(keywords, progress)])
    return raw, np.repeat(np.eye(len(seeds)), [len(seed.keywords) for seed in seeds], axis=0)


def from_keywords(
    seeds: Sequence[Seed],
    texts: Sequence[str],
    documents: Sequence[Document],
    source: Source,
    space: WordSpace,
    recipe: Recipe,
    progress: Progress,
) -> Start:
    """Each centroid is the mean of its keywords. A seed with no known keyword has zeros."""
    keywords = [keyword for seed in seeds for keyword in seed.keywords]
    raw, owner = _keyword_vectors(seeds, source, progress)
    known = np.asarray(raw.any(axis=1))
    if not known.any():
        raise TextstrataError(
            f"The word vectors know none of the keywords ({_listed(keywords)}). Check their "
            "spelling, and that the vectors suit their language."
        )
    w = space.place(raw)
    if recipe.centre and owner[known].any(axis=0).sum() > 1:
        w[known] = unit(w[known] - w[known].mean(axis=0))  # what all keywords share tells nothing
    holds = _occurrences(keywords, texts, documents)
    notes = []
    if unknown := [word for word, ok in zip(keywords, known, strict=True) if not ok]:
        notes.append(f"The word vectors do not know, and so ignore: {_listed(unknown)}.")
    if absent := [keywords[i] for i in np.flatnonzero(known & ~holds.any(axis=0))]:
        notes.append(
            f"These keywords occur in no text that training read, and count only through words "
            f"like them. Check their spelling: {_listed(absent)}."
        )
    cc = unit(owner.T @ w).astype(np.float32)
    if not recipe.keyword_vote:
        return Start(cc, None, tuple(notes))
    x = document_means(documents)
    near = _nearest(x, len(seeds), recipe.neighbours)
    votes = keyword_vote(x, unit(w[known]), owner[known], holds[:, known], near)
    return Start(cc, votes, tuple(notes))


def keyword_vote(x: Floats, w: Floats, owner: Floats, holds: np.ndarray, near: Ints) -> Floats:
    """How far each document belongs to each seed, before any training: (n, N).

    x is (n, d), w (keywords, d), owner (keywords, N), and holds (n, keywords). A seed's keywords
    often name different things, so each first moves to the documents that it attracts. Documents
    then share their votes with their neighbours, which leaves nothing to a seed that only wins a
    stray document here and there.
    """
    n, N = len(x), owner.shape[1]
    attracted = _softmax(VOTE_SHARPNESS * x @ w.T)
    alone = attracted @ owner
    prior = np.bincount(alone[near].mean(axis=1).argmax(axis=1), minlength=N) / n
    moved = unit(unit(attracted.T @ x) + w / 2)
    bias = np.log(owner @ (prior / np.maximum(owner.sum(axis=0), 1)) + 1e-12)
    votes = (_softmax(VOTE_SHARPNESS * x @ moved.T + bias) @ owner)[near].mean(axis=1)
    # A group too small to win a neighbourhood keeps the documents that spell out its keywords.
    spelt = holds @ owner >= np.clip(owner.sum(axis=0), 1, 2)
    for j in np.setdiff1d(np.arange(N), votes.argmax(axis=1)):
        own = spelt[:, j] & (alone.argmax(axis=1) == j)
        votes[own] = alone[own]
    return votes


def from_kmeans(documents: Sequence[Document], N: int, recipe: Recipe, seed: int) -> Start:
    """Centroids by k-means++. In place of the keywords' vote, k-means then runs to its end."""
    from sklearn.cluster import KMeans, kmeans_plusplus

    x = document_means(documents)
    if not recipe.keyword_vote:
        return Start(unit(kmeans_plusplus(x, N, random_state=seed)[0]))
    with warnings.catch_warnings(action="ignore"):  # fewer distinct points than N: noted later
        centres = KMeans(N, n_init=5, random_state=seed).fit(x).cluster_centers_
    return Start(unit(centres), _softmax(VOTE_SHARPNESS * x @ unit(centres).T))


def document_means(documents: Sequence[Document]) -> Floats:
    """The direction of each document's mean word: (n, d_model)."""
    return unit(np.array([document.emb.mean(axis=0) for document in documents]))


def _mean(vectors: Floats) -> Floats:
    return vectors.sum(axis=0) / max(1, int(vectors.any(axis=1).sum()))


def _nearest(x: Floats, N: int, most: int) -> Ints:
    """Each row and its nearest others: (n, count + 1). Training bounds n."""
    count = min(most, len(x) // (DOCUMENTS_PER_NEIGHBOUR * N))
    if not count:
        return np.arange(len(x))[:, None]
    blocks = (x[start : start + 500] @ x.T for start in range(0, len(x), 500))
    return np.concatenate(
        [np.argpartition(-b, count, axis=1)[:, : count + 1].copy() for b in blocks]
    )


def _softmax(scores: Floats) -> Floats:
    e = np.exp(scores - scores.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)


def _occurrences(
    keywords: Sequence[str], texts: Sequence[str], documents: Sequence[Document]
) -> np.ndarray:
    """Whether each document has each keyword, as whole words in any case: (n, keywords)."""

    def spaced(text: str, spans: Ints) -> str:
        return f" {' '.join(fold(text[start:end]) for start, end in spans.tolist())} "

    wanted = [spaced(keyword, word_spans(keyword, len(keyword))[0]) for keyword in keywords]
    read = (spaced(text, doc.spans) for text, doc in zip(texts, documents, strict=True))
    return np.array([[keyword in text for keyword in wanted] for text in read])


def _listed(words: Sequence[str], most: int = 20) -> str:
    words = list(dict.fromkeys(words))
    more = f" and {len(words) - most} more" if len(words) > most else ""
    return ", ".join(f"'{word}'" for word in words[:most]) + more
