"""What the members of `refined` cluster. None of it depends on k, so a new k is quick."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, Layers, unit
from ..core.decomposition import principal_axes
from ..core.neighbours import nearest
from ..core.progress import Progress, silent, steps
from ..embedding.space import fitted_rows
from .graph import averaging, neighbour_graph, smooth
from .members import member_seed
from .partitioning import Dendrogram, ward_tree

DIMENSIONS = 64


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """The fitted documents as one layer, the words, or everything together sees them."""

    name: str
    layer: int | None
    plain: Floats  # (m, at most 128)
    smoothed: Floats
    tree: Dendrogram


@dataclass(frozen=True, eq=False)
class Viewpoints:
    """For m fitted rows: all, or a sample of many."""

    fitted: Ints  # (m,) rows
    vectors: Floats  # (m, d) in the document space
    neighbours: Ints  # (m, count)
    others: Ints  # the rows outside the sample
    their_neighbours: Ints  # (others, count) among the m
    views: tuple[Viewpoint, ...]

    @cached_property
    def average(self) -> Any:
        return averaging(self.neighbours)

    @cached_property
    def scatter(self) -> Floats:
        return (self.vectors.T @ self.vectors).astype(np.float64)

    def extend(self, labels: Ints) -> Ints:
        """Labels for all rows from those of the fitted. Each other takes its neighbours' mode."""
        theirs = labels[self.their_neighbours]
        backing = (theirs[:, :, None] == theirs[:, None, :]).sum(axis=2)
        return self.merge(labels, theirs[np.arange(len(theirs)), backing.argmax(axis=1)])

    def merge(self, of_fitted: np.ndarray, of_others: np.ndarray) -> np.ndarray:
        """Values of the fitted rows and of the others, in the order of the rows."""
        return np.r_[of_fitted, of_others][np.argsort(np.r_[self.fitted, self.others])]


def _half_whitened(x: Floats) -> Floats:
    """Whitening tames a layer's few loud directions, but in full it raises noise to their level."""
    x = x - x.mean(axis=0)
    y = x @ principal_axes(x, DIMENSIONS)
    return unit(y / np.sqrt(np.maximum(y.std(axis=0), 1e-12)))


def make_viewpoints(
    x: Layers, vectors: Floats, words: Floats | None, seed: int, progress: Progress = silent
) -> Viewpoints:
    """Half whiten each layer, and smooth it over the neighbours that the document space gives."""
    fitted = fitted_rows(len(x))
    neighbours = neighbour_graph(vectors[fitted], progress)
    average, views = averaging(neighbours), list[Viewpoint]()

    def add(name: str, layer: int | None, plain: Floats) -> None:
        smoothed = smooth(average, plain)
        tree = ward_tree(smoothed, member_seed(seed, len(views)))
        views.append(Viewpoint(name, layer, plain, smoothed, tree))

    for number in steps(range(1, x.n_layers + 1), "Preparing each layer", progress):
        add(f"Layer {number}", number, _half_whitened(unit(x.layer(number, fitted))))
    others = np.setdiff1d(np.arange(len(x)), fitted)
    vectors, rest = vectors[fitted], vectors[others]
    add("Everything", None, vectors)
    add("Everything, evened", None, _half_whitened(vectors))
    if words is not None and words[fitted].any(axis=1).mean() > 0.5:  # else few texts share a word
        add("Words", None, unit(words[fitted, :DIMENSIONS]))
    theirs = nearest(rest, vectors, neighbours.shape[1], progress)[0].astype(np.int32)
    return Viewpoints(fitted, vectors, neighbours, others, theirs, tuple(views))
