"""What decides a run."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ..attentive.settings import GuideSettings
from ..core.cleaning import NO_CLEANING, Cleaning
from ..core.digests import digest
from ..core.units import Texts
from ..ensemble.settings import Settings

Kind = Literal["ensemble", "guided"]
KINDS: tuple[Kind, ...] = ("ensemble", "guided")


@dataclass(frozen=True, eq=False)
class Config:
    """All that decides the outcome of a run. It has no labels, so no method can see one."""

    texts: Texts
    settings: Settings | GuideSettings
    vectors_revision: str | None = None
    """Of the attentive model's GloVe file."""
    themes: bool = False
    """Cluster the passages of the texts, so that each text can have several themes."""
    cleaning: Cleaning = NO_CLEANING
    question: str = ""
    """The one that the texts answer. It shapes only the names, so it is no part of the key."""
    batch_id: str = ""
    """Tells a run that a batch of rows joined from one that was fitted on the same texts."""

    @property
    def kind(self) -> Kind:
        return "guided" if isinstance(self.settings, GuideSettings) else "ensemble"

    @cached_property
    def key(self) -> str:
        """It reads no file, so a stored run is found though its model has moved."""
        choices = self.settings, self.vectors_revision, self.themes, self.cleaning, self.batch_id
        return digest(self.texts.digest, repr(choices))
