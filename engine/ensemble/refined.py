"""`refined`: an ensemble of smoothed layers, whose consensus has exactly k clusters."""

from typing import Any

import numpy as np

from ..analysis.keywords import name_clusters
from ..core.arrays import Floats, Ints, by_size, distinct
from ..core.clustering import Clustering
from ..core.errors import TextstrataError
from ..core.progress import Progress, steps
from ..core.texts import Texts
from ..embedding.layers import embed
from .consensus import Consensus
from .evidence import MIN_TESTED, check_shape, select_k
from .members import Member
from .partitioning import MAX_K, centres, cut_tree, discriminant, lloyd, one_hot, sharpen
from .settings import Settings
from .viewpoints import Viewpoints, viewpoints

MIN_TO_ESTIMATE = 4
MIN_TO_DISMISS = 50  # in fewer texts the test can miss real groups, so they come with a warning
NO_STRUCTURE = (
    "These texts show no clear groups: they cluster no better than a shapeless cloud of the same "
    "spread."
)


def refined(texts: Texts, settings: Settings, progress: Progress) -> Consensus:
    """The default method."""
    if max(settings.k or 0, (settings.k_range or (0, 0))[0]) > MAX_K:
        raise TextstrataError(f"refined finds at most {MAX_K:,} clusters. Ask for fewer.")
    x = embed(texts, settings.encoder, progress)
    k = settings.k or (2 if settings.k_range else 1)
    evidence, notes = None, []
    labels: Ints
    confidence: Floats
    if texts.n_distinct < MIN_TESTED:
        notes.append(_too_few(texts.n_distinct))
    if texts.n_distinct == 1 or (k == 1 and texts.n_distinct < MIN_TO_ESTIMATE):
        labels, confidence = np.zeros(len(texts), dtype=np.int64), np.ones(len(texts))
        members = [Member(f"Layer {number}", number, labels) for number in x.numbers]
    else:
        shared = texts, settings.encoder, settings.seed
        seen = viewpoints(*shared, progress=progress)
        if not settings.k:
            evidence = select_k(*shared, settings.k_range, progress=progress)
            k = evidence.best
        tested = texts.n_distinct >= MIN_TESTED
        if tested and check_shape(texts, settings.encoder, progress=progress).shapeless:
            if not (settings.k or settings.k_range) and texts.n_distinct >= MIN_TO_DISMISS:
                k = 1
            advice = "They are kept as one." if k == 1 else "Treat these clusters as arbitrary."
            notes.append(f"{NO_STRUCTURE} {advice}")
        partitions = member_partitions(seen, k, progress)
        members = as_members(texts, seen, partitions)
        labels, confidence = _agree(seen, partitions, k, progress)
        place = _places(texts, seen)
        labels, confidence = by_size(labels[place]), confidence[place]
        if len(seen.others):
            notes.append(
                f"The clusters were fitted on {len(seen.fitted):,} random texts, and each of the "
                "rest joined its nearest neighbours among those."
            )
    names = name_clusters(texts, labels, progress=progress)
    return Consensus(
        Clustering(labels, confidence, names, tuple(notes)),
        tuple(members),
        n_layers=x.n_layers,
        token_limit=x.token_limit,
        n_cut=int(x.cut.sum()),
        evidence=evidence,
        path=x.path,
    )


def layer_members(texts: Texts, settings: Settings, progress: Progress) -> tuple[Member, ...]:
    """The members that stand for a layer, at the k of the settings."""
    if texts.n_distinct == 1:
        return refined(texts, settings, progress).members
    seen = viewpoints(texts, settings.encoder, settings.seed, progress=progress)
    k = min(settings.k or 1, MAX_K)
    members = as_members(texts, seen, member_partitions(seen, k, progress))
    return tuple(member for member in members if member.layer)


def _too_few(count: int) -> str:
    if count == 1:
        return "There is only one distinct text, so there is one cluster."
    return f"{count} distinct texts are too few to tell real groups from chance. Read them."


def member_partitions(seen: Viewpoints, k: int, progress: Progress) -> list[Ints]:
    """k-means from each viewpoint, sharpened in the document space."""
    return [
        sharpen(seen.vectors, seen.scatter, seen.average, cut_tree(view.smoothed, view.tree, k))
        for view in steps(seen.views, "Clustering each layer", progress)
    ]


def as_members(texts: Texts, seen: Viewpoints, partitions: list[Ints]) -> list[Member]:
    """Partitions of the fitted texts, as labels for every document."""
    place = _places(texts, seen)
    return [
        Member(view.name, view.layer, _extend(seen, labels)[place])
        for view, labels in zip(seen.views, partitions, strict=True)
    ]


def _places(texts: Texts, seen: Viewpoints) -> Ints:
    """Where each document's text stands among the fitted ones followed by the others."""
    return np.argsort(np.concatenate([seen.fitted, seen.others]))[distinct(texts)[1]]


def _extend(seen: Viewpoints, labels: Ints) -> Ints:
    """The labels of the fitted texts, then for each other text its neighbours' commonest."""
    theirs = labels[seen.their_neighbours]
    backing = (theirs[:, :, None] == theirs[:, None, :]).sum(axis=2)
    return np.concatenate([labels, theirs[np.arange(len(theirs)), backing.argmax(axis=1)]])


def _agree(
    seen: Viewpoints, partitions: list[Ints], k: int, progress: Progress
) -> tuple[Ints, Floats]:
    """The consensus and its confidence, for the fitted texts followed by the others.

    With Z the members' labels in one-hot form, H = ZZᵀ, so k-means on Z clusters the
    co-association without building it. It starts from each member and keeps the best.
    """
    from scipy.sparse import hstack

    z = hstack([one_hot(labels, k) for labels in partitions]).tocsr()
    starts = steps(partitions, "Finding the consensus", progress)
    labels = max((lloyd(z, centres(z, start, k)) for start in starts), key=lambda run: run[1])[0]
    confidence, extended = _confidence(seen, z, labels, k), _extend(seen, labels)
    backing = labels[seen.their_neighbours] == extended[len(labels) :, None]
    theirs = (confidence[seen.their_neighbours] * backing).mean(axis=1)
    return extended, np.concatenate([confidence, theirs])


def _confidence(seen: Viewpoints, z: Any, labels: Ints, k: int) -> Floats:
    """The mean of three signs that a text belongs in its cluster, each from 0 to 1."""
    own = np.arange(len(labels)), labels
    votes = (z @ centres(z, labels, k).T)[own] / len(seen.views)  # its mean hᵢⱼ / b there
    company = (seen.average @ (seen.average @ one_hot(labels, k).toarray()))[own]
    # How far it lies from the border with its nearest rival (0) toward its own centre (1).
    scores = discriminant(seen.vectors, seen.scatter, labels, k)
    lead = scores[own][:, None] - scores
    at_centre = centres(lead, labels, k)[labels]
    margin = np.divide(lead, at_centre, out=np.ones_like(lead), where=at_centre > 0).min(axis=1)
    return np.clip((votes + company + np.clip(margin, 0, 1)) / 3, 0, 1)
