"""Ask the engine for a result: at once if it is kept, or else from a background job."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import streamlit as st

from engine.embedding.estimate import in_words
from engine.runtime.jobs import Job
from engine.runtime.memo import Cached

from . import say
from .workspace import runner, workspace

T = TypeVar("T")

PATIENCE_SECONDS = 1  # a job that ends this soon needs no progress bar, and the page is drawn once


def request(slot: str, function: Cached[T], *arguments: Any) -> T | None:
    """The result, or None after drawing its progress or its failure.

    A slot holds one job: asking it for something else withdraws from the earlier one.
    """
    space, key = workspace(), function.key(*arguments)
    job = space.jobs.get(slot)
    if job and job.key != key:
        withdraw([slot])
        job = None
    if key in space.pinned:
        return space.pinned[key]
    if job and job.state == "done":
        return job.result
    if (kept := function.peek(*arguments)) is not None:
        return kept
    if key in space.stopped:
        st.info("Cancelled. The work done so far is kept.")
        st.button("Resume", key=f"resume {slot}", on_click=space.stopped.discard, args=(key,))
        return None
    if job is None:
        job = space.jobs[slot] = runner().submit(
            key, f"{space.owner} {slot}", lambda progress: function(*arguments, progress=progress)
        )
        job.ended.wait(PATIENCE_SECONDS)
    if job.state == "done":
        return job.result
    if job.state == "running":
        _progress(slot, job)
    else:
        say.error(job.error)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Try again", key=f"retry {slot}", on_click=withdraw, args=([slot],))
            st.page_link("pages/corpus.py", label="Change the corpus or its settings")
    return None


def ready(function: Cached[T], *arguments: Any) -> T | None:
    """The result if a project or the cache has it. Nothing is started or drawn."""
    pinned = workspace().pinned.get(function.key(*arguments))
    return function.peek(*arguments) if pinned is None else pinned


def recall(slot: str, inputs: Any, build: Callable[[], T]) -> T:
    """For work too quick for a job: what `build` last gave, unless `inputs` have changed."""
    recent = workspace().recent
    last = recent.get(slot)
    if last is None or last[0] != inputs:
        last = recent[slot] = inputs, build()
    return last[1]


def withdraw(slots: Iterable[str]) -> None:
    """Stop waiting for these jobs. They end unless someone else waits for them."""
    space = workspace()
    for slot in slots:
        if job := space.jobs.pop(slot, None):
            runner().cancel(job, f"{space.owner} {slot}")


def need(slot: str, function: Cached[T], *arguments: Any) -> T:
    """As `request`, but the page ends here until the result is ready."""
    result = request(slot, function, *arguments)
    if result is None:
        st.stop()
    return result


@st.fragment(run_every=0.5)
def _progress(slot: str, job: Job) -> None:
    space = workspace()
    if job.state != "running":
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
            space.stopped.add(job.key)
            withdraw([slot])
            st.rerun()
