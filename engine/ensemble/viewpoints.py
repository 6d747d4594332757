"""What the members of `refined` cluster: one view each, smoothed within a resample of the rows.

None of it depends on k, so a new k is quick.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, Layers, unit
from ..core.decomposition import principal_axes
from ..core.neighbours import nearest
from ..core.nesting import majority
from ..core.parallel import map_steps
from ..core.progress import Progress, silent
from ..embedding.space import fitted_rows
from .graph import (
    NEIGHBOURS,
    averaging,
    links,
    neighbour_count,
    neighbour_graph,
    rare_groups,
    smooth,
)
from .kmeans import Dendrogram, rough_cut, sharpen, ward_tree
from .members import Member, member_seed

DIMENSIONS = 64  # of a view; whitening later ones would mostly raise noise
RESAMPLE_SHARE = 0.75  # enough to keep the groups, and few enough for members to differ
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
    """The members' views of m fitted rows, which are all rows or a sample of many."""

    fitted: Ints  # (m,) rows
    vectors: Floats  # (m, d) in the document space
    near: Ints  # (m, more than count) nearest first
    unfitted: Ints  # the rows outside the sample
    unfitted_neighbours: Ints  # (unfitted, count) among the m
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
        """Return each member's k clusters: (members, m)."""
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
        """Label all rows, given the fitted ones. Each other row takes its neighbours' mode,
        among those that share its parent if all rows have one."""
        candidates = labels[self.unfitted_neighbours]
        votes = (candidates[:, :, None] == candidates[:, None, :]).sum(axis=2)
        if parents is not None:
            neighbours_parents = parents[self.fitted][self.unfitted_neighbours]
            votes *= neighbours_parents == parents[self.unfitted, None]
        chosen = candidates[np.arange(len(candidates)), votes.argmax(axis=1)]
        if parents is not None:  # with no such neighbour, it takes its parent's largest cluster
            largest = majority(parents[self.fitted], labels)[parents[self.unfitted]]
            chosen = np.where(votes.any(axis=1), chosen, largest)
        return self.merge(labels, chosen)

    def merge(self, of_fitted: np.ndarray, of_unfitted: np.ndarray) -> np.ndarray:
        """Join the values of the fitted and the unfitted rows, in the order of the rows."""
        return np.r_[of_fitted, of_unfitted][np.argsort(np.r_[self.fitted, self.unfitted])]


def _half_whitened(x: Floats) -> Floats:
    """Damp a layer's few loud directions. Full whitening would raise noise to their level."""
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
    unfitted = np.setdiff1d(np.arange(len(x)), fitted)
    keys = fitted if keys is None else keys[fitted]
    vectors, rest, count = vectors[fitted], vectors[unfitted], neighbour_count(len(fitted))
    near = neighbour_graph(vectors, progress, max(2 * count, NEIGHBOURS))

    def layer_source(number: int) -> tuple[str, int | None, Floats]:
        return f"Layer {number}", number, _half_whitened(unit(x.layer(number, fitted)))

    sources = map_steps(layer_source, range(1, x.n_layers + 1), "Preparing each layer", progress)
    sources += [
        ("Everything", None, vectors),
        ("Everything, evened", None, _half_whitened(vectors)),
    ]
    if words is not None and words[fitted].any(axis=1).mean() > 0.5:  # else few texts share a word
        sources.append(("Words", None, unit(words[fitted, :DIMENSIONS])))

    def view(i: int) -> Viewpoint:
        turn, (name, layer, plain) = i // len(sources), sources[i % len(sources)]
        rows = resample(keys, member_seed(seed, i))
        smoothed = smooth_within(rows, near, plain)
        name, layer = (f"{name}, resample {turn + 1}", None) if turn else (name, layer)
        return Viewpoint(name, layer, plain, smoothed, ward_tree(smoothed, i, rows))

    wanted = next(members for most, members in MEMBERS if len(fitted) <= most)
    turns = -(-wanted // len(sources))
    views = map_steps(view, range(turns * len(sources)), "Resampling", progress)
    closest = nearest(rest, vectors, count, progress)[0].astype(np.int32)
    return Viewpoints(fitted, vectors, near, unfitted, closest, tuple(views))


def resample(keys: Ints, seed: int) -> Ints:
    """Draw a random share of the rows, and two at least.

    A hash of a row's key (SplitMix64) decides, so other rows come and go without changing that.
    """
    hashes = keys.astype(np.uint64) + np.uint64(seed)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        hashes = (hashes ^ (hashes >> np.uint64(shift))) * np.uint64(factor)
    return np.sort(np.argsort(hashes, kind="stable")[: max(2, round(RESAMPLE_SHARE * len(keys)))])


def smooth_within(rows: Ints, near: Ints, x: Floats) -> Floats:
    """Smooth these rows as if there were no others. Each other row then becomes the mean of its
    neighbours among them. `near` lists spare neighbours too, for those that were not drawn."""
    place = np.full(len(x), -1, np.int32)
    place[rows] = np.arange(len(rows))
    drawn = place[near]
    first = np.argsort(drawn < 0, axis=1, kind="stable")[:, : neighbour_count(len(rows))]
    drawn = np.take_along_axis(drawn, first, axis=1)
    drawn = np.where(drawn < 0, np.maximum(drawn[:, :1], 0), drawn)  # too few: the nearest again
    inside = smooth(averaging(drawn[rows]), x[rows])
    smoothed = unit(links(drawn, len(rows)) @ inside)
    smoothed[rows] = inside
    return smoothed
