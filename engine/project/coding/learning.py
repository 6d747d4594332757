"""From a run and a coding to what the coder makes of every document."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...coding.codebook import key
from ...coding.coder import Coder, fit_coder
from ...coding.features import Features, Featurizer, featurize, fit_featurizer
from ...coding.first_guess import Hints, adapt_prototypes, keyword_matches, make_hints, phrases_of
from ...core.arrays import Floats, Ints, distinct, unit
from ...core.clustering import Tree
from ...core.progress import Progress
from ...core.units import Texts
from ...pipeline.placing import place
from ...runtime.memo import recall
from ...text.cleaning.cleaner import clean
from ..naming import profiles
from ..result import Result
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
    def probabilities(self) -> Floats:
        return self.coder.predict_proba(self.features, self.hints)

    @cached_property
    def held_out_probabilities(self) -> Floats:
        """(n, c), where a decided document has those that the other decisions give it."""
        rows, held_out = self.coder.held_out_proba(
            self.features, self.hints, self.decided, self.given
        )
        probabilities = self.probabilities.copy()
        probabilities[rows] = held_out
        return probabilities

    @cached_property
    def member(self) -> np.ndarray:
        """(n, c). With nothing decided yet, it is the first guess."""
        predicted = self.predict(self.probabilities, self.hints)
        if not len(self.decided):
            return predicted
        return np.where(self.follows[:, None] >= 0, self.given[self.follows], predicted)

    def predict(self, probabilities: Floats, hints: Hints) -> np.ndarray:
        """Return the codes of texts that nobody has decided."""
        predicted = probabilities > self.coder.thresholds if len(self.decided) else hints.hits
        return predicted & ~np.array([code.is_aside for code in self.coding.codes])

    @cached_property
    def confidence(self) -> Floats:
        return np.where(self.follows[:, None] >= 0, np.float32(1), self.probabilities)

    @cached_property
    def themed(self) -> Themed:
        passages = self.hints.passages, self.vectors, self.documents
        return Themed(self.coding, self.coder, self.member, self.confidence, *passages)


def learn_coding(
    clusters: Result, coding: Coding, stored: Coder | None, progress: Progress
) -> Learned:
    """Learn from the reviews. With a coder `stored` for this very coding, no model is needed."""
    space = clusters.run.vectors(progress)
    state = clusters.state, coding.codes, coding.adapts_codebook, stored

    def first_guess() -> tuple[Floats, Hints]:
        matches = _keyword_matches(clusters, coding, clusters)
        prototypes = (
            stored.prototypes if stored else _prototypes(clusters, coding, matches, progress)
        )
        return prototypes, _hints(clusters, coding, prototypes, matches, clusters, space.vectors)

    def learn() -> Learned:
        stored_featurizer = stored.featurizer if stored else None
        featurizer, features = document_features(clusters, progress, stored_featurizer)
        prototypes, hints = recall(space, "hints", state, first_guess, KEPT)
        progress("Learning from your reviews", 0, 1)
        decided, given, is_reviewed = examples = _decisions(clusters, coding)
        coder = stored or fit_coder(featurizer, prototypes, features, hints, *examples)
        follows = _follows(clusters.corpus.texts, decided)
        passages = space.vectors, clusters.units.documents
        return Learned(
            coding, *passages, coder, features, hints, decided, given, is_reviewed, follows
        )

    return recall(space, "learned", (state, clusters.corpus, coding.digest), learn, KEPT)


def code_new_rows(
    clusters: Result, learned: Learned, placed: Result, vectors: Floats, progress: Progress
) -> Themed:
    """Code the rows that were `placed` among the clusters. A known text keeps its codes."""
    coder, coding, documents = learned.coder, learned.coding, placed.units.documents
    features = featurize(coder.featurizer, _cleaned_texts(placed), vectors, documents, progress)
    matches = _keyword_matches(clusters, coding, placed)
    hints = _hints(clusters, coding, coder.prototypes, matches, placed, vectors)
    probabilities = coder.predict_proba(features, hints)
    known = {text: i for i, text in enumerate(clusters.corpus.texts)}
    same = np.array([known.get(text, -1) for text in placed.corpus.texts])
    is_known = same[:, None] >= 0
    member = np.where(is_known, learned.member[same], learned.predict(probabilities, hints))
    confidence = np.where(is_known, learned.confidence[same], probabilities)
    return Themed(coding, coder, member, confidence, hints.passages, vectors, documents)


def document_features(
    result: Result, progress: Progress, stored: Featurizer | None = None
) -> tuple[Featurizer, Features]:
    """Return the features of a run's documents, and what made them."""
    space = result.run.vectors(progress)

    def build() -> tuple[Featurizer, Features]:
        progress("Preparing to learn", 0, 1)
        inputs = _cleaned_texts(result), space.vectors, result.units.documents
        featurizer = stored or fit_featurizer(*inputs)
        return featurizer, featurize(featurizer, *inputs, progress)

    return recall(space, "features", (result.run.key, stored), build, KEPT)


