"""This tab's project, and the state of its widgets. Tabs share neither."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st
from cachetools import LRUCache

from engine import TextstrataError
from engine.core.notices import warning
from engine.corpus.samples import SAMPLES
from engine.project.choices import sample_project
from engine.project.project import Project
from engine.storage.autosave import OpenProject
from engine.storage.stores import Entry, Store, default_store

from . import work
from .visitors import visitor

OPEN, WIDGETS, REFUSAL = "open project", "widgets", "refusal"
REMEMBERED_TABS = 200


@st.cache_resource(show_spinner=False)
def store() -> Store:
    return default_store()


@st.cache_resource(show_spinner=False)
def _last_widgets() -> tuple[LRUCache, threading.Lock]:
    """Hold the widgets' values by visitor and project, so that a reload finds the same view."""
    return LRUCache(REMEMBERED_TABS), threading.Lock()


def entries() -> list[Entry]:
    """List the visitor's projects, the latest first."""
    return store().entries(visitor())


def has_work() -> bool:
    """Tell whether any of the visitor's projects is more than a sample's settings."""
    return any(entry.personal for entry in entries())


def is_open() -> bool:
    return OPEN in st.session_state


def opened() -> OpenProject:
    """Return the tab's project: in a new tab the visitor's latest, or else the news sample."""
    if not is_open():
        latest = entries()[:1]
        try:
            open_saved(latest[0]) if latest else open_sample()
        except TextstrataError as error:
            open_sample()
            st.session_state[OPEN].notice = warning(error.message)
    return st.session_state[OPEN]


def project() -> Project:
    return opened().project


def widgets() -> dict[str, Any]:
    """Return the values of widgets, which outlast a change of page but not of project."""
    opened()
    return st.session_state[WIDGETS]


def remember_widgets() -> None:
    last, lock = _last_widgets()
    if (id := opened().id) is not None:
        with lock:
            last[visitor(), id] = widgets()


def update(new: Project) -> None:
    """Go on with this state of the project, and save it."""
    opened().update(new)


def act(change: Callable[..., Project], *arguments: Any, **keywords: Any) -> None:
    """Apply `change` to the project, as a widget's callback."""
    with refusing():
        update(change(project(), *arguments, **keywords))


@contextmanager
def refusing() -> Iterator[None]:
    """Catch a callback's refusal, which the frame then shows beside the control."""
    try:
        yield
    except TextstrataError as error:
        st.session_state[REFUSAL] = error.message


def open_new(new: Project) -> None:
    """Open a new project. The one that was open stays saved."""
    _turn_to(OpenProject(store(), visitor(), new), {})
    opened().save()


def open_sample(name: str = "news") -> None:
    open_new(sample_project(SAMPLES[name]))


def open_saved(entry: Entry) -> None:
    last, lock = _last_widgets()
    with lock:
        values = dict(last.get((visitor(), entry.id), {}))
    _turn_to(OpenProject.load(store(), visitor(), entry), values)


def delete(id: str) -> None:
    store().delete(visitor(), id)
    if opened().id == id:
        open_sample()


def _turn_to(new: OpenProject, values: dict[str, Any]) -> None:
    work.reset()
    st.session_state.update({OPEN: new, WIDGETS: values})
