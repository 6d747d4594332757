"""One short vector for each document, drawn from all layers and from its words."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, distinct, sample_rows, unit
from ..core.errors import TextstrataError
from ..core.progress import Progress, steps
from ..core.texts import Texts
from ..runtime.memo import Cached
from ..text.lexicon import Lexicon, fit_lexicon
from ..text.terms import count_terms
from .layers import EncoderConfig, LayerEmbeddings, embed

DIMENSIONS = 128
MAX_FITTED = 10_000  # distinct texts; the rest of a larger corpus is placed afterwards
WORDS_WEIGHT = 0.43  # beside 1 for all the layers together
BLOCK = 5000


@dataclass(frozen=True, eq=False)
class Space:
    """The documents' vectors, and the plain arrays that place a new text among them."""

    vectors: Floats  # (n, d) unit rows
    layer_means: Floats  # (b, width)
    layer_weights: Floats  # (b,) their squares sum to 1
    layer_bases: Floats  # (b, width, d)
    lexicon: Lexicon
    word_basis: Floats  # (the lexicon's dimensions, d)
    centre: Floats  # (d,)


def principal_axes(x: Floats, dimensions: int) -> Floats:
    """The leading eigenvectors of XᵀX, as columns. There is always at least one."""
    if len(x) < x.shape[1]:
        _, singular, rows = np.linalg.svd(x.astype(np.float64), full_matrices=False)
        values, axes = singular**2, rows.T
    else:
        values, axes = np.linalg.eigh((x.T @ x).astype(np.float64))
        values, axes = values[::-1], axes[:, ::-1]
    rank = max(1, int((values > values[0] * 1e-6).sum()))
    return axes[:, : min(rank, dimensions)].astype(np.float32)


def fitted_documents(texts: Texts) -> Ints:
    """One document for each distinct text, or for a random sample of them."""
    first, _ = distinct(texts)
    return first[sample_rows(len(first), MAX_FITTED, 0)]


@Cached
def document_space(texts: Texts, encoder: EncoderConfig, progress: Progress) -> Space:
    """Join the layers and the words, and keep the main directions.

    A layer's weight grows with the share of its vectors that differs between texts, and is not one
    direction common to all. That picks a sentence encoder's last layer, and many layers of BERT.
    """
    x, fitted = embed(texts, encoder, progress), fitted_documents(texts)
    terms = count_terms(texts, progress=progress)
    means, bases, spreads = [], [], []
    views: list[Floats] = []
    for number in steps(x.numbers, "Weighing the layers", progress):
        layer = unit(x.layer(number, fitted))
        means.append(layer.mean(axis=0))
        spreads.append(max(1e-6, 1 - float(means[-1] @ means[-1])))
        layer = unit(layer - means[-1])
        bases.append(principal_axes(layer, DIMENSIONS))
        views.append(layer @ bases[-1])
    weights = unit(np.array(spreads, dtype=np.float32) ** 2)
    lexicon, columns = fit_lexicon(terms, terms.text_of[fitted])
    counts = terms.counts[:, columns]
    views.append(lexicon.vectors(counts[terms.text_of[fitted]]))
    scales = [*weights, WORDS_WEIGHT]
    joined = np.hstack([view * scale for view, scale in zip(views, scales, strict=True)])
    centre = joined.mean(axis=0)
    axes = principal_axes(joined - centre, DIMENSIONS)
    parts = np.split(axes, np.cumsum([view.shape[1] for view in views])[:-1])
    space = Space(
        vectors=np.empty((0, axes.shape[1]), dtype=np.float32),
        layer_means=np.stack(means),
        layer_weights=weights,
        layer_bases=np.stack([basis @ part for basis, part in zip(bases, parts, strict=False)]),
        lexicon=lexicon,
        word_basis=parts[-1] * np.float32(WORDS_WEIGHT),
        centre=centre @ axes,
    )
    first, inverse = distinct(texts)
    return replace(space, vectors=_project(space, x, first, counts, progress)[inverse])


def place(space: Space, texts: Texts, encoder: EncoderConfig, progress: Progress) -> Floats:
    """The vectors of new texts: (m, d). Each depends on its own text alone."""
    x = embed(texts, encoder, progress)
    if (x.n_layers, x.width) != space.layer_means.shape:
        raise TextstrataError(
            f"The model '{encoder.model}' is not the one that made these clusters: its layers "
            "have another shape. Use the model that the clusters were made with."
        )
    return _project(space, x, np.arange(len(x)), space.lexicon.count(texts), progress)


def _project(
    space: Space, x: LayerEmbeddings, documents: Ints, counts: Any, progress: Progress
) -> Floats:
    """`counts` has a row for each of the documents."""
    blocks = []
    for start in steps(range(0, len(documents), BLOCK), "Placing the documents", progress):
        block = slice(start, start + BLOCK)
        total = space.lexicon.vectors(counts[block]) @ space.word_basis - space.centre
        for i, basis in enumerate(space.layer_bases):
            layer = unit(unit(x.layer(i + 1, documents[block])) - space.layer_means[i])
            total += space.layer_weights[i] * (layer @ basis)
        blocks.append(unit(total))
    return np.concatenate(blocks).astype(np.float32)
