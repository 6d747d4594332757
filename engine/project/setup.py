"""What a person has chosen, and the runs that this asks for."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Literal

from ..attentive.seeds import Seed
from ..attentive.settings import GuideSettings
from ..core.arrays import Ints
from ..core.cleaning import NO_CLEANING, Cleaning
from ..core.digests import digest, fingerprint
from ..core.texts import Texts
from ..corpus.corpus import Corpus
from ..ensemble.settings import Settings
from ..findings.settings import Adopted, FindingsSettings
from .edits import no_rows

Kind = Literal["ensemble", "guided"]
KINDS: tuple[Kind, ...] = ("ensemble", "guided")


@dataclass(frozen=True, eq=False)
class Request:
    """All that decides the outcome of a run. It has no labels."""

    texts: Texts
    settings: Settings | GuideSettings
    vectors_revision: str | None = None
    themes: bool = False
    """Cluster the passages of the texts, so that each text can have several themes."""
    cleaning: Cleaning = NO_CLEANING
    question: str = ""
    """The one that the texts answer. It shapes only the names, so it is no part of the key."""

    @cached_property
    def key(self) -> str:
        """It reads no file, so a stored run is found though its model has moved."""
        texts = digest(self.texts.digest, "passages") if self.themes else self.texts.digest
        return digest(texts, repr((self.settings, self.vectors_revision, self.cleaning)))


@dataclass(frozen=True, eq=False)
class Setup:
    """The documents in use, the settings of both methods, and which of them is in view."""

    corpus: Corpus
    ensemble: Settings = field(default_factory=Settings)
    guide: GuideSettings | None = None
    """The settings that were last trained."""
    kind: Kind = "ensemble"
    level: int | None = None
    """The level of the tree in view. None is the run's default."""
    left_out: Ints = field(default_factory=no_rows)
    """Rows of the table that were set aside, and so are not in the corpus."""
    seeds: tuple[Seed, ...] = ()
    """The table of seeds as it stands, trained or not. It is also the codebook."""
    vectors_revision: str | None = None
    """Of the guide's GloVe file, when training was asked for."""
    started: bool = True
    """False until the person asks for the ensemble's run."""
    themes: bool = False
    """Whether the ensemble finds several themes for each text, and not one cluster."""
    coding: bool = False
    """Whether the themes are those of `seeds`, as a codebook, and not those that were found."""
    findings: FindingsSettings = field(default_factory=FindingsSettings)
    adopted: tuple[Adopted, ...] = ()
    cleaning: Cleaning = field(default_factory=Cleaning)

    @cached_property
    def requests(self) -> dict[Kind, Request]:
        texts = self.corpus.texts
        asked: dict[Kind, Request] = {"ensemble": Request(texts, self.ensemble, themes=self.themes)}
        if self.guide:
            asked["guided"] = Request(texts, self.guide, self.vectors_revision)
        # A person's own vectors stand for the texts as they are.
        cleaning = self.cleaning if self.ensemble.encoder.has_model else NO_CLEANING
        question = self.corpus.question
        return {k: replace(one, cleaning=cleaning, question=question) for k, one in asked.items()}

    @property
    def key(self) -> str:
        """Of the run in view."""
        return self.requests[self.kind].key

    @cached_property
    def digest(self) -> str:
        plain = (
            getattr(self, f.name) for f in fields(self) if f.name not in ("corpus", "left_out")
        )
        return digest(fingerprint((self.corpus, self.left_out)), *map(repr, plain))
