"""Run the ensemble that the settings name."""

from dataclasses import replace

from ..core.progress import Progress
from ..core.texts import Texts
from ..ensemble.consensus import Consensus, Evidence
from ..ensemble.settings import Settings
from ..runtime.memo import Cached
from .order import members_at
from .paper import run_paper
from .refined import run_refined, sweep


@Cached
def run_ensemble(texts: Texts, settings: Settings, progress: Progress) -> Consensus:
    """Cluster the texts."""
    settings.check(texts.n_distinct)
    run = run_paper if settings.method == "paper" else run_refined
    ordered, places = texts.in_order
    found = run(ordered, settings, progress)
    members = members_at(found.members, places)
    return replace(found, partition=found.partition.at(places), members=members)


def known_evidence(texts: Texts, settings: Settings) -> Evidence | None:
    """The support for each k, if a run of `refined` has weighed it. Nothing is computed."""
    if estimated := run_ensemble.peek(texts, replace(settings, k=None)):
        return estimated.evidence
    swept = sweep.peek(texts.in_order[0], settings.encoder, settings.seed, settings.k_range)
    return swept.evidence() if swept else None
