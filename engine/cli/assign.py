"""`textstrata assign`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..core.progress import Progress
from ..project.assign import new_corpus, with_moved_model
from ..project.batches import add_batch
from ..project.novelty import assign_new
from ..storage.files import open_file, save_file
from .file_options import FileOptions
from .output import progress_bar
from .output_options import RowOptions


def assign(
    project: Annotated[Path, Argument(help="A .strata file, from --save or from the app.")],
    source: FileOptions,
    output: RowOptions,
    model: Annotated[
        str | None, Option(metavar="NAME", help="Where the project's model is, if it has moved.")
    ] = None,
    vectors: Annotated[
        str | None, Option(metavar="FILE", help="Where its word vectors are, if they have moved.")
    ] = None,
    novel: Annotated[
        bool, Option("--novel", help="Flag the rows that fit none of the clusters.")
    ] = False,
    save: Annotated[
        Path | None,
        Option(metavar="FILE.strata", help="Save the project with these rows as a further batch."),
    ] = None,
) -> None:
    """Put new rows into a saved project's clusters."""
    output.check([project, *source.files], save)
    opened = output.at_level(open_file(project))
    result = opened.finished()
    text = source.text or ()
    corpus = new_corpus(
        result, source.source, text, source.label, source.options, source.selection(), source.types
    )
    output.check_corpus(corpus)
    with progress_bar() as progress:
        if model or vectors:
            result = with_moved_model(result, model, vectors, progress)
        assigned = assign_new(result, corpus, progress, novel)

    def save_joined(path: Path, progress: Progress) -> None:
        joined = add_batch(opened, corpus.table, corpus.text_columns, progress)
        save_file(joined, path, progress)

    output.finish(replace(assigned, findings=output.chosen(result.findings)), (save, save_joined))
