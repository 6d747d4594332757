"""The first guess, from the codebook alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints
from .features import best_passage

MIN_COSINE = 0.3  # a passage that is further from every theme suggests none


@dataclass(frozen=True, eq=False)
class Hints:
    passages: np.ndarray  # (passages, c) whether each suggests each theme
    hits: np.ndarray  # (n, c) whether a passage of the document does
    nearness: Floats  # (n, c) the cosine of its nearest passage to each theme


def make_hints(
    prototypes: Floats,
    keywords: Sequence[Sequence[str]],
    found: dict[int, np.ndarray],
    passages: Sequence[str],
    vectors: Floats,
    documents: Ints,
    n: int,
) -> Hints:
    """A theme that was `found` has its cluster's passages. Any other has those that lie
    nearest to its prototype. Both have those that hold one of their keywords."""
    cosines = (vectors @ prototypes.T).astype(np.float32)
    suggests = np.zeros(cosines.shape, bool)
    suggests[np.arange(len(cosines)), cosines.argmax(axis=1)] = cosines.max(axis=1) >= MIN_COSINE
    for c, words in enumerate(keywords):
        if c in found:
            suggests[:, c] = found[c]
        if words:
            suggests[:, c] |= _holding(passages, words)
    nearness = best_passage(cosines, documents, n)
    return Hints(suggests, best_passage(suggests, documents, n), nearness)


def _holding(passages: Sequence[str], words: Sequence[str]) -> np.ndarray:
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, words))})(?:e?s)?(?!\w)", re.I)
    return np.array([bool(pattern.search(passage)) for passage in passages], bool)
