"""What a person can do to a run's clusters. Each function returns the edit that does it.

Equal texts always stay together, so that a text names its cluster whatever file it comes in.
"""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Floats, Ints, by_size, distinct, sample_rows
from ..core.clustering import ASIDE, ASIDE_NAME, Author
from ..core.errors import TextstrataError
from ..core.wording import counted
from .edits import BRING_BACK, MERGE, MOVE, RENAME, SET_ASIDE, SPLIT, Change, Edit, apply
from .grouping import EditedRun
from .pipeline.names import cluster_names

MAX_NAME_LENGTH = 120
SPLIT_RUNS = 10
MAX_SPLIT_FITTED = 5000

Given = dict[int, tuple[str, Author]]
"""Names that are not made of keywords, by cluster."""


def rename(result: EditedRun, cluster: int, name: str) -> Edit:
    name = _free_name(result, name, cluster)
    change = Change(result.level, {cluster: name}, {cluster: "person"})
    return Edit(RENAME, f"Renamed “{result.names[cluster]}” to “{name}”", (change,))


def merge(result: EditedRun, cluster: int, others: Sequence[int]) -> Edit:
    """The others join the cluster. A name that was given outlasts one made of keywords."""
    clustering = result.clustering
    others = [c for c in others if c != cluster and clustering.sizes[c]]
    if not others:
        raise TextstrataError("No other cluster is chosen. Choose one or more to merge.")
    units = np.flatnonzero(np.isin(result.labels, others))
    named = next((c for c in (cluster, *others) if c in clustering.authors), None)
    given = {} if named is None else {cluster: (result.names[named], clustering.author(named))}
    listed = ", ".join(f"“{result.names[c]}”" for c in others)
    summary = f"Merged {listed} into “{result.names[cluster]}”"
    return Edit(MERGE, summary, moving(result, units, cluster, result.confidence[units], given))


def split(result: EditedRun, cluster: int, parts: int) -> Edit:
    """k-means inside the cluster. Its largest part keeps its number.

    A unit's confidence is multiplied by how firmly repeated runs keep it with its part.
    """
    from sklearn.cluster import KMeans

    units = result.clustering.members(cluster)
    first, inverse = distinct(result.units.texts.at(units))
    x = result.vectors[units[first]]
    if not 2 <= parts <= (most := len(np.unique(x, axis=0))):
        raise TextstrataError(
            f"“{result.names[cluster]}” cannot be split into {parts}: the model tells apart "
            f"{counted(most, 'text')} in it. Ask for fewer parts, or move documents."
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
    return Edit(SPLIT, summary, moving(result, units, labels, sure))


def move(result: EditedRun, units: Ints, to: int | str) -> Edit:
    """To a cluster, or to a new one of this name. A person's choice has confidence 1."""
    given: Given = {}
    if isinstance(to, str):
        name, cluster = _free_name(result, to), result.clustering.k
        given[cluster] = name, "person"
    else:
        name, cluster = result.names[to], to
    units = _with_copies(result, units)
    summary = f"Moved {counted(len(units), 'document')} to “{name}”"
    return Edit(MOVE, summary, moving(result, units, cluster, np.ones(len(units)), given))


def set_aside(result: EditedRun, units: Ints) -> Edit:
    """They leave the clusters, the keywords and the scores, and stay in the exports."""
    units = _with_copies(result, units)
    if (np.delete(result.labels, units) == ASIDE).all():
        raise TextstrataError("That would set aside every document. Leave at least one.")
    sources = np.unique(result.labels[units])
    source = f" of “{result.clustering.name(sources[0])}”" if len(sources) == 1 else ""
    summary = f"Set aside {counted(len(units), 'document')}{source}"
    return Edit(SET_ASIDE, summary, moving(result, units, ASIDE, np.zeros(len(units))))


def bring_back(result: EditedRun) -> Edit:
    """Each unit that is set aside returns to the cluster that it last had."""
    units = result.clustering.members(ASIDE)
    labels, confidence, tree = result.labels[units], result.confidence[units], result.run.tree
    for edit in result.edits:
        then = tree.levels[result.level]
        had = then.labels[units] != ASIDE
        labels[had], confidence[had] = then.labels[units[had]], then.confidence[units[had]]
        tree = apply(tree, [edit])
    summary = f"Brought back {counted(len(units), 'document')}"
    return Edit(BRING_BACK, summary, moving(result, units, labels, confidence))


def moving(
    result: EditedRun, units: Ints, to: int | Ints, confidence: Floats, given: Given | None = None
) -> tuple[Change, ...]:
    """The changes that move these units, and let the names that are made of keywords follow."""
    before, given = result.clustering, given or {}
    labels = before.labels.astype(np.int64)
    labels[units] = to
    used = set(np.unique(labels).tolist())
    names = {c: name for c, (name, _) in given.items()}
    kept = {c: before.names[c] for c in before.authors} | names
    taken = {name for c, name in kept.items() if c in used}
    for c, name in enumerate(
        cluster_names(result.units.texts, labels, max(before.k, max(used) + 1))
    ):
        name = f"{name} ({c})" if name in taken else name
        if c not in kept and (c >= before.k or (c in used and name != before.names[c])):
            names[c] = name
    authors = {c: author for c, (_, author) in given.items()}
    sure = confidence.astype(np.float32)
    return (Change(result.level, names, authors, units, labels[units], sure),)


def _kept_together(labels: Ints, other: Ints, k: int) -> Floats:
    """For each point, the share of its group that the other partition also puts with it."""
    pairs = labels.astype(np.int64) * k + other
    return np.bincount(pairs)[pairs] / np.bincount(labels)[labels]


def _with_copies(result: EditedRun, units: Ints) -> Ints:
    if not len(units):
        raise TextstrataError("No document is chosen. Choose one or more.")
    text_of = distinct(result.units.texts)[1]
    return np.flatnonzero(np.isin(text_of, text_of[units]))


def _free_name(result: EditedRun, name: str, own: int | None = None) -> str:
    name = " ".join(name.split())
    if not name:
        raise TextstrataError("The name is blank. Type a name.")
    if len(name) > MAX_NAME_LENGTH:
        raise TextstrataError(
            f"The name has {len(name):,} characters. Use {MAX_NAME_LENGTH} or fewer."
        )
    if name == ASIDE_NAME:
        raise TextstrataError(f"“{name}” marks the rows that are in no cluster. Use another name.")
    if any(result.names[c] == name for c in result.clustering.in_use if c != own):
        raise TextstrataError(
            f"Another cluster is named “{name}”. Merge them, or use another name."
        )
    return name
