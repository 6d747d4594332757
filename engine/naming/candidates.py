"""The phrases that many of a cluster's texts support, ranked by how well they set it apart."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints
from .phrases import Phrases

MAX_CANDIDATES = 40
RIVALS = 0.15  # how much the clusters that share a word count, beside all other texts
FLOOR = 0.03  # of p, added to q: past a point, a rarer word names a cluster no better
# 0 would ask only that a phrase's words are common, and 1 that the phrase itself is. Long texts
# hold many set phrases that are not their topic, so the exponent grows with their length in words.
WORDING = {5: 0.3, 50: 0.8}
PARTIAL = 0.3  # how hard "water bill" is marked down where most bills are for something else
FEW = 0.25  # and harder, if a smaller share than this is for water
NARROW = 1.0  # how hard a parent's name is marked down for belonging to one child
THIRD_WORD = 0.85
ECHO = 0.1  # what is left of the merit of a word of the survey's question
CHANCE = 0.8  # taken off a phrase's count, since two texts can share one by chance
TINY = 5  # in a cluster of so few documents that share no phrase, one text is support enough


@dataclass(frozen=True)
class Candidate:
    wording: str
    kind: int
    language: str
    senses: frozenset[int]
    score: float
    breadth: float
    """1 if a parent's children all have it alike. If only one has it, that child's share."""

    @property
    def stems(self) -> frozenset[int]:
        return frozenset(sense // 2 for sense in self.senses)


@dataclass(frozen=True, eq=False)
class Ranking:
    """Of one cluster."""

    candidates: list[Candidate]
    """The best first."""
    merits: dict[int, float]
    """Of each sense that has support."""
    best_f1: float
    """How well the best single word finds the cluster's texts among all."""
    length: float
    """The mean number of senses in its texts."""
    rows: Ints  # (m,) its distinct texts
    weights: Floats  # (m,)


def least_support(documents: float) -> float:
    """How many texts of a cluster must hold a phrase: 2 of 16, 4 of 60, 10 of 400."""
    return max(2 if documents >= 4 else 1.1, documents**0.5 / 2)


def rank_phrases(
    phrases: Phrases, labels: Ints, k: int, finer: Ints | None = None, question: str = ""
) -> list[Ranking]:
    """A ranking for each of k clusters. A document with a negative label counts nowhere.

    A word's merit is p · log(p / q), where p is the share of the cluster's texts that have it and
    q that of the others. With the labels of a `finer` level, a phrase must also be spread over a
    cluster's children. Words of the survey's `question` count little.
    """
    member = members(phrases, labels, k)
    sizes, documents = member.sum(axis=1), member.power(2).sum(axis=1).round()
    inside = member @ phrases.has_sense.matrix
    worded = member @ phrases.has_phrase.matrix
    holding = member @ (phrases.has_phrase.matrix > 0)
    spread = None if finer is None else _spread(phrases, labels, finer, k)
    asked = list(phrases.read([question])[0][0]) if question else []
    overall = inside.sum(axis=0)
    crowding = (1 / np.maximum(sizes, 1)) @ inside.power(2)
    found = []
    for c in range(k):
        here, held, size = _row(inside, c), _row(holding, c), max(sizes[c], 1)
        least = least_support(documents[c])
        if documents[c] <= TINY and not (held >= least).any():
            least = 1
        senses, ids = np.flatnonzero(here >= least), np.flatnonzero(held >= least)
        count, elsewhere = here[senses], overall[senses] - here[senses]
        p = count / size
        q = (elsewhere + 0.5) / (sizes.sum() - size + 1)
        q += RIVALS * ((crowding[senses] - count * p) / (elsewhere + 1) - q).clip(0)
        merit = np.zeros(len(here) + 1)  # the last is that of a word of grammar
        merit[senses] = p if size == sizes.sum() else p * np.log(p / (q + FLOOR * p)).clip(0)
        merit[asked] *= ECHO

        length = float(here.sum() / size)
        exponent = np.interp(length, list(WORDING), list(WORDING.values()))
        scores = _phrase_merits(phrases, ids, held[ids], here, merit, exponent)
        breadth = np.ones(len(ids)) if spread is None else _row(spread, c)[ids] * size / held[ids]
        scores *= _row(worded, c)[ids] / held[ids] * breadth**NARROW
        best = [i for i in np.argsort(-scores, kind="stable")[:MAX_CANDIDATES] if scores[i] > 0]
        span = slice(member.indptr[c], member.indptr[c + 1])
        ranking = Ranking(
            [_candidate(phrases, ids[i], scores[i], breadth[i]) for i in best],
            dict(zip(senses.tolist(), merit[senses].tolist(), strict=True)),
            float((2 * count / (size + overall[senses])).max(initial=0)),
            length,
            member.indices[span],
            member.data[span],
        )
        found.append(ranking)
    return found


def members(phrases: Phrases, labels: Ints, k: int) -> Any:
    """The weight of each distinct text in each cluster. Copies count, but less: (k, texts)."""
    from scipy.sparse import csr_array

    kept, shape = labels >= 0, (k, phrases.has_sense.matrix.shape[0])
    return csr_array((np.ones(kept.sum()), (labels[kept], phrases.text_of[kept])), shape).sqrt()


def _phrase_merits(
    phrases: Phrases, ids: Ints, held: Floats, here: Floats, merit: Floats, exponent: float
) -> Floats:
    """The sum of its words' merits, each less by how seldom the word stands in this phrase."""
    words = phrases.senses[ids]
    counts = np.maximum(here[words], 1)
    length = (words >= 0).sum(axis=1)
    shares = (held - CHANCE * (length > 1))[:, None] / counts
    total = (merit[words] * shares**exponent).sum(axis=1)
    narrows = (words >= 0) & ~np.isin(words, list(phrases.vague))
    commonest = np.take_along_axis(counts, merit[words].argmax(axis=1)[:, None], axis=1)
    true_of = np.where(narrows, counts / commonest, 1).min(axis=1).clip(max=1)
    total *= true_of**PARTIAL * np.minimum(1, true_of / FEW)
    return total * THIRD_WORD ** (length - 2).clip(0)


def _candidate(phrases: Phrases, i: int, score: float, breadth: float) -> Candidate:
    senses = frozenset(phrases.senses[i].tolist()) - {-1}
    kind, language = int(phrases.kinds[i]), phrases.languages[phrases.language_of[i]]
    return Candidate(phrases.wordings[i], kind, language, senses, float(score), float(breadth))


def _spread(phrases: Phrases, labels: Ints, finer: Ints, k: int) -> Any:
    """The squared mean root of a phrase's share of each child: (k, phrases)."""
    from scipy.sparse import csr_array

    kept = (labels >= 0) & (finer >= 0)
    parents = np.zeros(finer.max() + 1, dtype=np.int64)
    parents[finer[kept]] = labels[kept]
    children = members(phrases, finer, len(parents))
    sizes = children.sum(axis=1)
    weights = np.sqrt(sizes) / np.maximum(np.bincount(parents, sizes), 1)[parents]
    up = csr_array((weights, (parents, np.arange(len(parents)))), (k, len(parents)))
    return (up @ (children @ (phrases.has_phrase.matrix > 0)).sqrt()).power(2)


def _row(matrix: Any, i: int) -> Floats:
    row, span = np.zeros(matrix.shape[1]), slice(matrix.indptr[i], matrix.indptr[i + 1])
    row[matrix.indices[span]] = matrix.data[span]
    return row
