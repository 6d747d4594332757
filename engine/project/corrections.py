"""What a person can do to a run's clusters. Each function returns the edit that does it.

Equal texts always stay together, so that a text names its cluster whatever file it comes in.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, Ints, by_size, distinct, sample_rows
from ..core.clustering import ASIDE, ASIDE_NAME
from ..core.errors import TextstrataError
from ..core.wording import counted
from .edits import GROUP, MERGE, MOVE, RENAME, SET_ASIDE, SPLIT, Change, Edit
from .relabelling import Given, move_units, restore
from .result import Result

MAX_NAME_LENGTH = 120  # two lines of a card
SPLIT_RUNS = 10  # as scikit-learn's classic default
MAX_SPLIT_FITTED = 5000  # keeps a split under a second
MAX_LEVELS = 6  # deeper outlines no longer fit beside the map


def rename(result: Result, cluster: int, name: str) -> Edit:
    name = validate_name(result, name, cluster)
    change = Change(result.level, {cluster: name}, {cluster: "person"})
    return Edit(RENAME, f"Renamed “{result.names[cluster]}” to “{name}”", (change,))


def merge(result: Result, cluster: int, others: Sequence[int]) -> Edit:
    """Join the others to the cluster. A name or description that was given outlasts the rest."""
    clustering = result.clustering
    others = [c for c in others if c != cluster and clustering.sizes[c]]
    if not others:
        raise TextstrataError("No other cluster is chosen. Choose one or more to merge.")
    units = np.flatnonzero(np.isin(result.labels, others))
    named = next((c for c in (cluster, *others) if c in clustering.authors), None)
    given = {} if named is None else {cluster: (result.names[named], clustering.author(named))}
    listed = ", ".join(f"“{result.names[c]}”" for c in others)
    summary = f"Merged {listed} into “{result.names[cluster]}”"
    first, *rest = move_units(result, units, cluster, result.confidence[units], given)
    described = (clustering.topics[c].description for c in (cluster, *others))
    if description := next(filter(None, described), ""):
        first = replace(first, descriptions={cluster: description})
    return Edit(MERGE, summary, (first, *rest))


def split(result: Result, cluster: int, parts: int) -> Edit:
    """Run k-means inside the cluster. Its largest part keeps its number.

    The cluster lives on as the parent of its parts, in a new level if it has siblings or no parent.
    A unit's confidence is multiplied by how firmly repeated runs keep it with its part.
    """
    from sklearn.cluster import KMeans

    units = result.clustering.members(cluster)
    x, inverse = np.unique(result.vectors[units], axis=0, return_inverse=True)
    if not 2 <= parts <= len(x):
        raise TextstrataError(
            f"“{result.names[cluster]}” cannot be split into {parts}: the model tells apart "
            f"{counted(len(x), 'text')} in it. Ask for fewer parts, or move documents."
        )
    fitted = x[sample_rows(len(x), MAX_SPLIT_FITTED, 0)]
    models = [KMeans(parts, n_init=1, random_state=seed).fit(fitted) for seed in range(SPLIT_RUNS)]
    runs = [model.predict(x) for model in models]
    best = runs[int(np.argmin([model.inertia_ for model in models]))]
    firm = np.mean([_kept_together(best, run, parts) for run in runs], axis=0)
    part = by_size(best[inverse])
    labels = np.where(part == 0, cluster, result.clustering.k + part - 1)
    summary = f"Split “{result.names[cluster]}” into {part.max() + 1}"
    sure = result.confidence[units] * firm[inverse]
    parents = result.tree.parents(result.level)
    is_only_child = list(parents.values()).count(parents.get(cluster, ASIDE)) == 1
    copied = None if is_only_child or len(result.tree.levels) >= MAX_LEVELS else result.level
    deeper = result.edited(Edit(SPLIT, summary, (), copied))
    return Edit(SPLIT, summary, move_units(deeper, units, labels, sure), copied)


def move_under(result: Result, cluster: int, parent: int) -> Edit:
    """Put the cluster, with all that is below it, under another of the level above."""
    if result.level == 0:
        raise TextstrataError("These clusters have no parents yet. Group some of them first.")
    above, units = result.at_level(result.level - 1), result.clustering.members(cluster)
    summary = f"Moved “{result.names[cluster]}” under “{above.names[parent]}”"
    return Edit(GROUP, summary, move_units(above, units, parent, result.confidence[units]))


def group(result: Result, clusters: Sequence[int], name: str = "") -> Edit:
    """Put the clusters, as they are, under a new parent. With no name, its texts name it."""
    clusters = [c for c in dict.fromkeys(clusters) if result.clustering.sizes[c]]
    if len(clusters) < 2:
        raise TextstrataError("A group needs two or more clusters. Choose them.")
    copied = 0 if result.level == 0 else None
    if copied == 0 and len(result.tree.levels) >= MAX_LEVELS:
        raise TextstrataError(f"A tree has {MAX_LEVELS} levels at most. Merge these instead.")
    deeper = result.edited(Edit(GROUP, "", (), copied))
    above, units = (
        deeper.at_level(deeper.level - 1),
        np.flatnonzero(np.isin(result.labels, clusters)),
    )
    emptied = np.setdiff1d(above.labels[units], np.delete(above.labels, units)).tolist()
    parent = emptied[0] if emptied else above.clustering.k
    given: Given = (
        {parent: (validate_name(above, name, *emptied), "person")} if name.strip() else {}
    )
    if not given and parent in above.clustering.authors:  # that name was meant for other texts
        parent = above.clustering.k
    summary = "Grouped " + ", ".join(f"“{result.names[c]}”" for c in clusters)
    changes = move_units(above, units, parent, result.confidence[units], given)
    return Edit(GROUP, summary, changes, copied)


def move(result: Result, units: Ints, to: int | str) -> Edit:
    """Move units to a cluster, or to a new one of this name. A person's choice has confidence 1."""
    given: Given = {}
    if isinstance(to, str):
        name, cluster = validate_name(result, to), result.clustering.k
        given[cluster] = name, "person"
    else:
        name, cluster = result.names[to], to
    units = _with_copies(result, units)
    summary = f"Moved {counted(len(units), result.unit_noun)} to “{name}”"
    return Edit(MOVE, summary, move_units(result, units, cluster, np.ones(len(units)), given))


