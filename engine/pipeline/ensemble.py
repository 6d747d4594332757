"""Run the ensemble that the settings name, and grow its tree of coarser and finer clusters.

The methods see the texts sorted, so that the order of the rows changes nothing.
"""

from dataclasses import dataclass, replace
from itertools import zip_longest

from ..core.arrays import distinct
from ..core.progress import Progress
from ..core.units import Texts
from ..ensemble.consensus import Consensus, Evidence
from ..ensemble.evidence import MIN_TESTED
from ..ensemble.levels import Levels, grow_levels
from ..ensemble.members import members_at
from ..ensemble.residual import renumber
from ..ensemble.settings import Settings
from ..runtime.memo import Cached
from .names import tree_names
from .paper import run_paper
from .refined import has_groups, run_refined, sweep, viewpoints, wording


@Cached
def run_ensemble(texts: Texts, settings: Settings, progress: Progress) -> Consensus:
    """Cluster the texts."""
    settings.check(texts.n_distinct)
    run = run_paper if settings.method == "paper" else run_refined
    ordered, places = texts.in_order
    consensus = run(ordered, settings, progress)
    return replace(
        consensus,
        partition=consensus.partition.at(places),
        members=members_at(consensus.members, places),
        kinds=None if consensus.kinds is None else consensus.kinds[places],
    )


@Cached
def find_levels(texts: Texts, settings: Settings, progress: Progress) -> Levels:
    """Grow levels around the partition of `run_ensemble`. The paper's method has no other."""
    consensus = run_ensemble(texts, settings, progress=progress)
    default, kinds = consensus.partition, consensus.kinds
    (ordered, places), encoder = texts.in_order, settings.encoder
    can_grow = settings.method == "refined" and default.k > 1 and texts.n_distinct >= MIN_TESTED
    if not (can_grow and has_groups(ordered, encoder, progress)):
        return Levels((default,), kinds=() if kinds is None else (kinds,))
    first, inverse = distinct(ordered)
    rows = places.argsort()[first]  # a row of `texts` for each distinct text, in their order
    grown = grow_levels(
        viewpoints(ordered, encoder, settings.seed, progress=progress),
        sweep(ordered, encoder, settings.seed, None, progress=progress),
        default.at(rows),
        progress,
        None if kinds is None else (kinds[rows], wording(ordered, progress=progress)),
    )
    level_kinds = [of_distinct[inverse] for of_distinct in grown.kinds]
    pairs = zip_longest(grown.partitions, level_kinds)
    partitions = [renumber(level.at(inverse), its_kinds).at(places) for level, its_kinds in pairs]
    partitions[grown.default] = default
    return Levels(tuple(partitions), grown.default, tuple(k[places] for k in level_kinds))


@dataclass(frozen=True)
class TreeNames:
    levels: tuple[tuple[str, ...], ...]


@Cached
def name_levels(texts: Texts, settings: Settings, question: str, progress: Progress) -> TreeNames:
    """Name the clusters of `find_levels`. `question` is the one that the texts answer."""
    levels = find_levels(texts, settings, progress=progress)
    names = tree_names(
        texts,
        [level.labels for level in levels.partitions],
        progress,
        default=levels.default,
        question=question,
        settled=levels.residual_names,
        encoder=settings.encoder_in_use,
    )
    return TreeNames(tuple(names))


def known_evidence(texts: Texts, settings: Settings) -> Evidence | None:
    """Return the support for each k, if a run of `refined` has weighed it. Nothing is computed."""
    if estimated := run_ensemble.peek(texts, replace(settings, k=None)):
        return estimated.evidence
    swept = sweep.peek(texts.in_order[0], settings.encoder, settings.seed, settings.k_range)
    return swept.evidence() if swept else None
