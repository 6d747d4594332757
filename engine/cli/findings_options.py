"""The options about findings, which every command that gives clusters has."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from ..core.errors import TextstrataError
from ..core.wording import counted
from ..export.redacted import redact
from ..findings.settings import PERIODS, FindingsSettings
from ..project.project import Project
from ..project.result import Result
from .output import progress_bar, say_notices, show

PANEL = "Findings and the report"


def _option(*flags: str, metavar: str | None = None, help: str, **checks: Any) -> Any:
    return Option(*flags, metavar=metavar, help=help, rich_help_panel=PANEL, **checks)


def _column(what: str) -> Any:
    return _option(metavar="COLUMN", help=f"{what} Guessed when absent; '' for none.")


@dataclass(frozen=True)
class FindingsOptions:
    findings: Annotated[
        Path | None, _option(metavar="FILE.xlsx", help="Write the findings as a workbook.")
    ] = None
    score: Annotated[str | None, _column("Stars, 0 to 10 or Likert words.")] = None
    by: Annotated[str | None, _column("The segment, such as a region.")] = None
    date: Annotated[str | None, _column("Dates or years.")] = None
    best: Annotated[
        Literal["high", "low"] | None, _option(help="The score's good end. Guessed when absent.")
    ] = None
    not_score: Annotated[
        list[str] | None,
        _option(metavar="CELL", help='A cell that is no score, such as a code for "don\'t know".'),
    ] = None
    level: Annotated[
        int | None, _option(min=1, help="The level of the tree to give. 1 is the coarsest.")
    ] = None
    period: Annotated[str | None, _option(metavar="NAME", help=f"{', '.join(PERIODS)}.")] = None
    rank_by: Annotated[
        str | None, _option(metavar="COLUMN", help="Quote the texts with the highest number.")
    ] = None
    count_non_answers: Annotated[
        bool | None,
        _option(
            "--count-non-answers/--skip-non-answers",
            help='Whether texts such as "n/a" are in the base of shares. By default they are not.',
        ),
    ] = None
    sentiment: Annotated[
        bool,
        _option("--sentiment", help="Without a rating, let a model tell praise from complaint."),
    ] = False
    mask: Annotated[
        bool, _option("--mask", help="Hide addresses and long numbers in the sheet Rows too.")
    ] = False
    no_texts: Annotated[
        bool, _option("--no-texts", help="Put no texts in the report or the workbook.")
    ] = False

    def at_level(self, project: Project) -> Project:
        if self.level is None:
            return project
        if self.level > (count := len(project.finished().tree.levels)):
            raise TextstrataError(
                f"There is no level {self.level}: this result has {counted(count, 'level')}.",
                "level",
            )
        return project.show_level(self.level - 1)

    def chosen(self, before: FindingsSettings) -> FindingsSettings:
        """Return a project's choices, with those given here in their place."""
        given: dict[str, Any] = {
            name: getattr(self, name)
            for name in ("score", "by", "date", "best", "period", "rank_by")
        }
        given |= {"sentiment": self.sentiment or None, "mask": self.mask or None}
        given["not_scores"] = tuple(self.not_score) if self.not_score else None
        given["non_answers"] = self.count_non_answers
        given["texts"] = False if self.no_texts else None
        return before.changed(**{name: value for name, value in given.items() if value is not None})


def show_findings(options: FindingsOptions, result: Result, as_json: bool) -> None:
    """Print what is novel, and the headlines if anything about the findings was asked for."""
    lines = []
    if result.novel is not None:
        lines.append(f"Novel: {result.novel.sum():,} of {counted(len(result.novel), 'row')}.")
        lines += [f"Candidate theme: {c.name} ({len(c.documents):,})" for c in result.candidates]
    is_chosen = options.chosen(FindingsSettings()) != FindingsSettings()
    if options.findings or is_chosen or options.count_non_answers is not None:
        with progress_bar() as progress:
            view = redact(result, progress)
        say_notices(view.column_notices)
        lines += [*view.scope[1:], *view.summary.sentences]
    if lines and not as_json:
        show("\n".join(["", *lines]))
