"""What a user can do to a result. Each function returns it with one more edit.

Equal texts always stay together, so that a text names its cluster whatever file it comes in.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..analysis.keywords import names_from
from ..core.arrays import Floats, Ints, by_size, distinct, sample_rows
from ..core.clustering import ASIDE, ASIDE_NAME
from ..core.errors import TextstrataError
from ..corpus.corpus import Corpus, make_corpus
from ..text.terms import count_terms
from .cautions import corpus_cautions
from .edits import INHERIT, RENAME, Edit, typed_names
from .result import Result

MAX_NAME_LENGTH = 120
SPLIT_RUNS = 10
MAX_SPLIT_FITTED = 5000


def rename(result: Result, cluster: int, name: str) -> Result:
    name, old = _free_name(result, name, cluster), result.names[cluster]
    if name == old:
        return result
    edit = Edit(RENAME, f"Renamed “{old}” to “{name}”", {cluster: name})
    return result.with_edits((*result.edits, edit))


def merge(result: Result, cluster: int, others: Sequence[int]) -> Result:
    """The others join the cluster. A name that a person gave outlasts one made of keywords."""
    others = [c for c in others if c != cluster and result.clustering.sizes[c]]
    if not others:
        raise TextstrataError("No other cluster is chosen. Choose one or more to merge.")
    documents = np.flatnonzero(np.isin(result.labels, others))
    listed = ", ".join(f"“{result.names[c]}”" for c in others)
    summary = f"Merged {listed} into “{result.names[cluster]}”"
    automatic = _automatic(result)
    given = [result.names[c] for c in (cluster, *others) if c not in automatic]
    names = {cluster: given[0]} if given else {}
    return _moved(result, "merge", summary, documents, cluster, result.confidence[documents], names)


def split(result: Result, cluster: int, parts: int) -> Result:
    """k-means inside the cluster. Its largest part keeps its number.

    A document's confidence is multiplied by how firmly repeated runs keep it with its part.
    """
    from sklearn.cluster import KMeans

    documents, space = result.clustering.members(cluster), result.with_space().space
    assert space is not None
    first, inverse = distinct(result.corpus.texts.at(documents))
    x = space.vectors[documents[first]]
    if not 2 <= parts <= (most := len(np.unique(x, axis=0))):
        raise TextstrataError(
            f"“{result.names[cluster]}” cannot be split into {parts}: the model tells apart "
            f"{most:,} text{'s' * (most != 1)} in it. Ask for fewer parts, or move documents."
        )
    fitted = x[sample_rows(len(x), MAX_SPLIT_FITTED, 0)]
    models = [KMeans(parts, n_init=1, random_state=seed).fit(fitted) for seed in range(SPLIT_RUNS)]
    runs = [model.predict(x) for model in models]
    best = runs[int(np.argmin([model.inertia_ for model in models]))]
    firm = np.mean([_kept_together(best, run, parts) for run in runs], axis=0)
    part = by_size(best[inverse])
    labels = np.where(part == 0, cluster, result.clustering.k + part - 1)
    summary = f"Split “{result.names[cluster]}” into {part.max() + 1}"
    sure = result.confidence[documents] * firm[inverse]
    return _moved(result, "split", summary, documents, labels, sure)


def move(result: Result, documents: Ints, to: int | str) -> Result:
    """To a cluster, or to a new one of this name. A person's choice has confidence 1."""
    names = {result.clustering.k: _free_name(result, to)} if isinstance(to, str) else {}
    cluster = result.clustering.k if isinstance(to, str) else to
    documents = _with_copies(result, documents)
    summary = f"Moved {_count(documents)} to “{names.get(cluster) or result.names[cluster]}”"
    return _moved(result, "move", summary, documents, cluster, np.ones(len(documents)), names)


def set_aside(result: Result, documents: Ints) -> Result:
    """They leave the clusters, the keywords and the scores, and stay in the exports."""
    documents = _with_copies(result, documents)
    if (np.delete(result.labels, documents) == ASIDE).all():
        raise TextstrataError("That would set aside every document. Leave at least one.")
    sources = np.unique(result.labels[documents])
    source = f" of “{result.clustering.name(sources[0])}”" if len(sources) == 1 else ""
    summary = f"Set aside {_count(documents)}{source}"
    return _moved(result, "set aside", summary, documents, ASIDE, np.zeros(len(documents)))


