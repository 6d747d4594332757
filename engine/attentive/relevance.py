"""Whether a text has anything to do with the seeds. p_kj cannot say: it only compares them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Floats, Ints, unit
from ..core.neighbours import nearest
from .inputs import Document, centre_of, document_means, known_mean
from .start import KeywordVectors

# Scores are in standard deviations above chance.
RELATED, CLEAR, CERTAIN = 1.0, 2.0, 4.0
LIKE_ENOUGH = 0.75  # of a typical text's likeness
TYPICAL_QUANTILE = 0.75  # high, so that it holds where much of a corpus suits no seed
MIN_TYPICAL = 0.05  # it is a divisor, so it stays clear of 0
MAX_SPREAD = 0.25  # of the cosines to common words; more means that they are few and on one topic
NEIGHBOURS, TEXTS_PER_NEIGHBOUR = 16, 16  # fewer in a small corpus, to stay within a topic


@dataclass(frozen=True, eq=False)
class Relevance:
    """All that judging a text needs, from the keywords and the m texts that trained."""

    centre: Floats  # (width,) of the texts
    keywords: Floats  # (keywords, width) unit rows, with zeros for an unknown one
    owner: Ints  # (keywords,) the seed of each
    common: Floats  # (words, width) the corpus's common words, which stand for chance
    x: Floats  # (m, d_model) the texts' directions
    z: Floats  # (m, N) their `scores`
    likeness: Floats  # (m,) of each one's neighbourhood to a seed's clearest texts; 1 is typical
    bars: Floats  # (N,) the score above which a seed that training left empty takes a text

    def scores(self, means: Floats) -> Floats:
        """Score each text's mean word vector (n, width) for its nearness to each seed: (n, N).

        That is half its cosine to the seed's nearest keyword and half that to their mean, over
        the spread of its cosines to common words. So 0 is chance, whatever the word vectors.
        """
        x = unit(means - self.centre) * means.any(axis=1, keepdims=True)
        seeds = (self.keywords[self.owner == j] for j in range(len(self.bars)))
        cosines = [((x @ w.T).max(axis=1) + x @ unit(w.sum(axis=0))) / 2 for w in seeds]
        spread = np.sqrt(np.mean((x @ self.common.T) ** 2, axis=1, keepdims=True))
        return np.stack(cosines, axis=1) / spread.clip(1e-6, MAX_SPREAD)

    def judge(self, z: Floats, x: Floats, labels: Ints) -> tuple[Floats, np.ndarray]:
        """Return how well each text fits its cluster's seed, from 0 to 1, and if it fits any.

        A text fits if it and its neighbours are near a seed's keywords, or like texts that are.
        The second finds a match report that never says "game". One that is very near the
        keywords needs no neighbours.
        """
        neighbours, assigned = _neighbours(x, self.x), (np.arange(len(z)), labels)
        related, likeness = (
            (z + self.z[neighbours].mean(axis=1)) / 2,
            self.likeness[neighbours].mean(axis=1),
        )
        alone = (z - CLEAR) / (CERTAIN - CLEAR)
        fit = np.maximum(
            likeness.clip(0, 1) * (1 + related[assigned].clip(0, 1)) / 2, alone[assigned].clip(0, 1)
        )
        return fit, ((related >= RELATED) | (alone > 0)).any(axis=1) | (likeness >= LIKE_ENOUGH)


def fit_relevance(
    documents: Sequence[Document],
    seeds: KeywordVectors,
    words: Iterable[Floats],
    directions: Floats | None,
) -> Relevance:
    """Fit on the training texts. `words` are the common words; see `centre_of` for the rest."""
    means, x = np.array([document.mean for document in documents]), document_means(documents)
    centre = centre_of(means[means.any(axis=1)], directions).astype(np.float32)
    keywords, owner = seeds.vectors, seeds.owner.argmax(axis=1)
    common = unit(np.array([*map(known_mean, words), *keywords]))
    common = common[common.any(axis=1)]
    shared = common.mean(axis=0)  # by any word that is read alone
    w = unit(unit(keywords) - shared) * keywords.any(axis=1, keepdims=True)
    N, empty = int(owner.max()) + 1, np.empty(0)
    unfitted = Relevance(centre, w, owner, unit(common - shared), x, empty, empty, np.zeros(N))
    z, neighbours = unfitted.scores(means), _neighbours(x, x)

    shared_z = z[neighbours].mean(axis=1)
    clearly = (shared_z - RELATED).clip(0) * _leads(shared_z)
    cosines = (x @ unit(clearly.T @ x).T).max(axis=1)[neighbours].mean(axis=1)
    typical = max(MIN_TYPICAL, float(np.quantile(cosines, TYPICAL_QUANTILE)))
    # Above every text that trained, so that reading one of them again gives its cluster.
    bars = np.maximum(CLEAR, (z * _leads(z)).max(axis=0) + 0.01)
    return replace(unfitted, z=z, likeness=cosines / typical, bars=bars)


def with_empty_seeds(p: Floats, z: Floats, bars: Floats, in_use: np.ndarray) -> Floats:
    """Return p_kj, except for texts that clearly belong to a seed that training left empty.

    The keywords decide for those.
    """
    from scipy.special import softmax

    taken = (_leads(z) & (z > bars) & (in_use == 0)).any(axis=1, keepdims=True)
    return np.where(taken, softmax(z, axis=1), p).astype(np.float32)


def _leads(z: Floats) -> np.ndarray:
    return np.asarray(z.argmax(axis=1)[:, None] == np.arange(z.shape[1]))


def _neighbours(x: Floats, trained: Floats) -> Ints:
    return nearest(x, trained, min(NEIGHBOURS, 1 + len(trained) // TEXTS_PER_NEIGHBOUR))[0]
