"""The project's runs, as pages ask for them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from engine import TextstrataError
from engine.core.wording import counted
from engine.project import choices
from engine.project.edits import Edit
from engine.project.preview import correct_preview, is_preview, preview_result, preview_then_run
from engine.project.project import Project
from engine.project.result import Result
from engine.settings import Kind
from engine.stages import (
    Evidence,
    check_allowed,
    count_phrases,
    document_space,
    known_evidence,
    make_run,
    warm_up,
)

from . import say
from .session import act, project, update
from .work import need, perform, so_far, start, withdraw


def request_run(kind: Kind) -> Result | None:
    """Return a method's clusters, or None after drawing its progress or a button to start it."""
    setup = project().setup
    if result := project().clusters(kind):
        withdraw([kind])
        return result
    if kind == "ensemble" and not project().is_requested:
        _offer_to_start()
        return None
    if not project().is_requested:
        withdraw(["ensemble"])  # a run begun on a guess gives way to one that was asked for
    asked = setup.configs[kind]
    check_allowed(asked)
    work = partial(preview_then_run, setup) if kind == "ensemble" else partial(make_run, asked)
    if run := perform(kind, asked.key, work):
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


def run_ahead() -> None:
    """Start the ensemble's run, unseen, while the person is still looking over its settings."""
    now, config = project(), project().setup.configs["ensemble"]
    if not now.is_requested and warm_up.is_worth_a_guess(config):
        start("ensemble", config.key, partial(preview_then_run, now.setup))


def announce_preview(preview: Result) -> None:
    st.subheader("Preview")
    say.warning(
        f"These clusters come from {len(preview.corpus):,} random documents of "
        f"{len(project().setup.corpus):,}. The full result will replace them, and may differ."
    )
    say.clusters(preview.clustering, preview.colour, counts=preview.counts)


def _point_to_preview(preview: Result) -> None:
    announce_preview(preview)
    st.page_link("pages/explore.py", label="Read and name them", icon=":material/arrow_forward:")


def need_ensemble(show_preview: Callable[[Result], None] = _point_to_preview) -> Result:
    """Return the ensemble's own clusters. The page ends without them; a long wait has a preview."""
    if request_run("ensemble") and (result := project().fitted("ensemble")):
        return result
    if project().is_requested and (preview := preview_result(project(), so_far("ensemble"))):
        show_preview(preview)
    st.stop()


def need_result(show_preview: Callable[[Result], None] = _point_to_preview) -> Result:
    """Return the result in view, with its vectors and its words counted."""
    if project().kind == "ensemble":
        need_ensemble(show_preview)
    if (clusters := request_run(project().kind)) is None:
        st.stop()
    if clusters.run.space is None:
        space = need("space", document_space, clusters.units.texts, clusters.run.encoder)
        update(project().with_run(replace(clusters.run, space=space)))
    need("phrases", count_phrases, clusters.units.texts)
    if (result := request_result()) is None:
        st.stop()
    return result


def request_result() -> Result | None:
    """Return the finished result in view, or None while a codebook is first being learned."""
    now = project()
    if now.is_coding and now.kind == "ensemble":
        # Only the first time is it long. A progress bar at each review would swallow keys.
        key = f"learning {now.setup.configs['ensemble'].key}"
        if not perform("learning", key, lambda progress: bool(now.finished(progress))):
            return None
    return now.finished()


def correct(result: Result, correction: Callable[..., Edit], *arguments: Any) -> None:
    """Correct the clusters that the person saw, or else none, as a button's callback."""

    def change(now: Project) -> Project:
        is_early = is_preview(now, result.run)
        latest = preview_result(now, result.run) if is_early else now.result(result.run.kind)
        if not latest or latest.state != result.state:
            raise TextstrataError("The clusters had just changed, so nothing was done. Try again.")
        edit = correction(result, *arguments)
        return correct_preview(now, result, edit) if is_early else now.correct(result, edit)

    act(change)


def evidence_for(result: Result) -> Evidence | None:
    """Return the support for each k, if this run or an earlier one on these texts weighed it."""
    if (run := result.run).kind == "guided" or run.batches:
        return None
    return run.consensus.evidence or known_evidence(run.units.texts, run.settings)


def note_corrections(result: Result) -> None:
    """Say, on a page that shows what the method itself found, where the corrections are."""
    if (now := project().clusters("ensemble")) and now.run.batches:
        say.note(
            f"This page shows the {counted(len(result.corpus), 'document')} that the method saw, "
            "before another file joined them. The Explore page has them all."
        )
    elif project().is_coding:
        say.note(
            "This page shows the clusters of passages as the method found them. The themes of "
            "your codebook are on the Explore page, and in every download."
        )
    elif any(edit.moves_units for edit in result.edits):
        say.note(
            "This page shows the clusters as the method found them, under your names. Your other "
            "corrections are on the Explore page, and in every download."
        )
