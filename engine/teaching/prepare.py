"""Compute what the pages show for the samples, so that a class never waits or needs a network."""

from ..attentive.seeds import read_seeds
from ..attentive.settings import GuideSettings
from ..core.progress import Progress
from ..corpus.samples import SAMPLES, Sample
from ..ensemble.settings import METHODS, Settings
from ..project.pipeline.attentive import explain, run_guided
from ..project.pipeline.ensemble import run_ensemble
from ..project.pipeline.space import document_space
from ..project.pipeline.views import community_graph, document_map, heatmap, layer_map
from .compare import comparison as compare
from .curves import SEEDS, layer_trials, trial_settings
from .lesson.lesson import prepare_lesson

TEXTS_EXPLAINED = 5


def prepare(progress: Progress) -> None:
    """Download the default model and fill the cache for each sample."""
    for sample in SAMPLES.values():
        _prepare_ensemble(sample, progress)
        _prepare_guided(sample, progress)
    prepare_lesson(progress)


def _prepare_ensemble(sample: Sample, progress: Progress) -> None:
    texts, settings = sample.corpus().texts, Settings(k=sample.k)
    for chosen in (Settings(), *(Settings(method, sample.k) for method in METHODS)):
        consensus = run_ensemble(texts, chosen, progress=progress)
        heatmap(consensus, progress=progress)
        community_graph(consensus, progress=progress)
    layer_trials(texts, trial_settings(settings, sample.k), SEEDS, progress=progress)
    compare.run_comparison(texts, settings, compare.SEEDS, progress=progress)
    space = document_space(texts, settings.encoder, progress=progress)
    document_map(space.vectors, progress=progress)
    for layer in range(1, consensus.n_layers + 1):
        layer_map(texts, settings.encoder, layer, progress=progress)


def _prepare_guided(sample: Sample, progress: Progress) -> None:
    texts, settings = sample.corpus().texts, GuideSettings(read_seeds(sample.keywords))
    guided = run_guided(texts, settings, progress=progress)
    for document in (-guided.partition.confidence).argsort(kind="stable")[:TEXTS_EXPLAINED]:
        explain(guided.model, settings, texts[document], progress=progress)
