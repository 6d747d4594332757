"""`textstrata themes`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..ensemble.settings import Settings
from ..export.themes import write_passages
from ..pipeline.running import run_units
from ..project.coding.choices import exclude_code_column, run_themes, themes_project
from ..project.coding.queue import next_documents
from ..project.setup import Setup
from . import options
from .cleaning_options import CleaningOptions
from .file_options import FileOptions
from .model_options import ModelOptions
from .output import progress_bar
from .output_options import OutputOptions


def themes(
    source: FileOptions,
    model_options: ModelOptions,
    cleaning: CleaningOptions,
    output: OutputOptions,
    k: Annotated[int | None, Option("--k", help="The number of themes to find.")] = None,
    codebook: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="A keywords file, or a table of name, parent, description and keywords.",
        ),
    ] = None,
    coded: Annotated[
        str | None,
        Option(
            metavar="COLUMN",
            help="Your codes, joined by | ; , or #. Blank is not reviewed, and - has no code.",
        ),
    ] = None,
    review: Annotated[
        int | None,
        Option(metavar="N", min=0, help="Add review_rank to N unreviewed rows, drawn at random."),
    ] = None,
    passages: Annotated[
        Path | None, Option(metavar="FILE.jsonl", help="Write each passage with its themes.")
    ] = None,
    seed: options.Seed = 0,
) -> None:
    """Give each text all its themes: found in the texts, or from a codebook or your examples."""
    output.check([*source.files, codebook], passages)
    corpus = source.corpus(seed)
    corpus = corpus if source.text else exclude_code_column(corpus, coded)
    output.check_corpus(corpus)
    settings = Settings(k=k, seed=seed, encoder=model_options.config())
    project = themes_project(Setup(corpus, settings, cleaning=cleaning.chosen()), codebook, coded)
    with progress_bar() as progress:
        units = run_units(project.setup.configs["ensemble"], progress)
        settings.check(units.texts.n_distinct)
        model_options.fill(settings.encoder, units.texts, progress)
        project = run_themes(project, progress)
        project.finished(progress)
        queue = None if review is None else next_documents(project.finished(), review)
    result = output.at_level(project).finished()
    lines = passages, lambda path, _: write_passages(result, path)
    output.finish_project(project, lines, to_review=queue)
