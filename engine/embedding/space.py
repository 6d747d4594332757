"""One short vector for each document, drawn from all layers and from its words."""

from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Floats, Ints, Layers, sample_rows, unit
from ..core.decomposition import principal_axes
from ..core.parallel import map_steps
from ..core.progress import Progress, silent, steps
from ..text.terms import NO_WORDS, Lexicon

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


def fitted_rows(n: int) -> Ints:
    """Return the rows that are fitted: all n, or a random sample of them."""
    return sample_rows(n, MAX_FITTED, 0)


def fit_space(
    x: Layers, words: Floats | None = None, progress: Progress = silent, skipped: int = 0
) -> Space:
    """Join the layers and any word vectors (n, dimensions), and keep the main directions.

    A layer's weight grows with the share of its vectors that differs between texts, and is not one
    direction common to all. That picks a sentence encoder's last layer, and many layers of BERT.
    The lowest `skipped` layers get no weight. The lexicon is left empty, for whoever made the word
    vectors to fill in.
    """
    fitted = fitted_rows(len(x))

    def reduce(number: int) -> tuple[Floats, Floats, Floats]:
        layer = unit(x.layer(number, fitted))
        mean = layer.mean(axis=0)
        layer = unit(layer - mean)
        basis = principal_axes(layer, DIMENSIONS)
        return mean, basis, layer @ basis

    reduced = map_steps(reduce, range(1, x.n_layers + 1), "Weighing the layers", progress)
    means, bases, parts = map(list, zip(*reduced, strict=True))
    spreads = [max(1e-6, 1 - float(mean @ mean)) for mean in means]
    weights = unit(np.array(spreads, dtype=np.float32) ** 2 * (np.arange(x.n_layers) >= skipped))
    parts.append(np.zeros((len(fitted), 1), np.float32) if words is None else words[fitted])
    scales = [*weights, WORDS_WEIGHT]
    joined = np.hstack([part * scale for part, scale in zip(parts, scales, strict=True)])
    centre = joined.mean(axis=0)
    axes = principal_axes(joined - centre, DIMENSIONS)
    *layer_axes, word_axes = np.split(axes, np.cumsum([part.shape[1] for part in parts])[:-1])
    space = Space(
        vectors=np.empty((0, axes.shape[1]), dtype=np.float32),
        layer_means=np.stack(means),
        layer_weights=weights,
        layer_bases=np.stack([basis @ part for basis, part in zip(bases, layer_axes, strict=True)]),
        lexicon=NO_WORDS,
        word_basis=word_axes * np.float32(WORDS_WEIGHT),
        centre=centre @ axes,
    )
    return replace(space, vectors=transform(space, x, words, progress))


def transform(
    space: Space, x: Layers, words: Floats | None = None, progress: Progress = silent
) -> Floats:
    """Return the unit vectors of any rows: (n, d). Each depends on its own row alone."""
    vectors = np.empty((len(x), len(space.centre)), dtype=np.float32)
    for start in steps(range(0, len(x), BLOCK), "Placing the documents", progress):
        rows = np.arange(start, min(start + BLOCK, len(x)))
        total = -space.centre if words is None else words[rows] @ space.word_basis - space.centre
        for i, basis in enumerate(space.layer_bases):
            layer = unit(unit(x.layer(i + 1, rows)) - space.layer_means[i])
            total = total + space.layer_weights[i] * (layer @ basis)
        vectors[rows] = unit(total)
    return vectors
