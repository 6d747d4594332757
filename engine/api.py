"""The library: thin functions over a project."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from .attentive.seeds import Keywords
from .attentive.settings import Preset, Recipe
from .coding.codebook import Source as Codebook
from .core.catalog import DEFAULT_MODEL
from .core.cleaning import choose_cleaning
from .core.errors import TextstrataError
from .core.progress import Progress, silent
from .core.units import Texts
from .corpus.corpus import Corpus
from .corpus.load import Source, load
from .embedding.layers import EncoderConfig
from .embedding.user_vectors import with_embeddings
from .ensemble.settings import Method, Settings
from .export import explanations as explaining
from .pipeline.running import run_units
from .project.assign import new_corpus, with_moved_model
from .project.choices import guide_settings, guided_project
from .project.coding.choices import exclude_code_column, run_themes, themes_project
from .project.novelty import assign_new
from .project.project import Project
from .project.setup import Setup
from .result import Result, result_of

BeforeEmbedding = Callable[[EncoderConfig, Texts, Progress], None]
"""Is told how the model will read, and which texts, before that long work begins."""


def cluster(
    source: Source,
    *,
    k: int | None = None,
    k_range: tuple[int, int] | None = None,
    method: Method = Settings.method,
    model: str = DEFAULT_MODEL,
    seed: int = 0,
    dimensions: int | None = None,
    tau: float | None = None,
    max_tokens: int | None = None,
    whole: bool = False,
    exact: bool = False,
    embeddings: Any = None,
    clean: bool = True,
    keep: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    progress: Progress = silent,
    before_embedding: BeforeEmbedding | None = None,
) -> Result:
    """Cluster with an ensemble over the model's layers. Use `load` to choose the columns.

    `embeddings`, an array or a .npy file of shape (rows, width) or (layers, rows, width), take
    the place of the model. Clutter is left out of the texts unless `clean` is false, but for the
    kinds in `keep`; so are the words and phrases in `ignore`.
    """
    source = load(source)
    encoder = with_embeddings(EncoderConfig(model, max_tokens, whole, exact), embeddings, source)
    settings = Settings(method, k, k_range, dimensions, tau, seed, encoder)
    settings.check(source.texts.n_distinct)
    project = Project.start(Setup(source, settings, cleaning=choose_cleaning(clean, keep, ignore)))
    _prepare(project, before_embedding, progress)
    return result_of(project.run(progress))


def themes(
    source: Source,
    *,
    k: int | None = None,
    codebook: Codebook | None = None,
    coded: str | None = None,
    model: str = DEFAULT_MODEL,
    seed: int = 0,
    max_tokens: int | None = None,
    whole: bool = False,
    exact: bool = False,
    clean: bool = True,
    keep: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    progress: Progress = silent,
    before_embedding: BeforeEmbedding | None = None,
) -> Result:
    """Give each text all its themes. Use `load` to choose the columns.

    They are k that are found, or those of a `codebook`: a file, a data frame, or a mapping of names
    to keywords. `coded` names a column of examples: codes joined by "|", or "-" for none.
    """
    corpus = source if isinstance(source, Corpus) else exclude_code_column(load(source), coded)
    settings = Settings(k=k, seed=seed, encoder=EncoderConfig(model, max_tokens, whole, exact))
    setup = Setup(corpus, settings, cleaning=choose_cleaning(clean, keep, ignore))
    project = themes_project(setup, codebook, coded)
    _prepare(project, before_embedding, progress)
    return result_of(run_themes(project, progress), progress)


def _prepare(project: Project, hook: BeforeEmbedding | None, progress: Progress) -> None:
    """Refuse settings that the cleaned texts cannot meet, and then show those texts to the hook."""
    settings = project.setup.ensemble
    texts = run_units(project.setup.configs["ensemble"], progress).texts
    settings.check(texts.n_distinct)
    if hook:
        hook(settings.encoder_in_use, texts, progress)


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
    exact: bool = False,
    clean: bool = True,
    keep: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    progress: Progress = silent,
) -> Result:
    """Cluster into the groups that keywords describe, or into k. Use `load` to choose the columns.

    `keywords` maps each cluster's name to its keywords, or is a JSON file that does.
    """
    encoder = EncoderConfig(model, max_tokens, whole, exact)
    settings = guide_settings(keywords, k, vectors, seed, encoder, recipe)
    project = guided_project(load(source), settings, choose_cleaning(clean, keep, ignore))
    return result_of(project.run(progress))


def explanations(result: Result, progress: Progress = silent) -> Iterator[dict[str, Any]]:
    """Yield, for each document of a guided result, the weight of each sentence and word."""
    return explaining.explanations(result._result, progress)


def open_project(path: str | Path) -> Result:
    """Open the result that a .strata file holds, with its corrections. No model is loaded."""
    from .storage.files import open_file

    return result_of(open_file(Path(path)))


def assign(
    project: Result | str | Path,
    source: Source,
    *,
    text: str | Sequence[str] = (),
    label: str | None = None,
    model: str | None = None,
    novel: bool = False,
    progress: Progress = silent,
) -> Result:
    """Give each row a cluster of the project, which may be a result or a .strata file.

    Columns that are not named are the project's, or else guessed. `model` says where the
    project's model is on this machine, if it has moved. `novel` flags the rows that fit none.
    """
    result = (project if isinstance(project, Result) else open_project(project))._result
    if result.source:
        raise TextstrataError("These rows were themselves assigned. Give the project instead.")
    corpus = new_corpus(result, source, text, label)
    if model:  # the vectors must be those of the model that made the clusters
        result = with_moved_model(result, model, None, progress)
    return Result(assign_new(result, corpus, progress, novel))
