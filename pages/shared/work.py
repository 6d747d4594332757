"""Ask the engine for a result: at once if it is kept, or else from a background job."""

import secrets
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from engine.core.progress import Progress
from engine.models import in_words
from engine.runtime import memo
from engine.runtime.jobs import Job, Runner
from engine.runtime.memo import CachedInMemory
from engine.stages import warm_up

from . import say

T = TypeVar("T")

PATIENCE_SECONDS = 1  # a job that ends this soon needs no progress bar, and the page is drawn once


@dataclass
class Waiting:
    """What one tab waits for. A slot is a name for a place on a page, and holds one job."""

    owner: str = field(default_factory=secrets.token_hex)
    jobs: dict[str, Job] = field(default_factory=dict)
    stopped: set[str] = field(default_factory=set)
    """Keys of cancelled jobs, which start again only when asked."""
    uploads: dict[str, Any] = field(default_factory=dict)
    """By slot, a file that is not part of the project, or why it was refused."""


@st.cache_resource(show_spinner=False)
def runner() -> Runner:
    return Runner()


@st.cache_resource(show_spinner=False)
def warm_up_once() -> None:
    """Start loading what a first run needs, once for the server."""
    if warm_up.is_enabled():
        runner().submit("warm-up", "server", warm_up.warm_up)


def waiting() -> Waiting:
    return st.session_state.setdefault("waiting", Waiting())


def reset() -> None:
    withdraw(list(waiting().jobs))
    del st.session_state["waiting"]


def request(slot: str, function: CachedInMemory[T], *arguments: Any) -> T | None:
    """Return a stage's result, or None after drawing its progress or its failure."""
    key = function.key(*arguments)
    job = _job_in(slot, key)
    if not (job and job.state == "done") and (kept := function.peek(*arguments)) is not None:
        return kept
    return perform(slot, key, lambda progress: function(*arguments, progress=progress))


def need(slot: str, function: CachedInMemory[T], *arguments: Any) -> T:
    """Return a stage's result. The page ends here until it is ready."""
    result = request(slot, function, *arguments)
    if result is None:
        st.stop()
    return result


def start(slot: str, key: str, work: Callable[[Progress], Any]) -> Job:
    """Return the slot's job for this key, which begins now unless it has. Nothing is drawn."""
    tab = waiting()
    if not _job_in(slot, key):
        tab.jobs[slot] = runner().submit(key, f"{tab.owner} {slot}", work)
    return tab.jobs[slot]


def so_far(slot: str) -> Any:
    """Return what the slot's work has last yielded, if anything."""
    return job.result if (job := waiting().jobs.get(slot)) else None


def perform(slot: str, key: str, work: Callable[[Progress], T | Iterator[T]]) -> T | None:
    """Return the result of any work, as `request` does. Visitors with the same key share it."""
    tab, job = waiting(), _job_in(slot, key)
    if key in tab.stopped:
        st.info("Cancelled. The work done so far is kept.")
        st.button("Resume", key=f"resume {slot}", on_click=tab.stopped.discard, args=(key,))
        return None
    if job is None:
        job = start(slot, key, work)
        job.ended.wait(PATIENCE_SECONDS)
    if job.state == "done":
        return job.result
    if job.state == "running":
        _progress(slot, job, id(job.result))
    else:
        say.error(job.error)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Try again", key=f"retry {slot}", on_click=withdraw, args=([slot],))
            st.page_link("pages/corpus.py", label="Change the corpus or its settings")
    return None


def recall(slot: str, inputs: Any, build: Callable[[], T]) -> T:
    """Return what `build` last gave in this tab, unless `inputs` have changed. For quick work."""
    return memo.recall(waiting(), slot, inputs, build)


def withdraw(slots: Iterable[str]) -> None:
    """Stop waiting for these jobs. They end unless someone else waits for them."""
    tab = waiting()
    for slot in slots:
        if job := tab.jobs.pop(slot, None):
            runner().cancel(job, f"{tab.owner} {slot}")


def retry(slot: str) -> None:
    """Let the slot's work start again, if it failed or was cancelled."""
    waiting().stopped.clear()
    if (job := waiting().jobs.get(slot)) and job.state == "failed":
        withdraw([slot])


def _job_in(slot: str, key: str) -> Job | None:
    """Asking a slot for something else withdraws from its earlier job."""
    if (job := waiting().jobs.get(slot)) and job.key != key:
        withdraw([slot])
    return waiting().jobs.get(slot)


@st.fragment(run_every=0.5)
def _progress(slot: str, job: Job, shown: int) -> None:
    if job.state != "running" or id(job.result) != shown:
        st.rerun()
    if ahead := runner().ahead_of(job):
        words = f"Queued behind other work: place {ahead} in the line"
    elif job.seconds_left is None:
        words = job.stage
    else:
        words = f"{job.stage}: {in_words(job.seconds_left)} left"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(job.fraction, words)
        if st.button("Cancel", key=f"cancel {slot}"):
            waiting().stopped.add(job.key)
            withdraw([slot])
            st.rerun()
