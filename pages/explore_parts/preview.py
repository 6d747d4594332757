"""The first clusters of a long run, with the corrections that the full result inherits."""

import streamlit as st

from engine.project import corrections
from engine.project.result import Result
from pages.shared.controls import kept
from pages.shared.runs import announce_preview, correct

from . import listing
from .html import describer, level_key


def show(preview: Result) -> None:
    announce_preview(preview)
    st.caption(
        "The names that you give now, and the texts that you move or set aside, pass to the full "
        "result. Merging and splitting wait for it."
    )
    options = preview.clustering.in_use
    with st.container(horizontal=True, vertical_alignment="bottom"):
        cluster = st.selectbox(
            "Cluster",
            options,
            format_func=describer(preview),
            width=360,
            **kept(level_key(preview, "cluster"), options[0], options),
        )
        field = f"preview name {cluster} {preview.digest}"
        st.text_input(
            "Its name",
            preview.names[cluster],
            key=field,
            width=360,
            on_change=lambda: correct(
                preview, corrections.rename, cluster, st.session_state[field]
            ),
        )
    members = preview.clustering.members(cluster)
    listing.show(preview, members[(-preview.confidence[members]).argsort()], "preview")
