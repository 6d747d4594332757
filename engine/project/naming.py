"""What a person reads of a result's clusters, and the edit that gives them other names."""

from collections import Counter
from collections.abc import Mapping

from ..analysis.profiles import Profile
from ..core.clustering import Author
from ..core.errors import TextstrataError
from ..core.wording import counted
from .corrections import free_name
from .edits import RENAME, Change, Edit
from .grouping import EditedRun, Grouping
from .pipeline.names import cluster_names, cluster_profiles, other_names

MAX_DESCRIPTION = 300


def profiles(result: Grouping) -> list[Profile]:
    """The keywords and the description of each cluster in view, the largest first."""
    return cluster_profiles(result.units.texts, result.clustering, question=result.corpus.question)


def alternatives(result: Grouping) -> list[tuple[str, ...]]:
    """For each cluster in view, names that its texts support and that no cluster has."""
    texts, question = result.units.texts, result.corpus.question
    return other_names(texts, result.tree, result.level, question=question)


def reword(result: EditedRun, names: Mapping[int, str], descriptions: Mapping[int, str]) -> Edit:
    """A person's names and descriptions, all at once. A blank one is taken from the texts again."""
    given = {c: free_name(result, name, *names) for c, name in names.items() if name.strip()}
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


def _from_texts(result: EditedRun, clusters: list[int], given: dict[int, str]) -> dict[int, str]:
    if not clusters:
        return {}
    levels, level = result.tree.levels, result.level
    keep = {c: result.names[c] for c in result.clustering.in_use if c not in clusters} | given
    found = cluster_names(
        result.units.texts,
        result.labels,
        result.clustering.k,
        keep=keep,
        taken=[above.names[c] for above in levels[:level] for c in above.in_use],
        finer=levels[level + 1].labels if level + 1 < len(levels) else None,
        question=result.corpus.question,
    )
    return {c: found[c] for c in clusters}


def _summary(result: EditedRun, change: Change) -> str:
    first, *others = change.names | change.descriptions
    if others:
        return f"Reworded {counted(1 + len(others), 'cluster')}"
    if first in change.names:
        return f"Renamed “{result.names[first]}” to “{change.names[first]}”"
    return f"Described “{result.names[first]}”"
