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
        "A name that you give now follows its texts into the full result, and texts that you move "
        "or set aside stay so. Merging and splitting wait for the full result."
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
