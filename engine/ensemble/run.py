"""Run the ensemble that the settings name."""

from ..corpus.corpus import Texts
from ..progress import Progress
from ..storage.memo import Cached
from .consensus import Consensus
from .paper import algorithm_1
from .refined import refined
from .settings import Settings


@Cached
def run_ensemble(texts: Texts, settings: Settings, progress: Progress) -> Consensus:
    """Cluster the texts."""
    settings.check(texts.n_distinct)
    return (algorithm_1 if settings.method == "paper" else refined)(texts, settings, progress)
