"""The options that commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..errors import TextstrataError

Seed = Annotated[int, Option("--seed", min=0, help="The same seed gives the same result.")]
K = Annotated[int | None, Option("--k", help="The number of clusters.")]
Dimensions = Annotated[
    int | None, Option("--dimensions", help="d′, the dimensions that whitening keeps.")
]
Out = Annotated[
    Path | None, Option("--out", metavar="FILE", help="Write the rows with their clusters.")
]
Json = Annotated[bool, Option("--json", help="Print the summary as JSON.")]


def check_outputs(source: Path, *outputs: Path | None) -> None:
    """Refuse, before any long work, a place that cannot or should not be written."""
    for path in filter(None, outputs):
        if path.is_dir():
            raise TextstrataError(f"{path} is a folder. Give the name of a file to write.")
        if not path.parent.is_dir():
            raise TextstrataError(f"The folder {path.parent} does not exist. Create it first.")
        if path.exists() and source.exists() and path.samefile(source):
            raise TextstrataError(f"{path} is the input file. Write to another name.")
