"""What a person has chosen for one question, and what they are looking at."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property

from ..attentive.settings import GuideSettings
from ..coding.codebook import Codebook
from ..core.arrays import Ints
from ..core.cleaning import NO_CLEANING, Cleaning
from ..core.digests import digest, fingerprint
from ..corpus.corpus import Corpus
from ..corpus.selection import meeting
from ..ensemble.settings import Settings
from ..findings.settings import Adopted, FindingsSettings
from ..pipeline.config import Config, Kind
from .edits import no_rows

Question = tuple[str, ...]
"""The columns whose texts are grouped. Most often there is one."""


@dataclass(frozen=True, eq=False)
class Setup:
    """The documents of one question, and the choices that give a `Config` for each method."""

    corpus: Corpus
    ensemble: Settings = field(default_factory=Settings)
    guide: GuideSettings | None = None
    """The settings that were last trained."""
    left_out: Ints = field(default_factory=no_rows)
    """Rows of the table that were set aside for good, and so are not in the corpus."""
    seeds: Codebook = ()
    """The table of seeds as it stands, trained or not. It is also the codebook."""
    vectors_revision: str | None = None
    """Of the guide's GloVe file, when training was asked for."""
    themes: bool = False
    """Whether the ensemble finds several themes for each text, and not one cluster."""
    coding: bool = False
    """Whether the themes are those of `seeds`, as a codebook, and not those that were found."""
    adapts_codebook: bool = True
    """Whether the first guess adapts the codebook's words to the texts. A stored one may not."""
    findings: FindingsSettings = field(default_factory=FindingsSettings)
    """They speak of the table, so the latest hold for every question."""
    adopted: tuple[Adopted, ...] = ()
    """Only a project of format 2 has any. They become topics when a batch joins it."""
    cleaning: Cleaning = field(default_factory=Cleaning)
    batch_id: str = ""
    """See `Config.batch_id`."""

    @property
    def question(self) -> Question:
        return self.corpus.text_columns

    def with_types(self, types: dict[str, str]) -> "Setup":
        if types == self.corpus.types:
            return self
        return replace(self, corpus=replace(self.corpus, types=types))

    @cached_property
    def configs(self) -> dict[Kind, Config]:
        # A person's own vectors stand for the texts as they are.
        cleaning = self.cleaning if self.ensemble.encoder.has_model else NO_CLEANING
        texts, shared = self.corpus.texts, (cleaning, self.corpus.question, self.batch_id)
        configs = [Config(texts, self.ensemble, None, self.themes, *shared)]
        if self.guide:
            configs.append(Config(texts, self.guide, self.vectors_revision, False, *shared))
        return {config.kind: config for config in configs}

    @cached_property
    def selected_left_out(self) -> Ints:
        """The rows of `left_out` that the filter keeps."""
        if not len(self.left_out):
            return self.left_out
        corpus = self.corpus
        return self.left_out[
            meeting(corpus.table, corpus.selection.where, corpus.types)[self.left_out]
        ]

    @cached_property
    def digest(self) -> str:
        plain = (
            getattr(self, f.name) for f in fields(self) if f.name not in ("corpus", "left_out")
        )
        return digest(fingerprint((self.corpus, self.left_out)), *map(repr, plain))


@dataclass(frozen=True)
class View:
    """What a person is looking at or waiting for. Changing it is nothing to undo."""

    question: Question = ()
    """Empty for the one of the latest choice."""
    kind: Kind = "ensemble"
    levels: dict[str, int] = field(default_factory=dict)
    """By the key of a run, where it is not the default. A negative one counts from the finest."""
    requested: frozenset[str] = frozenset()
    """The keys of the ensemble's runs that were asked for."""
