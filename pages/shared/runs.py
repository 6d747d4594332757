"""The project's runs, as pages ask for them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from engine import TextstrataError
from engine.core.wording import counted
from engine.ensemble.consensus import Evidence
from engine.pipeline.ensemble import known_evidence, run_ensemble
from engine.pipeline.preview import preview, preview_size
from engine.pipeline.space import document_space
from engine.pipeline.text import count_phrases
from engine.project import choices
from engine.project.coding.coded import CodedRun
from engine.project.coding.corrections import correctable
from engine.project.edits import Edit
from engine.project.grouping import EditedRun
from engine.project.project import Project
from engine.project.running import check_allowed, make_run
from engine.project.runs import EnsembleRun
from engine.project.setup import Kind

from . import say
from .documents import document_list
from .session import act, project, update
from .work import need, perform, recall, withdraw


def request_run(kind: Kind) -> EditedRun | None:
    """A method's run with its edits, or None after drawing its progress or a button to start it."""
    setup = project().setup
    if result := project().result(kind):
        withdraw([kind])
        return result
    if kind == "ensemble" and not setup.started:
        _offer_to_start()
        return None
    asked = setup.requests[kind]
    check_allowed(asked)
    if run := perform(kind, asked.key, partial(make_run, asked)):
        update(project().with_run(run))
        st.rerun()  # the run may have taken over corrections, which the history above must show
    return None


def _offer_to_start() -> None:
    corpus = project().setup.corpus
    say.note(
        f"The groups in “{corpus.title}” of {corpus.table.name} "
        f"({counted(len(corpus), 'document')}) have not been looked for yet."
    )
    st.button("Find the groups", type="primary", on_click=act, args=(choices.start,))


def need_ensemble() -> EditedRun[EnsembleRun]:
    """The ensemble's run. The page ends here without it, and a long wait shows a preview."""
    setup, size = project().setup, None
    texts, settings = setup.corpus.texts, setup.ensemble
    if setup.started and not (setup.themes or project().result("ensemble")):
        check_allowed(setup.requests["ensemble"])
        if not run_ensemble.peek(texts, settings):
            asked = texts.digest, settings
            size = recall("preview size", asked, lambda: preview_size(texts, settings))
    # The preview goes first, or the two would take turns and both be late.
    first = need("preview", preview, texts, settings, size) if size else None
    if result := request_run("ensemble"):
        return result
    if first:
        st.subheader("Preview")
        st.caption(
            f"These clusters come from {len(first.documents):,} random documents of "
            f"{len(texts):,}. The full result will replace them, and may differ."
        )
        say.clusters(first.clustering)
        surest = (-first.clustering.confidence).argsort()
        document_list(setup.corpus.at(first.documents), first.clustering, surest)
    st.stop()


def need_result() -> EditedRun:
    """The run in view, with its vectors and its words counted."""
    result = need_ensemble() if project().setup.kind == "ensemble" else request_run("guided")
    if result is None:
        st.stop()
    if result.run.space is None:
        space = need("space", document_space, result.units.texts, result.run.encoder)
        update(project().with_run(replace(result.run, space=space)))
    need("phrases", count_phrases, result.units.texts)
    if isinstance(coded := project().finished(), CodedRun):
        # Only the first time is it long. A progress bar at each review would swallow keys.
        key = f"learning {coded.run.request.key}"
        if not perform("learning", key, lambda progress: bool(coded.learn(progress))):
            st.stop()
    return project().finished()


def correct(result: EditedRun, correction: Callable[..., Edit], *arguments: Any) -> None:
    """A button's callback. It acts on the clusters that the person saw, or not at all."""

    def change(now: Project) -> Project:
        latest = now.result(result.run.kind)
        if not latest or latest.state != result.state:
            raise TextstrataError("The clusters had just changed, so nothing was done. Try again.")
        return now.correct(result, correction(correctable(result), *arguments))

    act(change)


def evidence_for(result: EditedRun) -> Evidence | None:
    """The support for each k, if this run or an earlier one on these texts weighed it."""
    if not isinstance(run := result.run, EnsembleRun):
        return None
    return run.consensus.evidence or known_evidence(run.units.texts, run.settings)


def note_corrections(result: EditedRun) -> None:
    """For a page that shows what the method itself found."""
    if isinstance(result, CodedRun):
        say.note(
            "This page shows the clusters of passages as the method found them. The themes of "
            "your codebook are on the Explore page, and in every download."
        )
    elif any(edit.moves_units for edit in result.edits):
        say.note(
            "This page shows the clusters as the method found them, under your names. Your other "
            "corrections are on the Explore page, and in every download."
        )
