"""A project from the manifest and the parts of format 2, or from a file of format 1."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from ..core.cleaning import Cleaning
from ..core.clustering import Clustering, Partition, Tree
from ..core.errors import TextstrataError
from ..core.notices import Notice
from ..core.texts import Texts
from ..core.units import Units
from ..corpus.corpus import Corpus
from ..corpus.selection import Selection
from ..findings.settings import Adopted, FindingsSettings
from ..project.coding.reviews import Review
from ..project.edits import Change, Edit
from ..project.project import Choice, Correction, Project, Step
from ..project.runs import EnsembleRun, GuidedRun, Run
from ..project.setup import Setup
from . import convert, version1, version2
from .archive import RECORD, Archive, TooLarge
from .checks import Damaged, check_corpus, check_project, require, table_from
from .coding import check_review, with_coder
from .convert import same_fields
from .migration import read_version1
from .writing import FORMAT, MANIFEST, VERSION

T = TypeVar("T")


def read_project(name: str, archive: Archive) -> Project:
    """The project, with every shape and index checked, or else an error that names the cause."""
    try:
        data = archive.json(MANIFEST) if MANIFEST in archive else {}
        ours = isinstance(data, dict) and data.get("format") == FORMAT
        version = data["version"] if ours else None
        if ours and not (type(version) is int and version > VERSION):
            require(version in (1, 2), "format and version")
            if version == 2:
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
    parts = _Parts(archive, manifest.table)
    runs = [parts.run(entry.run, entry.setup) for entry in manifest.runs]

    def step(record: version2.Step) -> Step:
        if record.setup is not None:
            return Choice(record.summary, parts.setup(record.setup), record.topic)
        if record.review is not None:
            return parts.review(record.review)
        require(record.run in range(len(runs)), "corrections")
        return Correction(runs[record.run or 0].request.key, parts.edit(record.edit))

    by_key = {run.request.key: run for run in runs}
    check_project(project := Project(tuple(map(step, manifest.steps)), by_key, manifest.sample))
    return with_coder(project, parts.coder(manifest.coder)) if manifest.coder else project


class _Parts:
    """Reads each part once, so that what was shared is shared again."""

    def __init__(self, archive: Archive, table: str) -> None:
        self._archive = archive
        record = self._record(table, version2.Table)
        self.table = table_from(record, record.cells, _notices(record.warnings))
        self.texts = self._once(version2.Texts, lambda record: Texts(record.texts))
        self.corpus = self._once(version2.Corpus, self._corpus)
        self.setup = self._once(version2.Setup, self._setup)
        self.edit = self._once(version2.Edit, self._edit)
        self.review = self._once(version2.Review, self._review)
        self.coder = self._once(version2.Coder, lambda record: record)
        self.space = self._once(version1.Space, convert.space)
        self.map = self._once(version1.Map, convert.points)

    def _record(self, name: str, kind: type[T]) -> T:
        require(re.fullmatch("[0-9a-f]{32}", name), "parts")
        folder = f"parts/{name}"
        return self._archive.record(self._archive.json(f"{folder}/{RECORD}"), kind, folder)

    def _once(self, kind: type, build: Callable[[Any], T]) -> Callable[[Any], T]:
        return cache(lambda name: build(self._record(name, kind)))

    def _corpus(self, record: version2.Corpus) -> Corpus:
        texts, selection = self.texts(record.texts), same_fields(Selection, record.selection)
        corpus = same_fields(Corpus, record, table=self.table, texts=texts, selection=selection)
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
        check_review(record, self.table)
        return same_fields(Review, record)

    def run(self, name: str, setup: str) -> Run:
        record, requests = self._record(name, version2.Run), self.setup(setup).requests
        levels = tuple(Clustering(**vars(level)) for level in record.levels)
        require(record.default_level in range(len(levels)), "levels")
        shared: dict[str, Any] = {
            "units": same_fields(
                Units,
                record.units,
                texts=self.texts(record.units.texts),
                cleaner=convert.cleaner(record.units.cleaner),
            ),
            "tree": Tree(levels, record.default_level),
            "notices": _notices(record.notices),
            "space": self.space(record.space) if record.space else None,
            "map": self.map(record.map) if record.map else None,
        }
        partition = same_fields(Partition, levels[record.default_level])
        if record.guided:
            guided = convert.guided(record.guided, partition)
            return GuidedRun(request=requests["guided"], guided=guided, **shared)
        assert record.ensemble
        consensus = convert.consensus(record.ensemble, partition)
        return EnsembleRun(request=requests["ensemble"], consensus=consensus, **shared)


def _notices(records: tuple[version2.Notice, ...]) -> tuple[Notice, ...]:
    require(all(record.severity in ("note", "warning") for record in records), "notices")
    return tuple(same_fields(Notice, record) for record in records)
