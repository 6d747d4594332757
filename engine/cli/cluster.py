"""`textstrata cluster`"""

from typing import Annotated

from typer import Option

from ..ensemble.library import ensemble_result
from ..ensemble.run import run_ensemble
from ..ensemble.settings import Method, Settings
from . import options
from .file_options import FileOptions
from .model_options import ModelOptions
from .output import progress_bar, show_result


def cluster(
    source: FileOptions,
    encoder: ModelOptions,
    k: options.K = None,
    k_range: Annotated[
        tuple[int, int] | None, Option(metavar="LOW HIGH", help="Estimate k within this range.")
    ] = None,
    method: Annotated[Method, Option(help="paper is the published ensemble.")] = Settings.method,
    seed: options.Seed = 0,
    dimensions: options.Dimensions = None,
    tau: Annotated[float | None, Option(help="τ of the paper's method.")] = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Cluster the texts with an ensemble over the model's layers."""
    options.check_outputs(source.file, out)
    corpus = source.corpus(seed)
    settings = Settings(method, k, k_range, dimensions, tau, seed, encoder.reading())
    with progress_bar() as progress:
        consensus = run_ensemble(corpus.texts, settings, progress=progress)
    result = ensemble_result(corpus, settings, consensus)
    if out:
        result.export(out)
    show_result(result, as_json)
