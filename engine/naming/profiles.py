"""What a person needs to read a cluster: its words, how firm it is, and its telling documents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, cluster_means, unit
from ..core.clustering import Clustering
from .candidates import rank_phrases
from .keywords import descriptions, keywords
from .phrases import Phrases

KEYWORDS = 12
FIRMNESS = ((0.8, "firm"), (0.5, "fairly firm"), (0.0, "loose"))
REPEAT_COSINE = 0.95  # texts this alike say the same thing
MAX_CANDIDATES = 2000


@dataclass(frozen=True)
class Profile:
    cluster: int
    name: str
    size: int
    share: float
    """Of the documents that are not set aside."""
    confidence: float
    keywords: tuple[str, ...]
    comes_back: float | None = None
    """The share of resamples that gave this cluster again, if that was measured."""
    description: str = ""
    """One line: the person's, a language model's, or else a sentence of the texts."""

    @property
    def firmness(self) -> str:
        if self.comes_back is None:
            return "untested"
        return next(word for least, word in FIRMNESS if self.comes_back >= least)


@dataclass(frozen=True)
class Examples:
    """No text is in both lists, or twice in one."""

    typical: tuple[int, ...]
    borderline: tuple[int, ...]
    rivals: tuple[int, ...]
    """For each borderline document, the other cluster that it lies nearest."""


def read_profiles(
    phrases: Phrases, texts: Sequence[str], clustering: Clustering, question: str = ""
) -> list[Profile]:
    """The clusters that have documents, the largest first."""
    rankings = rank_phrases(phrases, clustering.labels, clustering.k, question=question)
    lines = descriptions(phrases, rankings, texts)
    kept, sizes = clustering.labels >= 0, clustering.sizes
    sums = np.bincount(clustering.labels[kept], clustering.confidence[kept], clustering.k)
    shares = sizes / sizes.sum()
    return [
        Profile(
            c,
            clustering.names[c],
            int(sizes[c]),
            shares[c],
            sums[c] / sizes[c],
            keywords(rankings[c], KEYWORDS),
            clustering.firmness.get(c),
            clustering.descriptions.get(c, lines[c]),
        )
        for c in clustering.in_use
    ]


def examples(
    texts: Sequence[str], vectors: Floats, clustering: Clustering, cluster: int, count: int = 4
) -> Examples:
    """Typical documents are sure and near the centre. Borderline ones are the least sure."""
    members = clustering.members(cluster)
    middle = unit(cluster_means(vectors, clustering.labels, clustering.k))
    others = np.array([c for c in clustering.in_use if c != cluster], dtype=int)
    own, sure = vectors[members] @ middle[cluster], clustering.confidence[members]
    most = min(count, (len(members) + 1) // 2) if len(others) else count
    typical = without_repeats(texts, vectors, members[np.argsort(-(1 + own) * sure)], most)
    if not len(others):
        return Examples(typical, (), ())
    doubtful = members[np.lexsort((own, sure.round(2)))]
    borderline = without_repeats(texts, vectors, doubtful, count, typical)
    rivals = others[(vectors[list(borderline)] @ middle[others].T).argmax(axis=1)]
    return Examples(typical, borderline, tuple(rivals.tolist()))


def without_repeats(
    texts: Sequence[str], vectors: Floats, ranked: Ints, count: int, shown: Sequence[int] = ()
) -> tuple[int, ...]:
    """The first documents that repeat neither one another nor those already shown."""
    chosen, seen = list(shown), {texts[i] for i in shown}
    for i in ranked.tolist():
        if len(chosen) == len(shown) + count or len(seen) > MAX_CANDIDATES:
            break
        if texts[i] not in seen and not (vectors[chosen] @ vectors[i] > REPEAT_COSINE).any():
            chosen.append(i)
        seen.add(texts[i])
    return tuple(chosen[len(shown) :])
