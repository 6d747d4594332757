"""`guide`, as programs call it."""

from dataclasses import asdict
from pathlib import Path

from ..analysis.seed_scores import accuracy_by_name
from ..core.catalog import DEFAULT_MODEL
from ..core.errors import TextstrataError
from ..core.progress import Progress, silent
from ..corpus.corpus import Corpus
from ..corpus.load import Source, load
from ..embedding.layers import EncoderConfig
from ..project.cautions import corpus_cautions, encoder_cautions
from ..project.pipeline.attentive import run_guided
from ..project.result import Result
from .guided import Guided
from .seeds import Keywords, read_seeds
from .settings import PRESETS, GuideSettings, Preset, Recipe


def guide(
    source: Source,
    keywords: Keywords | None = None,
    *,
    k: int | None = None,
    vectors: str | Path | None = None,
    model: str = DEFAULT_MODEL,
    seed: int = 0,
    recipe: Preset | Recipe = "stable",
    max_tokens: int | None = None,
    whole: bool = False,
    progress: Progress = silent,
) -> Result:
    """Cluster into the groups that keywords describe, or into k. Use `load` to choose the columns.

    `keywords` maps each cluster's name to its keywords, or is a JSON file that does.
    """
    settings = guide_settings(
        keywords, k, vectors, seed, EncoderConfig(model, max_tokens, whole), recipe
    )
    corpus = load(source)
    return guided_result(corpus, settings, run_guided(corpus.texts, settings, progress=progress))


def guide_settings(
    keywords: Keywords | None,
    k: int | None,
    vectors: str | Path | None,
    seed: int,
    encoder: EncoderConfig,
    recipe: Preset | Recipe,
) -> GuideSettings:
    """Settings from what a caller has. The path of the vectors is made to hold in any folder."""
    if not isinstance(recipe, Recipe):
        if recipe not in PRESETS:
            raise TextstrataError(f"There is no preset '{recipe}'. Use stable or literal.")
        recipe = PRESETS[recipe]
    seeds = () if keywords is None else read_seeds(keywords)
    path = None if vectors is None else str(Path(vectors).expanduser().absolute())
    return GuideSettings(seeds, k, path, seed, encoder, recipe)


def guided_cautions(guided: Guided) -> list[str]:
    """The method's own notes, and how many documents were cut."""
    cautions = list(guided.clustering.notes)
    if guided.n_cut:
        cautions.append(
            f"{guided.n_cut:,} of {len(guided.clustering.labels):,} documents were cut at the "
            f"limit of {guided.limit}."
        )
    return cautions


def guided_result(corpus: Corpus, settings: GuideSettings, guided: Guided) -> Result:
    """Join a trained model to its corpus."""
    details = {
        "method": "attentive",
        "model": None if settings.vectors else settings.encoder.model,
        "vectors": settings.vectors and Path(settings.vectors).name,
        "seed": settings.seed,
        "k_requested": settings.n_clusters,
        "keywords": {seed.name: list(seed.keywords) for seed in settings.seeds},
        "recipe": asdict(settings.recipe),
        "epochs": len(guided.history) - 1,
        "trained_on": guided.n_trained,
        "collapsed": guided.collapsed,
        "limit": guided.limit,
        "truncated": guided.n_cut,
        "accuracy_by_name": accuracy_by_name(corpus.labels, guided.clustering),
    }
    warnings = [*corpus_cautions(corpus), *guided_cautions(guided)]
    if not settings.vectors:
        warnings += encoder_cautions(corpus, settings.encoder)
    if guided.n_trained < corpus.texts.n_distinct:
        warnings.append(
            f"The model trained on a random sample of {guided.n_trained:,} texts, then read all."
        )
    return Result(corpus, guided.clustering, details, tuple(warnings), guided=(settings, guided))
