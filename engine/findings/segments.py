"""Clusters by the values of a column."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.wording import counted
from .scores import read_scale
from .statistics import MIN_BASE, Marks, directions, fisher, holm, ratio, tally

MAX_SEGMENTS = 15
MIN_LISTS = 0.05  # the share of filled cells that must hold a separator
LIST_NAME = re.compile(r"tags|keywords|topics|labels|categories|genres", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Segments:
    names: tuple[str, ...]  # (m,)
    flags: Any  # (n, m) sparse; a document with a blank cell has none, and one with a list several
    has_rest: bool
    """Whether the last segment pools the rarer values."""

    def among(self, documents: Ints, segment: int) -> Ints:
        return np.intersect1d(documents, self.flags[:, [segment]].nonzero()[0])


@dataclass(frozen=True, eq=False)
class Crosstab:
    column: str
    segments: Segments
    counts: Ints  # (k, m)
    bases: Ints  # (m,) documents in each segment
    sizes: Ints  # (k,) documents of each cluster that have a segment
    total: int
    p: Floats  # (k, m) of each segment against the others
    marked: Marks  # (k, m)

    @property
    def of_segment(self) -> Floats:
        return ratio(self.counts, self.bases)

    @property
    def of_cluster(self) -> Floats:
        return ratio(self.counts, self.sizes[:, None])

    @property
    def elsewhere(self) -> Floats:
        """The cluster's share of the documents outside each segment."""
        return ratio(self.sizes[:, None] - self.counts, self.total - self.bases)

    @property
    def directions(self) -> Ints:
        """1 where a cluster is marked as commoner than elsewhere, -1 as rarer, or else 0."""
        return directions(self.marked, self.of_segment, self.elsewhere)


def separator(name: str, cells: Sequence[str]) -> str | None:
    """What divides the cells of a list column. "Leeds, UK" is one value, though it has a comma."""
    counts = Counter(filter(None, cells))
    for mark in ";|,":
        holding = sum(count for cell, count in counts.items() if mark in cell)
        if holding and holding >= MIN_LISTS * counts.total():
            parts = {part for cell in counts for part in split(cell, mark)}
            if mark != "," or len(parts) < len(counts) or LIST_NAME.search(name):
                return mark
    return None


def split(cell: str, mark: str | None) -> list[str]:
    """A cell's values, each on one line."""
    parts = cell.split(mark) if mark else [cell]
    if mark and cell.startswith("[") and cell.endswith("]"):  # as JSON and Python write a list
        parts = [part.strip().strip("\"'") for part in cell[1:-1].split(mark)]
    return [" ".join(part.split()) for part in parts if part.strip()]


def values_of(cells: Sequence[str], mark: str | None) -> list[tuple[str, ...]]:
    """Each cell's values. Those equal but for case take one spelling."""
    spelling: dict[str, str] = {}
    own = {
        cell: tuple(spelling.setdefault(part.casefold(), part) for part in split(cell, mark))
        for cell in dict.fromkeys(cells)
    }
    return [own[cell] for cell in cells]


def segments(values: Sequence[tuple[str, ...]], groups: Mapping[str, str]) -> Segments:
    """The commonest values, the largest first unless they have an order of their own."""
    from scipy.sparse import csr_array

    grouped = [dict.fromkeys(groups.get(value, value) for value in own) for own in values]
    counts = Counter(value for own in grouped for value in own)
    names = [value for value, _ in counts.most_common(MAX_SEGMENTS)]
    if names and (scale := read_scale(names)):
        names = [names[i] for i in np.argsort(scale.values, kind="stable")]
    place, rare = {name: j for j, name in enumerate(names)}, len(counts) - len(names)
    pairs = [(i, place.get(value, len(place))) for i, own in enumerate(grouped) for value in own]
    if rare:
        names.append(f"({counted(rare, 'other value')})")
    where = np.array(pairs, dtype=int).reshape(-1, 2).T
    flags = csr_array((np.ones(len(pairs)), tuple(where)), shape=(len(values), len(names))) > 0
    return Segments(tuple(names), flags, bool(rare))


def crosstab(member: Any, column: str, found: Segments) -> Crosstab:
    known = found.flags.sum(axis=1) > 0
    counts, bases, total = tally(member, found.flags), found.flags.sum(axis=0), int(known.sum())
    sizes = tally(member, known[:, None])
    tested = np.minimum(bases, total - bases) >= MIN_BASE
    tested[-1] &= not found.has_rest
    p = np.full(counts.shape, np.nan)
    p[:, tested] = fisher(counts[:, tested], sizes, bases[tested], total)
    p[sizes[:, 0] == 0] = np.nan
    return Crosstab(column, found, counts, bases, sizes[:, 0], total, p, holm(p))
