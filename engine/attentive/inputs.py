"""From texts to what the model reads: sentences of word vectors, fitted to the corpus."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, unit
from ..core.errors import TextstrataError
from ..core.progress import Progress
from ..core.texts import Texts
from ..embedding.glove import Glove
from ..embedding.word_vectors import Contextual
from ..runtime.limits import check_model, is_shared
from ..text.language import languages, stop_words
from ..text.segment import sentence_starts, word_spans
from .settings import GuideSettings, Recipe

Source = Contextual | Glove
DOMINANT_SHARE = 0.45
FEW = 5  # documents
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


@dataclass(frozen=True, eq=False)
class WordSpace:
    """The map from a source's vectors to the model's."""

    mean: Floats  # (width,)
    basis: Floats  # (width, d_model)
    scaled: bool

    def place(self, vectors: Floats) -> Floats:
        """(words, width) to (words, d_model). The zeros of an unknown word stay zeros."""
        x = (vectors - self.mean) @ self.basis * vectors.any(axis=1, keepdims=True)
        return (unit(x) * x.shape[1] ** 0.5 if self.scaled else x).astype(np.float32)


@dataclass(frozen=True)
class Language:
    code: str
    """Whose abbreviations the sentence splitter knows."""
    stop_words: tuple[str, ...]


def language_of(texts: Texts, progress: Progress) -> Language:
    """The corpus's main language, with the stop words of all its languages."""
    shares = languages(texts, progress=progress).shares
    return Language(next(iter(shares), "en"), tuple(sorted(stop_words(shares))))


def source_of(settings: GuideSettings) -> Source:
    """Where the word vectors come from."""
    if settings.vectors is None:
        check_model(settings.encoder.model)
        return Contextual(settings.encoder)
    if is_shared():
        raise TextstrataError("This shared server reads no vectors file. Use its model instead.")
    return Glove(settings.vectors)


def centre_of(means: Floats, seeds: Floats | None) -> Floats:
    """The mean of the documents, unless that would take away their topic.

    It would if they are very few, or if most lie nearest to one of the seeds. Then each seed's
    documents count alike, and a seed with hardly any counts as the origin.
    """
    if seeds is not None:
        member = np.eye(len(seeds), dtype=np.float32)[(means @ seeds.T).argmax(axis=1)]
        if member.mean(axis=0).max() > max(DOMINANT_SHARE, 1.5 / len(seeds)):
            return (member.T @ means / (member.sum(axis=0)[:, None] + FEW)).mean(axis=0)
    return means.mean(axis=0) * min(1, len(means) / (2 * FEW))


def fit_space(
    documents: Iterable[Floats], recipe: Recipe, seeds: Floats | None = None
) -> WordSpace:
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
    mean = centre_of(np.array(means), seeds)
    width, d_model = len(mean), min(len(mean), recipe.d_model)
    if not recipe.centre and d_model == width:
        return WordSpace(np.zeros_like(mean), np.eye(width, dtype=np.float32), scaled=False)
    x, w = np.array(means) - mean, np.concatenate(words) - mean
    axes = np.linalg.eigh(x.T @ x / len(x) + WORD_SHARE * w.T @ w / len(w))[1][:, ::-1][:, :d_model]
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(d_model)])
    if not recipe.centre:
        return WordSpace(np.zeros_like(mean), axes, scaled=False)
    # Layer normalisation removes the direction (1, ..., 1). Turn the least axis into that one.
    v = unit(np.eye(d_model)[-1] + d_model**-0.5)
    return WordSpace(mean, (axes - 2 * np.outer(axes @ v, v)).astype(np.float32), scaled=True)


def read_documents(
    texts: Sequence[str], source: Source, space: WordSpace, language: Language, progress: Progress
) -> Iterator[Document]:
    """Each text as the model reads it."""
    most, stop = source.limit(progress)[0], frozenset(language.stop_words)
    for text, vectors in zip(texts, source.vectors(texts, progress), strict=True):
        if vectors.shape[1] != len(space.mean):
            raise TextstrataError(
                "These word vectors are not those that the model was trained with. Use the same "
                "model or vectors file, or train again."
            )
        spans, more = word_spans(text, most)
        cut, spans = more or len(vectors) < len(spans), spans[: len(vectors)]
        first_words, starts = sentence_starts(text, spans, language.code)
        T = np.diff(first_words, append=len(spans))
        is_stop = np.array([text[start:end].lower() in stop for start, end in spans.tolist()])
        yield Document(space.place(vectors), is_stop, T, spans, starts, cut)
