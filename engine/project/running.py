"""From a request to a run: units, then the method, then names."""

from dataclasses import replace

from ..attentive.settings import GuideSettings
from ..core.clustering import Clustering, Tree
from ..core.errors import TextstrataError
from ..core.notices import note
from ..core.progress import Progress
from ..core.units import Units
from ..ensemble.settings import Settings
from ..pipeline.attentive import run_guided
from ..pipeline.ensemble import run_ensemble
from ..pipeline.levels import find_levels
from ..pipeline.names import cluster_names, tree_names
from ..pipeline.notices import cut_notices, encoder_notices
from ..pipeline.passages import into_passages
from ..pipeline.space import document_space
from ..runtime import limits
from .clutter import cleaning_notices, marks
from .project import Project
from .runs import EnsembleRun, GuidedRun, Run
from .setup import Request, Setup
from .units import units_of


def run_project(setup: Setup, progress: Progress) -> Project:
    """A new project, with the run that is in view."""
    return Project.start(setup).with_run(make_run(setup.requests[setup.kind], progress))


def make_run(request: Request, progress: Progress) -> Run:
    """Each stage is cached, so asking again is quick."""
    units = run_units(request, progress)
    if isinstance(request.settings, GuideSettings):
        run = _guided(request, units, request.settings, progress)
    else:
        run = _ensemble(request, units, request.settings, progress)
    for level in run.tree.levels[run.tree.default :]:  # so that no page waits for them
        marks(units.texts, level, progress)
    return replace(run, notices=(*run.notices, *cleaning_notices(request, progress)))


def run_units(request: Request, progress: Progress) -> Units:
    """The documents as the model reads them, or their passages."""
    units = units_of(request, progress)
    return into_passages(request.texts, units, progress) if request.themes else units


def check_allowed(request: Request) -> None:
    """Refuse a run that this server does not offer its visitors."""
    limits.check_size(len(request.texts))
    limits.check_model(request.settings.encoder.model)
    if limits.is_shared() and getattr(request.settings, "vectors", None):
        raise TextstrataError(
            "This needs a file of word vectors, and this shared server reads no files of its own "
            "for visitors. Do it on your own machine."
        )


def _ensemble(request: Request, units: Units, settings: Settings, progress: Progress) -> Run:
    found = run_ensemble(units.texts, settings, progress=progress)
    levels = find_levels(units.texts, settings, progress=progress)
    labels = [level.labels for level in levels.partitions]
    vectors = None
    if settings.method == "refined" and len(levels.partitions) > 1:
        vectors = document_space(units.texts, settings.encoder, progress=progress).vectors
    names = tree_names(
        units.texts,
        labels,
        progress,
        default=levels.default,
        question=request.question,
        vectors=vectors,
    )
    named = (
        Clustering(level.labels, level.confidence, own, firmness=level.firmness)
        for level, own in zip(levels.partitions, names, strict=True)
    )
    tree = Tree(tuple(named), levels.default)
    encoder = settings.encoder.plain() if settings.method == "paper" else settings.encoder
    windows = encoder.max_windows or 1
    limit = f"{found.token_limit * windows:,} tokens"
    notices = (
        *encoder_notices(units.texts, encoder, progress),
        *found.notices,
        *cut_notices(found.n_cut, len(units), limit, windows, can_read_on=True),
    )
    return EnsembleRun(
        request=request,
        units=units,
        tree=tree,
        notices=notices,
        consensus=replace(found, notices=()),
    )


def _guided(request: Request, units: Units, settings: GuideSettings, progress: Progress) -> Run:
    found = run_guided(units.texts, settings, progress=progress)
    labels, confidence = found.partition.labels, found.partition.confidence
    if settings.seeds:
        names = tuple(seed.name for seed in settings.seeds)
        clustering = Clustering(labels, confidence, names, dict.fromkeys(range(len(names)), "seed"))
    else:
        k, question = settings.n_clusters, request.question
        names = cluster_names(units.texts, labels, k, progress, question=question)
        clustering = Clustering(labels, confidence, names)
    sampled = f"The model trained on a random sample of {found.n_trained:,} texts, then read all."
    encoder = settings.encoder.plain()  # words are not pooled, and have no prompt
    can_read_on, windows = not (settings.vectors or encoder.whole), settings.encoder.word_windows
    notices = (
        *found.notices,
        *cut_notices(found.n_cut, len(units), found.limit, windows, can_read_on),
        *(() if settings.vectors else encoder_notices(units.texts, encoder, progress)),
        *([note(sampled)] if found.n_trained < units.texts.n_distinct else ()),
    )
    return GuidedRun(
        request=request,
        units=units,
        tree=Tree((clustering,)),
        notices=notices,
        guided=replace(found, notices=()),
    )
