"""Texts as TF-IDF vectors, and their latent semantic analysis."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, leading_svd, unit
from .terms import Terms, find_terms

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
        from scipy.sparse import csr_array

        ids = {word: i for i, word in enumerate(self.words)}
        rows = [[ids[t] for t in found if t in ids] for found in find_terms(texts, frozenset())]
        columns = np.array([i for row in rows for i in row], dtype=np.int32)
        starts = np.cumsum([0, *map(len, rows)])
        counts = csr_array((np.ones_like(columns), columns, starts), shape=(len(rows), len(ids)))
        counts.sum_duplicates()
        return counts


def shared_words(terms: Terms, rows: Ints) -> tuple[Ints, Floats]:
    """The commonest single words that occur in two or more of these rows, and their IDF."""
    texts_with = np.bincount(terms.counts[rows].indices, minlength=len(terms.vocabulary))
    words = np.flatnonzero((texts_with > 1) & ~terms.is_phrase)
    words = np.sort(words[np.argsort(-texts_with[words], kind="stable")[:MAX_WORDS]])
    return words, (1 + np.log((1 + len(rows)) / (1 + texts_with[words]))).astype(np.float32)


def tf_idf(counts: Any, idf: Floats) -> Any:
    """(1 + log count) · IDF, in sparse rows of length 1."""
    x = counts.astype(np.float32)
    x.data = (1 + np.log(x.data)) * idf[x.indices]
    x.data /= np.repeat(np.sqrt((x * x).sum(axis=1)), np.diff(x.indptr))
    return x


def fit_lexicon(terms: Terms, rows: Ints) -> tuple[Lexicon, Ints]:
    """The lexicon of these rows of the counts, and the columns that it reads."""
    words, idf = shared_words(terms, rows)
    x = tf_idf(terms.counts[rows][:, words], idf)
    basis = np.zeros((len(words), 1), dtype=np.float16)
    if len(words):
        basis = leading_svd(x, min(DIMENSIONS, *x.shape), rounds=4)[2].T.astype(np.float16)
    mean = unit(x @ basis.astype(np.float32)).mean(axis=0)
    return Lexicon(tuple(terms.vocabulary[i] for i in words), idf, basis, mean), words
