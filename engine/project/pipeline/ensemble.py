"""Run the ensemble that the settings name."""

from ...core.progress import Progress
from ...core.texts import Texts
from ...ensemble.consensus import Consensus, Evidence
from ...ensemble.settings import Settings
from ...runtime.memo import Cached
from .paper import run_paper
from .refined import k_evidence, run_refined


@Cached
def run_ensemble(texts: Texts, settings: Settings, progress: Progress) -> Consensus:
    """Cluster the texts."""
    settings.check(texts.n_distinct)
    run = run_paper if settings.method == "paper" else run_refined
    return run(texts, settings, progress)


def known_evidence(texts: Texts, settings: Settings) -> Evidence | None:
    """The support for each k, if a run of `refined` has weighed it. Nothing is computed."""
    return k_evidence.peek(texts, settings.encoder, settings.seed, settings.k_range)
