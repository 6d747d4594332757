"""`textstrata export`"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ..storage.files import open_file
from .output_options import OutputOptions


def export(
    project: Annotated[Path, Argument(help="A .strata file, from --save or from the app.")],
    output: OutputOptions,
) -> None:
    """Write a saved project's rows, findings or report, with all its corrections and choices."""
    output.check([project])
    opened = open_file(project)
    output.check_corpus(opened.setup.corpus)
    output.finish_project(opened)
