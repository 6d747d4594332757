"""`textstrata compare`"""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from ..core.catalog import DEFAULT_MODEL, PAPER_MODEL
from ..core.cleaning import choose_cleaning
from ..runtime.files import atomic
from ..settings import PAPER_DIMENSIONS, PAPER_TOKEN_LIMIT, Config, Settings
from ..stages import corpus_notices, encoder_notices, units_of
from ..teaching.compare import SEEDS, mean_rank, run_comparison, summary
from . import options
from .file_options import FileOptions
from .options import CleaningOptions, ModelOptions
from .output import progress_bar, say_notices, show, show_json
from .output_options import check_outputs


def compare(
    source: FileOptions,
    model_options: ModelOptions,
    cleaning: CleaningOptions,
    k: options.K = None,
    seed: options.Seed = 0,
    seeds: Annotated[int, Option(min=1, help="Runs of each method.")] = SEEDS,
    dimensions: options.Dimensions = None,
    paper: Annotated[
        bool, Option("--paper", help="BERT-base, 512 tokens, float32, d′ = 100 and no cleaning.")
    ] = False,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write the table as CSV.")] = None,
    as_json: options.Json = False,
) -> None:
    """Compare the methods of the ensemble paper's Table 2, and refined."""
    check_outputs(source.files, out)
    corpus = source.corpus(seed)
    if paper:
        model = PAPER_MODEL if model_options.model == DEFAULT_MODEL else model_options.model
        model_options = replace(
            model_options, model=model, max_tokens=PAPER_TOKEN_LIMIT, exact=True
        )
        dimensions = dimensions or PAPER_DIMENSIONS
    settings = Settings(k=k, dimensions=dimensions, seed=seed, encoder=model_options.config())
    chosen = choose_cleaning(**replace(cleaning, no_clean=cleaning.no_clean or paper).keywords)
    texts = units_of(Config(corpus.texts, settings, cleaning=chosen)).texts
    settings.check(texts.n_distinct)
    say_notices([*corpus_notices(corpus), *encoder_notices(texts, settings.encoder)])
    with progress_bar() as progress:
        model_options.fill(settings.encoder, texts, progress)
        comparison = run_comparison(texts, settings, seeds, progress=progress)
    table = summary(comparison, corpus.labels)
    if "NMI" in table:
        table["rank"] = mean_rank([table["NMI"]])
    if out:
        with atomic(out) as written:
            written.write(table.round(4).to_csv().encode())
    if as_json:
        rows = json.loads(table.reset_index().to_json(orient="records"))
        about = {"documents": len(comparison.documents), "k": comparison.k, "seeds": seeds}
        return show_json({**about, "model": settings.encoder.model, "methods": rows})
    show(f"{len(comparison.documents):,} documents, k = {comparison.k}, {seeds} seeds")
    show(table.round(3).to_string(na_rep=""))
