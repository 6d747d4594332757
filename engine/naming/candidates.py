"""The phrases that many of a cluster's texts hold, ranked by how well they set it apart."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints
from .phrases import Phrases

MAX_CANDIDATES = 40  # enough for twelve keywords with no lemma twice
FLOOR = 0.03  # of p, added to q: past a point, a rarer word names a cluster no better
# 0 would ask only that a phrase's words are common, and 1 that the phrase itself is. Long texts
# hold many set phrases that are not their topic, so the exponent grows with their length in words.
WORDING = {5: 0.3, 50: 0.8}
ECHO = 0.1  # what is left of the merit of a word of the survey's question
CHANCE = 0.8  # taken off a phrase's count, since two texts can share one by chance
TINY = 5  # in a cluster of so few documents that share no phrase, one text is support enough


@dataclass(frozen=True)
class Candidate:
    """A phrase that could name a cluster."""

    wording: str
    terms: tuple[str, ...]
    kind: int
    language: str
    form: float
    """How well it serves as a heading, from 0 to 1."""


@dataclass(frozen=True, eq=False)
class Ranking:
    """The phrases of one cluster."""

    candidates: list[Candidate]
    """The best first."""
    merits: dict[str, float]
    """Of each term that has support."""
    rows: Ints  # (m,) its distinct texts
    weights: Floats  # (m,)


def merit(inside: Any, outside: Any) -> Any:
    """Return p · log(p / q), from the shares of a cluster's and of other texts that have a word."""
    return inside * np.log((inside + 1e-9) / (outside + FLOOR * inside + 1e-9)).clip(0)


def rank_phrases(phrases: Phrases, labels: Ints, k: int, question: str = "") -> list[Ranking]:
    """Rank the phrases of each of k clusters. A document with a negative label counts nowhere."""
    from scipy.sparse import csr_array

    kept, shape = labels >= 0, (k, len(phrases.documents))
    copies = csr_array((np.ones(kept.sum()), (labels[kept], phrases.text_of[kept])), shape)
    member = copies.sqrt()  # copies of a text count, but less
    sizes, documents = member.sum(axis=1), copies.sum(axis=1)
    term_counts = member @ phrases.has_term.matrix
    phrase_counts = member @ (phrases.has_phrase.matrix > 0)
    form_sums, overall = member @ phrases.has_phrase.matrix, term_counts.sum(axis=0)
    asked = phrases.read([question])[0][0] if question else ()
    echoes = [phrases.term_numbers[term] for term in asked if term in phrases.term_numbers]
    rankings = []
    for c in range(k):
        counts, held, size = _row(term_counts, c), _row(phrase_counts, c), max(sizes[c], 1)
        least = max(2 if documents[c] >= 4 else 1.1, documents[c] ** 0.5 / 2)  # 4 of 60, 10 of 400
        if documents[c] <= TINY and not (held >= least).any():
            least = 1
        terms, ids = np.flatnonzero(counts >= least), np.flatnonzero(held >= least)
        inside = counts[terms] / size
        outside = (overall[terms] - counts[terms] + 0.5) / (sizes.sum() - size + 1)
        merits = np.zeros(len(counts) + 1)  # the last is that of a word of grammar
        merits[terms] = inside if size == sizes.sum() else merit(inside, outside)
        merits[echoes] *= ECHO

        # A phrase sums its terms' merits, each less by how seldom the term stands in this phrase.
        words, forms = phrases.terms[ids], _row(form_sums, c)[ids] / held[ids]
        together = held[ids] - CHANCE * ((words >= 0).sum(axis=1) > 1)
        exponent = np.interp(counts.sum() / size, list(WORDING), list(WORDING.values()))
        shares = together[:, None] / np.maximum(counts[words], 1)
        scores = forms * (merits[words] * shares**exponent).sum(axis=1)
        best = np.argsort(-scores, kind="stable")[:MAX_CANDIDATES]
        span = slice(member.indptr[c], member.indptr[c + 1])
        ranking = Ranking(
            [_candidate(phrases, ids[i], forms[i]) for i in best if scores[i] > 0],
            {phrases.term(term): float(merits[term]) for term in terms.tolist()},
            member.indices[span],
            member.data[span],
        )
        rankings.append(ranking)
    return rankings


def keywords(ranking: Ranking, count: int) -> tuple[str, ...]:
    """Return the best words and phrases, with no lemma twice."""
    return tuple(candidate.wording for candidate in without_overlap(ranking.candidates)[:count])


def without_overlap(candidates: list[Candidate]) -> list[Candidate]:
    """Keep the phrases that share no lemma with an earlier one that is kept."""
    kept: list[Candidate] = []
    used: set[str] = set()
    for candidate in candidates:
        if not (lemmas := {term.split()[-1] for term in candidate.terms}) & used:
            kept.append(candidate)
            used |= lemmas
    return kept


def _candidate(phrases: Phrases, i: int, form: float) -> Candidate:
    terms = tuple(phrases.term(term) for term in phrases.terms[i].tolist() if term >= 0)
    language = phrases.languages[phrases.language_of[i]]
    return Candidate(phrases.wordings[i], terms, int(phrases.kinds[i]), language, float(form))


def _row(matrix: Any, i: int) -> Floats:
    row, span = np.zeros(matrix.shape[1]), slice(matrix.indptr[i], matrix.indptr[i + 1])
    row[matrix.indices[span]] = matrix.data[span]
    return row
