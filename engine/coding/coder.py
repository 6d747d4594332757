"""Scores by ridge regression, made into chances, and cut at a threshold for each theme."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, sample_rows
from .calibration import Calibration, best_f1, calibrate, chances, covariates
from .features import BLOCK, Features, Featurizer, best_passage
from .hints import Hints
from .ridge import Ridge, Scores

MAX_EXAMPLES = 4000  # the one square matrix is of examples, and has no more rows than this
PRIOR_COUNT = 20  # reviews that it takes for a theme's own base rate to count as much as the mean
MIN_REVIEWED = 20
MIN_THRESHOLD = 0.05
LIT = 1.5  # standard deviations above the usual passage


@dataclass(frozen=True, eq=False)
class Coder:
    """All that was learned about c themes."""

    featurizer: Featurizer
    prototypes: Floats  # (c, d)
    nearness_mean: Floats  # (c,)
    nearness_spread: Floats  # (c,)
    rates: Floats  # (c,)
    weights: Floats  # (a + g, c)
    calibration: Calibration
    thresholds: Floats  # (c,)
    gain: float
    """The micro F1 that the examples add to that of half of them."""

    def covariates(
        self, features: Features, hints: Hints, rows: Ints | slice, held_out: Scores | None = None
    ) -> Floats:
        own = features.at(rows)
        vectors, owners = own.own_passages()
        scores, passages = held_out or (own.times(self.weights), self._passage_scores(vectors))
        best = best_passage(_standard(passages, self._usual_scores) - 1, owners, len(own))
        nearness = (hints.nearness[rows] - self.nearness_mean) / self.nearness_spread
        return covariates(scores, best, self.rates, hints.hits[rows], nearness, own.passages)

    def chances(self, features: Features, hints: Hints) -> Floats:
        """(n, c). A document has the themes whose chance passes their threshold."""
        blocks = (slice(start, start + BLOCK) for start in range(0, len(features), BLOCK))
        found = (self.covariates(features, hints, rows) for rows in blocks)
        return np.concatenate([chances(x, self.calibration.coefficients) for x in found])

    def relevance(self, vectors: Floats) -> Floats:
        """How much each passage speaks of each theme, in standard deviations: (passages, c)."""
        learned = _standard(self._passage_scores(vectors), self._usual_scores)
        usual = self.featurizer.anchors @ self.prototypes.T
        return (2 * learned + _standard(vectors @ self.prototypes.T, usual)) / 3

    def _passage_scores(self, vectors: Floats) -> Floats:
        """As if each passage were a document, by its meaning alone."""
        return self.featurizer.closeness(vectors) @ self.weights[: len(self.featurizer.anchors)]

    @cached_property
    def _usual_scores(self) -> Floats:
        return self._passage_scores(self.featurizer.anchors)


def learn(
    featurizer: Featurizer,
    prototypes: Floats,
    features: Features,
    hints: Hints,
    rows: Ints,
    given: np.ndarray,
    is_reviewed: np.ndarray,
) -> Coder:
    """From the (m, c) codes of some rows. Only those that were reviewed whole calibrate."""
    kept = _examples(given)
    rows, given, is_reviewed = rows[kept], given[kept], is_reviewed[kept]
    mean = (given.sum() + 1) / (given.size + PRIOR_COUNT)
    rates = (given.sum(axis=0) + PRIOR_COUNT * mean) / (len(rows) + PRIOR_COUNT)
    ridge = Ridge(featurizer, features.at(rows), given - rates)
    coder = Coder(
        featurizer=featurizer,
        prototypes=prototypes,
        nearness_mean=hints.nearness.mean(axis=0),
        nearness_spread=hints.nearness.std(axis=0) + 1e-6,
        rates=rates,
        weights=ridge.weights(),
        calibration=Calibration(np.empty(0), np.empty(0)),
        thresholds=rates,
        gain=0.0,
    )

    def calibrated(held_out: Scores) -> tuple[Calibration, float]:
        x = coder.covariates(features, hints, rows, held_out)[is_reviewed]
        found = calibrate(x, given[is_reviewed])
        p = chances(x, found.coefficients).reshape(-1, 1)
        return found, float(best_f1(p)[0]) if len(p) else 0.0

    calibration, f1 = calibrated(ridge.leaving_one_out())
    if is_reviewed.sum() >= MIN_REVIEWED:
        coder = replace(coder, gain=f1 - calibrated(ridge.from_other_half())[1])
    x = coder.covariates(features, hints, sample_rows(len(features), BLOCK, 0))
    thresholds = _thresholds(chances(x, calibration.coefficients))
    return replace(coder, calibration=calibration, thresholds=thresholds)


def lit_passages(
    relevance: Floats, suggests: np.ndarray, documents: Ints, member: np.ndarray
) -> np.ndarray:
    """Which of its document's themes each passage shows: (passages, c).

    A theme lights its best passage, and any other that speaks more of it than of the rest.
    """
    score = np.where(member[documents], relevance + 2 * LIT * suggests, -np.inf)
    is_best = score == best_passage(score, documents, len(member))[documents]
    is_own = (score == score.max(axis=1, keepdims=True)) & (suggests | (relevance >= LIT))
    return member[documents] & (is_best | is_own)


def _examples(given: np.ndarray) -> Ints:
    """All, or else a random sample with a few rows of every theme."""
    if len(given) <= MAX_EXAMPLES:
        return np.arange(len(given))
    few = np.flatnonzero((given & (given.cumsum(axis=0) <= 3)).any(axis=1))
    return np.union1d(few, sample_rows(len(given), MAX_EXAMPLES - len(few), 0))


def _standard(scores: Floats, usual: Floats) -> Floats:
    return (scores - usual.mean(axis=0)) / (usual.std(axis=0) + 1e-6)


def _thresholds(p: Floats) -> Floats:
    """Halfway between the best for all codes together, and the best for each theme alone."""
    return np.maximum(MIN_THRESHOLD, (best_f1(p.reshape(-1, 1)) + best_f1(p)) / 4)
