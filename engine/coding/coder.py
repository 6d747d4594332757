"""The coder: scores by ridge regression, calibrated, and cut at a threshold for each code."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, sample_rows
from .calibration import Calibration, best_f1, calibrate, logistic, stack_covariates
from .features import BLOCK, Features, Featurizer, best_passage
from .first_guess import Hints

RIDGE = 1.0  # each half of the features has rows of length about 1
MAX_EXAMPLES = 4000  # the one square matrix is of examples, and takes 128 MB at this size
PRIOR_COUNT = 20  # reviews that it takes for a code's base rate to count as much as the mean
MIN_REVIEWED = 20  # with fewer, the calibration is still mostly its prior
MIN_THRESHOLD = 0.05  # or a code that nothing predicts would go to nearly every text
HIGHLIGHT_Z = 1.5  # standard deviations above the usual passage: about one passage in fifteen
HINT_WEIGHT = 2 * HIGHLIGHT_Z  # so that a keyword's passage nearly always wins the highlight

Scores = tuple[Floats, Floats]
"""Of m texts, (m, c), and of their passages, (passages, c)."""


class Ridge:
    """Kernel ridge regression on the coded texts, and the scores that each gets from the others."""

    def __init__(self, featurizer: Featurizer, examples: Features, targets: Floats) -> None:
        self.examples, self.targets = examples, targets  # (m, c)
        self.kernel = examples.kernel(examples) + RIDGE * np.eye(len(examples))
        self.inverse = np.linalg.inv(self.kernel)
        self.dual_coef = self.inverse @ targets
        vectors, self.owners = examples.passage_vectors()
        self.closeness = featurizer.closeness(vectors)  # (passages, a)

    def weights(self) -> Floats:
        """Return the primal weights, (a + g, c), so that the corpus needs no kernel."""
        return self.examples.combine(self.dual_coef)

    def leave_one_out(self) -> Scores:
        """Score each example without it: `dual_coef` then loses inverse[i] times its residual."""
        residuals = self.dual_coef / np.diag(self.inverse)[:, None]
        influence = (self.inverse @ self.examples.meaning).astype(np.float32)  # (m, a)
        leverage = np.einsum("pa,pa->p", self.closeness, influence[self.owners])
        passages = self.closeness @ (self.examples.meaning.T @ self.dual_coef).astype(np.float32)
        return self.targets - residuals, passages - leverage[:, None] * residuals[self.owners]

    def two_fold(self) -> Scores:
        """Score the even examples by the odd ones alone, and the reverse."""
        scores = np.empty_like(self.targets)
        passages = np.empty((len(self.owners), scores.shape[1]))
        for parity in (0, 1):
            test, train = slice(parity, None, 2), slice(1 - parity, None, 2)
            dual_coef = np.linalg.solve(self.kernel[train, train], self.targets[train])
            scores[test], tested = self.kernel[test, train] @ dual_coef, self.owners % 2 == parity
            passages[tested] = self.closeness[tested] @ (self.examples.meaning[train].T @ dual_coef)
        return scores, passages


@dataclass(frozen=True, eq=False)
class Coder:
    """All that was learned about c codes."""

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
        """Return the calibration's input for these rows, from their `held_out` scores if given."""
        subset = features.at(rows)
        vectors, owners = subset.passage_vectors()
        scores, passages = held_out or (subset.times(self.weights), self._passage_scores(vectors))
        best = best_passage(_standardize(passages, self._usual_scores) - 1, owners, len(subset))
        nearness = (hints.nearness[rows] - self.nearness_mean) / self.nearness_spread
        hits = hints.hits[rows]
        return stack_covariates(scores, best, self.rates, hits, nearness, subset.passages)

    def predict_proba(self, features: Features, hints: Hints) -> Floats:
        """Return (n, c). A document has the codes whose probability passes their threshold."""
        blocks = (slice(start, start + BLOCK) for start in range(0, len(features), BLOCK))
        covariates = (self.covariates(features, hints, rows) for rows in blocks)
        return np.concatenate([logistic(x, self.calibration.coefficients) for x in covariates])

    def held_out_proba(
        self, features: Features, hints: Hints, rows: Ints, y: np.ndarray
    ) -> tuple[Ints, Floats]:
        """Return the rows that `fit_coder` learned from, and their probabilities had it not."""
        kept = _training_examples(y)
        ridge = Ridge(self.featurizer, features.at(rows[kept]), y[kept] - self.rates)
        x = self.covariates(features, hints, rows[kept], ridge.leave_one_out())
        return rows[kept], logistic(x, self.calibration.coefficients)

    def relevance(self, vectors: Floats) -> Floats:
        """Return how much each passage speaks of each code, in standard deviations."""
        learned = _standardize(self._passage_scores(vectors), self._usual_scores)
        prototypes = self.prototypes.T
        guessed = _standardize(vectors @ prototypes, self.featurizer.anchors @ prototypes)
        return (2 * learned + guessed) / 3

    def _passage_scores(self, vectors: Floats) -> Floats:
        """Score each passage as if it were a document, by its meaning alone."""
        return self.featurizer.closeness(vectors) @ self.weights[: len(self.featurizer.anchors)]

    @cached_property
    def _usual_scores(self) -> Floats:
        return self._passage_scores(self.featurizer.anchors)


