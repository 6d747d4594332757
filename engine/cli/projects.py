"""The commands for saved projects: `projects`, `assign` and `export`."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..core.errors import TextstrataError
from ..core.progress import Progress
from ..core.wording import counted
from ..project.assign import new_corpus, with_moved_model
from ..project.batches import add_batch
from ..project.novelty import assign_new
from ..storage.files import open_file, save_file
from ..storage.stores import FolderStore, data_folder, open_folder
from .file_options import FileOptions
from .output import progress_bar, show
from .output_options import OutputOptions, RowOptions, check_outputs


def projects(
    id: Annotated[str | None, Argument(help="One of the listed projects.")] = None,
    save: Annotated[
        Path | None, Option(metavar="FILE.strata", help="Write that project as one file.")
    ] = None,
) -> None:
    """List the projects that the app has saved, from every browser, or write one to a file."""
    saved = FolderStore(data_folder()).everything()
    if (id is None) != (save is None):
        raise TextstrataError(
            "Give both a project and the file to write it to, or neither.", "save"
        )
    if save is None:
        show(f"{counted(len(saved), 'project')} in {data_folder()}")
        for _, entry in saved:
            when = f"{datetime.fromtimestamp(entry.saved):%Y-%m-%d %H:%M}"
            show(
                f"{entry.id:<16}  {when}  {entry.name}, {counted(entry.corrections, 'correction')}"
            )
        return
    folder = next((folder for folder, entry in saved if entry.id == id), None)
    if folder is None:
        raise TextstrataError(f"There is no project '{id}'. `textstrata projects` lists them.")
    check_outputs([], save)
    with progress_bar() as progress:
        save_file(open_folder(folder), save, progress)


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


def export(
    project: Annotated[Path, Argument(help="A .strata file, from --save or from the app.")],
    output: OutputOptions,
) -> None:
    """Write a saved project's rows, findings or report, with all its corrections and choices."""
    output.check([project])
    opened = open_file(project)
    output.check_corpus(opened.setup.corpus)
    output.finish_project(opened)
