"""What one visitor has loaded and chosen. It outlives page switches and reloads."""

import threading
from collections import OrderedDict
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from engine.corpus.corpus import Corpus
from engine.corpus.samples import SAMPLES
from engine.corpus.table import Table
from engine.ensemble.settings import Settings
from engine.jobs import Job

from .visitors import visitor

MOST_WORKSPACES = 200


@dataclass(eq=False)
class Workspace:
    owner: str
    corpus: Corpus
    settings: Settings
    sample: str | None
    """The sample in use, if the corpus is one, untouched."""
    upload: Table | None = None
    jobs: dict[str, Job] = field(default_factory=dict)
    """By slot, a name for what a page is waiting for."""
    stopped: set[str] = field(default_factory=set)
    """Keys of cancelled jobs, which start again only when asked."""
    choices: dict[str, Any] = field(default_factory=dict)
    """The values of widgets that belong to one page."""

    def use(self, corpus: Corpus, settings: Settings, sample: str | None = None) -> None:
        """Turn to a corpus."""
        self.corpus, self.settings, self.sample = corpus, settings, sample
        self.stopped.clear()

    def change(self, **settings: Any) -> None:
        self.settings = replace(self.settings, **settings)


@st.cache_resource(show_spinner=False)
def _registry() -> tuple[OrderedDict[str, Workspace], threading.Lock]:
    return OrderedDict(), threading.Lock()


def workspace() -> Workspace:
    """This visitor's workspace. A new one holds the news sample."""
    owner, (spaces, lock) = visitor(), _registry()
    with lock:
        if owner not in spaces:
            news = SAMPLES["news"]
            spaces[owner] = Workspace(owner, news.corpus(), Settings(k=news.k), news.name)
        spaces.move_to_end(owner)
        if len(spaces) > MOST_WORKSPACES:
            spaces.popitem(last=False)
        return spaces[owner]
