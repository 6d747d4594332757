"""Compute what the pages show for the samples, so that a class never waits or needs a network."""

from ..analysis.heatmap import community_graph, heatmap
from ..analysis.maps import document_map, layer_map
from ..attentive.browse import prepare_sample
from ..core.progress import Progress
from ..corpus.samples import SAMPLES, Sample
from ..embedding.space import document_space
from ..ensemble.settings import METHODS, Settings
from ..project.pipeline.ensemble import run_ensemble
from .compare import comparison as compare
from .curves import SEEDS, layer_trials, trial_settings
from .lesson.lesson import prepare_lesson


def prepare(progress: Progress) -> None:
    """Download the default model and fill the cache for each sample."""
    for sample in SAMPLES.values():
        _prepare_ensemble(sample, progress)
        prepare_sample(sample, progress)
    prepare_lesson(progress)


def _prepare_ensemble(sample: Sample, progress: Progress) -> None:
    texts, settings = sample.corpus().texts, Settings(k=sample.k)
    for chosen in (Settings(), *(Settings(method, sample.k) for method in METHODS)):
        consensus = run_ensemble(texts, chosen, progress=progress)
        heatmap(consensus, progress=progress)
        community_graph(consensus, progress=progress)
    layer_trials(texts, trial_settings(settings, sample.k), SEEDS, progress=progress)
    compare.run_comparison(texts, settings, compare.SEEDS, progress=progress)
    document_map(
        document_space(texts, settings.encoder, progress=progress).vectors, progress=progress
    )
    for layer in range(1, consensus.n_layers + 1):
        layer_map(texts, settings.encoder, layer, progress=progress)