def fit_coder(
    featurizer: Featurizer,
    prototypes: Floats,
    features: Features,
    hints: Hints,
    rows: Ints,
    y: np.ndarray,
    is_reviewed: np.ndarray,
) -> Coder:
    """Learn from the (m, c) codes of some rows. Only those that were reviewed whole calibrate."""
    kept = _training_examples(y)
    rows, y, is_reviewed = rows[kept], y[kept], is_reviewed[kept]
    mean = (y.sum() + 1) / (y.size + PRIOR_COUNT)
    rates = (y.sum(axis=0) + PRIOR_COUNT * mean) / (len(rows) + PRIOR_COUNT)
    ridge = Ridge(featurizer, features.at(rows), y - rates)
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

    def calibrate_on(held_out: Scores) -> tuple[Calibration, float]:
        x = coder.covariates(features, hints, rows, held_out)[is_reviewed]
        calibration = calibrate(x, y[is_reviewed])
        p = logistic(x, calibration.coefficients).reshape(-1, 1)
        return calibration, float(best_f1(p)[0]) if len(p) else 0.0

    calibration, f1 = calibrate_on(ridge.leave_one_out())
    if is_reviewed.sum() >= MIN_REVIEWED:
        coder = replace(coder, gain=f1 - calibrate_on(ridge.two_fold())[1])
    x = coder.covariates(features, hints, sample_rows(len(features), BLOCK, 0))
    thresholds = _thresholds(logistic(x, calibration.coefficients))
    return replace(coder, calibration=calibration, thresholds=thresholds)


def lit_passages(
    relevance: Floats, suggests: np.ndarray, documents: Ints, member: np.ndarray
) -> np.ndarray:
    """Return which of its document's codes each passage shows: (passages, c).

    A code lights its best passage, and any other that speaks more of it than of the rest.
    """
    score = np.where(member[documents], relevance + HINT_WEIGHT * suggests, -np.inf)
    is_best_passage = score == best_passage(score, documents, len(member))[documents]
    is_best_code = score == score.max(axis=1, keepdims=True)
    is_relevant = suggests | (relevance >= HIGHLIGHT_Z)
    return member[documents] & (is_best_passage | (is_best_code & is_relevant))


def _training_examples(y: np.ndarray) -> Ints:
    """Return all the examples, or else a random sample with a few of every code."""
    if len(y) <= MAX_EXAMPLES:
        return np.arange(len(y))
    first_few = np.flatnonzero((y & (y.cumsum(axis=0) <= 3)).any(axis=1))
    return np.union1d(first_few, sample_rows(len(y), MAX_EXAMPLES - len(first_few), 0))


def _standardize(scores: Floats, usual: Floats) -> Floats:
    return (scores - usual.mean(axis=0)) / (usual.std(axis=0) + 1e-6)


def _thresholds(p: Floats) -> Floats:
    """Go halfway between the best threshold for all codes together and that for each alone."""
    return np.maximum(MIN_THRESHOLD, (best_f1(p.reshape(-1, 1)) + best_f1(p)) / 4)