def undo(result: Result) -> Result:
    return result.with_edits(result.edits[:-1])


def without_aside(result: Result) -> tuple[Corpus, Ints]:
    """The corpus for another run, and all the rows of the table that it leaves out."""
    aside = result.labels == ASIDE
    return result.corpus.at(np.flatnonzero(~aside)), np.union1d(result.left_out, result.rows[aside])


def with_rows(corpus: Corpus, rows: Ints) -> Corpus:
    """The corpus with these rows of its table back in it."""
    whole = make_corpus(corpus.table, corpus.text_columns, corpus.label_column)
    return whole.at(np.flatnonzero(np.isin(whole.rows, np.union1d(corpus.rows, rows))))


def leaving_out(result: Result, rows: Ints) -> Result:
    """The result of a run from which these rows were set aside, rather than blank."""
    if not len(rows):
        return result
    unlabelled = replace(result.corpus, label_column=None)  # cautions about labels stand
    mistaken = corpus_cautions(unlabelled)
    others = [warning for warning in result.warnings if warning not in mistaken]
    warnings = (*corpus_cautions(with_rows(unlabelled, rows)), *others)
    return replace(result, left_out=rows, warnings=warnings)


def inherit_names(result: Result, earlier: Result) -> Result:
    """Pass each name that a person gave to the new cluster that is mostly the same documents."""
    _, here, there = np.intersect1d(result.rows, earlier.rows, return_indices=True)
    new, old, names = result.labels[here], earlier.labels[there], {}
    open_to_names = _automatic(result)
    for c in set(earlier.clustering.in_use) - _automatic(earlier):
        shared = np.bincount(new[old == c], minlength=result.clustering.k)
        best = int(shared.argmax())
        same = 2 * shared[best] > max(shared.sum(), result.clustering.sizes[best])
        if same and best in open_to_names and earlier.names[c] not in result.names:
            names[best] = earlier.names[c]
    edit = Edit(INHERIT, f"Kept {len(names)} of your names from the run before", names)
    return result.with_edits((*result.edits, edit)) if names else result


def _kept_together(labels: Ints, other: Ints, k: int) -> Floats:
    """For each point, the share of its group that the other partition also puts with it."""
    pairs = labels.astype(np.int64) * k + other
    return np.bincount(pairs)[pairs] / np.bincount(labels)[labels]


def _count(documents: Ints) -> str:
    return f"{len(documents):,} document{'s' * (len(documents) != 1)}"


def _with_copies(result: Result, documents: Ints) -> Ints:
    if not len(documents):
        raise TextstrataError("No document is chosen. Choose one or more.")
    text_of = distinct(result.corpus.texts)[1]
    return np.flatnonzero(np.isin(text_of, text_of[documents]))


def _free_name(result: Result, name: str, own: int | None = None) -> str:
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


def _keyword_names(result: Result, labels: Ints, k: int) -> tuple[str, ...]:
    return names_from(count_terms(result.corpus.texts), result.corpus.texts, labels, k)


def _automatic(result: Result) -> set[int]:
    """The clusters that are named by their keywords, and not by a person."""
    made = _keyword_names(result, result.labels, result.clustering.k)
    typed = typed_names(result.edits)
    return {c for c, name in enumerate(result.names) if name == made[c] and c not in typed}


def _moved(
    result: Result,
    action: str,
    summary: str,
    documents: Ints,
    to: int | Ints,
    confidence: Floats,
    given: dict[int, str] | None = None,
) -> Result:
    """Move documents, and let the names that are made of keywords follow."""
    labels = result.labels.astype(np.int64)
    labels[documents] = to
    before, used = result.clustering.k, set(np.unique(labels).tolist())
    k, automatic = max(before, max(used) + 1), _automatic(result)
    names = {c: name for c, name in enumerate(result.names) if c not in automatic} | (given or {})
    taken = {name for c, name in names.items() if c in used}
    for c, name in enumerate(_keyword_names(result, labels, k)):
        if c not in names and (c in used or c >= before):
            names[c] = f"{name} ({c})" if name in taken else name
    changed = {c: name for c, name in names.items() if c >= before or name != result.names[c]}
    sure = confidence.astype(np.float32)
    edit = Edit(action, summary, changed, documents, labels[documents], sure)
    return result.with_edits((*result.edits, edit))
