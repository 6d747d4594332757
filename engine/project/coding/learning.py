"""From a run and a coding to what the coder makes of every document."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...coding.codebook import key
from ...coding.coder import Coder, learn
from ...coding.features import Features, Featurizer, featurize, fit_featurizer
from ...coding.hints import Hints
from ...core.arrays import Floats, Ints, distinct
from ...core.progress import Progress
from ...core.texts import Texts
from ...core.units import Units
from ...corpus.corpus import Corpus
from ...runtime.memo import recall
from ...text.cleaning.cleaner import clean
from ..result import Result
from .guessing import hints_for, prototypes_for
from .reviews import Coding
from .themed import Themed

KEPT = 2  # the present state and the one before it, so that Undo is instant


@dataclass(frozen=True, eq=False)
class Learned:
    coding: Coding
    vectors: Floats  # (passages, d)
    documents: Ints  # (passages,)
    coder: Coder
    features: Features
    hints: Hints
    decided: Ints  # (m,) documents, in the order of the decisions
    given: np.ndarray  # (m, c) their codes
    is_reviewed: np.ndarray  # (m,) whether each was judged whole
    follows: Ints  # (n,) for each document, the decision on it or on a copy of it, or else -1

    @cached_property
    def chances(self) -> Floats:
        return self.coder.chances(self.features, self.hints)

    @cached_property
    def member(self) -> np.ndarray:
        """(n, c). With nothing decided yet, it is the first guess."""
        guessed = self.guess(self.chances, self.hints)
        if not len(self.decided):
            return guessed
        return np.where(self.follows[:, None] >= 0, self.given[self.follows], guessed)

    def guess(self, chances: Floats, hints: Hints) -> np.ndarray:
        """Return the codes of texts that nobody has decided."""
        guessed = chances > self.coder.thresholds if len(self.decided) else hints.hits
        return guessed & ~np.array([code.is_aside for code in self.coding.codes])

    @cached_property
    def confidence(self) -> Floats:
        return np.where(self.follows[:, None] >= 0, np.float32(1), self.chances)

    @cached_property
    def themed(self) -> Themed:
        passages = self.hints.passages, self.vectors, self.documents
        return Themed(self.coding, self.coder, self.member, self.confidence, *passages)


def learn_coding(found: Result, coding: Coding, coder: Coder | None, progress: Progress) -> Learned:
    """With a `coder` that was stored for this very coding, no model is needed."""
    space = found.run.vectors(progress)
    state = found.state, coding.codes, coder

    def first_guess() -> tuple[Floats, Hints]:
        prototypes = coder.prototypes if coder else prototypes_for(found, coding, progress)
        n = len(found.corpus)
        return prototypes, hints_for(
            found, coding, prototypes, found.tree, found.units, space.vectors, n
        )

    def work() -> Learned:
        featurizer, features = described(found, progress, coder.featurizer if coder else None)
        prototypes, hints = recall(space, "hints", state, first_guess, KEPT)
        progress("Learning from your reviews", 0, 1)
        decided, given, is_reviewed = _decisions(found.corpus, coding)
        own = coder or learn(featurizer, prototypes, features, hints, decided, given, is_reviewed)
        follows = _follows(found.corpus.texts, decided)
        passages = space.vectors, found.units.documents
        return Learned(
            coding, *passages, own, features, hints, decided, given, is_reviewed, follows
        )

    return recall(space, "learned", (state, found.corpus, coding.digest), work, KEPT)


def described(
    result: Result, progress: Progress, featurizer: Featurizer | None = None
) -> tuple[Featurizer, Features]:
    """The features of a run's documents."""
    space, units = result.run.vectors(progress), result.units

    def work() -> tuple[Featurizer, Features]:
        progress("Preparing to learn", 0, 1)
        parts = readable(result.corpus, units), space.vectors, units.documents
        own = featurizer or fit_featurizer(*parts)
        return own, featurize(own, *parts, progress)

    return recall(space, "features", (result.run.key, featurizer), work, KEPT)


def readable(corpus: Corpus, units: Units) -> list[str]:
    """Whole documents, with their filler and without their clutter."""
    cleaned = {text: clean(text, units.cleaner) for text in dict.fromkeys(corpus.texts)}
    return [cleaned[text] for text in corpus.texts]


def _decisions(corpus: Corpus, coding: Coding) -> tuple[Ints, np.ndarray, np.ndarray]:
    rows = np.array(list(coding.decided), np.int64)
    rows = rows[np.isin(rows, corpus.rows)]
    numbers = {name: coding.numbers.get(key(name)) for name in coding.used}
    given = np.zeros((len(rows), len(coding.codes)), bool)
    for i, row in enumerate(rows.tolist()):
        given[i, [c for name in coding.decided[row] if (c := numbers[name]) is not None]] = True
    return np.searchsorted(corpus.rows, rows), given, np.isin(rows, list(coding.reviewed))


def _follows(texts: Texts, decided: Ints) -> Ints:
    text_of, latest = distinct(texts)[1], np.full(len(texts), -1)
    np.maximum.at(latest, text_of[decided], np.arange(len(decided)))
    follows = latest[text_of]
    follows[decided] = np.arange(len(decided))
    return follows
