"""Format 1 of project.json, frozen: no record here may change, not even a default.

docs/format.md describes the fields. Later formats reuse the records that still serve.
"""

from dataclasses import dataclass, field
from typing import Any

from ..core.arrays import Floats, Ints


@dataclass(frozen=True)
class Encoder:
    model: str = "sentence-transformers/all-MiniLM-L6-v2"
    max_tokens: int | None = None
    whole: bool = False
    exact: bool = False
    path: str | None = None


@dataclass(frozen=True)
class EnsembleSettings:
    method: str = "refined"
    k: int | None = None
    k_range: tuple[int, int] | None = None
    dimensions: int | None = None
    tau: float | None = None
    seed: int = 0
    reading: Encoder = field(default_factory=Encoder)


@dataclass(frozen=True)
class Seed:
    name: str
    keywords: tuple[str, ...]


@dataclass(frozen=True)
class Recipe:
    update: str = "gradient"
    identity_start: bool = True
    centre: bool = True
    position_scale: float = 0.05
    attention_sharpness: float = 3.0
    stop_word_penalty: float = 2.0
    cluster_sharpness: float = 10.0
    balanced: bool = True
    keyword_vote: bool = True
    neighbours: int = 15
    word_dropout: float = 0.5
    d_model: int = 96
    epochs: int = 4
    learning_rate: float = 0.01
    B: int = 32
    L: int = 16
    W: int = 8
    G: int = 10


@dataclass(frozen=True)
class GuideSettings:
    seeds: tuple[Seed, ...] = ()
    k: int | None = None
    vectors: str | None = None
    seed: int = 0
    reading: Encoder = field(default_factory=Encoder)
    recipe: Recipe = field(default_factory=Recipe)


@dataclass(frozen=True)
class Clustering:
    labels: Ints
    confidence: Floats
    names: tuple[str, ...]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Member:
    name: str
    layer: int | None
    labels: Ints


@dataclass(frozen=True)
class Evidence:
    ks: tuple[int, ...]
    support: tuple[float, ...]


@dataclass(frozen=True)
class Consensus:
    clustering: Clustering
    members: tuple[Member, ...]
    n_layers: int
    token_limit: int
    n_cut: int
    tau: float | None = None
    dimensions: int | None = None
    evidence: Evidence | None = None
    path: str = "float32"


@dataclass(frozen=True)
class WordSpace:
    mean: Floats
    basis: Floats
    scaled: bool


@dataclass(frozen=True)
class Language:
    code: str
    stop_words: tuple[str, ...]


@dataclass(frozen=True)
class Model:
    weights: dict[str, Floats]
    space: WordSpace
    language: Language
    anchors: Floats
    typical: Floats
    vectors_revision: str | None


@dataclass(frozen=True)
class Epoch:
    loss: float | None
    sizes: tuple[int, ...]
    moved: float | None


@dataclass(frozen=True)
class Guided:
    clustering: Clustering
    model: Model
    history: tuple[Epoch, ...]
    drifted: tuple[tuple[str, ...], ...]
    attended: tuple[tuple[tuple[str, float], ...], ...]
    collapsed: bool
    n_trained: int
    n_cut: int
    limit: str


@dataclass(frozen=True)
class EnsembleRun:
    settings: EnsembleSettings
    found: Consensus


@dataclass(frozen=True)
class GuidedRun:
    settings: GuideSettings
    found: Guided


@dataclass(frozen=True)
class Lexicon:
    words: tuple[str, ...]
    idf: Floats
    basis: Floats
    mean: Floats


@dataclass(frozen=True)
class Space:
    vectors: Floats
    layer_means: Floats
    layer_weights: Floats
    layer_bases: Floats
    lexicon: Lexicon
    word_basis: Floats
    centre: Floats


@dataclass(frozen=True)
class Edit:
    action: str
    summary: str
    names: dict[int, str] = field(default_factory=dict)
    documents: Ints | None = None
    labels: Ints | None = None
    confidence: Floats | None = None


@dataclass(frozen=True)
class Map:
    documents: Ints
    xy: Floats
    fitted: int | None = None


@dataclass(frozen=True)
class Result:
    """It has exactly one of the two runs."""

    space: Space
    details: dict[str, Any]
    ensemble: EnsembleRun | None = None
    guided: GuidedRun | None = None
    warnings: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = ()
    map: Map | None = None


@dataclass(frozen=True)
class Corpus:
    """The cells and the texts are files of their own."""

    name: str
    columns: tuple[str, ...]
    text_columns: tuple[str, ...]
    label_column: str | None
    rows: Ints
    left_out: Ints
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    questions: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Manifest:
    corpus: Corpus
    results: tuple[Result, ...]
    """One for each method that was run. The first was in view."""
