"""`textstrata cluster`"""

from typing import Annotated

from typer import Option

from ..ensemble.settings import Method, Settings
from ..project.running import run_project
from ..project.setup import Setup
from . import options
from .file_options import FileOptions
from .model_options import ModelOptions
from .output import progress_bar
from .output_options import OutputOptions


def cluster(
    source: FileOptions,
    model_options: ModelOptions,
    output: OutputOptions,
    k: options.K = None,
    k_range: Annotated[
        tuple[int, int] | None, Option(metavar="LOW HIGH", help="Estimate k within this range.")
    ] = None,
    method: Annotated[Method, Option(help="paper is the published ensemble.")] = Settings.method,
    seed: options.Seed = 0,
    dimensions: options.Dimensions = None,
    tau: Annotated[float | None, Option(help="τ of the paper's method.")] = None,
) -> None:
    """Cluster the texts with an ensemble over the model's layers."""
    output.check(source.files)
    corpus = source.corpus(seed)
    output.check_table(corpus.table)
    settings = Settings(method, k, k_range, dimensions, tau, seed, model_options.config())
    settings.check(corpus.texts.n_distinct)
    with progress_bar() as progress:
        model_options.fill(corpus.texts, progress)
        project = run_project(Setup(corpus, settings), progress)
    output.finish_project(project)
