"""The tree of a run: its clusters, with coarser and finer ones around them."""

from ..core.arrays import distinct
from ..core.progress import Progress
from ..core.texts import Texts
from ..ensemble.evidence import MIN_TESTED
from ..ensemble.levels import Levels, grow_levels
from ..ensemble.settings import Settings
from ..runtime.memo import Cached
from .ensemble import run_ensemble
from .refined import has_groups, sweep, viewpoints


@Cached
def find_levels(texts: Texts, settings: Settings, progress: Progress) -> Levels:
    """The default level is the partition of `run_ensemble`. The paper's method has no other."""
    default = run_ensemble(texts, settings, progress=progress).partition
    if settings.method == "paper" or default.k == 1 or texts.n_distinct < MIN_TESTED:
        return Levels((default,))
    (ordered, places), encoder = texts.in_order, settings.encoder
    if not has_groups(ordered, encoder, progress):
        return Levels((default,))
    first, inverse = distinct(ordered)
    seen = viewpoints(ordered, encoder, settings.seed, progress=progress)
    swept = sweep(ordered, encoder, settings.seed, None, progress=progress)
    grown = grow_levels(seen, swept, default.at(places.argsort()[first]), progress)
    partitions = [level.at(inverse).by_size().at(places) for level in grown.partitions]
    partitions[grown.default] = default
    return Levels(tuple(partitions), grown.default)
