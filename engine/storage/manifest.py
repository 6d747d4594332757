"""The manifest of a project, which names its parts: writing it, and reading it in any format."""

from dataclasses import asdict, dataclass, field, replace

from ..attentive.guided import Guided
from ..coding.coder import Coder
from ..core.clustering import Partition, Tree
from ..core.errors import TextstrataError
from ..core.notices import Notice
from ..core.units import Units
from ..embedding.space import Space
from ..ensemble.consensus import Consensus
from ..pipeline.config import Kind
from ..pipeline.run import Batches, Run
from ..project.coding.coded import coded_state
from ..project.coding.reviews import Review
from ..project.edits import Edit
from ..project.project import Project
from ..project.setup import Setup, View
from ..project.steps import Choice, Correction, Step
from ..views.maps import Map
from . import migration
from .archive import Archive, TooLarge
from .checks import Damaged, check_coder, check_codes, check_project, require
from .parts import Reader, Writer, json_bytes

FORMAT, VERSION = "textstrata project", 3
MANIFEST = "project.json"

PartName = str


@dataclass(frozen=True)
class StepEntry:
    """It has a `setup`, a `review`, or an `edit` with its run's place in the manifest."""

    setup: PartName | None = None
    summary: str = ""
    edit: PartName | None = None
    run: int | None = None
    review: PartName | None = None


@dataclass(frozen=True)
class RunEntry:
    setup: PartName
    """One that asks for this run."""
    run: PartName
    fitted: int | None = None
    """For a run that batches joined, the place in the manifest of the one that was fitted."""


@dataclass(frozen=True)
class QuestionEntry:
    text_columns: tuple[str, ...]
    levels: dict[Kind, int] = field(default_factory=dict)
    """The level in view, where one was chosen."""
    requested: bool = False
    coder: PartName | None = None


@dataclass(frozen=True)
class Manifest:
    steps: tuple[StepEntry, ...]
    runs: tuple[RunEntry, ...]
    questions: tuple[QuestionEntry, ...]
    """The one in view comes first."""
    kind: Kind = "ensemble"
    sample: str | None = None


def encode(project: Project) -> tuple[bytes, Writer]:
    """Return the manifest, and the parts that it names. Runs that no step leads to are left out."""
    parts = Writer()
    setups = {config.key: s for s in reversed(project.setups) for config in s.configs.values()}
    keys = [key for key in setups if key in project.runs]

    def step_entry(step: Step) -> StepEntry:
        if isinstance(step, Choice):
            return StepEntry(parts.add(step.setup), step.summary)
        if isinstance(step, Review):
            return StepEntry(review=parts.add(step))
        return StepEntry(edit=parts.add(step.edit), run=keys.index(step.run))

    def run_entry(run: Run) -> RunEntry:
        fitted = keys.index(run.batches.fitted.key) if run.batches else None
        return RunEntry(parts.add(setups[run.key]), parts.add(run), fitted)

    questions = sorted(project.latest, key=lambda question: question != project.setup.question)
    manifest = Manifest(
        steps=tuple(map(step_entry, project.steps)),
        runs=tuple(run_entry(project.runs[key]) for key in keys),
        questions=tuple(_question_entry(project.for_question(q), parts) for q in questions),
        kind=project.kind,
        sample=project.sample,
    )
    return json_bytes({"format": FORMAT, "version": VERSION, **asdict(manifest)}), parts


def _question_entry(project: Project, parts: Writer) -> QuestionEntry:
    """Record the question in view. Between saves to a file, the reviews stand for its coder."""
    levels, coder = project.view.levels, None
    keys = {kind: project.level_key(kind) for kind in project.setup.configs}
    if project.coders and project.is_coding and project.has_run("ensemble"):
        coder = project.coders.get(coded_state(project.first_guess, project.coding))
    return QuestionEntry(
        project.setup.question,
        {kind: levels[key] for kind, key in keys.items() if key in levels},
        project.is_requested,
        parts.add(coder) if coder else None,
    )


