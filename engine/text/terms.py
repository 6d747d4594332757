"""How often each word and two-word phrase occurs in each document."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from ..core.arrays import Ints, distinct
from ..core.progress import Progress, silent
from .words import UNSPACED, fold, is_topical, pieces

MAX_CHARACTERS = 20_000  # of each document, so that one huge text costs no more than this
MAX_TERMS = 100_000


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
        """The columns of these terms, in their order."""
        column = {term: i for i, term in enumerate(self.vocabulary)}
        return self.counts[:, [column[term] for term in terms]]


def shown(term: str) -> str:
    """A term as it is written: with no space in a script that has none."""
    left, _, right = term.partition(" ")
    return left + right if UNSPACED.match(left[-1:]) and UNSPACED.match(right) else term


def find_terms(texts: Iterable[str], stop: frozenset[str]) -> Iterator[list[str]]:
    """For each text, its topical words, and each pair of them that stand side by side."""

    @cache
    def topical(piece: str) -> str:
        return word if is_topical(word := fold(piece), stop) else ""

    for text in texts:
        found, before = [], ""
        for piece in pieces(text[:MAX_CHARACTERS]):
            if piece != " ":
                if word := topical(piece):
                    found += [word, f"{before} {word}"] if before else [word]
                before = word
        yield found


def count_matrix(rows: Sequence[Sequence[int] | Ints], width: int) -> Any:
    """Sparse counts, from the term numbers of each text: (texts, width)."""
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
    for i, found in enumerate(find_terms((texts[i] for i in first), stop)):
        if i % 500 == 0:
            progress("Counting the words", i, len(first))
        rows.append(np.array([ids.setdefault(term, len(ids)) for term in found], dtype=np.int32))
    counts = count_matrix(rows, len(ids))
    # A phrase must recur. A word need not: in a small corpus it may be all that names a cluster.
    texts_with = np.bincount(counts.indices, minlength=len(ids))
    kept = np.flatnonzero(texts_with > np.array([" " in term for term in ids]))
    kept = np.sort(kept[np.argsort(-texts_with[kept], kind="stable")[:MAX_TERMS]])
    counts, vocabulary = counts[:, kept], list(ids)
    return Terms(
        tuple(vocabulary[i] for i in kept), counts.data, counts.indices, counts.indptr, text_of
    )
