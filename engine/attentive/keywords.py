"""The seeds' keywords as arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, unit
from ..text.segment import word_spans
from ..text.words import fold
from .inputs import Document
from .seeds import Seed


@dataclass(frozen=True, eq=False)
class KeywordVectors:
    vectors: Floats  # (keywords, width) the mean of each one's known words, or zeros
    owner: Floats  # (keywords, N) its seed, one-hot

    @property
    def known(self) -> np.ndarray:
        return np.asarray(self.vectors.any(axis=1))

    @property
    def directions(self) -> Floats:
        """Of each seed: (N, width)."""
        return unit(self.owner.T @ unit(self.vectors))


def keyword_vectors(seeds: Sequence[Seed], words: Iterable[Floats]) -> KeywordVectors:
    """From the word vectors of each keyword, (words, width), in the seeds' order."""
    means = [each.sum(axis=0) / max(1, int(each.any(axis=1).sum())) for each in words]
    owner = np.repeat(np.eye(len(seeds)), [len(seed.keywords) for seed in seeds], axis=0)
    return KeywordVectors(np.array(means), owner)


def occurrences(
    keywords: Sequence[str], texts: Sequence[str], documents: Sequence[Document]
) -> np.ndarray:
    """Whether each document has each keyword, as whole words in any case: (n, keywords)."""

    def spaced(text: str, spans: Ints) -> str:
        return f" {' '.join(fold(text[start:end]) for start, end in spans.tolist())} "

    wanted = [spaced(keyword, word_spans(keyword, len(keyword))[0]) for keyword in keywords]
    read = (spaced(text, doc.spans) for text, doc in zip(texts, documents, strict=True))
    return np.array([[keyword in text for keyword in wanted] for text in read])
