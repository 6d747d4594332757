"""A project as the manifest and the parts of the present format."""

from collections.abc import Callable
from typing import Any

from ..core.digests import digest
from ..core.texts import Texts
from ..corpus.corpus import Corpus
from ..corpus.table import Table
from ..pipeline.run import Run
from ..project.coding.coded import coded_state
from ..project.coding.reviews import Review
from ..project.edits import Edit
from ..project.project import Project
from ..project.setup import Setup
from ..project.steps import Choice, Step
from ..runtime import codec
from ..runtime.memo import recall
from . import convert, version2
from .archive import json_bytes, record_files
from .coding import coder_record
from .convert import same_fields

FORMAT, VERSION = "textstrata project", 3
MANIFEST = "project.json"

Files = dict[str, bytes]


class Parts:
    """Collects the parts that a project needs. Each is encoded only if it is asked for."""

    def __init__(self) -> None:
        self.files: dict[str, Callable[[], Files]] = {}

    def add(self, value: Any, record: Callable[[], Any], name: str | None = None) -> str:
        """The name of a value's part: a digest of its files."""

        def content_digest() -> str:
            files = record_files(record())
            return digest(*files, *files.values())

        name = name or recall(value, "part name", (), content_digest)  # vectors are encoded once
        self.files[name] = lambda: record_files(record())
        return name

    def table(self, table: Table) -> str:
        def record() -> version2.Table:
            return same_fields(
                version2.Table,
                table,
                columns=tuple(table.columns),
                cells=[table.column(name) for name in table.columns],
                warnings=tuple(same_fields(version2.Notice, n) for n in table.warnings),
            )

        return self.add(table, record)

    def texts(self, texts: Texts) -> str:
        return self.add(texts, lambda: version2.Texts(list(texts)), texts.digest)

    def corpus(self, corpus: Corpus) -> str:
        texts = self.texts(corpus.texts)
        selection = same_fields(version2.Selection, corpus.selection)
        record = same_fields(
            version2.Corpus,
            corpus,
            texts=texts,
            selection=selection,
            table=self.table(corpus.table),
        )
        return self.add(corpus, lambda: record)

    def setup(self, setup: Setup) -> str:
        record = same_fields(
            version2.Setup,
            setup,
            corpus=self.corpus(setup.corpus),
            ensemble=convert.ensemble_settings_record(setup.ensemble),
            guide=setup.guide and convert.guide_settings_record(setup.guide),
            seeds=convert.seed_records(setup.seeds),
            cleaning=same_fields(version2.Cleaning, setup.cleaning),
            findings=same_fields(version2.FindingsSettings, setup.findings),
            adopted=tuple(same_fields(version2.Adopted, theme) for theme in setup.adopted),
        )
        return self.add(setup, lambda: record)

    def edit(self, edit: Edit) -> str:
        changes = tuple(same_fields(version2.Change, change) for change in edit.changes)
        return self.add(edit, lambda: same_fields(version2.Edit, edit, changes=changes))

    def step(self, step: Step, runs: list[str]) -> version2.Step:
        if isinstance(step, Choice):
            return version2.Step(self.setup(step.setup), step.summary)
        if isinstance(step, Review):
            record = same_fields(version2.Review, step, text_columns=step.question)
            return version2.Step(review=self.add(step, lambda: record))
        return version2.Step(edit=self.edit(step.edit), run=runs.index(step.run))

    def question(self, project: Project) -> version2.Question:
        """Record the question in view. Between saves to a file, the reviews stand for its coder."""
        levels = project.view.levels
        keys = {kind: project.level_key(kind) for kind in project.setup.configs}
        is_coded = project.coders and project.is_coding and project.has_run("ensemble")
        coder = (
            project.coders.get(coded_state(project.first_guess, project.coding))
            if is_coded
            else None
        )
        return version2.Question(
            project.setup.question,
            {kind: levels[key] for kind, key in keys.items() if key in levels},
            project.is_requested,
            self.add(coder, lambda: coder_record(coder)) if coder else None,
        )

    def run(self, run: Run) -> str:
        space, points, batches = run.space, run.map, run.batches
        fitted = None if batches else run.kind
        record = version2.Run(
            units=same_fields(
                version2.Units,
                run.units,
                texts=self.texts(run.units.texts),
                cleaner=convert.cleaner_record(run.units.cleaner),
            ),
            levels=tuple(map(convert.level_record, run.tree.levels)),
            default_level=run.tree.default,
            notices=tuple(same_fields(version2.Notice, notice) for notice in run.notices),
            ensemble=convert.consensus_record(run.consensus) if fitted == "ensemble" else None,
            guided=convert.guided_record(run.guided) if fitted == "guided" else None,
            batches=convert.batches_record(batches) if batches else None,
            space=self.add(space, lambda: convert.space_record(space)) if space else None,
            map=self.add(points, lambda: convert.points_record(points)) if points else None,
        )
        return self.add(run, lambda: record)


def encode(project: Project) -> tuple[bytes, Parts]:
    """Return the manifest, and the parts that it names. Runs that no step leads to are left out."""
    parts = Parts()
    setups = {config.key: s for s in reversed(project.setups) for config in s.configs.values()}
    keys = [key for key in setups if key in project.runs]

    def entry(run: Run) -> version2.RunEntry:
        fitted = keys.index(run.batches.fitted.key) if run.batches else None
        return version2.RunEntry(parts.setup(setups[run.key]), parts.run(run), fitted)

    questions = sorted(project.latest, key=lambda question: question != project.setup.question)
    manifest = version2.Manifest(
        table=parts.table(project.table),
        steps=tuple(parts.step(step, keys) for step in project.steps),
        runs=tuple(entry(project.runs[key]) for key in keys),
        sample=project.sample,
        questions=tuple(parts.question(project.for_question(question)) for question in questions),
        kind=project.kind,
    )
    return json_bytes({"format": FORMAT, "version": VERSION, **codec.encode(manifest)[0]}), parts
