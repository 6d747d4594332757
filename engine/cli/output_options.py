"""Where a command's result goes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from ..core.errors import TextstrataError
from ..export.tables import check_suffix
from ..project.result import Result
from . import options
from .output import progress_bar, show_result


@dataclass(frozen=True)
class RowOptions:
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the rows with their clusters: .csv, .xlsx or .parquet."),
    ] = None
    exact_cells: Annotated[
        bool, Option("--exact-cells", help="In a CSV, put no apostrophe before a formula.")
    ] = False
    as_json: options.Json = False

    def check(self, source: Path) -> None:
        check_outputs(source, self.out)
        if self.out:
            check_suffix(self.out)

    def finish(self, result: Result) -> None:
        self.write(result)
        show_result(result, self.as_json)

    def write(self, result: Result) -> None:
        if self.out:
            result.export(self.out, exact=self.exact_cells)


@dataclass(frozen=True)
class OutputOptions(RowOptions):
    save: Annotated[
        Path | None,
        Option(metavar="FILE.strata", help="Save a project, for the app and for assign."),
    ] = None
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Write a report that needs no network.")
    ] = None

    def check(self, source: Path) -> None:
        super().check(source)
        check_outputs(source, self.out, self.save, self.report)

    def write(self, result: Result) -> None:
        """The quickest first, so that a later fault loses least."""
        super().write(result)
        for path, write in ((self.save, result.save), (self.report, result.report)):
            if path:
                with progress_bar() as progress:
                    write(path, progress=progress)


def check_outputs(source: Path, *outputs: Path | None) -> None:
    """Refuse, before any long work, a place that cannot or should not be written."""
    seen = set()
    for path in filter(None, outputs):
        if path.is_dir():
            raise TextstrataError(f"{path} is a folder. Give the name of a file to write.")
        if not path.parent.is_dir():
            raise TextstrataError(f"The folder {path.parent} does not exist. Create it first.")
        if path.exists() and source.exists() and path.samefile(source):
            raise TextstrataError(f"{path} is the input file. Write to another name.")
        if path.resolve() in seen:
            raise TextstrataError(
                f"Two outputs would be written to {path}. Give each its own name."
            )
        seen.add(path.resolve())
