"""Find documents by their words, and see why one lies where it does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.clustering import ASIDE, Clustering
from ..core.texts import Texts
from ..core.unicode import normalise
from ..corpus.corpus import Corpus
from ..ensemble.members import Member
from ..text.words import UNSPACED

ACCENTS = re.compile("[\u0300-\u036f]")
QUERY_PART = re.compile(r'(-?)(?:["“]([^"”]+)["”]|([^\s"“”]+))')


@dataclass(frozen=True)
class Vote:
    """Where one member of the ensemble would put a document."""

    member: str
    cluster: int | None
    """The cluster of most of the documents that it grouped this one with. None if it is alone."""
    share: float


def searchable(text: str) -> str:
    """Without case or accents, and with single spaces."""
    if not text.isascii():
        text = ACCENTS.sub("", normalise("NFKD", text)).replace("’", "'")
    return " ".join(text.casefold().split())


def by_words(plain: Sequence[str], query: str, among: Ints) -> Ints:
    """The documents that have every word or "quoted phrase" of the query, and no -word.

    `plain` has each text made `searchable`. A word also finds longer words that begin with it.
    """
    found = among.tolist()
    for minus, phrase, word in QUERY_PART.findall(searchable(query)):
        part = phrase or word
        start = r"(?<!\w)" if part[0].isalnum() and not UNSPACED.match(part) else ""
        has = re.compile(start + re.escape(part)).search
        found = [i for i in found if bool(part in plain[i] and has(plain[i])) != bool(minus)]
    return np.array(found, dtype=np.int64)


def filtered(
    corpus: Corpus,
    clustering: Clustering,
    clusters: Sequence[int] = (),
    confidence: tuple[float, float] = (0, 1),
    column: str | None = None,
    values: Sequence[str] = (),
    also_in: Any = None,
) -> Ints:
    """The documents that pass. An empty list of clusters or of values lets all through.

    `also_in` is a sparse matrix, for units that are in more clusters than that of their label.
    """
    sure = clustering.confidence.astype(float).round(2)
    passes = (sure >= confidence[0]) & (sure <= confidence[1])
    if clusters:
        also = also_in is not None and also_in[:, [c for c in clusters if c >= 0]].sum(axis=1) > 0
        passes &= np.isin(clustering.labels, clusters) | also
    if column is not None and values:
        passes &= np.array([value in values for value in corpus.categories(column)])
    return np.flatnonzero(passes)


def neighbours(texts: Texts, vectors: Floats, document: int, count: int = 5) -> dict[int, float]:
    """The nearest documents with other texts, and their cosines."""
    cosines = vectors @ vectors[document]
    near = {texts[document]: document}
    for i in np.argsort(-cosines, kind="stable").tolist():
        near.setdefault(texts[i], i)
        if len(near) > count:
            break
    return {i: float(cosines[i]) for i in near.values() if i != document}


def votes(members: Sequence[Member], clustering: Clustering, document: int) -> list[Vote]:
    """Each member's groups are its own, so they are read through the final clusters."""
    found = []
    for member in members:
        beside = (member.labels == member.labels[document]) & (clustering.labels != ASIDE)
        beside[document] = False
        counts = np.bincount(clustering.labels[beside], minlength=1)
        best = int(counts.argmax()) if beside.any() else None
        found.append(Vote(member.name, best, float(counts.max() / max(1, counts.sum()))))
    return found
