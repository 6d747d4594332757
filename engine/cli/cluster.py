"""`textstrata cluster`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..embedding.own import with_embeddings
from ..ensemble.settings import Method, Settings
from ..pipeline.running import run_units
from ..project.project import Project
from ..project.setup import Setup
from . import options
from .cleaning_options import CleaningOptions
from .file_options import FileOptions
from .model_options import ModelOptions
from .output import progress_bar
from .output_options import OutputOptions


def cluster(
    source: FileOptions,
    model_options: ModelOptions,
    cleaning: CleaningOptions,
    output: OutputOptions,
    k: options.K = None,
    k_range: Annotated[
        tuple[int, int] | None, Option(metavar="LOW HIGH", help="Estimate k within this range.")
    ] = None,
    method: Annotated[Method, Option(help="paper is the published ensemble.")] = Settings.method,
    seed: options.Seed = 0,
    dimensions: options.Dimensions = None,
    tau: Annotated[float | None, Option(help="τ of the paper's method.")] = None,
    embeddings: Annotated[
        Path | None,
        Option(
            metavar="FILE.npy", help="Your own vectors, (n, d) or (layers, n, d), as the model."
        ),
    ] = None,
) -> None:
    """Cluster the texts with an ensemble over the model's layers."""
    output.check([*source.files, embeddings])
    corpus = source.corpus(seed)
    output.check_corpus(corpus)
    encoder = with_embeddings(model_options.config(), embeddings, corpus)
    settings = Settings(method, k, k_range, dimensions, tau, seed, encoder)
    settings.check(corpus.texts.n_distinct)
    setup = Setup(corpus, settings, cleaning=cleaning.chosen())
    with progress_bar() as progress:
        texts = run_units(setup.configs["ensemble"], progress).texts
        model_options.fill(encoder.plain() if method == "paper" else encoder, texts, progress)
        project = Project.start(setup).run(progress)
    output.finish_project(project)
