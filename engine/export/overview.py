"""The part of the report that describes the topics: each in its own words, the tree, the map."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Floats, sample_rows
from ..core.outline import Branch, branches
from ..core.progress import Progress
from ..findings.findings import Findings
from ..findings.quotes import QUOTES, Quote
from ..naming.profiles import Profile
from ..project.findings import counted_documents
from ..project.result import Result
from ..project.unusual import small_groups, unusual_units
from ..views.maps import Map

# What a reader will still look through, and a file that mail will still carry.
MAX_CARDS, MAX_KEYWORDS, MAX_SMALL_GROUPS, MAX_LEAVES = 100, 8, 5, 120
MAX_POINTS, MAX_LABELS = 4000, 20


@dataclass(frozen=True, eq=False)
class Card:
    topic: int | None
    name: str
    colour: str
    facts: list[str]
    quotes: list[Quote]
    description: str = ""


@dataclass(frozen=True, eq=False)
class Point:
    """On the map, from 0 to 1 each way."""

    xy: Floats  # (2,)
    colour: str
    name: str = ""


@dataclass(frozen=True, eq=False)
class Overview:
    cards: list[Card]
    small_groups: list[Card]
    tree: list[Branch]
    points: list[Point]
    labels: list[Point]
    unit_noun: str


def overview_of(
    result: Result,
    findings: Findings,
    profiles: dict[int, Profile],
    rename: Callable[[str], str],
    progress: Progress,
) -> Overview:
    """Describe the topics. Texts come from `findings` alone, and other names through `rename`."""

    def card(c: int) -> Card:
        profile, facts = profiles.get(c), [findings.share_of_base(c)]
        if c in result.marks:
            facts.append(result.marks[c].title)
        if profile and profile.keywords:
            facts.append(", ".join(profile.keywords[:MAX_KEYWORDS]))
        # A description that nobody wrote is only one more quote.
        written = profile.description if profile and c in result.clustering.descriptions else ""
        quotes = findings.quote(c, findings.documents(c), QUOTES)
        return Card(c, findings.names[c], findings.colours[c], facts, quotes, written)

    groups = []
    for group in small_groups(result, unusual_units(result.vectors, progress=progress)):
        documents, c = np.unique(result.units.documents[group.units]), group.cluster
        if not group.is_cluster and findings.base[documents].all():
            facts = [f"{findings.texts(len(documents))}, mostly in “{findings.names[c]}”"]
            units, source = group.examples[:2], findings.quotes
            quotes = (
                [source.quote(source.written(i), result.units.documents[i]) for i in units]
                if source
                else []
            )
            groups.append(Card(None, rename(group.name), findings.colours[c], facts, quotes))
    cards, tree = list(map(card, findings.order[:MAX_CARDS])), _tree(result, rename)
    return Overview(
        cards, groups[:MAX_SMALL_GROUPS], tree, *_map(result, findings), result.unit_noun
    )


def _tree(result: Result, rename: Callable[[str], str]) -> list[Branch]:
    """Return the tree down to the level below the one in view, or as far as there is room."""
    levels = result.tree.levels[: result.level + 2]
    levels = tuple(x for depth, x in enumerate(levels) if depth < 2 or len(x.in_use) <= MAX_LEAVES)
    counts = [counted_documents(result.at_level(d))[0].sum(axis=0) for d in range(len(levels))]

    def shown(siblings: tuple[Branch, ...]) -> list[Branch]:
        kept = [branch.shown(len(levels) - 1) for branch in siblings if branch.size]
        kept.sort(key=lambda branch: levels[branch.level].is_residual(branch.cluster))
        return [replace(b, name=rename(b.name), children=tuple(shown(b.children))) for b in kept]

    return shown(branches(replace(result.tree, levels=levels), counts)) if len(levels) > 1 else []


def _map(result: Result, findings: Findings) -> tuple[list[Point], list[Point]]:
    if (drawn := result.run.map) is None:
        return [], []
    xy: Floats = (drawn.xy - drawn.xy.min(axis=0)) / np.maximum(np.ptp(drawn.xy, axis=0), 1e-6)
    topics = result.labels[drawn.documents]
    points = [Point(xy[i], result.colour(topics[i])) for i in sample_rows(len(xy), MAX_POINTS, 0)]
    places = Map(drawn.documents, xy).label_places(result.labels, findings.order[:MAX_LABELS])
    return points, [Point(at, findings.colours[c], findings.names[c]) for c, at in places.items()]
