"""Undo, and the way back to earlier runs."""

import streamlit as st

from engine.core.wording import counted, listed
from engine.project import choices
from engine.project.carrying import lost_names
from engine.project.edits import GROUP, MERGE, SPLIT
from engine.project.preview import is_preview
from engine.project.project import Project
from engine.project.result import Result
from engine.project.setup import Setup

from . import say
from .session import act, project

MAX_EARLIER = 10
METHODS = {"ensemble": "Layer ensemble", "guided": "Guided by keywords"}


def undo_buttons() -> None:
    """Draw History, Undo and Redo, in a horizontal container."""
    now = project()
    if now.history or now.earlier:
        with st.popover(f"History ({len(now.history)})"):
            st.text("\n".join(f"{n}. {step}" for n, step in enumerate(now.history, 1)))
            if now.earlier:
                st.caption("Earlier runs, with their corrections")
            corrected = [pair for pair in now.earlier[MAX_EARLIER:] if pair[1].edits]
            for setup, result in now.earlier[:MAX_EARLIER] + corrected:
                with st.container(horizontal=True, vertical_alignment="center", width=520):
                    say.small(_describe(result))
                    _back_button("Go back", setup, result)
    st.button(
        "Undo", icon=":material/undo:", disabled=not now.history, on_click=act, args=(Project.undo,)
    )
    if now.undone:
        st.button("Redo", icon=":material/redo:", on_click=act, args=(Project.redo,))


def left_behind() -> None:
    """Say which corrections the present run did not take over, until the person corrects it."""
    now = project()
    setup, earlier = next((pair for pair in now.earlier if pair[1].edits), (None, None))
    if not (setup and earlier):
        return
    result = now.clusters(now.kind)
    if not result and is_preview(now, earlier.run):  # it is on the page
        return
    if result and any(edit.summary for edit in result.edits):
        return
    lost = [f"“{name}”" for name in lost_names(earlier, result)] if result else []
    is_reshaped = any(edit.action in (MERGE, SPLIT, GROUP) for edit in earlier.edits)
    # Whoever runs again without some rows asked for new clusters, and Undo leads back.
    is_rerun = result and len(result.left_out) > len(earlier.left_out)
    if not lost and (is_rerun or (result and result.edits and not is_reshaped)):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        say.note(
            f"An earlier run, with {counted(len(earlier.clustering.in_use), 'cluster')}, keeps "
            f"your {counted(len(earlier.edits), 'correction')}."
            + (f" No cluster here has the texts of {listed(lost, 3)}." if lost else "")
        )
        _back_button("Go back to it", setup, earlier)


def _describe(result: Result) -> str:
    corpus, clusters = result.corpus, counted(len(result.clustering.in_use), "cluster")
    return (
        f"{METHODS[result.run.kind]} on “{corpus.title}”: {clusters}, "
        f"{counted(len(corpus), 'document')}, {counted(len(result.edits), 'correction')}"
    )


def _back_button(label: str, setup: Setup, result: Result) -> None:
    key = f"{label} {result.run.key}"
    st.button(label, key=key, on_click=act, args=(choices.go_back, setup, result.run.kind))
