"""Find and order documents, and see why one lies where it does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..attentive.seed_scores import disagreements
from ..attentive.seeds import Seed
from ..attentive.settings import MAX_CLUSTERS
from ..core.arrays import Floats, Ints
from ..core.clustering import ASIDE, Clustering
from ..core.unicode import normalise
from ..core.units import Texts
from ..corpus.corpus import Corpus
from ..ensemble.members import Member
from ..naming.candidates import keywords, rank_phrases
from ..naming.phrases import Phrases
from ..text.words import UNSPACED

ACCENTS = re.compile("[\u0300-\u036f]")
QUERY_PART = re.compile(r'(-?)(?:["“]([^"”]+)["”]|([^\s"“”]+))')
KEYWORDS_OFFERED = 5  # as many as a person would type
MOST_SURE, LEAST_SURE, DISAGREEING, MISFITS, FILE_ORDER = ORDERS = (
    "Most sure first",
    "Least sure first",
    "Against their label",
    "Those that fit no seed",
    "In the file's order",
)


@dataclass(frozen=True)
class Vote:
    """Where one member of the ensemble would put a document."""

    member: str
    cluster: int | None
    """The cluster of most of the documents that it grouped this one with. None if it is alone."""
    share: float


def searchable(text: str) -> str:
    """Return the text without case or accents, and with single spaces."""
    if not text.isascii():
        text = ACCENTS.sub("", normalise("NFKD", text)).replace("’", "'")
    return " ".join(text.casefold().split())


def by_words(plain: Sequence[str], query: str, among: Ints) -> Ints:
    """Return the documents that have every word or "quoted phrase" of the query, and no -word.

    `plain` has each text made `searchable`. A word also finds longer words that begin with it.
    """
    matches = among.tolist()
    for minus, phrase, word in QUERY_PART.findall(searchable(query)):
        part = phrase or word
        start = r"(?<!\w)" if part[0].isalnum() and not UNSPACED.match(part) else ""
        has = re.compile(start + re.escape(part)).search
        matches = [i for i in matches if bool(part in plain[i] and has(plain[i])) != bool(minus)]
    return np.array(matches, dtype=np.int64)


def filtered(
    corpus: Corpus,
    clustering: Clustering,
    clusters: Sequence[int] = (),
    confidence: tuple[float, float] = (0, 1),
    column: str | None = None,
    values: Sequence[str] = (),
    also_in: Any = None,
) -> Ints:
    """Return the documents that pass. An empty list of clusters or of values lets all through.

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
    """Return the nearest documents with other texts, and their cosines."""
    cosines = vectors @ vectors[document]
    near = {texts[document]: document}
    for i in np.argsort(-cosines, kind="stable").tolist():
        near.setdefault(texts[i], i)
        if len(near) > count:
            break
    return {i: float(cosines[i]) for i in near.values() if i != document}


def votes(members: Sequence[Member], clustering: Clustering, document: int) -> list[Vote]:
    """Return each member's vote. Its groups are read through the final clusters."""
    member_votes = []
    for member in members:
        beside = (member.labels == member.labels[document]) & (clustering.labels != ASIDE)
        beside[document] = False
        counts = np.bincount(clustering.labels[beside], minlength=1)
        best = int(counts.argmax()) if beside.any() else None
        member_votes.append(Vote(member.name, best, float(counts.max() / max(1, counts.sum()))))
    return member_votes


def ordered(
    clustering: Clustering,
    classes: Sequence[str] | None,
    order: str,
    cluster: int | None = None,
    misfits: Ints | None = None,
) -> Ints:
    """Return the documents in one of `ORDERS`, of one cluster or of all."""
    if order == DISAGREEING:
        documents = disagreements(classes, clustering)
    elif order == MISFITS:
        assert misfits is not None
        documents = misfits[np.argsort(clustering.confidence[misfits], kind="stable")]
    else:
        sign = {MOST_SURE: -1, LEAST_SURE: 1, FILE_ORDER: 0}[order]
        documents = np.argsort(sign * clustering.confidence, kind="stable")
    return documents if cluster is None else documents[clustering.labels[documents] == cluster]


def seeds_from(phrases: Phrases, clustering: Clustering) -> tuple[Seed, ...]:
    """Return a seed for each cluster that has distinctive words."""
    rankings = rank_phrases(phrases, clustering.labels, clustering.k)
    words = (keywords(ranking, KEYWORDS_OFFERED) for ranking in rankings)
    seeds = (
        Seed(name, terms) for name, terms in zip(clustering.names, words, strict=True) if terms
    )
    return tuple(seeds)[:MAX_CLUSTERS]
