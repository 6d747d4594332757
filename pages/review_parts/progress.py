"""How far the coder has come: its agreement with the person, and what they have decided."""

import streamlit as st

from engine.export.themes import agreement_frame, reviews_frame
from engine.project.coding.coded import Coded
from pages.shared import say

from .desk import desk_for

F1_HELP = (
    "Micro F1 is 1 if every text gets just the themes that you would give it, and 0 if none gets "
    "any of them. Two people often reach about 0.75 with each other."
)
MOVED_HELP = "Texts that you have not reviewed, whose themes are no longer the first guess."
SHARE = st.column_config.NumberColumn(format="%.2f")


def figures(coded: Coded) -> None:
    agreement, latest = coded.agreement, desk_for(coded).queue.moved(coded)
    with st.container(horizontal=True):
        st.metric("Reviewed", f"{coded.n_reviewed:,} of {len(coded.corpus):,}")
        st.metric(
            "Agreement with you", f"{agreement.overall.f1:.2f}" if agreement else "–", help=F1_HELP
        )
        st.metric(
            "Rows moved",
            f"{coded.n_moved:,}",
            None if latest is None else f"{latest:,} by the last step",
            delta_color="off",
            delta_arrow="off",
            help=MOVED_HELP,
        )
    say.small(coded.progress_in_words)


def by_theme(coded: Coded) -> None:
    say.warnings(coded.result.notices)
    bar = st.column_config.ProgressColumn(format="%.2f", min_value=0, max_value=1)
    columns = {"Agreement": bar, "At least": SHARE, "At most": SHARE}
    st.dataframe(agreement_frame(coded), hide_index=True, column_config=columns)
    st.caption(
        "Examples are the texts to which you gave a theme. Agreement is the F1 to expect on the "
        "texts that you have not reviewed, with its 95% interval."
    )


def decisions(coded: Coded) -> None:
    frame, key = reviews_frame(coded), f"decisions {coded.coding.digest}"

    def reopen() -> None:
        for i, _ in st.session_state[key].selection.cells:
            row = int(frame["Row"][i]) - 1
            desk_for(coded).reopen(row, coded.coding.decided[row])

    st.dataframe(frame, hide_index=True, key=key, on_select=reopen, selection_mode="single-cell")
    st.caption("The latest first. Click one to review it again. Nothing else ever changes these.")
