"""Where a command's result goes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from ..core.arrays import Ints
from ..core.errors import TextstrataError
from ..core.progress import Progress
from ..corpus.corpus import Corpus
from ..corpus.read import is_input
from ..export.tables import check_suffix, result_frame, why_not_xlsx, write_frame
from ..export.workbook import check_name, write_workbook
from ..findings.settings import FindingsSettings
from ..project.findings import check_settings
from ..project.project import Project
from ..project.result import Result
from ..runtime.files import check_writable
from . import options
from .findings_options import FindingsOptions, show_findings
from .name_options import NameOptions
from .output import progress_bar, show_result

Write = Callable[[Path, Progress], None]


@dataclass(frozen=True)
class RowOptions(FindingsOptions):
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the rows with their clusters: .csv, .xlsx or .parquet."),
    ] = None
    levels: Annotated[
        bool, Option("--levels", help="Add a number and a name for each level of the tree.")
    ] = False
    exact_cells: Annotated[
        bool, Option("--exact-cells", help="In a CSV, put no apostrophe before a formula.")
    ] = False
    as_json: options.Json = False

    @property
    def paths(self) -> list[Path | None]:
        return [self.out, self.findings]

    def check(self, inputs: Sequence[Path | None], *more: Path | None) -> None:
        """Refuse a place to write, before the input is read."""
        check_outputs(inputs, *self.paths, *more)
        if self.out:
            check_suffix(self.out)
        if self.findings:
            check_name(self.findings)

    def check_corpus(self, corpus: Corpus) -> None:
        """Refuse, before the run, a choice that the file does not allow."""
        check_settings(corpus, self.chosen(FindingsSettings()))
        is_sheet = self.out and self.out.suffix.lower() == ".xlsx"
        if is_sheet and (reason := why_not_xlsx(corpus.table.frame)):
            raise TextstrataError(reason)

    def finish(
        self,
        result: Result,
        *more: tuple[Path | None, Write],
        to_review: Ints | None = None,
        project: Project | None = None,
    ) -> None:
        """Write the files and print the summary. One that fails holds back none of the rest."""

        def rows(path: Path, progress: Progress) -> None:
            write_frame(result_frame(result, to_review, self.levels), path, self.exact_cells)

        def workbook(path: Path, progress: Progress) -> None:
            write_workbook(project.all_results(progress) if project else [result], path, progress)

        faults = []
        for path, write in ((self.out, rows), (self.findings, workbook), *more):
            if path:
                try:
                    with progress_bar() as progress:
                        write(path, progress)
                except TextstrataError as error:
                    faults.append(str(error))
        show_result(result, self.as_json)
        if faults:
            raise TextstrataError(" ".join(dict.fromkeys(faults)))
        show_findings(self, result, self.as_json)


@dataclass(frozen=True)
class OutputOptions(NameOptions, RowOptions):
    save: Annotated[
        Path | None,
        Option(metavar="FILE.strata", help="Save a project, for the app and for assign."),
    ] = None
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Write a report that needs no network.")
    ] = None

    @property
    def paths(self) -> list[Path | None]:
        return [*super().paths, self.save, self.report]

    def check(self, inputs: Sequence[Path | None], *more: Path | None) -> None:
        super().check(inputs, *more)
        self.check_address()

    def finish_project(
        self, project: Project, *more: tuple[Path | None, Write], to_review: Ints | None = None
    ) -> None:
        chosen = self.chosen(project.setup.findings)
        project = self.at_level(project).choose("Chose the findings' columns", findings=chosen)
        project = self.named(project)
        result = project.finished()

        def save(path: Path, progress: Progress) -> None:
            from ..storage.files import save_file

            save_file(project, path, progress)

        def report(path: Path, progress: Progress) -> None:
            from ..export.report import write_report

            write_report(project.all_results(progress), path, progress)

        writers = (self.save, save), *more, (self.report, report)
        self.finish(result, *writers, to_review=to_review, project=project)


def check_outputs(inputs: Sequence[Path | None], *outputs: Path | None) -> None:
    """Refuse, before any long work, a place that cannot or should not be written."""
    seen = set()
    for path in filter(None, outputs):
        check_writable(path)
        if is_input(path, [source for source in inputs if source]):
            raise TextstrataError(
                f"{path} is an input file, or would be read as one with its folder. "
                "Write to another place."
            )
        if path.resolve() in seen:
            raise TextstrataError(
                f"Two outputs would be written to {path}. Give each its own name."
            )
        seen.add(path.resolve())
