"""The top of the Explore page: whose result it is, its figures, and the way back."""

from html import escape

import streamlit as st

from engine.core.clustering import ASIDE
from engine.project.edits import INHERIT
from engine.project.pipeline.ensemble import run_ensemble
from engine.project.result import Result
from pages.shared import edits, say
from pages.shared.controls import bound, ensemble_settings, other_ks
from pages.shared.documents import ACCURACY_HELP, ARI_HELP, NMI_HELP
from pages.shared.ensemble import known_evidence
from pages.shared.work import ready
from pages.shared.workspace import Draft, workspace

METHODS = {"ensemble": "Layer ensemble", "guided": "Guided by keywords"}
CONFIDENCE_HELP = "From 0 to 1: how surely the method placed a document in its cluster."


def title(text: str) -> None:
    """With the choice of method and its settings, which must be in reach while a run fails."""
    space = workspace()
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        st.title(text, width="content")
        with st.container(
            horizontal=True, horizontal_alignment="right", vertical_alignment="center"
        ):
            if space.guide:
                st.segmented_control(
                    "Method",
                    METHODS,
                    format_func=METHODS.__getitem__,
                    required=True,
                    label_visibility="collapsed",
                    **bound("showing", space.showing, lambda new: setattr(space, "showing", new)),
                )
            if space.guide and space.showing == "guided":
                st.page_link("pages/seeds.py", label="Change the seeds")
            else:
                with st.popover("Change the run", icon=":material/tune:"):
                    ensemble_settings()
                    if consensus := ready(run_ensemble, space.corpus.texts, space.settings):
                        other_ks(known_evidence(consensus))


def way_back() -> None:
    """While a new run goes on, or after it has failed."""
    space = workspace()
    for key, draft in edits.earlier_drafts([]).items():
        _offer(key, draft, "waiting")
    if space.parent in space.drafts:
        st.button("Undo", key="undo the run", on_click=edits.resume, args=(space.parent,))


def summary(result: Result) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(f'<div class="ts-figures">{"".join(_figures(result))}</div>')
        _history(result)
    if refusal := st.session_state.pop(edits.REFUSAL, None):
        say.error(refusal)
    if result.warnings:
        say.small(" ".join(result.warnings))
    if (aside := int((result.labels == ASIDE).sum())) or len(result.left_out):
        with st.container(horizontal=True, vertical_alignment="center"):
            earlier = len(result.left_out)
            before = f" ({earlier:,} before this run)" * bool(earlier)
            st.caption(
                f"Set aside: {result.n_aside:,}{before}. Exports keep and mark them.",
                width="content",
            )
            if aside:
                st.button(
                    "Run again without them",
                    help="The documents set aside no longer shape the clusters. Undo leads back.",
                    on_click=edits.run_again,
                    args=(result,),
                )
            if earlier:
                st.button("Run with all rows again", on_click=edits.bring_back)
    other = edits.other_result(result) if workspace().guide else None
    for key, draft in edits.earlier_drafts([result, other] if other else [result]).items():
        _offer(key, draft, "shown")


def _figures(result: Result) -> list[str]:
    clustering, kept = result.clustering, result.labels != ASIDE
    count = len(clustering.in_use)
    figures = [
        (f"{count:,}", "cluster" + "s" * (count != 1), ""),
        (f"{kept.sum():,}", "document" + "s" * int(kept.sum() != 1), ""),
        (f"{clustering.confidence[kept].mean():.2f}", "mean confidence", CONFIDENCE_HELP),
    ]
    if scores := result.scores:
        mark = " (edited)" if result.is_edited else ""
        against = f" Against the column “{result.corpus.label_column}”."
        figures += [
            (f"{scores.nmi:.2f}", f"NMI{mark}", NMI_HELP + against),
            (f"{scores.ari:.2f}", f"ARI{mark}", ARI_HELP + against),
            (f"{scores.accuracy:.0%}", f"accuracy{mark}", ACCURACY_HELP + against),
        ]
    dotted = ' style="text-decoration:underline dotted;text-underline-offset:.25em;cursor:help"'
    return [
        f'<span title="{escape(tip)}"><b>{value}</b> <span{dotted * bool(tip)}>{name}</span></span>'
        for value, name, tip in figures
    ]


def _history(result: Result) -> None:
    space = workspace()
    steps = [edit.summary for edit in result.edits]
    if space.parent in space.drafts:
        steps.insert(0, f"Ran again without {len(result.left_out):,} rows")
    if steps:
        with st.popover(f"History ({len(steps)})"):
            st.text("\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1)))
    st.button(
        "Undo", icon=":material/undo:", disabled=not steps, on_click=edits.undo, args=(result,)
    )


def _offer(key: str, draft: Draft, place: str) -> None:
    earlier, k = draft.result, len(draft.result.clustering.in_use)
    count = sum(edit.action != INHERIT for edit in earlier.edits) or 1
    with st.container(horizontal=True, vertical_alignment="center"):
        say.note(
            f"An earlier run of {earlier.corpus.table.name}, with {k:,} cluster{'s' * (k != 1)}, "
            f"keeps your {count:,} correction{'s' * (count != 1)}."
        )
        st.button("Go back to it", key=f"back {place} {key}", on_click=edits.resume, args=(key,))
        st.button("Discard", key=f"drop {place} {key}", on_click=edits.discard, args=(key,))
