"""The paper's method on texts. Each layer's partition is kept, so a new τ is quick."""

from collections.abc import Iterator
from dataclasses import replace

from ..core.arrays import Layers, distinct
from ..core.clustering import Partition
from ..core.notices import Notice, note
from ..core.progress import Progress, silent, within
from ..core.units import Texts
from ..core.wording import counted
from ..embedding.layers import EncoderConfig, embed
from ..ensemble import paper
from ..ensemble.consensus import Consensus
from ..ensemble.members import Member, default_dimensions, members_at
from ..ensemble.paper import LayerPartition, MemberSpec, algorithm_1, cluster_layer, member_specs
from ..ensemble.settings import PAPER_RANGE, Settings
from ..runtime.memo import Cached


def run_paper(texts: Texts, settings: Settings, progress: Progress) -> Consensus:
    x = embed(texts, settings.encoder.plain(), progress)
    specs = _specs(texts, settings, x.n_layers, whitened=True)

    def cached_layer(_: Layers, spec: MemberSpec, report: Progress) -> LayerPartition:
        return layer_partition(texts, settings.encoder.plain(), spec, progress=report)

    p_star, p, tau = algorithm_1(x, specs, settings.tau, settings.seed, cached_layer, progress)
    return Consensus(
        p_star,
        _members(specs, p),
        n_layers=x.n_layers,
        token_limit=x.token_limit,
        n_cut=int(x.cut.sum()),
        tau=tau,
        dimensions=p[-1].dimensions,
        backend=x.backend,
        notices=tuple(_notices(p_star, settings.k)),
    )


@Cached
def layer_partition(
    texts: Texts, encoder: EncoderConfig, spec: MemberSpec, progress: Progress
) -> LayerPartition:
    """Cluster one layer. Equal texts get one label."""
    partition = cluster_layer(embed(texts, encoder, progress), spec, progress)
    first, inverse = distinct(texts)
    return replace(partition, labels=partition.labels[first][inverse])


def paper_members(
    texts: Texts, settings: Settings, whitened: bool, progress: Progress = silent
) -> tuple[tuple[Member, ...], int | None]:
    """Run k-means on each layer, raw or whitened, with no consensus. Return the d′ used too."""
    *_, complete = members_so_far(texts, settings, whitened, progress)
    return complete


def members_so_far(
    texts: Texts, settings: Settings, whitened: bool, progress: Progress
) -> Iterator[tuple[tuple[Member, ...], int | None]]:
    """Yield the result of `paper_members` as it grows, a layer at a time."""
    (texts, places), encoder = texts.in_order, settings.encoder.plain()
    specs, p = _specs(texts, settings, embed(texts, encoder, progress).n_layers, whitened), []
    for i, spec in enumerate(specs):
        part = within(progress, paper.STAGE, i, len(specs))
        p.append(layer_partition(texts, encoder, spec, progress=part))
        yield members_at(_members(specs[: i + 1], p), places), p[-1].dimensions


def _specs(texts: Texts, settings: Settings, b: int, whitened: bool) -> list[MemberSpec]:
    low, high = (settings.k, settings.k) if settings.k else settings.k_range or PAPER_RANGE
    high = min(high, texts.n_distinct)
    low = min(settings.k or max(2, low), high)
    dimensions = settings.dimensions or default_dimensions(len(texts), high)
    return member_specs(b, low, high, dimensions if whitened else None, settings.seed)


def _members(specs: list[MemberSpec], p: list[LayerPartition]) -> tuple[Member, ...]:
    one_k = len({spec.k for spec in specs}) == 1
    names = (f"Layer {s.layer}" if one_k else f"Layer {s.layer}, k = {s.k}" for s in specs)
    return tuple(
        Member(name, spec.layer, p_l.labels)
        for name, spec, p_l in zip(names, specs, p, strict=True)
    )


def _notices(p_star: Partition, k: int | None) -> Iterator[Notice]:
    if k and p_star.k != k:
        yield note(
            f"Each layer was split into {counted(k, 'cluster')}, and Louvain found "
            f"{counted(p_star.k, 'community', 'communities')} in their votes. "
            "The paper's method reports that as it is."
        )
    if len(p_star.labels) > paper.MAX_FITTED:
        yield note(
            f"Each layer was fitted on {paper.MAX_FITTED:,} random documents, and the rest joined "
            "the nearest centre."
        )
