"""Where a command's result goes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from ..errors import TextstrataError
from ..results.result import Result
from . import options
from .output import show_result


@dataclass(frozen=True)
class OutputOptions:
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write the rows with their clusters.")
    ] = None
    as_json: options.Json = False

    def check(self, source: Path) -> None:
        check_outputs(source, self.out)

    def finish(self, result: Result) -> None:
        if self.out:
            result.export(self.out)
        show_result(result, self.as_json)


def check_outputs(source: Path, *outputs: Path | None) -> None:
    """Refuse, before any long work, a place that cannot or should not be written."""
    for path in filter(None, outputs):
        if path.is_dir():
            raise TextstrataError(f"{path} is a folder. Give the name of a file to write.")
        if not path.parent.is_dir():
            raise TextstrataError(f"The folder {path.parent} does not exist. Create it first.")
        if path.exists() and source.exists() and path.samefile(source):
            raise TextstrataError(f"{path} is the input file. Write to another name.")
