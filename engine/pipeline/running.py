"""The recipe of a run: clean the texts, cut them into units, cluster those, name the clusters."""

from dataclasses import replace

from ..attentive.settings import GuideSettings
from ..core.clustering import Clustering, Tree, make_topics
from ..core.errors import TextstrataError
from ..core.notices import note
from ..core.progress import Progress
from ..core.units import Units
from ..ensemble.settings import Settings
from ..runtime import limits
from .attentive import run_guided
from .clutter import cleaning_notices, marks
from .config import Config
from .ensemble import find_levels, name_levels, run_ensemble
from .names import cluster_names
from .notices import cut_notices, encoder_notices
from .run import Run
from .units import into_passages, units_of


def make_run(config: Config, progress: Progress) -> Run:
    """Run the stages in order. Each is cached, so asking again is quick."""
    units = run_units(config, progress)
    if isinstance(config.settings, GuideSettings):
        run = _guided(config, units, config.settings, progress)
    else:
        run = _ensemble(config, units, config.settings, progress)
    for level in run.tree.levels[run.tree.default :]:  # so that no page waits for them
        marks(units.texts, level, progress)
    return replace(run, notices=(*run.notices, *cleaning_notices(config, progress)))


def run_units(config: Config, progress: Progress) -> Units:
    """Return the documents as the model reads them, or their passages."""
    units = units_of(config, progress)
    return into_passages(config.texts, units, progress) if config.themes else units


def check_allowed(config: Config) -> None:
    """Refuse a run that this server does not offer its visitors."""
    limits.check_size(len(config.texts))
    limits.check_model(config.settings.encoder.model)
    if limits.is_shared() and getattr(config.settings, "vectors", None):
        raise TextstrataError(
            "This needs a file of word vectors, and this shared server reads no files of its own "
            "for visitors. Do it on your own machine."
        )


def _ensemble(config: Config, units: Units, settings: Settings, progress: Progress) -> Run:
    consensus = run_ensemble(units.texts, settings, progress=progress)
    levels = find_levels(units.texts, settings, progress=progress)
    names = name_levels(units.texts, settings, config.question, progress=progress).levels
    named = (
        Clustering(
            level.labels,
            level.confidence,
            make_topics(names[i], f"{config.key} {i}"),
            firmness=level.firmness,
        )
        for i, level in enumerate(levels.partitions)
    )
    tree = Tree(tuple(named), levels.default)
    encoder = settings.encoder_in_use
    windows = encoder.max_windows or 1
    limit = f"{consensus.token_limit * windows:,} tokens"
    notices = (
        *encoder_notices(units.texts, encoder, progress),
        *consensus.notices,
        *cut_notices(consensus.n_cut, len(units), limit, windows, can_read_on=True),
    )
    return Run(
        config=config,
        units=units,
        tree=tree,
        notices=notices,
        extras=replace(consensus, notices=(), kinds=None),  # the topics' names now say that
    )


def _guided(config: Config, units: Units, settings: GuideSettings, progress: Progress) -> Run:
    guided = run_guided(units.texts, settings, progress=progress)
    labels, confidence = guided.partition.labels, guided.partition.confidence
    if settings.seeds:
        topics = make_topics((seed.name for seed in settings.seeds), config.key, "seed")
    else:
        k, question = settings.n_clusters, config.question
        names = cluster_names(units.texts, labels, k, progress, question=question)
        topics = make_topics(names, config.key)
    sampled = f"The model trained on a random sample of {guided.n_trained:,} texts, then read all."
    encoder = settings.encoder.plain()  # words are not pooled, and have no prompt
    can_read_on, windows = not (settings.vectors or encoder.whole), settings.encoder.word_windows
    notices = (
        *guided.notices,
        *cut_notices(guided.n_cut, len(units), guided.limit, windows, can_read_on),
        *(() if settings.vectors else encoder_notices(units.texts, encoder, progress)),
        *([note(sampled)] if guided.n_trained < units.texts.n_distinct else ()),
    )
    return Run(
        config=config,
        units=units,
        tree=Tree((Clustering(labels, confidence, topics),)),
        notices=notices,
        extras=replace(guided, notices=()),
    )
