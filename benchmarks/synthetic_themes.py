"""A made-up corpus of any size, with passage vectors and codes, for which no model is needed."""

from dataclasses import dataclass

import numpy as np

from engine.coding.coder import Coder, fit_coder
from engine.coding.features import Features, Featurizer, featurize, fit_featurizer
from engine.coding.first_guess import Hints, make_hints
from engine.core.arrays import Floats, Ints, unit

DIMENSIONS, WORDS, WORDS_PER_PASSAGE = 128, 20_000, 10
NOISE, MISSED = 0.16, 0.15  # of a passage's vector, and the share of passages that are not coded


@dataclass(frozen=True, eq=False)
class World:
    vectors: Floats  # (passages, d)
    documents: Ints  # (passages,)
    codes: np.ndarray  # (n, themes)
    prototypes: Floats  # (themes, d)
    featurizer: Featurizer
    features: Features
    hints: Hints

    def learn(self, rows: Ints) -> Coder:
        known = self.featurizer, self.prototypes, self.features, self.hints
        return fit_coder(*known, rows, self.codes[rows], np.ones(len(rows), bool))


def make_world(n: int, themes: int = 40) -> World:
    """A document has one to five passages. Themes and words follow Zipf's law."""
    random = np.random.default_rng(0)

    def zipf(count: int, shape: tuple[int, ...]) -> Ints:
        weights = 1 / np.arange(1, count + 1)
        return random.choice(count, shape, p=weights / weights.sum())

    def near(centres: Floats) -> Floats:
        return unit(centres + NOISE * random.standard_normal(centres.shape, np.float32))

    documents = np.repeat(np.arange(n), random.integers(1, 6, n))
    centres = unit(random.standard_normal((themes, DIMENSIONS), np.float32))
    theme, codes = zipf(themes, documents.shape), np.zeros((n, themes), bool)
    is_coded = random.random(len(theme)) > MISSED
    codes[documents[is_coded], theme[is_coded]] = True
    words = ["".join(map(chr, word)) for word in random.integers(97, 123, (WORDS, 6))]
    drawn = zipf(WORDS, (len(theme), WORDS_PER_PASSAGE))
    passages = [" ".join(words[i] for i in numbers) for numbers in drawn]
    edges = np.searchsorted(documents, np.arange(n + 1))
    texts = [". ".join(passages[edges[i] : edges[i + 1]]) for i in range(n)]
    vectors, prototypes = near(centres[theme]), near(centres)
    featurizer = fit_featurizer(texts, vectors, documents)
    features = featurize(featurizer, texts, vectors, documents)
    hints = make_hints(
        prototypes, np.zeros((len(vectors), themes), bool), {}, vectors, documents, n
    )
    return World(vectors, documents, codes, prototypes, featurizer, features, hints)
