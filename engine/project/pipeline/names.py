"""Names for clusters. Naming is apart from clustering, so that it can follow each edit.

It rests on counts of words alone, so it needs neither the model nor the vectors.
"""

from collections.abc import Collection, Mapping, Sequence

from ...analysis.candidates import rank_phrases
from ...analysis.keywords import telling_rows
from ...analysis.naming import alternatives, choose_names, name_levels
from ...analysis.profiles import Profile, read_profiles
from ...core.arrays import Ints
from ...core.clustering import Clustering, Tree
from ...core.progress import Progress, silent
from ...core.texts import Texts
from .text import count_phrases


def cluster_names(
    texts: Texts,
    labels: Ints,
    k: int,
    progress: Progress = silent,
    *,
    keep: Mapping[int, str] | None = None,
    taken: Collection[str] = (),
    finer: Ints | None = None,
    question: str = "",
) -> tuple[str, ...]:
    """A different name for each of k clusters, and none that is `taken`.

    `keep` has the names that stay. `finer` has the labels of the level below, and `question` is
    the one that the texts answer.
    """
    phrases = count_phrases(texts, progress=progress)
    rankings = rank_phrases(phrases, labels, k, finer, question)
    return choose_names(phrases, rankings, texts, keep or {}, taken)


def tree_names(
    texts: Texts, levels: Sequence[Ints], progress: Progress = silent, *, question: str = ""
) -> list[tuple[str, ...]]:
    """The names of nested levels of labels, the coarsest first."""
    return name_levels(count_phrases(texts, progress=progress), texts, levels, question)


def cluster_profiles(
    texts: Texts, clustering: Clustering, progress: Progress = silent, *, question: str = ""
) -> list[Profile]:
    """The keywords and the description of each cluster in use, the largest first."""
    return read_profiles(count_phrases(texts, progress=progress), texts, clustering, question)


def other_names(
    texts: Texts, tree: Tree, level: int, *, question: str = ""
) -> list[tuple[str, ...]]:
    """For each cluster of a level, names that no cluster of that level or above it has."""
    phrases, (own, *below) = count_phrases(texts), tree.levels[level:]
    finer = below[0].labels if below else None
    rankings = rank_phrases(phrases, own.labels, own.k, finer, question)
    taken = [one.names[c] for one in tree.levels[: level + 1] for c in one.in_use]
    return [alternatives(phrases, ranking, taken) for ranking in rankings]


def telling_texts(
    texts: Texts, clustering: Clustering, count: int, *, question: str = ""
) -> list[list[str]]:
    """For each cluster, different texts that show what it is about."""
    phrases = count_phrases(texts)
    rankings = rank_phrases(phrases, clustering.labels, clustering.k, question=question)
    rows = (telling_rows(phrases, ranking, count) for ranking in rankings)
    return [[texts[i] for i in phrases.documents[own].tolist()] for own in rows]
