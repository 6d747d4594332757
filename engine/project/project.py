"""A project: a table, the runs made on it, and the steps that a person took."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..coding.codebook import is_usable
from ..coding.coder import Coder
from ..core.digests import digest
from ..core.errors import TextstrataError
from ..core.progress import Progress, silent
from ..corpus.table import Table
from ..pipeline.config import Kind
from ..pipeline.run import Run
from ..pipeline.running import make_run
from .carrying import carry, transfer
from .coding.coded import Coded
from .coding.corrections import in_codebook
from .coding.reviews import Coding, Review, with_ids
from .edits import Edit, with_twins
from .result import Result
from .setup import Question, Setup, View
from .steps import Choice, Correction, Step, corrected_since, is_correction


@dataclass(frozen=True, eq=False)
class Project:
    """It never changes: each method returns the next project.

    Ask `finished` for the topics as a person sees them, and `result` for one method's. `clusters`
    leaves any codebook out, and `fitted` any later batches too.
    """

    steps: tuple[Step, ...]
    """The first is a choice."""
    runs: dict[str, Run] = field(default_factory=dict)
    """By key."""
    sample: str | None = None
    """The name of the sample that the table is, if it is one."""
    view: View = field(default_factory=View)
    undone: tuple[tuple[Step, ...], ...] = ()
    """The steps as they stood before each Undo. They are not stored."""
    coders: dict[str, Coder] = field(default_factory=dict)
    """What a file had learned, by `Coded.state`. A further review learns afresh."""

    @staticmethod
    def start(setup: Setup, sample: str | None = None, requested: bool = True) -> "Project":
        setup = replace(setup, seeds=with_ids(setup.seeds, (), ""))
        project = Project((Choice(f"Opened {setup.corpus.table.name}", setup),), sample=sample)
        return project.request() if requested else project

    # What has been chosen

    @cached_property
    def setups(self) -> list[Setup]:
        """Of every question, the latest first."""
        return [step.setup for step in reversed(self.steps) if isinstance(step, Choice)]

    @cached_property
    def latest(self) -> dict[Question, Setup]:
        """The setup in force for each question, in the order in which they were first chosen."""
        return {setup.question: setup for setup in reversed(self.setups)}

    @cached_property
    def setup(self) -> Setup:
        """That of the question in view."""
        setup, findings = (
            self.latest.get(self.view.question, self.setups[0]),
            self.setups[0].findings,
        )
        setup = setup.with_types(self.setups[0].corpus.types)  # they too speak of the table
        return setup if setup.findings == findings else replace(setup, findings=findings)

    @property
    def table(self) -> Table:
        return self.setup.corpus.table

    @cached_property
    def questions(self) -> list[Question]:
        """Those that have topics, and that in view. One gives way to a later use of its column."""
        kept, used = {self.setup.question}, set(self.setup.question)
        for question in dict.fromkeys(setup.question for setup in self.setups):
            keys = (config.key for config in self.latest[question].configs.values())
            if used.isdisjoint(question) and any(key in self.runs for key in keys):
                kept.add(question)
                used.update(question)
        return sorted(kept, key=lambda question: self.table.columns.index(question[0]))

    @cached_property
    def coding(self) -> Coding:
        """The codebook and the reviews of the question in view."""
        reviews = (step for step in self._question_steps if isinstance(step, Review))
        return Coding(self.setup.seeds, tuple(reviews), self.setup.adapts_codebook)

    @property
    def is_coding(self) -> bool:
        """Whether the ensemble's result takes its themes from the codebook."""
        return self.setup.themes and self.setup.coding and is_usable(self.setup.seeds)

    # What has been done

    @cached_property
    def revision(self) -> str:
        """Equal for two projects whose people did the same."""
        return digest(*(step.digest for step in self.steps))

    @cached_property
    def history(self) -> list[str]:
        """What Undo would take back, the earliest first."""
        return [step.summary for step in self.steps[1:] if step.summary]

    @cached_property
    def corrections(self) -> list[Correction]:
        return [step for step in self.steps if isinstance(step, Correction)]

    @property
    def n_corrections(self) -> int:
        """Of clusters and of codes, in all questions."""
        return sum(map(is_correction, self.steps))

    @cached_property
    def _question_steps(self) -> list[Step]:
        return [step for step in self.steps if step.question == self.setup.question]

    # What is in view

    @property
    def kind(self) -> Kind:
        return self.view.kind if self.view.kind in self.setup.configs else "ensemble"

    @property
    def is_requested(self) -> bool:
        """Whether the ensemble's run was asked for, or has been made."""
        return self.has_run("ensemble") or self.setup.configs["ensemble"].key in self.view.requested

    def has_run(self, kind: Kind | None = None) -> bool:
        config = self.setup.configs.get(kind or self.kind)
        return config is not None and config.key in self.runs

    def chosen_level(self, kind: Kind) -> int | None:
        """Return the level that a method's result is seen at, unless that is its default."""
        level = self.view.levels.get(self.level_key(kind))
        if level is not None and level < 0 and (result := self.result(kind)):
            return None if result.level == result.tree.default else result.level
        return level

    def for_question(self, question: Question) -> "Project":
        """Look at another question, with no other change."""
        if question == self.setup.question:
            return self
        return replace(self, view=replace(self.view, question=question))

    def show(self, **changes: Any) -> "Project":
        """Change these fields of the view. A run that it turns to inherits the person's work."""
        view = replace(self.view, **changes)
        return self if view == self.view else replace(self, view=view)._carried()

    def show_level(self, level: int | None) -> "Project":
        """Turn every page and export to a level of the tree, or to its default."""
        kind = self._finished_kind() or self.kind
        levels = dict(self.view.levels)
        levels.pop(self.level_key(kind), None)
        if level is not None:
            result = self.result(kind)
            # Counted from the finest, it stays the same level when a split adds one above it.
            n_levels = len(result.tree.levels) if result else 0
            levels[self.level_key(kind)] = level - n_levels if level < n_levels else level
        return replace(self, view=replace(self.view, levels=levels))

    def request(self) -> "Project":
        """Ask for the ensemble's run."""
        return self.show(requested=self.view.requested | {self.setup.configs["ensemble"].key})

    def level_key(self, kind: Kind) -> str:
        """Return the key of `View.levels` for a method's result. A codebook's outlives runs."""
        is_coded = kind == "ensemble" and self.is_coding
        return repr(self.setup.question) if is_coded else self.setup.configs[kind].key

    # Results

    def clusters(self, kind: Kind, setup: Setup | None = None) -> Result | None:
        """Return a method's run with its edits, if it has been made. It is quick."""
        setup = setup or self.setup
        if (config := setup.configs.get(kind)) is None or config.key not in self.runs:
            return None
        if (kind, setup) not in self._results:
            edits = tuple(step.edit for step in self.corrections if step.run == config.key)
            self._results[kind, setup] = Result.of(
                setup.corpus,
                self.runs[config.key],
                edits=edits,
                left_out=setup.selected_left_out,
                findings=setup.findings,
                adopted=setup.adopted,
                n_corrections=len(edits),
            )
        return self._results[kind, setup]

    def result(self, kind: Kind | None = None, progress: Progress = silent) -> Result | None:
        """Return a method's topics, by default of that in view, as the person has made them.

        With a codebook in use, the first call for a run takes a while.
        """
        kind = kind or self.kind
        if (kind, None) not in self._results and (result := self.clusters(kind)):
            if kind == "ensemble" and self.is_coding:
                result = Coded.learn(self.first_guess, self.coding, self.coders, progress).result
                result = replace(
                    result, n_corrections=sum(map(is_correction, self._question_steps))
                )
            level, count = self.view.levels.get(self.level_key(kind)), len(result.tree.levels)
            is_in_tree = level is not None and -count <= level < count
            self._results[kind, None] = (
                result.at_level((level or 0) % count) if is_in_tree else result
            )
        return self._results.get((kind, None))

    def finished(self, progress: Progress = silent) -> Result:
        """Return the result in view or, if that has not been run, the other method's."""
        if (kind := self._finished_kind()) and (result := self.result(kind, progress)):
            return result
        raise TextstrataError(
            "This project has no finished run. Open it in the app, and find its groups."
        )

    def all_results(self, progress: Progress = silent) -> list[Result]:
        """Return the finished result of each question."""
        views = map(self.for_question, self.questions)
        return [view.finished(progress) for view in views if view._finished_kind()]

    def fitted(self, kind: Kind) -> Result | None:
        """Return a method's clusters of the rows that it saw, without those of later batches."""
        result = self.clusters(kind)
        if result is None or result.run.batches is None:
            return result
        key = result.run.batches.fitted.key
        return next(other for _, other in self._run_history if other.run.key == key)

    @cached_property
    def first_guess(self) -> Result:
        """The passages in the clusters that the codebook began from, whichever run is in use."""
        result = self.clusters("ensemble")
        assert result, "a codebook needs the passages of a run"
        ids = {id for code in self.setup.seeds for id in code.ids}
        others = (r for s, r in self._run_history if s.question == self.setup.question)
        origin = max(
            (result, *(other for other in others if other.has_themes)),
            key=lambda r: sum(t.id in ids for level in r.tree.levels for t in level.topics),
        )
        return result if origin is result else transfer(origin, result)

    @cached_property
    def earlier(self) -> list[tuple[Setup, Result]]:
        """This question's runs on this table that are no longer in use, the latest first."""
        in_use = {config.key for config in self.setup.configs.values()}
        return [
            (setup, result)
            for setup, result in self._run_history
            if result.run.key not in in_use
            and setup.question == self.setup.question
            and setup.corpus.table is self.table
        ]

    @cached_property
    def _run_history(self) -> list[tuple[Setup, Result]]:
        """Every run, with the latest setup that asks for it."""
        by_key: dict[str, tuple[Setup, Result]] = {}
        for setup in self.setups:
            for kind, config in setup.configs.items():
                if config.key not in by_key and (result := self.clusters(kind, setup)):
                    by_key[config.key] = setup, result
        return list(by_key.values())

    @cached_property
    def _results(self) -> dict[tuple[Kind, Setup | None], Result]:
        return {}

    def _finished_kind(self) -> Kind | None:
        return next(filter(self.has_run, (self.kind, *self.setup.configs)), None)

    # Steps

    def choose(self, summary: str, setup: Setup | None = None, **changes: Any) -> "Project":
        """Change these fields of a setup, by default that in view, and turn to its question."""
        types = changes.pop("types", self.setup.corpus.types)
        setup = replace(replace(setup or self.setup, findings=self.setup.findings), **changes)
        setup = setup.with_types(types)
        before = self.show(question=setup.question) if setup.question in self.latest else self
        if "seeds" in changes:
            setup = replace(setup, seeds=with_ids(setup.seeds, before.setup.seeds, self.revision))
        if setup.digest == before.setup.digest:
            return before
        project, last = (
            replace(before, view=replace(self.view, question=setup.question)),
            self.steps[-1],
        )
        if summary and self.steps[1:] and isinstance(last, Choice):
            is_retry = (last.summary, last.question) == (summary, setup.question)
            if is_retry and self.runs.keys().isdisjoint(last.keys):  # it is not worth a step
                project = replace(project, steps=self.steps[:-1])
                if project.setup.digest == setup.digest:
                    return project
        return project._add(Choice(summary, setup))._carried()

    def correct(self, result: Result, edit: Edit) -> "Project":
        if not result.coded:
            edit = with_twins(result.tree, edit)
            return self._add(Correction(result.corpus.text_columns, result.run.key, edit))
        codebook, review = in_codebook(result.coded, result.level, edit)
        return self.review(review).choose("", seeds=codebook)

    def review(self, review: Review) -> "Project":
        return self._add(review)

    def with_run(self, run: Run) -> "Project":
        """Take in a finished run, which inherits the person's work, or more of a known one."""
        return replace(self, runs=self.runs | {run.key: run})._carried()

    def run(self, progress: Progress = silent) -> "Project":
        """Make the run that is in view, unless that has been done."""
        config = self.setup.configs[self.kind]
        return self if self.has_run() else self.with_run(make_run(config, progress))

    def undo(self) -> "Project":
        last = next((i for i in range(len(self.steps) - 1, 0, -1) if self.steps[i].summary), None)
        if last is None:
            return self
        view = replace(self.view, question=self.steps[last].question)
        undone = (*self.undone, self.steps)
        return replace(self, steps=self.steps[:last], undone=undone, view=view)._carried()

    def redo(self) -> "Project":
        if not self.undone:
            return self
        *undone, steps = self.undone
        view = replace(self.view, question=next(s for s in reversed(steps) if s.summary).question)
        return replace(self, steps=steps, undone=tuple(undone), view=view)._carried()

    def _add(self, step: Step) -> "Project":
        return replace(self, steps=(*self.steps, step), undone=() if step.summary else self.undone)

    def _carried(self) -> "Project":
        """Pass to each run in use what was done to other runs since its own last correction."""
        question, steps = self.setup.question, list[Step]()
        for kind, config in self.setup.configs.items():
            if config.key not in self.runs:
                continue
            keys, n_with_aside = corrected_since(self._question_steps, self.runs, config.key)
            if keys and (result := self.clusters(kind)):
                by_key = {other.run.key: other for _, other in self._run_history}
                edits = carry([by_key[key] for key in keys], result, n_with_aside)
                steps += (Correction(question, config.key, edit) for edit in edits)
        return replace(self, steps=(*self.steps, *steps)) if steps else self
