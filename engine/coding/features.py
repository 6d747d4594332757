"""What the coder sees of a document: what its passages mean, and how its words are spelled."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, sample_rows, unit
from ..core.progress import Progress, silent, steps

ANCHORS = 400  # about ten for each code of a usual codebook
MAX_FITTED = 20_000  # passages; fifty for each anchor are enough to place it
BUCKETS, MAX_GRAMS = 2**20, 30_000  # few hashes collide, and the stored weights stay small
COMMON = 0.3  # a run of characters in a larger share of the texts costs much and tells little
MAX_CHARACTERS = 2000  # of a text, for its spelling; its passages are all read
BLOCK = 5000  # documents at a time, which bounds the memory


@dataclass(frozen=True, eq=False)
class Featurizer:
    anchors: Floats  # (a, d) typical passages
    centre: Floats  # (a,)
    scale: float
    grams: Ints  # (g,) hashes of runs of 3 to 5 characters
    idf: Floats  # (g,)

    def closeness(self, vectors: Floats) -> Floats:
        """Return the cosine, if positive, of each passage to each anchor: (passages, a)."""
        return _closeness(self.anchors, vectors)

    def meaning(self, nearness: Floats) -> Floats:
        return (nearness - self.centre) * np.float32(self.scale)


@dataclass(frozen=True, eq=False)
class Features:
    """Two texts are as alike as the dot product of their rows."""

    meaning: Floats  # (n, a)
    spelling: Any  # (n, g) sparse
    passages: Ints  # (n,) how many each has
    starts: Ints  # (n,) where they begin in `vectors`
    vectors: Floats  # (passages, d) of the whole corpus

    def __len__(self) -> int:
        return len(self.passages)

    def at(self, rows: Ints | slice) -> "Features":
        parts = self.meaning[rows], self.spelling[rows], self.passages[rows], self.starts[rows]
        return Features(*parts, self.vectors)

    def passage_vectors(self) -> tuple[Floats, Ints]:
        """Return the vectors of these texts' passages, and which of the texts each belongs to."""
        owners = np.repeat(np.arange(len(self)), self.passages)
        offsets = self.starts - (self.passages.cumsum() - self.passages)
        return self.vectors[offsets[owners] + np.arange(len(owners))], owners

    def kernel(self, other: "Features") -> Floats:
        return self.meaning @ other.meaning.T + (self.spelling @ other.spelling.T).toarray()

    def times(self, weights: Floats) -> Floats:
        """Multiply the (n, a + g) features by (a + g, c) weights."""
        a = self.meaning.shape[1]
        return self.meaning @ weights[:a] + self.spelling @ weights[a:]

    def combine(self, dual_coef: Floats) -> Floats:
        """Sum the rows, weighted by (n, c) coefficients: (a + g, c)."""
        dual_coef = dual_coef.astype(np.float32)
        return np.r_[self.meaning.T @ dual_coef, self.spelling.T @ dual_coef]


def fit_featurizer(texts: Sequence[str], vectors: Floats, documents: Ints) -> Featurizer:
    """Choose the anchors and runs of characters. `documents` has the text of each vector."""
    from sklearn.cluster import MiniBatchKMeans

    anchors = np.unique(vectors[sample_rows(len(vectors), MAX_FITTED, 0)], axis=0)
    if len(anchors) > ANCHORS:
        kmeans = MiniBatchKMeans(ANCHORS, init="random", n_init=1, max_iter=10, random_state=0)
        anchors = unit(kmeans.fit(anchors).cluster_centers_)
    rows = sample_rows(len(texts), BLOCK, 0)
    used = np.isin(documents, rows)
    near = _nearness(anchors, vectors[used], np.searchsorted(rows, documents[used]), len(rows))
    spread = float(np.sqrt(near.var(axis=0).sum()))
    counts = np.bincount(_gram_counts([texts[i] for i in rows]).indices, minlength=BUCKETS)
    usable = np.flatnonzero((counts > 1) & (counts <= max(20, COMMON * len(rows))))
    grams = np.sort(usable[np.argsort(-counts[usable], kind="stable")[:MAX_GRAMS]])
    idf = 1 + np.log((1 + len(rows)) / (1 + counts[grams]))
    return Featurizer(anchors, near.mean(axis=0), 1 / max(spread, 1e-3), grams, idf.astype("f4"))


def featurize(
    featurizer: Featurizer,
    texts: Sequence[str],
    vectors: Floats,
    documents: Ints,
    progress: Progress = silent,
) -> Features:
    """Return the features of these texts. Each row depends on its own text alone."""
    from scipy.sparse import vstack

    n, meaning, spelling = len(texts), [], []
    for start in steps(range(0, n, BLOCK), "Preparing to learn", progress):
        block = texts[start : start + BLOCK]
        span = slice(*np.searchsorted(documents, [start, start + BLOCK]))
        near = _nearness(featurizer.anchors, vectors[span], documents[span] - start, len(block))
        meaning.append(featurizer.meaning(near))
        spelling.append(_tf_idf(_gram_counts(block)[:, featurizer.grams], featurizer.idf))
    passages = np.bincount(documents, minlength=n)
    rows = np.concatenate(meaning), vstack(spelling, format="csr")
    return Features(*rows, passages, passages.cumsum() - passages, vectors)


def best_passage(values: np.ndarray, documents: Ints, n: int) -> np.ndarray:
    """Return the largest value among each document's passages, or else 0: (n, columns)."""
    best = np.zeros((n, values.shape[1]), values.dtype)
    present, starts = np.unique(documents, return_index=True)
    if len(present):
        best[present] = np.maximum.reduceat(values, starts)
    return best


def _nearness(anchors: Floats, vectors: Floats, documents: Ints, n: int) -> Floats:
    """Return how near each document's nearest passage comes to each anchor."""
    return best_passage(_closeness(anchors, vectors), documents, n)


def _closeness(anchors: Floats, vectors: Floats) -> Floats:
    return np.maximum(vectors @ anchors.T, 0, dtype=np.float32)


def _gram_counts(texts: Sequence[str]) -> Any:
    """Count runs of characters. Cutting up each distinct word once is many times quicker."""
    from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer

    words = CountVectorizer(analyzer=lambda text: text[:MAX_CHARACTERS].lower().split() or [""])
    counts = words.fit_transform(texts).astype(np.float32)
    grams = HashingVectorizer(
        analyzer="char_wb", ngram_range=(3, 5), n_features=BUCKETS, alternate_sign=False, norm=None
    )
    return counts @ grams.transform(words.get_feature_names_out()).astype(np.float32)


def _tf_idf(counts: Any, idf: Floats) -> Any:
    counts.data = (1 + np.log(counts.data)) * idf[counts.indices]
    lengths = np.sqrt(np.asarray(counts.power(2).sum(axis=1)).ravel())
    counts.data /= np.repeat(lengths, np.diff(counts.indptr))
    return counts
