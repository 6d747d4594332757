"""`textstrata cluster`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from .. import api
from ..settings import Method, Settings
from . import options
from .file_options import FileOptions
from .options import CleaningOptions, ModelOptions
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
    with progress_bar() as progress:
        result = api.cluster(
            corpus,
            k=k,
            k_range=k_range,
            method=method,
            seed=seed,
            dimensions=dimensions,
            tau=tau,
            embeddings=embeddings,
            progress=progress,
            before_embedding=model_options.fill,
            **model_options.keywords | cleaning.keywords,
        )
    output.finish_project(result.project)
