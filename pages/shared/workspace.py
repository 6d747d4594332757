"""What one visitor has loaded and chosen. It outlives page switches and reloads."""

import threading
import time
from collections import OrderedDict
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

import streamlit as st

from engine.core.arrays import Ints
from engine.corpus.corpus import Corpus
from engine.corpus.samples import SAMPLES
from engine.corpus.table import Table
from engine.ensemble.settings import Settings
from engine.project.edits import no_rows
from engine.project.result import Result
from engine.runtime.jobs import Job, Runner
from engine.runtime.sizes import bytes_held

from .visitors import visitor

if TYPE_CHECKING:
    from engine.attentive.settings import GuideSettings

MAX_WORKSPACES = 200
MAX_BYTES = 2_000_000_000
IDLE_SECONDS = (3600, 24 * 3600, 7 * 24 * 3600)  # by `Workspace.worth`
WEIGH_EVERY_SECONDS = 20


@dataclass(frozen=True, eq=False)
class Draft:
    """A result that the user has corrected. It stays when another run takes its place."""

    result: Result
    sample: str | None = None
    parent: str | None = None


@dataclass(eq=False)
class Workspace:
    owner: str
    corpus: Corpus
    settings: Settings
    sample: str | None
    """The sample in use, if the corpus is one, untouched."""
    upload: Table | None = None
    guide: "GuideSettings | None" = None
    showing: Literal["ensemble", "guided"] = "ensemble"
    """Whose result the Explore page shows."""
    left_out: Ints = field(default_factory=no_rows)
    """Rows of the table that were set aside, and so are not in the corpus."""
    parent: str | None = None
    """The draft in which they were set aside."""
    drafts: dict[str, Draft] = field(default_factory=dict)
    pinned: dict[str, Any] = field(default_factory=dict)
    """A project's results by `Cached.key`. They are not trusted, so no shared cache gets them."""
    jobs: dict[str, Job] = field(default_factory=dict)
    """By slot, a name for what a page is waiting for."""
    stopped: set[str] = field(default_factory=set)
    """Keys of cancelled jobs, which start again only when asked."""
    choices: dict[str, Any] = field(default_factory=dict)
    """The values of widgets that belong to one page."""
    recent: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    """By slot, the last thing that a page built, with what it was built from."""
    seen: float = field(default_factory=time.monotonic)
    weighed: tuple[float, int] = (float("-inf"), 0)  # when, bytes

    def use(self, corpus: Corpus, settings: Settings, sample: str | None = None) -> None:
        """Turn to a corpus."""
        self.corpus, self.settings, self.sample = corpus, settings, sample
        self.guide, self.showing = None, "ensemble"
        self.left_out, self.parent = no_rows(), None
        for held in (self.stopped, self.pinned, self.recent):
            held.clear()

    def change(self, **settings: Any) -> None:
        self.settings = replace(self.settings, **settings)

    @property
    def worth(self) -> int:
        """0 for an untouched sample, 1 for what a run can make again, 2 for corrections."""
        return 2 if self.drafts else int(not self.sample or bool(self.upload or self.guide))


@st.cache_resource(show_spinner=False)
def runner() -> Runner:
    return Runner()


@st.cache_resource(show_spinner=False)
def _registry() -> tuple[OrderedDict[str, Workspace], threading.Lock]:
    return OrderedDict(), threading.Lock()


def workspace() -> Workspace:
    """This visitor's workspace. A new one holds the news sample."""
    owner, (spaces, lock), now = visitor(), _registry(), time.monotonic()
    with lock:
        if owner not in spaces:
            news = SAMPLES["news"]
            spaces[owner] = Workspace(owner, news.corpus(), Settings(k=news.k), news.name)
        space = spaces[owner]
        space.seen = now
        if now - space.weighed[0] > WEIGH_EVERY_SECONDS:
            for other in spaces.values():
                if other.seen >= other.weighed[0]:
                    other.weighed = now, bytes_held(other)
            for gone in surplus(list(spaces.values()), space):
                del spaces[gone.owner]
                for slot, job in list(gone.jobs.items()):
                    runner().cancel(job, f"{gone.owner} {slot}")
        return space


def surplus(spaces: list[Workspace], present: Workspace) -> list[Workspace]:
    """Those idle too long, then those worth least and idle longest until the rest fit."""
    others = sorted((s for s in spaces if s is not present), key=lambda s: (s.worth, s.seen))
    gone = [s for s in others if present.seen - s.seen > IDLE_SECONDS[s.worth]]
    others = [s for s in others if s not in gone]
    held = sum(s.weighed[1] for s in (present, *others))
    while others and (len(others) >= MAX_WORKSPACES or held > MAX_BYTES):
        gone.append(others.pop(0))
        held -= gone[-1].weighed[1]
    return gone
