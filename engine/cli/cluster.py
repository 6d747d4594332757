"""`textstrata cluster`"""

from typing import Annotated

from typer import Option

from .. import library
from ..embedding.catalog import DEFAULT_MODEL
from ..ensemble.settings import Method, Settings
from . import options
from .output import progress_bar, show_result


def cluster(
    file: options.File,
    k: options.K = None,
    k_range: Annotated[
        tuple[int, int] | None, Option(metavar="LOW HIGH", help="Estimate k within this range.")
    ] = None,
    method: Annotated[Method, Option(help="paper is the published ensemble.")] = Settings.method,
    text: options.Text = None,
    label: options.Label = None,
    model: options.Model = DEFAULT_MODEL,
    seed: options.Seed = 0,
    sample: options.Sample = None,
    max_tokens: options.MaxTokens = None,
    dimensions: options.Dimensions = None,
    tau: Annotated[float | None, Option(help="τ of the paper's method.")] = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Cluster the texts with an ensemble over the model's layers."""
    options.check_outputs(file, out)
    corpus = library.load(file, text=text or (), label=label, sample=sample, seed=seed)
    with progress_bar() as progress:
        result = library.cluster(
            corpus,
            k=k,
            k_range=k_range,
            method=method,
            model=model,
            seed=seed,
            dimensions=dimensions,
            tau=tau,
            max_tokens=max_tokens,
            progress=progress,
        )
    if out:
        result.export(out)
    show_result(result, as_json)
