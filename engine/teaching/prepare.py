"""Compute what the pages show for the samples, so that a class never waits or needs a network."""

from dataclasses import replace

from ..core.progress import Progress
from ..corpus.samples import SAMPLES, Sample
from ..ensemble.members import PAPER_DIMENSIONS
from ..ensemble.settings import Settings
from ..pipeline.attentive import explain
from ..pipeline.running import make_run
from ..pipeline.views import community_graph, document_map, heatmap, layer_map
from ..project.choices import sample_project, with_sample_guide
from ..views.heatmap import nested_order
from . import compare
from .curves import SEEDS, layer_trials, trial_settings
from .lesson.lesson import prepare_lesson

TEXTS_EXPLAINED = 5  # the first few that the Attention page shows


def prepare(progress: Progress) -> None:
    """Download the default model and fill the cache for each sample."""
    for sample in SAMPLES.values():
        _prepare_ensemble(sample, progress)
        _prepare_guided(sample, progress)
    prepare_lesson(progress)


def _prepare_ensemble(sample: Sample, progress: Progress) -> None:
    setup = sample_project(sample).setup
    others = (
        Settings(),
        Settings("paper", sample.k),
        Settings("paper", sample.k, dimensions=PAPER_DIMENSIONS),
    )
    for chosen in (*others, setup.ensemble):
        run = make_run(replace(setup, ensemble=chosen).configs["ensemble"], progress)
        heatmap(run.consensus, nested_order(run.consensus, run.tree.levels), progress=progress)
        community_graph(run.consensus, progress=progress)
    texts, settings = run.units.texts, setup.ensemble
    layer_trials(texts, trial_settings(settings, sample.k), SEEDS, progress=progress)
    compare.run_comparison(texts, settings, compare.SEEDS, progress=progress)
    document_map(run.vectors(progress).vectors, progress=progress)
    for layer in range(1, run.consensus.n_layers + 1):
        layer_map(texts, settings.encoder, layer, progress=progress)


def _prepare_guided(sample: Sample, progress: Progress) -> None:
    run = make_run(with_sample_guide(sample_project(sample)).setup.configs["guided"], progress)
    for document in (-run.guided.partition.confidence).argsort(kind="stable")[:TEXTS_EXPLAINED]:
        explain(run.guided.model, run.guide, run.units.texts[document], progress=progress)
