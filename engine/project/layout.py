"""What project.json holds. docs/projects.md describes it, and old files must open for good.

A field may be added, here or in a class that these reach, if it has a default that means what
older files meant. None may be renamed or change its meaning without a new version.
"""

from dataclasses import dataclass, field
from typing import Any

from ..analysis.maps import Map
from ..attentive.settings import GuideSettings
from ..core.arrays import Ints
from ..embedding.space import Space
from ..ensemble.consensus import Consensus
from ..ensemble.settings import Settings
from .edits import Edit
from .pipeline.attentive import Guided


@dataclass(frozen=True)
class EnsembleRun:
    settings: Settings
    found: Consensus


@dataclass(frozen=True)
class GuidedRun:
    settings: GuideSettings
    found: Guided


@dataclass(frozen=True, eq=False)
class StoredResult:
    """It has exactly one of the two runs."""

    space: Space
    details: dict[str, Any]
    ensemble: EnsembleRun | None = None
    guided: GuidedRun | None = None
    warnings: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = ()
    map: Map | None = None


@dataclass(frozen=True, eq=False)
class StoredCorpus:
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


@dataclass(frozen=True, eq=False)
class Manifest:
    corpus: StoredCorpus
    results: tuple[StoredResult, ...]
    """One for each method that was run. The first was in view."""
