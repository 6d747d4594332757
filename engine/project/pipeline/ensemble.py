"""Run the ensemble that the settings name."""

from ...core.progress import Progress
from ...core.texts import Texts
from ...ensemble.consensus import Consensus
from ...ensemble.paper import algorithm_1
from ...ensemble.refined import refined
from ...ensemble.settings import Settings
from ...runtime.memo import Cached


@Cached
def run_ensemble(texts: Texts, settings: Settings, progress: Progress) -> Consensus:
    """Cluster the texts."""
    settings.check(texts.n_distinct)
    return (algorithm_1 if settings.method == "paper" else refined)(texts, settings, progress)