def cluster_passages(tree: Tree, coding: Coding, placed: Tree) -> dict[int, np.ndarray]:
    """Return, for each code that began as a cluster or has its name, the passages placed in it."""
    passages: dict[int, np.ndarray] = {}
    for level in (*range(len(tree.levels)), tree.default):
        codes = np.array([*map(coding.code_from, tree.levels[level].topics), -1])
        used = set(codes[tree.levels[level].in_use].tolist()) - {-1}
        passages |= {c: codes[placed.levels[level].labels] == c for c in used}
    return passages


def _prototypes(
    clusters: Result, coding: Coding, matches: np.ndarray, progress: Progress
) -> Floats:
    """Return the centre of each code's cluster, or else of its name, description and keywords."""
    space, adapt = clusters.run.vectors(progress), coding.adapts_codebook
    passages = cluster_passages(clusters.tree, coding, clusters.tree)
    phrases = {
        c: phrases_of(code, adapt) for c, code in enumerate(coding.codes) if c not in passages
    }
    texts = Texts(dict.fromkeys(phrase for c in phrases for phrase in phrases[c]))
    placed = place(space, texts, clusters.run.encoder, progress) if texts else ()
    vectors = dict(zip(texts, placed, strict=True))
    sums = np.zeros((len(coding.codes), space.vectors.shape[1]), np.float32)
    for c in range(len(sums)):
        members = space.vectors[passages[c]] if c in passages else [vectors[p] for p in phrases[c]]
        sums[c] += np.sum(members, axis=0)
    if not adapt:
        return unit(sums)
    is_described = np.isin(np.arange(len(sums)), list(phrases))
    return adapt_prototypes(unit(sums), is_described, space.vectors, matches)


def _keyword_matches(clusters: Result, coding: Coding, placed: Result) -> np.ndarray:
    """Mark the passages with each code's keywords. Those that its cluster gave it do not count."""
    origin, inherited = clusters.origin, defaultdict[int, set[str]](set)
    for level, clustering in enumerate(origin.tree.levels):
        codes = list(map(coding.code_from, clustering.topics))
        if max(codes) >= 0:
            for profile in profiles(origin.at_level(level)):
                inherited[codes[profile.cluster]].update(profile.keywords)
    added = [[w for w in t.keywords if w not in inherited[c]] for c, t in enumerate(coding.codes)]
    return keyword_matches(added, placed.units.texts, coding.adapts_codebook)


def _hints(
    clusters: Result,
    coding: Coding,
    prototypes: Floats,
    matches: np.ndarray,
    placed: Result,
    vectors: Floats,
) -> Hints:
    """Make the first guess for the rows `placed` among the clusters: the run's, or new ones."""
    passages = cluster_passages(clusters.tree, coding, placed.tree)
    documents, n = placed.units.documents, len(placed.corpus)
    return make_hints(prototypes, matches, passages, vectors, documents, n, coding.adapts_codebook)


def _cleaned_texts(result: Result) -> list[str]:
    """Return whole documents, with their filler and without their clutter."""
    texts = result.corpus.texts
    cleaned = {text: clean(text, result.units.cleaner) for text in dict.fromkeys(texts)}
    return [cleaned[text] for text in texts]


def _decisions(clusters: Result, coding: Coding) -> tuple[Ints, np.ndarray, np.ndarray]:
    """Return the decided documents, their (m, c) codes, and whether each was reviewed whole."""
    in_use, rows = clusters.corpus.rows, np.array(list(coding.decided), np.int64)
    rows = rows[np.isin(rows, in_use)]
    numbers = {name: coding.numbers.get(key(name)) for name in coding.used}
    given = np.zeros((len(rows), len(coding.codes)), bool)
    for i, row in enumerate(rows.tolist()):
        given[i, [c for name in coding.decided[row] if (c := numbers[name]) is not None]] = True
    return np.searchsorted(in_use, rows), given, np.isin(rows, list(coding.reviewed))


def _follows(texts: Texts, decided: Ints) -> Ints:
    text_of, latest = distinct(texts)[1], np.full(len(texts), -1)
    np.maximum.at(latest, text_of[decided], np.arange(len(decided)))
    follows = latest[text_of]
    follows[decided] = np.arange(len(decided))
    return follows
