"""`refined` on sorted texts. The stages that do not depend on k are kept, so a new k is quick."""

from collections.abc import Iterator
from dataclasses import replace
from zlib import crc32

import numpy as np

from ..core.arrays import Ints, SelectedRows, distinct
from ..core.clustering import Partition
from ..core.notices import Notice, note, warning
from ..core.progress import Progress, steps
from ..core.units import Texts
from ..embedding.layers import EncoderConfig, embed
from ..embedding.space import fitted_rows
from ..ensemble.consensus import Consensus, Evidence
from ..ensemble.evidence import MIN_TESTED, NullComparison, Sweep, compare_with_null, sweep_k
from ..ensemble.members import Member, members_at
from ..ensemble.refined import with_k, with_residual, without_k
from ..ensemble.residual import Wording, read_wording, renumber
from ..ensemble.settings import MAX_K, Settings
from ..ensemble.viewpoints import Viewpoints, make_viewpoints
from ..runtime.memo import Cached, CachedInMemory
from .names import count_terms
from .placing import document_space

MIN_TO_ESTIMATE = 4  # distinct texts: two clusters of two
MIN_TO_DISMISS = 50  # in fewer texts the test can miss real groups, so they come with a warning


def run_refined(texts: Texts, settings: Settings, progress: Progress) -> Consensus:
    """Cluster the texts, then set apart those that have no subject."""
    x, (first, inverse) = embed(texts, settings.encoder, progress), distinct(texts)
    n, grouped = texts.n_distinct, has_groups(texts, settings.encoder, progress)
    partition, members, evidence = _cluster(texts, settings, grouped, progress)
    kinds, encoder, seed = None, settings.encoder, settings.seed
    # A person's own vectors are clustered as they are, with no help from the words.
    if partition.k > 1 and encoder.has_model:
        is_k_free = not (settings.k or settings.k_range)
        partition, kinds = with_residual(
            viewpoints(texts, encoder, seed, progress=progress),
            partition,
            wording(texts, progress=progress),
            document_space(texts, encoder, progress=progress).vectors[first],
            sweep(texts, encoder, seed, None, progress=progress) if is_k_free else None,
            progress,
        )
        kinds = None if kinds is None else kinds[inverse]
        evidence = evidence and replace(evidence, estimate=partition.k)
    return Consensus(
        renumber(partition.at(inverse), kinds),
        members_at(members, inverse),
        n_layers=x.n_layers,
        token_limit=x.token_limit,
        n_cut=int(x.cut.sum()),
        evidence=evidence,
        backend=x.backend,
        notices=tuple(_notices(n, partition.k, grouped, settings)),
        kinds=kinds,
    )


def refined_members(texts: Texts, settings: Settings, progress: Progress) -> tuple[Member, ...]:
    """Return each layer's member at the k of the settings, sharpened as the consensus is."""
    texts, places = texts.in_order
    if texts.n_distinct == 1:
        return members_at(_lone_members(texts, settings, progress), 0 * places)
    views = viewpoints(texts, settings.encoder, settings.seed, progress=progress)
    views = replace(views, views=tuple(view for view in views.views if view.layer))
    cuts = list(views.cut(min(settings.k or 1, MAX_K, texts.n_distinct)))
    sharp = [views.sharpen(labels) for labels in steps(cuts, "Clustering each layer", progress)]
    return members_at(views.members(np.array(sharp)), distinct(texts)[1][places])


def has_groups(texts: Texts, encoder: EncoderConfig, progress: Progress) -> bool:
    """Tell whether the texts cluster better than chance. Too few to test count as grouped."""
    is_small = texts.n_distinct < MIN_TESTED
    return is_small or null_comparison(texts, encoder, progress=progress).has_groups


@Cached
def viewpoints(texts: Texts, encoder: EncoderConfig, seed: int, progress: Progress) -> Viewpoints:
    """Prepare the members' views of the distinct texts."""
    space, first = document_space(texts, encoder, progress=progress), distinct(texts)[0]
    x = SelectedRows(embed(texts, encoder, progress), first)
    counts = count_terms(texts, progress=progress).counts_of(space.lexicon.words)
    words, keys = space.lexicon.vectors(counts), text_keys(texts.at(first))
    return make_viewpoints(x, space.vectors[first], words, seed, progress, keys)


@Cached
def sweep(
    texts: Texts,
    encoder: EncoderConfig,
    seed: int,
    k_range: tuple[int, int] | None,
    progress: Progress,
) -> Sweep:
    return sweep_k(viewpoints(texts, encoder, seed, progress=progress), k_range, progress)


@Cached
def null_comparison(texts: Texts, encoder: EncoderConfig, progress: Progress) -> NullComparison:
    fitted = distinct(texts)[0][fitted_rows(texts.n_distinct)]
    vectors = document_space(texts, encoder, progress=progress).vectors
    return compare_with_null(vectors[fitted], progress)


@CachedInMemory
def wording(texts: Texts, progress: Progress) -> Wording:
    return read_wording(texts.at(distinct(texts)[0]), count_terms(texts, progress=progress))


def text_keys(texts: Texts) -> Ints:
    """Return a number for each text that depends on it alone."""
    return np.array([crc32(text.encode("utf-8", "surrogatepass")) for text in texts], np.int64)


def _cluster(
    texts: Texts, settings: Settings, grouped: bool, progress: Progress
) -> tuple[Partition, list[Member], Evidence | None]:
    """Cluster the distinct texts. Return the evidence for k too, if k was not given."""
    n, k_range = texts.n_distinct, settings.k_range
    if n == 1:
        alone = Partition(np.zeros(1, dtype=np.int64), np.ones(1))
        return alone, _lone_members(texts, settings, progress), None
    views = viewpoints(texts, settings.encoder, settings.seed, progress=progress)
    if settings.k or (n < MIN_TO_ESTIMATE and not k_range):
        return *with_k(views, settings.k or 1, progress), None
    swept = sweep(texts, settings.encoder, settings.seed, k_range, progress=progress)
    if not grouped and not k_range and n >= MIN_TO_DISMISS:
        return *with_k(views, 1, progress), swept.evidence()
    partition, members = without_k(views, swept, k_range, progress)
    return partition, members, swept.evidence(partition.k)


def _lone_members(texts: Texts, settings: Settings, progress: Progress) -> list[Member]:
    """Make the members of a single text, which has no neighbours and so no viewpoints."""
    numbers = embed(texts, settings.encoder, progress).numbers
    return [Member(f"Layer {number}", number, np.zeros(1, np.int32)) for number in numbers]


def _notices(n: int, k: int, grouped: bool, settings: Settings) -> Iterator[Notice]:
    if n == 1:
        yield warning("There is only one distinct text, so there is one cluster.")
    elif n < MIN_TESTED:
        yield warning(f"{n} distinct texts are too few to tell real groups from chance. Read them.")
    if not grouped:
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
