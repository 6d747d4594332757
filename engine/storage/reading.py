"""A project from a manifest and its parts, whichever version wrote them."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from ..core.cleaning import Cleaning
from ..core.clustering import Partition, Tree
from ..core.errors import TextstrataError
from ..core.notices import Notice
from ..core.texts import Texts
from ..core.units import Units
from ..corpus.corpus import Corpus
from ..corpus.selection import Selection
from ..corpus.table import Table
from ..findings.settings import Adopted, FindingsSettings
from ..pipeline.config import KINDS
from ..pipeline.run import Run
from ..project.coding.reviews import Review
from ..project.edits import Change, Edit
from ..project.project import Project
from ..project.setup import Setup, View
from ..project.steps import Choice, Correction, Step
from . import convert, version1, version2
from .archive import RECORD, Archive, TooLarge
from .checks import Damaged, check_corpus, check_ids, check_project, require, table_from
from .coding import check_review, stored_coder
from .convert import same_fields
from .migration import read_version1, upgrade_version2
from .writing import FORMAT, MANIFEST, VERSION

T = TypeVar("T")


def read_project(name: str, archive: Archive) -> Project:
    """Read a project and check every shape and index, or raise an error that names the cause."""
    try:
        data = archive.json(MANIFEST) if MANIFEST in archive else {}
        ours = isinstance(data, dict) and data.get("format") == FORMAT
        version = data["version"] if ours else None
        if ours and not (type(version) is int and version > VERSION):
            require(version in range(1, VERSION + 1), "format and version")
            if version != 1:
                return _read(data, archive)
            check_project(project := read_version1(data, archive))
            return project
    except Exception as error:  # zip, JSON and arrays can each be damaged in many ways
        if _ran_over(error):
            raise TextstrataError(
                f"{name} is too large: it would unpack to more than {archive.budget / 1e6:,.0f} "
                "MB. Cluster a sample of the rows, or a file with fewer columns."
            ) from error
        cause = error if isinstance(error, Damaged) else "part of it cannot be read"
        raise TextstrataError(
            f"{name} is damaged: {cause}. Get another copy, or cluster the original file again."
        ) from error
    if not ours:
        raise not_a_project(name)
    raise TextstrataError(
        f"{name} was saved by a newer textstrata: its format is version {version}, and this one "
        f"reads up to {VERSION}. Upgrade textstrata to open it."
    )


def not_a_project(name: str) -> TextstrataError:
    return TextstrataError(
        f"{name} is not a textstrata project, or only part of one. Choose a .strata file."
    )


def _ran_over(error: BaseException) -> bool:
    if isinstance(error, BaseExceptionGroup):  # the codec gathers the faults of all fields
        return any(map(_ran_over, error.exceptions))
    return isinstance(error, TooLarge | MemoryError)


def _read(data: dict, archive: Archive) -> Project:
    manifest = archive.record(data, version2.Manifest, "")
    parts, runs = _Parts(archive, manifest.table), list[Run]()
    for entry in manifest.runs:
        require(entry.fitted in (None, *range(len(runs))), "batches")
        runs.append(parts.run(entry, None if entry.fitted is None else runs[entry.fitted]))

    def step(record: version2.Step) -> Step:
        if record.setup is not None:
            return Choice(record.summary, parts.setup(record.setup))
        if record.review is not None:
            return parts.review(record.review)
        require(record.run in range(len(runs)), "corrections")
        question = parts.setup(manifest.runs[record.run or 0].setup).question
        return Correction(question, runs[record.run or 0].key, parts.edit(record.edit))

    project = Project(tuple(map(step, manifest.steps)), {r.key: r for r in runs}, manifest.sample)
    check_project(project)
    if data["version"] == 2:
        project, manifest = upgrade_version2(project, manifest, data, parts.json)
    check_ids(project)
    project = replace(project, view=_view(project, manifest))
    for question in manifest.questions:
        if question.coder:
            coder = stored_coder(
                project.for_question(question.text_columns), parts.coder(question.coder)
            )
            project = replace(project, coders=project.coders | coder)
    return project


def _view(project: Project, manifest: version2.Manifest) -> View:
    levels, requested = {}, set()
    for question in manifest.questions:
        require(question.text_columns in project.latest, "questions")
        asked = project.for_question(question.text_columns)
        for kind in asked.setup.configs:
            if kind in question.levels:
                levels[asked.level_key(kind)] = question.levels[kind]
        if question.requested:
            requested.add(asked.setup.configs["ensemble"].key)
    require(manifest.kind in KINDS, "settings")
    in_view = manifest.questions[0].text_columns
    return View(in_view, KINDS[KINDS.index(manifest.kind)], levels, frozenset(requested))


class _Parts:
    """Reads each part once, so that what was shared is shared again."""

    def __init__(self, archive: Archive, table: str) -> None:
        self._archive = archive
        self.json = cache(self._json)
        self.table = self._once(version2.Table, self._table)
        self._latest_table = table
        self.texts = self._once(version2.Texts, lambda record: Texts(record.texts))
        self.corpus = self._once(version2.Corpus, self._corpus)
        self.setup = self._once(version2.Setup, self._setup)
        self.edit = self._once(version2.Edit, self._edit)
        self.review = self._once(version2.Review, self._review)
        self.coder = self._once(version2.Coder, lambda record: record)
        self.space = self._once(version1.Space, convert.space)
        self.map = self._once(version1.Map, convert.points)

    def _record(self, name: str, kind: type[T]) -> T:
        return self._archive.record(self.json(name), kind, f"parts/{name}")

    def _json(self, name: str) -> Any:
        require(re.fullmatch("[0-9a-f]{32}", name), "parts")
        return self._archive.json(f"parts/{name}/{RECORD}")

    def _once(self, kind: type, build: Callable[[Any], T]) -> Callable[[Any], T]:
        return cache(lambda name: build(self._record(name, kind)))

    def _table(self, record: version2.Table) -> Table:
        return table_from(record, record.cells, _notices(record.warnings))

    def _corpus(self, record: version2.Corpus) -> Corpus:
        texts, selection = self.texts(record.texts), same_fields(Selection, record.selection)
        table = self.table(record.table or self._latest_table)
        corpus = same_fields(Corpus, record, table=table, texts=texts, selection=selection)
        check_corpus(corpus)
        return corpus

    def _setup(self, record: version2.Setup) -> Setup:
        return same_fields(
            Setup,
            record,
            corpus=self.corpus(record.corpus),
            ensemble=convert.ensemble_settings(record.ensemble),
            guide=record.guide and convert.guide_settings(record.guide),
            seeds=convert.seeds(record.seeds),
            cleaning=same_fields(Cleaning, record.cleaning),
            findings=same_fields(FindingsSettings, record.findings),
            adopted=tuple(same_fields(Adopted, theme) for theme in record.adopted),
        )

    def _edit(self, record: version2.Edit) -> Edit:
        changes = tuple(same_fields(Change, change) for change in record.changes)
        return same_fields(Edit, record, changes=changes)

    def _review(self, record: version2.Review) -> Review:
        check_review(record, self.table(self._latest_table))
        return same_fields(Review, record, question=record.text_columns)

    def run(self, entry: version2.RunEntry, fitted: Run | None) -> Run:
        record, configs = self._record(entry.run, version2.Run), self.setup(entry.setup).configs
        for level in record.levels:
            require({*level.authors, *level.descriptions} <= set(range(len(level.names))), "names")
        levels = tuple(
            convert.level(one, f"{entry.run} {i}") for i, one in enumerate(record.levels)
        )
        require(record.default_level in range(len(levels)), "levels")
        partition, batches = same_fields(Partition, levels[record.default_level]), None
        if fitted and record.batches:
            config, extras = configs[fitted.kind], fitted.extras
            batches = convert.batches(record.batches, fitted)
        elif record.guided:
            config, extras = configs["guided"], convert.guided(record.guided, partition)
        else:
            assert record.ensemble
            config, extras = configs["ensemble"], convert.consensus(record.ensemble, partition)
        texts, cleaner = self.texts(record.units.texts), convert.cleaner(record.units.cleaner)
        return Run(
            config=config,
            units=same_fields(Units, record.units, texts=texts, cleaner=cleaner),
            tree=Tree(levels, record.default_level),
            extras=extras,
            notices=_notices(record.notices),
            space=self.space(record.space) if record.space else None,
            map=self.map(record.map) if record.map else None,
            batches=batches,
        )


def _notices(records: tuple[version2.Notice, ...]) -> tuple[Notice, ...]:
    require(all(record.severity in ("note", "warning") for record in records), "notices")
    return tuple(same_fields(Notice, record) for record in records)
