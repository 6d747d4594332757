"""A tree of clusters as a person reads it: each with its rolled-up count, and its children."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from .arrays import Ints
from .clustering import Tree
from .palette import tree_colours

MAX_ROWS = 45  # an outline opens no further by itself


@dataclass(frozen=True)
class Branch:
    level: int
    cluster: int
    name: str
    size: int
    """Its documents. With themes, one document may count in several children."""
    units: int
    colour: str
    children: tuple["Branch", ...]
    """The largest first."""

    @property
    def key(self) -> str:
        return f"{self.level}-{self.cluster}"

    def walk(self) -> Iterator["Branch"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def parts(self) -> tuple["Branch", ...]:
        """Return what it divides into, at the first level where it does."""
        return self.children[0].parts() if len(self.children) == 1 else self.children

    def shown(self, level: int) -> "Branch":
        """Down to a level, a parent that only repeats its one child gives way to it."""
        repeats = self.level < level and [child.name for child in self.children] == [self.name]
        return self.children[0].shown(level) if repeats else self

    def at(self, level: int) -> list["Branch"]:
        """List its clusters of a level."""
        return [branch for branch in self.walk() if branch.level == level]


@dataclass(frozen=True)
class Row:
    branch: Branch
    depth: int
    is_open: bool | None
    """None if there is nothing to open."""


def branches(tree: Tree, counts: Sequence[Ints]) -> tuple[Branch, ...]:
    """Return the top level's clusters, the largest first. `counts` has each level's documents."""
    below: dict[int, list[Branch]] = {}
    for level, clustering in reversed(list(enumerate(tree.levels))):
        parents, colour, siblings = (
            tree.parents(level),
            tree_colours(tree, level),
            defaultdict(list),
        )
        by_count = sorted(clustering.in_use, key=(-counts[level]).__getitem__)
        for c in sorted(by_count, key=clustering.is_residual):
            name, sizes = clustering.names[c], (int(counts[level][c]), int(clustering.sizes[c]))
            branch = Branch(level, c, name, *sizes, colour(c), tuple(below.get(c, ())))
            siblings[parents.get(c, 0)].append(branch)
        below = siblings
    return tuple(below.get(0, ()))


def find(top: Collection[Branch], level: int, cluster: int) -> Branch | None:
    return next((b for root in top for b in root.at(level) if b.cluster == cluster), None)


def outline(
    top: Collection[Branch], level: int, opened: dict[str, bool], chosen: int | None = None
) -> list[Row]:
    """List the rows to show. `opened` holds the branches that the person opened or closed.

    Any other is open down to the level in view, or as far as fits, and down to the chosen cluster.
    """

    def rows(branch: Branch, depth: int, down_to: int) -> Iterator[Row]:
        branch = branch.shown(level)
        is_above = branch.level < level
        parts = branch.children if is_above else branch.parts()
        leads_on = is_above and any(b.cluster == chosen for b in branch.at(level))
        is_open = opened.get(branch.key, branch.level < down_to or leads_on)
        yield Row(branch, depth, is_open if parts else None)
        for part in parts if is_open else ():
            yield from rows(part, depth + 1, down_to)

    fits = [i for i in range(level + 1) if sum(len(root.at(i)) for root in top) <= MAX_ROWS]
    return [row for root in top for row in rows(root, 0, max(fits, default=0))]
