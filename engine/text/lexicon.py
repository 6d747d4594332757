"""Texts as TF-IDF vectors, and their latent semantic analysis."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, unit
from ..core.decomposition import truncated_svd
from .terms import Terms, count_matrix, find_terms

DIMENSIONS = 100
MAX_WORDS = 20_000


@dataclass(frozen=True, eq=False)
class Lexicon:
    """What turns a text's words into a vector."""

    words: tuple[str, ...]
    idf: Floats  # (words,)
    basis: Floats  # (words, dimensions)
    mean: Floats  # (dimensions,)

    def vectors(self, counts: Any) -> Floats:
        """Centred unit vectors for a sparse matrix of counts. With no known word, zero."""
        x = unit(tf_idf(counts, self.idf) @ self.basis.astype(np.float32))
        return unit(x - self.mean * x.any(axis=1, keepdims=True))

    def count(self, texts: Sequence[str]) -> Any:
        """The counts of new texts: (texts, words)."""
        ids = {word: i for i, word in enumerate(self.words)}
        rows = [[ids[t] for t in found if t in ids] for found in find_terms(texts, frozenset())]
        return count_matrix(rows, len(ids))


NO_WORDS = Lexicon(
    (), np.zeros(0, np.float32), np.zeros((0, 1), np.float16), np.zeros(1, np.float32)
)


def shared_words(terms: Terms, rows: Ints) -> Ints:
    """The commonest single words that occur in two or more of these rows."""
    texts_with = np.bincount(terms.counts[rows].indices, minlength=len(terms.vocabulary))
    words = np.flatnonzero((texts_with > 1) & ~terms.is_phrase)
    return np.sort(words[np.argsort(-texts_with[words], kind="stable")[:MAX_WORDS]])


def fit_idf(counts: Any) -> Floats:
    """The smoothed inverse document frequency of each column."""
    from sklearn.feature_extraction.text import TfidfTransformer

    return TfidfTransformer().fit(counts).idf_.astype(np.float32)


def tf_idf(counts: Any, idf: Floats) -> Any:
    """(1 + log count) · IDF, in sparse rows of length 1."""
    from sklearn.feature_extraction.text import TfidfTransformer

    weighting, x = TfidfTransformer(sublinear_tf=True), counts.astype(np.float32)
    weighting.idf_ = idf
    return weighting.transform(x) if len(idf) else x


def fit_lexicon(terms: Terms, rows: Ints) -> Lexicon:
    """The lexicon of these rows of the counts."""
    words = shared_words(terms, rows)
    if not len(words):
        return NO_WORDS
    counts = terms.counts[rows][:, words]
    idf = fit_idf(counts)
    x = tf_idf(counts, idf)
    basis = truncated_svd(x, DIMENSIONS, rounds=4)[2].T.astype(np.float16)
    mean = unit(x @ basis.astype(np.float32)).mean(axis=0)
    return Lexicon(tuple(terms.vocabulary[i] for i in words), idf, basis, mean)
