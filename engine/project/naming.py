"""What a person reads of a result's clusters, and the edit that gives them other names."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from ..core.clustering import Author
from ..core.errors import TextstrataError
from ..core.wording import counted
from ..naming.namer import Level
from ..naming.profiles import Profile
from ..pipeline.names import cluster_profiles, level_names, other_names
from .corrections import validate_name
from .edits import RENAME, Change, Edit
from .result import Result

MAX_DESCRIPTION = 300


def profiles(result: Result) -> list[Profile]:
    """Return the keywords and the description of each cluster in view, the largest first."""
    return cluster_profiles(result.units.texts, result.clustering, question=result.corpus.question)


def alternatives(result: Result) -> list[tuple[str, ...]]:
    """List, for each cluster in view, names that its texts support and that no cluster has."""
    texts, question = result.units.texts, result.corpus.question
    return other_names(texts, _levels(result), result.level, question=question)


def reword(result: Result, names: Mapping[int, str], descriptions: Mapping[int, str]) -> Edit:
    """Give names and descriptions, all at once. A blank one is taken from the texts again."""
    given = {c: validate_name(result, name, *names) for c, name in names.items() if name.strip()}
    for name, count in Counter(given.values()).items():
        if count > 1:
            raise TextstrataError(f"Two clusters would be named “{name}”. Give each its own name.")
    lines = {c: " ".join(line.split()) for c, line in descriptions.items()}
    if (longest := max(map(len, lines.values()), default=0)) > MAX_DESCRIPTION:
        raise TextstrataError(
            f"A description has {longest:,} characters. Use {MAX_DESCRIPTION} or fewer."
        )
    new = _from_texts(result, [c for c in names if c not in given], given) | given
    authors: dict[int, Author] = dict.fromkeys(given, "person")
    change = Change(result.level, new, authors, descriptions=lines)
    return Edit(RENAME, _summary(result, change), (change,))


def _levels(result: Result) -> list[Level]:
    levels = result.tree.levels
    return [Level(one.labels, one.k, {c: one.names[c] for c in one.in_use}) for one in levels]


def _from_texts(result: Result, clusters: list[int], given: dict[int, str]) -> dict[int, str]:
    if not clusters:
        return {}
    levels, at = _levels(result), result.level
    kept = {c: name for c, name in levels[at].names.items() if c not in clusters}
    levels[at] = replace(levels[at], names=kept | given)
    first = result.start.levels[min(at, len(result.start.levels) - 1)]
    texts, question = result.units.texts, result.corpus.question
    proposed = level_names(texts, levels, at, question=question, former=first)
    return {c: proposed[c] for c in clusters}


def _summary(result: Result, change: Change) -> str:
    first, *others = change.names | change.descriptions
    if others:
        return f"Reworded {counted(1 + len(others), 'cluster')}"
    if first in change.names:
        return f"Renamed “{result.names[first]}” to “{change.names[first]}”"
    return f"Described “{result.names[first]}”"
