"""Names for clusters. Naming is apart from clustering, so that it can follow each edit.

It rests on counts of words, so it needs no model.
"""

from collections.abc import Sequence

from ..core.arrays import Floats, Ints
from ..core.clustering import Clustering
from ..core.progress import Progress, silent
from ..core.texts import Texts
from ..naming import miscellany
from ..naming.candidates import rank_phrases
from ..naming.keywords import telling_rows
from ..naming.namer import Level, Namer, name_tree
from ..naming.profiles import Profile, read_profiles
from .text import count_phrases

ALTERNATIVES = 6


def cluster_names(
    texts: Texts, labels: Ints, k: int, progress: Progress = silent, *, question: str = ""
) -> tuple[str, ...]:
    """A different name for each of k clusters. `question` is the one that the texts answer."""
    phrases = count_phrases(texts, progress=progress)
    return Namer(phrases, [Level(labels, k)], 0, question).names(texts)


def tree_names(
    texts: Texts,
    levels: Sequence[Ints],
    progress: Progress = silent,
    *,
    default: int = 0,
    question: str = "",
    vectors: Floats | None = None,
) -> list[tuple[str, ...]]:
    """The names of nested levels of labels, the coarsest first. The default level chooses first.

    With `vectors`, a cluster of texts that have nothing in common is called so.
    """
    begun = []
    for labels in levels:
        mixed = None if vectors is None else miscellany.find_miscellany(vectors, labels)
        names = {} if mixed is None else {mixed: miscellany.NAME}
        begun.append(Level(labels, int(labels.max()) + 1, names))
    return name_tree(count_phrases(texts, progress=progress), texts, begun, default, question)


def level_names(
    texts: Texts, levels: Sequence[Level], at: int, *, question: str = ""
) -> tuple[str, ...]:
    """All names of one level, beside those that are settled in it and in the others."""
    return Namer(count_phrases(texts), levels, at, question).names(texts)


def other_names(
    texts: Texts, levels: Sequence[Level], at: int, *, question: str = ""
) -> list[tuple[str, ...]]:
    """For each cluster of a level, names that no cluster has."""
    namer = Namer(count_phrases(texts), levels, at, question)
    return [namer.alternatives(c, ALTERNATIVES) for c in range(levels[at].k)]


def cluster_profiles(
    texts: Texts, clustering: Clustering, progress: Progress = silent, *, question: str = ""
) -> list[Profile]:
    """The keywords and the description of each cluster in use, the largest first."""
    return read_profiles(count_phrases(texts, progress=progress), texts, clustering, question)


def telling_texts(
    texts: Texts, clustering: Clustering, count: int, *, question: str = ""
) -> list[list[str]]:
    """For each cluster, different texts that show what it is about."""
    phrases = count_phrases(texts)
    rankings = rank_phrases(phrases, clustering.labels, clustering.k, question=question)
    rows = (telling_rows(phrases, ranking, count) for ranking in rankings)
    return [[texts[i] for i in phrases.documents[own].tolist()] for own in rows]
