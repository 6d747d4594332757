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
from .graph import averaging, neighbour_count, neighbour_graph
from .members import Member, member_seed
from .partitioning import Dendrogram, rough_cut, sharpen, ward_tree
from .rare import NEIGHBOURS, rare_groups
from .resampling import resample, smooth_within

DIMENSIONS = 64
# The fewest members, up to a number of texts. A small corpus varies more, and costs less.
MEMBERS = ((400, 36), (2500, 18), (np.inf, 8))


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """The fitted documents as one layer, the words or everything sees them, in one resample."""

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
    near: Ints  # (m, more than count) nearest first
    others: Ints  # the rows outside the sample
    their_neighbours: Ints  # (others, count) among the m
    views: tuple[Viewpoint, ...]

    @cached_property
    def neighbours(self) -> Ints:
        return np.ascontiguousarray(self.near[:, : neighbour_count(len(self.near))])

    @cached_property
    def average(self) -> Any:
        return averaging(self.neighbours)

    @cached_property
    def scatter(self) -> Floats:
        return (self.vectors.T @ self.vectors).astype(np.float64)

    @cached_property
    def rare(self) -> list[Ints]:
        return rare_groups(self.vectors, self.near)

    def cut(self, k: int) -> Ints:
        """Each member's k clusters: (members, m)."""
        cuts = [rough_cut(view.smoothed, view.tree, k) for view in self.views]
        return np.array(cuts, np.int16)

    def sharpen(self, labels: Ints, rounds: int = 5) -> Ints:
        return sharpen(self.vectors, self.scatter, self.average, labels, rounds)

    def members(self, partitions: Ints) -> list[Member]:
        return [
            Member(view.name, view.layer, self.extend(labels.astype(np.int32)))
            for view, labels in zip(self.views, partitions, strict=True)
        ]

    def extend(self, labels: Ints, parents: Ints | None = None) -> Ints:
        """Labels for all rows from those of the fitted. Each other takes its neighbours' mode,
        among those of its own parent if all rows have one."""
        theirs = labels[self.their_neighbours]
        backing = (theirs[:, :, None] == theirs[:, None, :]).sum(axis=2)
        if parents is not None:
            backing *= parents[self.fitted][self.their_neighbours] == parents[self.others, None]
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
    x: Layers,
    vectors: Floats,
    words: Floats | None,
    seed: int,
    progress: Progress = silent,
    keys: Ints | None = None,
) -> Viewpoints:
    """Half whiten each layer, and smooth it within a resample of the rows.

    `keys` tell the rows apart, so that a row is in the same resamples whatever its company.
    """
    fitted = fitted_rows(len(x))
    others, keys = np.setdiff1d(np.arange(len(x)), fitted), fitted if keys is None else keys[fitted]
    vectors, rest, count = vectors[fitted], vectors[others], neighbour_count(len(fitted))
    near = neighbour_graph(vectors, progress, max(2 * count, NEIGHBOURS))
    sources: list[tuple[str, int | None, Floats]] = [
        (f"Layer {number}", number, _half_whitened(unit(x.layer(number, fitted))))
        for number in steps(range(1, x.n_layers + 1), "Preparing each layer", progress)
    ]
    sources += [
        ("Everything", None, vectors),
        ("Everything, evened", None, _half_whitened(vectors)),
    ]
    if words is not None and words[fitted].any(axis=1).mean() > 0.5:  # else few texts share a word
        sources.append(("Words", None, unit(words[fitted, :DIMENSIONS])))

    wanted = next(members for most, members in MEMBERS if len(fitted) <= most)
    views = []
    for i in steps(range(len(sources) * -(-wanted // len(sources))), "Resampling", progress):
        turn, (name, layer, plain) = i // len(sources), sources[i % len(sources)]
        rows = resample(keys, member_seed(seed, i))
        smoothed = smooth_within(rows, near, plain)
        name, layer = (f"{name}, resample {turn + 1}", None) if turn else (name, layer)
        views.append(Viewpoint(name, layer, plain, smoothed, ward_tree(smoothed, i, rows)))
    theirs = nearest(rest, vectors, count, progress)[0].astype(np.int32)
    return Viewpoints(fitted, vectors, near, others, theirs, tuple(views))
