"""What a person needs to read a cluster: its words, how firm it is, and its telling documents."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, cluster_means, unit
from ..core.clustering import Clustering
from ..core.digests import fingerprint
from ..core.wording import shorten_quote
from ..runtime.memo import recall
from .candidates import Ranking, keywords, rank_phrases
from .phrases import Phrases

KEYWORDS = 12
LEVELS_KEPT = 4  # a whole tree, so that a change of level is quick
FIRMNESS = ((0.8, "firm"), (0.5, "fairly firm"), (0.0, "loose"))
REPEAT_COSINE = 0.95  # texts this alike say the same thing
MAX_CANDIDATES = 2000  # read in search of examples that differ
TEXTS_READ = 12  # of each cluster, for its description
MAX_LENGTH = 140  # of a description: one line of a table
OPENING = 1000  # characters of a text in which its description is sought
MIN_TERMS = 3  # a sentence with fewer only repeats the name
SENTENCE_END = re.compile(r"(?<=[^\W\d_]{3}[.!?])\s+|(?<=[。！？])|\s*\n\s*")
LATER = 0.7  # a sentence after the first often leans on it: "Her team won"
NO_PROSE = 0.5  # what is left of a sentence's score for each identifier in it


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
    """Describe the clusters that have documents, the largest first."""

    def read() -> tuple[list[Ranking], list[str]]:
        rankings = rank_phrases(phrases, clustering.labels, clustering.k, question=question)
        return rankings, descriptions(phrases, rankings, texts)

    members = fingerprint((clustering.labels, clustering.k, question))  # a new name changes nothing
    rankings, lines = recall(phrases, "profiles", members, read, keep=LEVELS_KEPT)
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


def telling_rows(phrases: Phrases, ranking: Ranking) -> Ints:
    """Order a cluster's distinct texts: first those that have most of its words, and least else."""
    holds = phrases.has_term.matrix[ranking.rows]
    merits = np.zeros(holds.shape[1])
    merits[[phrases.term_numbers[term] for term in ranking.merits]] = list(ranking.merits.values())
    scores = holds @ np.sqrt(merits) / np.sqrt(np.maximum(holds.sum(axis=1), MIN_TERMS))
    return ranking.rows[np.lexsort((-ranking.weights, -scores.round(9)))]


def descriptions(phrases: Phrases, rankings: Sequence[Ranking], texts: Sequence[str]) -> list[str]:
    """Return for each cluster the line of its texts that has most of its words, and least else."""
    lines = [
        (c, place, line)
        for c, ranking in enumerate(rankings)
        for row in telling_rows(phrases, ranking)[:TEXTS_READ]
        for place, line in enumerate(_lines(texts[phrases.documents[row]]))
    ]
    anywhere = dict(sorted(pair for ranking in rankings for pair in ranking.merits.items()))
    best, read = [(-np.inf, "")] * len(rankings), phrases.read([line for *_, line in lines])
    for (c, place, line), (terms, tags) in zip(lines, read, strict=True):
        merits = rankings[c].merits
        score = sum(merits.get(term, 0) ** 0.5 for term in terms)
        foreign = sum(anywhere.get(term, 0) ** 0.5 for term in terms if not merits.get(term))
        score *= score / (score + foreign + 1e-9) * (LATER if place else 1)
        score *= min(1, len(terms) / MIN_TERMS) / max(len(tags), 10) ** 0.5
        score *= NO_PROSE ** (tags.count("_") + line.endswith("…"))
        if score > best[c][0]:
            best[c] = score, line
    return [line for _, line in best]


def _lines(text: str) -> list[str]:
    """Split a text that does not fit on a line into its first sentences."""
    parts = [text] if len(text) <= MAX_LENGTH else SENTENCE_END.split(text[:OPENING])
    return [shorten_quote(part, MAX_LENGTH) for part in parts if part.strip()]


def examples(
    texts: Sequence[str], vectors: Floats, clustering: Clustering, cluster: int, count: int = 4
) -> Examples:
    """Pick typical documents, which are sure and near the centre, and the least sure ones."""
    members = clustering.members(cluster)
    middle = unit(cluster_means(vectors, clustering.labels, clustering.k))
    others = np.array([c for c in clustering.in_use if c != cluster], dtype=int)
    nearness, sure = vectors[members] @ middle[cluster], clustering.confidence[members]
    most = min(count, (len(members) + 1) // 2) if len(others) else count
    typical = without_repeats(texts, vectors, members[np.argsort(-(1 + nearness) * sure)], most)
    if not len(others):
        return Examples(typical, (), ())
    doubtful = members[np.lexsort((nearness, sure.round(2)))]
    borderline = without_repeats(texts, vectors, doubtful, count, typical)
    rivals = others[(vectors[list(borderline)] @ middle[others].T).argmax(axis=1)]
    return Examples(typical, borderline, tuple(rivals.tolist()))


def without_repeats(
    texts: Sequence[str], vectors: Floats, ranked: Ints, count: int, shown: Sequence[int] = ()
) -> tuple[int, ...]:
    """Return the first documents that repeat neither one another nor those already shown."""
    chosen, seen = list(shown), {texts[i] for i in shown}
    for i in ranked.tolist():
        if len(chosen) == len(shown) + count or len(seen) > MAX_CANDIDATES:
            break
        if texts[i] not in seen and not (vectors[chosen] @ vectors[i] > REPEAT_COSINE).any():
            chosen.append(i)
        seen.add(texts[i])
    return tuple(chosen[len(shown) :])