def set_aside(result: Result, units: Ints) -> Edit:
    """Take units out of the clusters, the keywords and the scores. They stay in the exports."""
    units = _with_copies(result, units)
    if (np.delete(result.labels, units) == ASIDE).all():
        raise TextstrataError("That would set aside every document. Leave at least one.")
    sources = np.unique(result.labels[units])
    source = f" of “{result.clustering.name(sources[0])}”" if len(sources) == 1 else ""
    summary = f"Set aside {counted(len(units), result.unit_noun)}{source}"
    return Edit(SET_ASIDE, summary, move_units(result, units, ASIDE, np.zeros(len(units))))


def bring_back(result: Result) -> Edit:
    """Return each unit that is set aside to the cluster that it last had."""
    units = result.clustering.members(ASIDE)
    return restore(result, units, f"Brought back {counted(len(units), result.unit_noun)}")


def _kept_together(labels: Ints, other: Ints, k: int) -> Floats:
    """Return, for each point, the share of its group that the other partition also puts with it."""
    pairs = labels.astype(np.int64) * k + other
    return np.bincount(pairs)[pairs] / np.bincount(labels)[labels]


def _with_copies(result: Result, units: Ints) -> Ints:
    if not len(units):
        raise TextstrataError("No document is chosen. Choose one or more.")
    text_of = distinct(result.units.texts)[1]
    return np.flatnonzero(np.isin(text_of, text_of[units]))


def validate_name(result: Result, name: str, *renamed: int) -> str:
    name = " ".join(name.split())
    if not name:
        raise TextstrataError("The name is blank. Type a name.")
    if len(name) > MAX_NAME_LENGTH:
        raise TextstrataError(
            f"The name has {len(name):,} characters. Use {MAX_NAME_LENGTH} or fewer."
        )
    if name == ASIDE_NAME:
        raise TextstrataError(f"“{name}” marks the rows that are in no cluster. Use another name.")
    if any(result.names[c] == name for c in result.clustering.in_use if c not in renamed):
        raise TextstrataError(
            f"Another cluster is named “{name}”. Merge them, or use another name."
        )
    return name
