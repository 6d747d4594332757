"""Compute what the pages show for the samples, so that a class never waits or needs a network."""

from .corpus.samples import SAMPLES
from .ensemble.curves import layer_trials, trial_settings
from .ensemble.run import run_ensemble
from .ensemble.settings import Settings
from .ensemble.views import community_graph, heatmap
from .progress import Progress
from .results.maps import layer_map


def prepare(progress: Progress) -> None:
    """Download the default model and fill the cache for each sample."""
    for sample in SAMPLES.values():
        texts, settings = sample.corpus().texts, Settings(k=sample.k)
        consensus = run_ensemble(texts, settings, progress=progress)
        heatmap(consensus, progress=progress)
        community_graph(consensus, progress=progress)
        layer_trials(texts, trial_settings(settings, consensus.clustering.k), progress=progress)
        for layer in range(1, consensus.n_layers + 1):
            layer_map(texts, settings.reading, layer, progress=progress)
