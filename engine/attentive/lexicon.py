"""Which words each cluster attends to, and which lie nearest to its centroid."""

from collections import Counter, defaultdict
from functools import lru_cache

import numpy as np

from ..core.arrays import Floats, Ints
from ..text.words import fold, is_topical
from .guided import Ranked

WORDS_KEPT = 15
MAX_WORDS = 30_000  # that are tallied, so that memory does not grow with the corpus
PRIOR_COUNT = 5  # a word's mean cosine is drawn to 0 as if it had been seen in this many more texts


@lru_cache(maxsize=65536)
def _form(piece: str) -> str:
    return word if is_topical(word := fold(piece), frozenset()) else ""


class Lexicon:
    """Tallies over the documents of a corpus."""

    def __init__(self, N: int, stop_words: frozenset[str]) -> None:
        self.stop_words = stop_words
        self.excess: list[dict[str, float]] = [defaultdict(float) for _ in range(N)]
        self.members = np.zeros(N, dtype=np.int64)
        self.row: dict[str, int] = {}
        self.cosines = np.zeros((MAX_WORDS, N), dtype=np.float32)
        self.seen = np.zeros(MAX_WORDS)

    def add(self, text: str, spans: Ints, j: int, attention: Floats, cos_it: Floats) -> None:
        """A document of cluster j, with α_i · α_it and the cosines, each (words, N)."""
        self.members[j] += 1
        places: dict[int, int] = {}
        excess = (attention[:, j] - 1 / len(spans)).tolist()
        for t, (start, end) in enumerate(spans.tolist()):
            if (word := _form(text[start:end])) and word not in self.stop_words:
                self.excess[j][word] += excess[t]
                if word in self.row or len(self.row) < MAX_WORDS:
                    places.setdefault(self.row.setdefault(word, len(self.row)), t)
        self.cosines[list(places)] += cos_it[list(places.values())]
        self.seen[list(places)] += 1
        if len(self.excess[j]) > MAX_WORDS:
            self.excess[j] = defaultdict(float, _best(self.excess[j], MAX_WORDS // 2))

    def attended(self) -> tuple[Ranked, ...]:
        return tuple(
            tuple((word, total / int(n)) for word, total in _best(excess, WORDS_KEPT) if total > 0)
            for excess, n in zip(self.excess, self.members, strict=True)
        )

    def nearest(self) -> tuple[tuple[str, ...], ...]:
        words, rows = list(self.row), slice(len(self.row))
        mean = self.cosines[rows] / (self.seen[rows, None] + PRIOR_COUNT)
        return tuple(
            tuple(words[i] for i in np.argsort(-column, kind="stable")[: WORDS_KEPT if n else 0])
            for column, n in zip(mean.T, self.members, strict=True)
        )


def _best(totals: dict[str, float], count: int) -> list[tuple[str, float]]:
    return list(Counter(totals).most_common(count))
