"""`textstrata assign`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..project.assign import assign_texts, assigned_result, moved, new_corpus
from ..project.store import open_project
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
) -> None:
    """Put new rows into a saved project's clusters."""
    for path in (project, *source.files):
        output.check(path)
    saved = moved(open_project(project), model, vectors)
    text = source.text or ()
    corpus = new_corpus(saved, source.source, text, source.label, source.form, source.sample)
    with progress_bar() as progress:
        clustering = assign_texts(saved, corpus.texts, progress=progress)
    output.finish(assigned_result(saved, corpus, clustering))