def read_project(name: str, archive: Archive) -> Project:
    """Read a project and check every shape and index, or raise an error that names the cause."""
    try:
        data = archive.json(MANIFEST) if MANIFEST in archive else {}
        is_ours = isinstance(data, dict) and data.get("format") == FORMAT
        version = data["version"] if is_ours else None
        if is_ours and not (type(version) is int and version > VERSION):
            require(version in range(1, VERSION + 1), "format and version")
            return migration.read_version1(data, archive) if version == 1 else _read(data, archive)
    except Exception as error:  # zip, JSON and arrays can each be damaged in many ways
        causes = _causes(error)
        if any(isinstance(cause, TooLarge | MemoryError) for cause in causes):
            raise TextstrataError(
                f"{name} is too large: it would unpack to more than {archive.budget / 1e6:,.0f} "
                "MB. Cluster a sample of the rows, or a file with fewer columns."
            ) from error
        cause = next((c for c in causes if isinstance(c, Damaged)), "part of it cannot be read")
        raise TextstrataError(
            f"{name} is damaged: {cause}. Get another copy, or cluster the original file again."
        ) from error
    if not is_ours:
        raise not_a_project(name)
    raise TextstrataError(
        f"{name} was saved by a newer textstrata: its format is version {version}, and this one "
        f"reads up to {VERSION}. Upgrade textstrata to open it."
    )


def not_a_project(name: str) -> TextstrataError:
    return TextstrataError(
        f"{name} is not a textstrata project, or only part of one. Choose a .strata file."
    )


def _causes(error: BaseException) -> list[BaseException]:
    """Flatten an error, since cattrs gathers the faults of all fields."""
    if isinstance(error, BaseExceptionGroup):
        return [cause for inner in error.exceptions for cause in _causes(inner)]
    return [error]


def _read(data: dict, archive: Archive) -> Project:
    is_old = data["version"] == 2
    reader = Reader(archive, migration.upgrades(data["table"]) if is_old else {})
    manifest: Manifest = reader.value(
        migration.manifest(data, reader) if is_old else data, Manifest
    )
    runs: list[Run] = []
    for entry in manifest.runs:
        require(entry.fitted in (None, *range(len(runs))), "batches")
        fitted = None if entry.fitted is None else runs[entry.fitted]
        runs.append(_run(reader, entry, fitted))

    def step(entry: StepEntry) -> Step:
        if entry.setup is not None:
            return Choice(entry.summary, reader.part(entry.setup, Setup))
        if entry.review is not None:
            return reader.part(entry.review, Review)
        require(entry.run in range(len(runs)), "corrections")
        question = reader.part(manifest.runs[entry.run or 0].setup, Setup).question
        return Correction(question, runs[entry.run or 0].key, reader.part(entry.edit, Edit))

    project = Project(tuple(map(step, manifest.steps)), {r.key: r for r in runs}, manifest.sample)
    check_project(project)
    if is_old:
        renamings: list[dict[str, str]] = [
            reader.json(s.review).get("renamed", {}) if s.review else {} for s in manifest.steps
        ]
        project = migration.with_code_ids(project, renamings)
    check_codes(project)
    return _with_view(project, manifest, reader)


def _run(reader: Reader, entry: RunEntry, fitted: Run | None) -> Run:
    configs = reader.part(entry.setup, Setup).configs

    def build(data: dict) -> Run:
        tree: Tree = reader.value(data.get("tree") or migration.tree(data, entry.run), Tree)
        require(tree.default in range(len(tree.levels)), "levels")
        level = tree.levels[tree.default]
        partition = Partition(level.labels, level.confidence, firmness=level.firmness)
        extras: Consensus | Guided
        if fitted:
            kind, extras = fitted.kind, fitted.extras
        elif data.get(kind := "guided"):
            extras = reader.value(data[kind] | {"partition": partition}, Guided)
        else:
            extras = reader.value(data[kind := "ensemble"] | {"partition": partition}, Consensus)
        return Run(
            config=configs[kind],
            units=reader.value(data["units"], Units),
            tree=tree,
            extras=extras,
            notices=reader.value(data.get("notices", ()), tuple[Notice, ...]),
            space=reader.value(data.get("space"), Space | None),
            map=reader.value(data.get("map"), Map | None),
            batches=reader.value(data["batches"] | {"fitted": fitted}, Batches) if fitted else None,
        )

    return reader.within(entry.run, build)


def _with_view(project: Project, manifest: Manifest, reader: Reader) -> Project:
    levels, requested, coders = dict[str, int](), set(), {}
    for entry in manifest.questions:
        require(entry.text_columns in project.latest, "questions")
        asked = project.for_question(entry.text_columns)
        levels |= {asked.level_key(kind): level for kind, level in entry.levels.items()}
        if entry.requested:
            requested.add(asked.setup.configs["ensemble"].key)
        if entry.coder:
            check_coder(coder := reader.part(entry.coder, Coder), asked)
            coders[coded_state(asked.first_guess, asked.coding)] = coder
    view = View(manifest.questions[0].text_columns, manifest.kind, levels, frozenset(requested))
    return replace(project, view=view, coders=coders)
