"""Count the words and two-word phrases of documents, and turn the counts into vectors."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, distinct, unit
from ..core.decomposition import truncated_svd
from ..core.progress import Progress, silent
from .words import UNSPACED, pieces, topical_form

MAX_CHARACTERS = 20_000  # of each document, so that one huge text costs no more than this
MAX_TERMS = 100_000  # the commonest, which bounds memory
MAX_WORDS = 20_000  # of a lexicon, which is stored in every project
DIMENSIONS = 100  # the usual size for latent semantic analysis


@dataclass(frozen=True, eq=False)
class Terms:
    """A sparse matrix of counts, distinct texts by terms. A phrase has a space in it."""

    vocabulary: tuple[str, ...]
    data: Ints
    indices: Ints
    indptr: Ints
    text_of: Ints  # (n,) the row of each document

    @cached_property
    def counts(self) -> Any:
        from scipy.sparse import csr_array

        shape = (len(self.indptr) - 1, len(self.vocabulary))
        return csr_array((self.data, self.indices, self.indptr), shape=shape)

    @cached_property
    def is_phrase(self) -> np.ndarray:
        return np.array([" " in term for term in self.vocabulary], dtype=bool)

    def counts_of(self, terms: Sequence[str]) -> Any:
        """Return the columns of these terms, in their order."""
        column = {term: i for i, term in enumerate(self.vocabulary)}
        return self.counts[:, [column[term] for term in terms]]


def shown(term: str) -> str:
    """Return a term as it is written: with no space in a script that has none."""
    left, _, right = term.partition(" ")
    return left + right if UNSPACED.match(left[-1:]) and UNSPACED.match(right) else term


def find_terms(texts: Iterable[str], stop: frozenset[str]) -> Iterator[list[str]]:
    """Yield each text's topical words, and each pair of them that stand side by side."""
    for text in texts:
        terms, before = [], ""
        for piece in pieces(text[:MAX_CHARACTERS]):
            if piece != " ":
                word = "" if topical_form(piece) in stop else topical_form(piece)
                if word:
                    terms += [word, f"{before} {word}"] if before else [word]
                before = word
        yield terms


def count_matrix(rows: Sequence[Sequence[int] | Ints], width: int) -> Any:
    """Return sparse counts, from the term numbers of each text: (texts, width)."""
    from scipy.sparse import csr_array

    columns = np.concatenate([np.asarray(row, dtype=np.int32) for row in rows])
    starts = np.cumsum([0, *map(len, rows)])
    counts = csr_array((np.ones_like(columns), columns, starts), shape=(len(rows), width))
    counts.sum_duplicates()
    return counts


def term_counts(texts: Sequence[str], stop: frozenset[str], progress: Progress = silent) -> Terms:
    """Count the terms of a corpus, without these stop words."""
    first, text_of = distinct(texts)
    ids: dict[str, int] = {}
    rows = []
    for i, terms in enumerate(find_terms((texts[i] for i in first), stop)):
        if i % 500 == 0:
            progress("Counting the words", i, len(first))
        rows.append(np.array([ids.setdefault(term, len(ids)) for term in terms], dtype=np.int32))
    counts = count_matrix(rows, len(ids))
    # A phrase must recur. A word need not: in a small corpus it may be all that names a cluster.
    texts_with = np.bincount(counts.indices, minlength=len(ids))
    kept = np.flatnonzero(texts_with > np.array([" " in term for term in ids]))
    kept = np.sort(kept[np.argsort(-texts_with[kept], kind="stable")[:MAX_TERMS]])
    counts, vocabulary = counts[:, kept], list(ids)
    return Terms(
        tuple(vocabulary[i] for i in kept), counts.data, counts.indices, counts.indptr, text_of
    )


@dataclass(frozen=True, eq=False)
class Lexicon:
    """What turns a text's words into a vector: TF-IDF, then latent semantic analysis."""

    words: tuple[str, ...]
    idf: Floats  # (words,)
    basis: Floats  # (words, dimensions)
    mean: Floats  # (dimensions,)

    def vectors(self, counts: Any) -> Floats:
        """Return centred unit vectors for a sparse matrix of counts. No known word gives 0."""
        x = unit(tf_idf(counts, self.idf) @ self.basis.astype(np.float32))
        return unit(x - self.mean * x.any(axis=1, keepdims=True))

    def count(self, texts: Sequence[str]) -> Any:
        """Count the words of new texts: (texts, words)."""
        ids = {word: i for i, word in enumerate(self.words)}
        rows = [[ids[t] for t in terms if t in ids] for terms in find_terms(texts, frozenset())]
        return count_matrix(rows, len(ids))


NO_WORDS = Lexicon(
    (), np.zeros(0, np.float32), np.zeros((0, 1), np.float16), np.zeros(1, np.float32)
)


def shared_words(terms: Terms, rows: Ints) -> Ints:
    """Return the commonest single words that occur in two or more of these rows."""
    texts_with = np.bincount(terms.counts[rows].indices, minlength=len(terms.vocabulary))
    words = np.flatnonzero((texts_with > 1) & ~terms.is_phrase)
    return np.sort(words[np.argsort(-texts_with[words], kind="stable")[:MAX_WORDS]])


def fit_idf(counts: Any) -> Floats:
    """Return the smoothed inverse document frequency of each column."""
    from sklearn.feature_extraction.text import TfidfTransformer

    return TfidfTransformer().fit(counts).idf_.astype(np.float32)


def tf_idf(counts: Any, idf: Floats) -> Any:
    """Weight counts as (1 + log count) · IDF, in sparse rows of length 1."""
    from sklearn.feature_extraction.text import TfidfTransformer

    weighting, x = TfidfTransformer(sublinear_tf=True), counts.astype(np.float32)
    weighting.idf_ = idf
    return weighting.transform(x) if len(idf) else x


def fit_lexicon(terms: Terms, rows: Ints) -> Lexicon:
    """Fit a lexicon to these rows of the counts."""
    words = shared_words(terms, rows)
    if not len(words):
        return NO_WORDS
    counts = terms.counts[rows][:, words]
    idf = fit_idf(counts)
    x = tf_idf(counts, idf)
    basis = truncated_svd(x, DIMENSIONS, rounds=4)[2].T.astype(np.float16)
    mean = unit(x @ basis.astype(np.float32)).mean(axis=0)
    return Lexicon(tuple(terms.vocabulary[i] for i in words), idf, basis, mean)
