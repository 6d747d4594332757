"""What the members of `refined` cluster. None of it depends on k, so a new k is quick."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, distinct, unit
from ..core.progress import Progress, steps
from ..core.texts import Texts
from ..embedding.layers import EncoderConfig, embed
from ..embedding.space import document_space, fitted_documents, principal_axes
from ..runtime.memo import Cached
from ..text.lexicon import shared_words
from ..text.terms import count_terms
from .members import member_seed
from .neighbours import averaging, nearest_rows, smooth
from .partitioning import Tree, grow_tree

DIMENSIONS = 64


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """The fitted documents as one layer, the words, or everything together sees them."""

    name: str
    layer: int | None
    plain: Floats  # (m, at most 128)
    smoothed: Floats
    tree: Tree


@dataclass(frozen=True, eq=False)
class Viewpoints:
    """For m distinct texts: all of a corpus, or a sample of a large one."""

    fitted: Ints  # (m,) documents
    vectors: Floats  # (m, d) in the document space
    neighbours: Ints  # (m, count)
    others: Ints  # one document for each distinct text outside the sample
    their_neighbours: Ints  # (others, count) among the m
    views: tuple[Viewpoint, ...]

    @cached_property
    def average(self) -> Any:
        return averaging(self.neighbours)

    @cached_property
    def scatter(self) -> Floats:
        return (self.vectors.T @ self.vectors).astype(np.float64)


def _half_whitened(x: Floats) -> Floats:
    """Whitening tames a layer's few loud directions, but in full it raises noise to their level."""
    x = x - x.mean(axis=0)
    y = x @ principal_axes(x, DIMENSIONS)
    return unit(y / np.sqrt(np.maximum(y.std(axis=0), 1e-12)))


@Cached
def viewpoints(texts: Texts, encoder: EncoderConfig, seed: int, progress: Progress) -> Viewpoints:
    """Half whiten each layer, and smooth it over the neighbours that the document space gives."""
    space, fitted = document_space(texts, encoder, progress=progress), fitted_documents(texts)
    x, terms = embed(texts, encoder, progress), count_terms(texts, progress=progress)
    vectors = space.vectors[fitted]
    neighbours = nearest_rows(vectors, progress=progress)
    average, views = averaging(neighbours), list[Viewpoint]()

    def add(name: str, layer: int | None, plain: Floats) -> None:
        smoothed = smooth(average, plain)
        tree = grow_tree(smoothed, member_seed(seed, len(views)))
        views.append(Viewpoint(name, layer, plain, smoothed, tree))

    for number in steps(x.numbers, "Preparing each layer", progress):
        add(f"Layer {number}", number, _half_whitened(unit(x.layer(number, fitted))))
    add("Everything", None, vectors)
    add("Everything, evened", None, _half_whitened(vectors))
    rows = terms.text_of[fitted]
    words = space.lexicon.vectors(terms.counts[rows][:, shared_words(terms, rows)[0]])
    if words.any(axis=1).mean() > 0.5:  # else most texts share no word with any other
        add("Words", None, unit(words[:, :DIMENSIONS]))

    others = np.setdiff1d(distinct(texts)[0], fitted)
    theirs = (
        nearest_rows(space.vectors[others], vectors, progress) if len(others) else neighbours[:0]
    )
    return Viewpoints(fitted, vectors, neighbours, others, theirs, tuple(views))
