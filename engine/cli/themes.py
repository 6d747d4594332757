"""`textstrata themes`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from .. import api
from ..export.themes import write_passages
from ..project.coding.choices import exclude_code_column
from ..project.coding.queue import next_documents
from . import options
from .file_options import FileOptions
from .options import CleaningOptions, ModelOptions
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
    with progress_bar() as progress:
        project = api.themes(
            corpus,
            k=k,
            codebook=codebook,
            coded=coded,
            seed=seed,
            progress=progress,
            before_embedding=model_options.fill,
            **model_options.keywords | cleaning.keywords,
        ).project
    queue = None if review is None else next_documents(project.finished(), review)
    result = output.at_level(project).finished()
    lines = passages, lambda path, _: write_passages(result, path)
    output.finish_project(project, lines, to_review=queue)
