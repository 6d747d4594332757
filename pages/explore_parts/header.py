"""The top of the Explore page: whose result it is, its figures, and the way back."""

import streamlit as st

from engine.core.wording import counted, listed, shorten
from engine.export.themes import filler_frame
from engine.project import choices
from engine.project.coding.choices import bring_back_codes
from engine.project.edits import MOVE
from engine.project.findings import counted_documents
from engine.project.project import Project
from engine.project.propagation import learn_from_moves, moved_examples
from engine.project.result import Result
from pages.corpus_parts.cleaning import offer_multilingual
from pages.shared import say
from pages.shared.controls import bound, ensemble_settings, other_ks
from pages.shared.documents import ACCURACY_HELP, ARI_HELP, NMI_HELP
from pages.shared.history import METHODS, undo_buttons
from pages.shared.runs import correct, evidence_for
from pages.shared.session import act, project
from pages.shared.work import recall

from .html import cards

CARRIED = (
    "Your names, descriptions, codes, moved texts and rows set aside pass to the new run. Merges, "
    "splits and groups stay with this one, which History keeps."
)


def title(text: str) -> None:
    """Draw the title, with the method, its settings and Undo: a failed run needs them."""
    setup = project().setup
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        st.title(text, width="content")
        with st.container(
            horizontal=True, horizontal_alignment="right", vertical_alignment="center"
        ):
            if setup.guide:
                st.segmented_control(
                    "Method",
                    METHODS,
                    format_func=METHODS.__getitem__,
                    required=True,
                    label_visibility="collapsed",
                    **bound("showing", project().kind, lambda kind: act(Project.show, kind=kind)),
                )
            if project().kind == "guided":
                st.page_link("pages/seeds.py", label="Change the seeds")
            else:
                with st.popover("Change the run", icon=":material/tune:"):
                    ensemble_settings()
                    st.caption(CARRIED)
                    if result := project().clusters("ensemble"):
                        other_ks(evidence_for(result))
            undo_buttons()


def summary(result: Result) -> None:
    say.warnings(result.notices)
    offer_multilingual(result)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(_figures(result))
        if result.has_themes:
            _filler(result)
            st.page_link("pages/review.py", label="Review them", icon=":material/checklist:")
        st.page_link("pages/findings.py", label="See the findings", icon=":material/insights:")
    say.notes(result.notices)
    _offer_to_learn(result)
    if result.coded and (codes := [c.name for c in result.coded.coding.codes if c.is_aside]):
        with st.container(horizontal=True, vertical_alignment="center"):
            say.small(f"Set aside, but for the texts that you gave them: {listed(codes)}.")
            st.button("Bring them back", on_click=act, args=(bring_back_codes,))
    earlier = len(result.left_out)
    aside = result.n_aside - earlier
    if not (aside or earlier):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        before = f" ({earlier:,} before this run)" if earlier else ""
        st.caption(
            f"Set aside: {result.n_aside:,}{before}. Exports keep and mark them.", width="content"
        )
        if aside:
            st.button(
                "Run again without them",
                help="The documents set aside no longer shape the clusters. Undo leads back.",
                key=f"run again {result.clustering.digest}",
                on_click=act,
                args=(choices.run_without_aside, result),
            )
        if earlier:
            st.button("Run with all rows again", on_click=act, args=(choices.run_with_all_rows,))


def _filler(result: Result) -> None:
    frame = recall("filler", result.units, lambda: filler_frame(result))
    with st.popover(f"Filler ({frame['Times'].sum():,})", disabled=frame.empty):
        st.caption("Courtesies, non-answers and the like are kept apart, and have no theme.")
        st.dataframe(frame, hide_index=True, width=480)


def _offer_to_learn(result: Result) -> None:
    if result.has_themes or not result.edits or result.edits[-1].action != MOVE:
        return
    st.button(
        f"Move others like the {counted(len(moved_examples(result)), 'document')} that you moved",
        icon=":material/school:",
        help="It learns from your moves, and never changes them. Undo leads back.",
        on_click=correct,
        args=(result, learn_from_moves),
    )


def _figures(result: Result) -> str:
    member, base = counted_documents(result)
    sizes, clusters, documents = member.sum(axis=0), len(result.clustering.in_use), int(base.sum())
    largest = f"in the largest, “{shorten(result.names[sizes.argmax()], 40)}”"
    noun = "theme" if result.has_themes else "cluster"
    counted = "document" if documents == 1 else "documents"
    if documents < len(base):
        counted = f"of {len(base):,} documents count"
    figures = [
        (f"{clusters:,}", noun if clusters == 1 else f"{noun}s", ""),
        (f"{documents:,}", counted, ""),
    ]
    if result.has_themes:
        each = member.sum(axis=1)[base]
        figures += [
            (f"{(each > 1).mean():.0%}", "have several", "So the shares add up to more than 100%."),
            (f"{(each == 0).mean():.0%}", "have none", ""),
        ]
    else:
        figures.append((f"{sizes.max() / documents:.0%}", largest, ""))
    if scores := result.scores:
        mark = " (edited)" if result.is_edited else ""
        against = f" Against the column “{result.corpus.label_title}”."
        figures += [
            (f"{scores.nmi:.2f}", f"NMI{mark}", NMI_HELP + against),
            (f"{scores.ari:.2f}", f"ARI{mark}", ARI_HELP + against),
            (f"{scores.accuracy:.0%}", f"accuracy{mark}", ACCURACY_HELP + against),
        ]
    return cards.figures(figures)
