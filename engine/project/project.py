"""A project: a table, the runs made on it, and the steps that the person took."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..coding.codebook import is_usable
from ..coding.coder import Coder
from ..core.clustering import ASIDE
from ..core.digests import digest, fingerprint
from ..core.errors import TextstrataError
from ..corpus.table import Table
from .carrying import carry
from .coding.coded import CodedRun
from .coding.corrections import in_codebook
from .coding.reviews import Coding, Review, coding_of
from .corrections import bring_back
from .edits import CARRY, Edit
from .grouping import EditedRun
from .runs import Run
from .setup import Kind, Setup

VIEW = "view"
"""The topic of a choice that only changes what is shown. Undo passes over it."""
ALL_ROWS = "all rows"


@dataclass(frozen=True, eq=False)
class Choice:
    summary: str
    setup: Setup
    topic: str = ""
    """Choices in a row on one topic count as one step."""

    @property
    def is_quiet(self) -> bool:
        return self.topic == VIEW

    @property
    def digest(self) -> str:
        return self.setup.digest


@dataclass(frozen=True, eq=False)
class Correction:
    run: str
    """The key of the run's request."""
    edit: Edit

    @property
    def summary(self) -> str:
        return self.edit.summary

    @property
    def is_quiet(self) -> bool:
        return not self.summary or (self.edit.action == CARRY and not self.edit.moves_units)

    @cached_property
    def digest(self) -> str:
        return fingerprint((self.run, self.edit))


Step = Choice | Correction | Review


