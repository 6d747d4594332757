"""`refined` on texts. The stages that do not depend on k are kept, so a new k is quick."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...core.arrays import SelectedRows, distinct
from ...core.clustering import Partition
from ...core.notices import Notice, note, warning
from ...core.progress import Progress
from ...core.texts import Texts
from ...embedding.layers import EncoderConfig, embed
from ...embedding.space import fitted_rows
from ...ensemble.consensus import Consensus, Evidence
from ...ensemble.evidence import select_k
from ...ensemble.members import Member
from ...ensemble.null_model import MIN_TESTED, NullComparison, compare_with_null
from ...ensemble.partitioning import MAX_K
from ...ensemble.refined import cluster_viewpoints, combine
from ...ensemble.settings import Settings
from ...ensemble.viewpoints import Viewpoints, make_viewpoints
from ...runtime.memo import Cached
from .space import document_space
from .text import count_terms

MIN_TO_ESTIMATE = 4
MIN_TO_DISMISS = 50  # in fewer texts the test can miss real groups, so they come with a warning


def run_refined(texts: Texts, settings: Settings, progress: Progress) -> Consensus:
    x, inverse = embed(texts, settings.encoder, progress), distinct(texts)[1]
    n, encoder = texts.n_distinct, settings.encoder
    has_groups = n < MIN_TESTED or null_comparison(texts, encoder, progress=progress).has_groups
    k, evidence = _choose_k(texts, settings, has_groups, progress)
    members = _members(texts, settings, k, progress)
    found = Partition(np.zeros(n, dtype=np.int64), np.ones(n))
    if n > 1:
        seen = viewpoints(texts, encoder, settings.seed, progress=progress)
        found = combine(seen, members, k, progress)
    return Consensus(
        found.at(inverse).by_size(),
        tuple(replace(member, labels=member.labels[inverse]) for member in members),
        n_layers=x.n_layers,
        token_limit=x.token_limit,
        n_cut=int(x.cut.sum()),
        evidence=evidence,
        backend=x.backend,
        notices=tuple(_notices(n, k, has_groups, settings)),
    )


def refined_members(texts: Texts, settings: Settings, progress: Progress) -> tuple[Member, ...]:
    """The members that stand for a layer, at the k of the settings, with no consensus."""
    members = _members(texts, settings, min(settings.k or 1, MAX_K, texts.n_distinct), progress)
    inverse = distinct(texts)[1]
    return tuple(replace(m, labels=m.labels[inverse]) for m in members if m.layer)


@Cached
def viewpoints(texts: Texts, encoder: EncoderConfig, seed: int, progress: Progress) -> Viewpoints:
    """Of the distinct texts."""
    space, first = document_space(texts, encoder, progress=progress), distinct(texts)[0]
    x = SelectedRows(embed(texts, encoder, progress), first)
    counts = count_terms(texts, progress=progress).counts_of(space.lexicon.words)
    return make_viewpoints(x, space.vectors[first], space.lexicon.vectors(counts), seed, progress)


@Cached
def k_evidence(
    texts: Texts,
    encoder: EncoderConfig,
    seed: int,
    k_range: tuple[int, int] | None,
    progress: Progress,
) -> Evidence:
    return select_k(viewpoints(texts, encoder, seed, progress=progress), k_range, progress)


@Cached
def null_comparison(texts: Texts, encoder: EncoderConfig, progress: Progress) -> NullComparison:
    fitted = distinct(texts)[0][fitted_rows(texts.n_distinct)]
    vectors = document_space(texts, encoder, progress=progress).vectors
    return compare_with_null(vectors[fitted], progress)


def _choose_k(
    texts: Texts, settings: Settings, has_groups: bool, progress: Progress
) -> tuple[int, Evidence | None]:
    n, k_range = texts.n_distinct, settings.k_range
    if settings.k:
        return settings.k, None
    if n == 1 or (n < MIN_TO_ESTIMATE and not k_range):
        return 1, None
    evidence = k_evidence(texts, settings.encoder, settings.seed, k_range, progress=progress)
    dismissed = not has_groups and not k_range and n >= MIN_TO_DISMISS
    return (1 if dismissed else evidence.best), evidence


def _members(texts: Texts, settings: Settings, k: int, progress: Progress) -> list[Member]:
    """Partitions of the distinct texts. A single text has no neighbours, and so no viewpoints."""
    if texts.n_distinct == 1:
        numbers = embed(texts, settings.encoder, progress).numbers
        return [Member(f"Layer {number}", number, np.zeros(1, np.int32)) for number in numbers]
    seen = viewpoints(texts, settings.encoder, settings.seed, progress=progress)
    return cluster_viewpoints(seen, k, progress)


def _notices(n: int, k: int, has_groups: bool, settings: Settings) -> Iterator[Notice]:
    if n == 1:
        yield warning("There is only one distinct text, so there is one cluster.")
    elif n < MIN_TESTED:
        yield warning(f"{n} distinct texts are too few to tell real groups from chance. Read them.")
    if not has_groups:
        advice = "They are kept as one." if k == 1 else "Treat these clusters as arbitrary."
        yield warning(
            "These texts show no clear groups: they cluster no better than a shapeless cloud of "
            f"the same spread. {advice}"
        )
    if (fitted := len(fitted_rows(n))) < n:
        yield note(
            f"The clusters were fitted on {fitted:,} random texts, and each of the rest joined its "
            "nearest neighbours among those."
        )
    if settings.dimensions is not None:
        yield note(
            "The number of dimensions, d′, had no effect: only the paper's method uses it.",
            "method paper",
        )
