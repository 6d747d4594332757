"""Formats 2 and 3: a small manifest that names parts, which never change once written.

docs/format.md describes the fields. Within a version a field may be added, if its default means
what older files meant. None may be renamed or change its meaning.
"""

from dataclasses import dataclass, field

from ..core.arrays import Floats, Ints
from . import version1

PartName = str


@dataclass(frozen=True)
class Notice:
    message: str
    severity: str = "note"
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    """A part."""

    name: str
    columns: tuple[str, ...]
    cells: list  # a list of strings for each column
    notes: tuple[str, ...] = ()
    warnings: tuple[Notice, ...] = ()
    flags: tuple[str, ...] = ()
    questions: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Texts:
    """A part."""

    texts: list


@dataclass(frozen=True)
class Selection:
    where: tuple[str, ...] = ()
    once: bool = False
    sample: int | None = None
    seed: int = 0


@dataclass(frozen=True)
class Corpus:
    """A part."""

    text_columns: tuple[str, ...]
    label_column: str | None
    rows: Ints
    texts: PartName
    selection: Selection = field(default_factory=Selection)
    table: PartName | None = None
    """That of the manifest, unless it is given."""
    types: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Recipe(version1.Recipe):
    ffn_ratio: int = 1
    sorted_batches: bool = True
    centre_by_seed: bool = True
    momentum: float = 0.9
    max_gradient: float = 1.0


@dataclass(frozen=True)
class Encoder(version1.Encoder):
    declared: bool = False
    windows: int = 1
    head: bool = False


@dataclass(frozen=True)
class EnsembleSettings(version1.EnsembleSettings):
    reading: Encoder = field(default_factory=Encoder)


@dataclass(frozen=True)
class GuideSettings(version1.GuideSettings):
    reading: Encoder = field(default_factory=Encoder)
    recipe: Recipe = field(default_factory=Recipe)


@dataclass(frozen=True)
class FindingsSettings:
    score: str | None = None
    by: str | None = None
    date: str | None = None
    best: str | None = None
    not_scores: tuple[str, ...] = ()
    groups: tuple[tuple[str, str, str], ...] = ()
    period: str | None = None
    non_answers: bool = True
    sentiment: bool = False
    rank_by: str = ""
    pinned: tuple[str, ...] = ()
    mask: bool = False
    texts: bool = True


@dataclass(frozen=True)
class Adopted:
    name: str
    texts: tuple[str, ...]


@dataclass(frozen=True)
class Cleaning:
    kinds: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()


@dataclass(frozen=True)
class Cleaner:
    cleaning: Cleaning = field(default_factory=Cleaning)
    boilerplate: tuple[str, ...] = ()
    stand_ins: dict[str, str] = field(default_factory=dict)
    signed: bool = False


@dataclass(frozen=True)
class Seed(version1.Seed):
    parent: str = ""
    description: str = ""
    ids: tuple[str, ...] = ()
    is_aside: bool = False


@dataclass(frozen=True)
class Setup:
    """A part."""

    corpus: PartName
    left_out: Ints
    ensemble: EnsembleSettings = field(default_factory=EnsembleSettings)
    guide: GuideSettings | None = None
    seeds: tuple[Seed, ...] = ()
    vectors_revision: str | None = None
    themes: bool = False
    coding: bool = False
    adapts_codebook: bool = False
    findings: FindingsSettings = field(default_factory=FindingsSettings)
    adopted: tuple[Adopted, ...] = ()
    cleaning: Cleaning = field(default_factory=Cleaning)
    batch_column: str = ""
    batch_id: str = ""


@dataclass(frozen=True)
class Units:
    texts: PartName
    documents: Ints
    spans: Ints | None = None
    filler: Ints | None = None
    cleaner: Cleaner = field(default_factory=Cleaner)


@dataclass(frozen=True)
class Level:
    labels: Ints
    confidence: Floats
    names: tuple[str, ...]
    authors: dict[int, str] = field(default_factory=dict)
    firmness: dict[int, float] = field(default_factory=dict)
    descriptions: dict[int, str] = field(default_factory=dict)
    ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class Evidence:
    ks: tuple[int, ...]
    support: tuple[float, ...]
    estimate: int | None = None


@dataclass(frozen=True)
class Consensus:
    members: tuple[version1.Member, ...]
    n_layers: int
    token_limit: int
    n_cut: int
    tau: float | None = None
    dimensions: int | None = None
    evidence: Evidence | None = None
    path: str = "float32"


@dataclass(frozen=True)
class Relevance:
    centre: Floats
    keywords: Floats
    owner: Ints
    common: Floats
    x: Floats
    z: Floats
    likeness: Floats
    bars: Floats


@dataclass(frozen=True)
class Model(version1.Model):
    backend: str = "float32"
    relevance: Relevance | None = None


@dataclass(frozen=True)
class Guided:
    model: Model
    history: tuple[version1.Epoch, ...]
    drifted: tuple[tuple[str, ...], ...]
    attended: tuple[tuple[tuple[str, float], ...], ...]
    collapsed: bool
    n_trained: int
    n_cut: int
    limit: str
    misfits: Ints | None = None


@dataclass(frozen=True)
class Candidate:
    name: str
    documents: Ints


@dataclass(frozen=True)
class Batches:
    novel: Ints
    candidates: tuple[Candidate, ...] = ()


@dataclass(frozen=True)
class Run:
    """A part. It has one of `ensemble`, `guided` and `batches`. Its space and map are parts too."""

    units: Units
    levels: tuple[Level, ...]
    default_level: int = 0
    notices: tuple[Notice, ...] = ()
    ensemble: Consensus | None = None
    guided: Guided | None = None
    space: PartName | None = None
    map: PartName | None = None
    batches: Batches | None = None


@dataclass(frozen=True)
class Change:
    level: int
    names: dict[int, str]
    authors: dict[int, str]
    units: Ints
    labels: Ints
    confidence: Floats
    descriptions: dict[int, str] = field(default_factory=dict)
    ids: dict[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Edit:
    """A part."""

    action: str
    summary: str
    changes: tuple[Change, ...]
    copied_level: int | None = None


@dataclass(frozen=True)
class Review:
    """A part."""

    summary: str
    text_columns: tuple[str, ...]
    rows: Ints
    codes: tuple[tuple[str, ...], ...]
    whole: bool = True


@dataclass(frozen=True)
class Coder:
    """A part: what was learned from the steps as they stand."""

    anchors: Floats
    centre: Floats
    scale: float
    grams: Ints
    idf: Floats
    prototypes: Floats
    nearness_mean: Floats
    nearness_spread: Floats
    rates: Floats
    weights: Floats
    coefficients: Floats
    covariance: Floats
    thresholds: Floats
    gain: float


@dataclass(frozen=True)
class Step:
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
class Question:
    text_columns: tuple[str, ...]
    levels: dict[str, int] = field(default_factory=dict)
    """The level in view, by method."""
    requested: bool = False
    coder: PartName | None = None


@dataclass(frozen=True)
class Manifest:
    table: PartName
    steps: tuple[Step, ...]
    runs: tuple[RunEntry, ...] = ()
    sample: str | None = None
    questions: tuple[Question, ...] = ()
    """The one in view comes first."""
    kind: str = "ensemble"