@dataclass(frozen=True, eq=False)
class Project:
    """It never changes: each method returns the project after one more step."""

    steps: tuple[Step, ...]
    """The first is a choice. Undoing is dropping the last."""
    runs: dict[str, Run] = field(default_factory=dict)
    """By the key of their request."""
    sample: str | None = None
    """The name of the sample that the table is, if it is one."""
    undone: tuple[tuple[Step, ...], ...] = ()
    """What `redo` brings back. It is not stored."""
    coders: dict[str, Coder] = field(default_factory=dict)
    """What a file had learned, by `CodedRun.state`. A further review learns afresh."""

    @staticmethod
    def start(setup: Setup, sample: str | None = None) -> "Project":
        return Project((Choice(f"Opened {setup.corpus.table.name}", setup),), sample=sample)

    @cached_property
    def setups(self) -> list[Setup]:
        """The latest first."""
        return [step.setup for step in reversed(self.steps) if isinstance(step, Choice)]

    @property
    def setup(self) -> Setup:
        return self.setups[0]

    @property
    def table(self) -> Table:
        return self.setup.corpus.table

    @cached_property
    def revision(self) -> str:
        """Equal for two projects whose people did the same."""
        return digest(*(step.digest for step in self.steps))

    @cached_property
    def history(self) -> list[str]:
        """What Undo would take back, the earliest first."""
        return [step.summary for step in self.steps[1:] if not step.is_quiet]

    @cached_property
    def corrections(self) -> list[Correction]:
        return [step for step in self.steps if isinstance(step, Correction)]

    @cached_property
    def coding(self) -> Coding:
        """The codebook, and the reviews of the column in use."""
        reviews = (step for step in self.steps if isinstance(step, Review))
        columns = self.setup.corpus.text_columns
        return coding_of(self.setup.seeds, tuple(r for r in reviews if r.text_columns == columns))

    @property
    def is_coding(self) -> bool:
        """Whether the ensemble's result takes its themes from the codebook."""
        return self.setup.themes and self.setup.coding and is_usable(self.coding.codebook)

    def result(self, kind: Kind | None = None) -> EditedRun | None:
        """The run of one method with its edits, if it has been made. By default, that in view."""
        return self._results.get(kind or self.setup.kind)

    def finished(self) -> EditedRun:
        """The result in view or, if that has not been run, the other method's."""
        if result := self.result() or next(filter(None, self._results.values()), None):
            return result
        raise TextstrataError(
            "This project has no finished run. Open it in the app, and find its groups."
        )

    @cached_property
    def _results(self) -> dict[Kind, EditedRun | None]:
        setup = self.setup
        results = {kind: self._result(setup, kind) for kind in setup.requests}
        found = results["ensemble"]
        if found and self.is_coding:
            level = setup.level if setup.kind == "ensemble" else None
            results["ensemble"] = CodedRun.of(found, self.coding, self.coders, level)
        return results

    def _result(self, setup: Setup, kind: Kind) -> EditedRun | None:
        key = setup.requests[kind].key
        if (run := self.runs.get(key)) is None:
            return None
        edits = tuple(step.edit for step in self.corrections if step.run == key)
        result = EditedRun(corpus=setup.corpus, run=run, edits=edits, left_out=setup.left_out)
        result = replace(result, findings=setup.findings, adopted=setup.adopted)
        in_tree = setup.level is not None and setup.level < len(result.tree.levels)
        level = setup.level if in_tree and kind == setup.kind else result.tree.default
        return replace(result, level=level or 0)

    @cached_property
    def earlier(self) -> list[tuple[Setup, EditedRun]]:
        """The runs that are no longer in use, the latest first, each with the way back to it."""
        seen = {request.key for request in self.setup.requests.values()}
        found = []
        for setup in self.setups:
            for kind, request in setup.requests.items():
                if request.key not in seen and (result := self._result(setup, kind)):
                    found.append((replace(setup, kind=kind, started=True), result))
                seen.add(request.key)
        return found

    def choose(self, summary: str, topic: str = "", **changes: Any) -> "Project":
        """With these fields of the setup changed."""
        setup, steps = replace(self.setup, **changes), self.steps
        if setup.digest == self.setup.digest:
            return self
        if "level" not in changes and setup.key != self.setup.key:  # another run has other levels
            setup = replace(setup, level=None)
        if topic and len(steps) > 1 and getattr(steps[-1], "topic", "") == topic:
            steps = steps[:-1]
        project = replace(self, steps=steps, undone=())
        if setup.digest != project.setup.digest:
            project = replace(project, steps=(*steps, Choice(summary, setup, topic)))
        for kind, request in setup.requests.items():
            if request.key != getattr(self.setup.requests.get(kind), "key", None):
                project = project._carried(kind)
        return project

    def with_run(self, run: Run) -> "Project":
        """With a finished run, which takes over the corrections, or with more of a known one."""
        project = replace(self, runs=self.runs | {run.request.key: run})
        return project if run.request.key in self.runs else project._carried(run.kind)

    def correct(self, result: EditedRun, edit: Edit) -> "Project":
        if isinstance(result, CodedRun):
            codebook, review = in_codebook(result, edit)
            if codebook == self.setup.seeds:
                return self.review(replace(review, summary=edit.summary))
            return self.choose(edit.summary, seeds=codebook).review(review)
        step = Correction(result.run.request.key, edit)
        project = replace(self, steps=(*self.steps, step), undone=())
        if self.setup.level is None or result.run.kind != self.setup.kind:
            return project
        return project.choose("", VIEW, level=edit.level_after(self.setup.level))

    def review(self, review: Review) -> "Project":
        return replace(self, steps=(*self.steps, review), undone=())

    def undo(self) -> "Project":
        loud = [i for i, step in enumerate(self.steps) if i and not step.is_quiet]
        if not loud:
            return self
        undone = (*self.undone, self.steps[loud[-1] :])
        return replace(self, steps=self.steps[: loud[-1]], undone=undone)

    def redo(self) -> "Project":
        if not self.undone:
            return self
        return replace(self, steps=self.steps + self.undone[-1], undone=self.undone[:-1])

    def _carried(self, kind: Kind) -> "Project":
        """When another run has come into use: pass it the corrections of the one before."""
        if (result := self._result(self.setup, kind)) is None:
            return self
        choice = next(step for step in reversed(self.steps) if isinstance(step, Choice))
        all_rows = choice.topic == ALL_ROWS
        if result.edits:
            if all_rows and (result.labels == ASIDE).any():  # part of the choice, for Undo
                return self.correct(result, replace(bring_back(result), summary=""))
            return self
        same = (kind, result.corpus.text_columns)
        others = (other for _, other in self.earlier if other.has_themes == result.has_themes)
        before = next((o for o in others if (o.run.kind, o.corpus.text_columns) == same), None)
        edit = carry(before, result, not all_rows) if before and before.edits else None
        return self.correct(result, edit) if edit else self
