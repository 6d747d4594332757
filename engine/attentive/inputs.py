"""From texts to what the model reads: sentences of word vectors, fitted to the corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints, unit
from ..core.errors import TextstrataError
from ..text.segment import sentence_starts, word_windows
from .settings import Recipe

DOMINANT_SHARE = 0.45  # a topic that holds about half the corpus is much of its mean
PRIOR_DOCUMENTS = 5  # imagined at the origin, so that a mean of very few shrinks toward it
WORDS_PER_DOCUMENT = 8  # that speak for it in the covariance of words
WORD_SHARE = 0.02  # of that covariance, which gives a small corpus the directions that it lacks


@dataclass(frozen=True, eq=False)
class Document:
    """K sentences of T_i words each."""

    emb: Floats  # (words, d_model)
    is_stop: np.ndarray  # (words,) whether each is a word such as "the"
    T: Ints  # (K,)
    spans: Ints  # (words, 2) where each word lies in the text
    starts: Ints  # (K,) where each sentence begins
    cut: bool
    """Whether the text goes on past what was read."""
    mean: Floats  # (width,) of its known words' vectors as they came, or zeros
    gaps: tuple[int, ...] = ()
    """Where each stretch begins that was skipped between two windows of a long text."""


@dataclass(frozen=True, eq=False)
class Projection:
    """The map from word vectors as they come to the model's."""

    mean: Floats  # (width,)
    basis: Floats  # (width, d_model)
    scaled: bool

    def place(self, vectors: Floats) -> Floats:
        """Project (words, width) to (words, d_model). The zeros of an unknown word stay zeros."""
        x = (vectors - self.mean) @ self.basis * vectors.any(axis=1, keepdims=True)
        return (unit(x) * x.shape[1] ** 0.5 if self.scaled else x).astype(np.float32)


@dataclass(frozen=True)
class Language:
    code: str
    """Whose abbreviations the sentence splitter knows."""
    stop_words: tuple[str, ...]

    @cached_property
    def stop(self) -> frozenset[str]:
        return frozenset(self.stop_words)


def centre_of(means: Floats, seeds: Floats | None) -> Floats:
    """Return the mean of the documents, unless that would take away their topic.

    It would if they are very few, or if most lie nearest to one of the seeds. Then each seed's
    documents count alike, and a seed with hardly any counts as the origin.
    """
    if seeds is not None:
        member = np.eye(len(seeds), dtype=np.float32)[(means @ seeds.T).argmax(axis=1)]
        if member.mean(axis=0).max() > max(DOMINANT_SHARE, 1.5 / len(seeds)):
            return (member.T @ means / (member.sum(axis=0)[:, None] + PRIOR_DOCUMENTS)).mean(axis=0)
    return means.mean(axis=0) * min(1, len(means) / (2 * PRIOR_DOCUMENTS))


def fit_projection(
    documents: Iterable[Floats], recipe: Recipe, seeds: Floats | None = None
) -> Projection:
    """Centre on the corpus, and keep the directions in which its documents differ most."""
    means, words = [], []
    for vectors in documents:
        if len(known := vectors[vectors.any(axis=1)]):
            means.append(known.mean(axis=0))
            words.append(known[:: -(-len(known) // WORDS_PER_DOCUMENT)].copy())
    if not means:
        raise TextstrataError(
            "The word vectors know no word of these texts. Choose a model, or a vectors file, "
            "for their language."
        )
    mean = centre_of(np.array(means), seeds if recipe.centre_by_seed else None)
    width, d_model = len(mean), min(len(mean), recipe.d_model)
    if not recipe.centre and d_model == width:
        return Projection(np.zeros_like(mean), np.eye(width, dtype=np.float32), scaled=False)
    x, w = np.array(means) - mean, np.concatenate(words) - mean
    axes = _axes(np.concatenate([x, w * (WORD_SHARE * len(x) / len(w)) ** 0.5]), d_model)
    if not recipe.centre:
        return Projection(np.zeros_like(mean), axes, scaled=False)
    # Layer normalisation removes the direction (1, ..., 1). Turn the least axis into that one.
    v = unit(np.eye(d_model)[-1] + d_model**-0.5)
    return Projection(mean, (axes - 2 * np.outer(axes @ v, v)).astype(np.float32), scaled=True)


def _axes(x: Floats, count: int) -> Floats:
    """Return principal axes through the origin, (width, count), however few the rows are."""
    from sklearn.decomposition import PCA

    rows = np.concatenate([x, -x, np.zeros((count, x.shape[1]), x.dtype)])  # their mean is 0
    with np.errstate(invalid="ignore"):  # equal rows have no variance to share out
        return PCA(count, svd_solver="covariance_eigh").fit(rows).components_.T.copy()


def make_document(
    text: str,
    vectors: Floats,
    most_words: int,
    projection: Projection,
    language: Language,
    windows: int = 1,
) -> Document:
    """Build the model's input from a text and the vectors of its words: (words, width)."""
    if vectors.shape[1] != len(projection.mean):
        raise TextstrataError(
            "These word vectors are not those that the model was trained with. Use the same "
            "model or vectors file, or train again."
        )
    runs, cut = word_windows(text, most_words, windows)
    if len(vectors) < sum(map(len, runs)):  # the model's limit of tokens came first
        runs, cut = [runs[0][: len(vectors)]], True
    first_words, starts, n_words = [], [], 0
    for run in runs:
        offset = run[0, 0] if cut and windows > 1 else 0
        firsts, positions = sentence_starts(text[offset : run[-1, 1]], run - offset, language.code)
        first_words += (firsts + n_words).tolist()
        starts += (positions + offset).tolist()
        n_words += len(run)
    spans, gaps = np.concatenate(runs), tuple(int(run[-1, 1]) for run in runs[:-1])
    T = np.diff(first_words, append=len(spans))
    is_stop = np.array([text[start:end].lower() in language.stop for start, end in spans.tolist()])
    emb, mean = projection.place(vectors), known_mean(vectors)
    return Document(emb, is_stop, T, spans, np.array(starts), cut, mean, gaps)


def known_mean(vectors: Floats) -> Floats:
    """Return the mean of the words that the vectors know: (words, width) to (width,)."""
    return vectors.sum(axis=0) / max(1, int(vectors.any(axis=1).sum()))


def document_means(documents: Sequence[Document]) -> Floats:
    """Return the direction of each document's mean word: (n, d_model)."""
    return unit(np.array([document.emb.mean(axis=0) for document in documents]))
