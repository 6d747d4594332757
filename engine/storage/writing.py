"""A project as the manifest and the parts of format 2."""

from collections.abc import Callable
from typing import Any

from ..core.digests import digest
from ..core.texts import Texts
from ..corpus.corpus import Corpus
from ..corpus.table import Table
from ..project.coding.coded import CodedRun
from ..project.coding.reviews import Review
from ..project.edits import Edit
from ..project.project import Choice, Project, Step
from ..project.runs import EnsembleRun, GuidedRun, Run
from ..project.setup import Setup
from ..runtime import codec
from ..runtime.memo import recall
from . import convert, version2
from .archive import json_bytes, record_files
from .coding import coder_record
from .convert import same_fields

FORMAT, VERSION = "textstrata project", 2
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
        record = same_fields(version2.Corpus, corpus, texts=texts, selection=selection)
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
            return version2.Step(self.setup(step.setup), step.summary, step.topic)
        if isinstance(step, Review):
            return version2.Step(review=self.add(step, lambda: same_fields(version2.Review, step)))
        return version2.Step(edit=self.edit(step.edit), run=runs.index(step.run))

    def coder(self, project: Project) -> str | None:
        """Only one that the project holds. Between saves to a file, the reviews stand for it."""
        result = project.result("ensemble") if project.coders else None
        if not (isinstance(result, CodedRun) and (coder := result.stored)):
            return None
        return self.add(coder, lambda: coder_record(coder))

    def run(self, run: Run) -> str:
        space, points = run.space, run.map
        record = version2.Run(
            units=same_fields(
                version2.Units,
                run.units,
                texts=self.texts(run.units.texts),
                cleaner=convert.cleaner_record(run.units.cleaner),
            ),
            levels=tuple(same_fields(version2.Level, level) for level in run.tree.levels),
            default_level=run.tree.default,
            notices=tuple(same_fields(version2.Notice, notice) for notice in run.notices),
            ensemble=convert.consensus_record(run.consensus)
            if isinstance(run, EnsembleRun)
            else None,
            guided=convert.guided_record(run.guided) if isinstance(run, GuidedRun) else None,
            space=self.add(space, lambda: convert.space_record(space)) if space else None,
            map=self.add(points, lambda: convert.points_record(points)) if points else None,
        )
        return self.add(run, lambda: record)


def encode(project: Project) -> tuple[bytes, Parts]:
    """The manifest, and the parts that it names. Runs that no step leads to are left out."""
    parts = Parts()
    asked = {request.key: s for s in project.setups for request in s.requests.values()}
    keys = [key for key in asked if key in project.runs]
    steps = (parts.step(step, keys) for step in project.steps)
    runs = (version2.RunEntry(parts.setup(asked[k]), parts.run(project.runs[k])) for k in keys)
    manifest = version2.Manifest(
        parts.table(project.table), (*steps,), (*runs,), project.sample, parts.coder(project)
    )
    return json_bytes({"format": FORMAT, "version": VERSION, **codec.encode(manifest)[0]}), parts
