"""The map, and the documents inside a lasso."""

from dataclasses import replace

import numpy as np
import streamlit as st

from engine.project.grouping import EditedRun
from engine.project.pipeline.views import document_map
from pages.charts.maps import CLUSTER, CONFIDENCE, explore_chart, hovers
from pages.charts.style import draw
from pages.shared.controls import kept
from pages.shared.session import project, update
from pages.shared.work import recall, request

from . import listing


def show(result: EditedRun) -> None:
    corpus = result.corpus
    points = result.run.map
    if points is None and (points := request("map", document_map, result.vectors)):
        update(project().with_run(replace(result.run, map=points)))
    if points is None:
        st.caption("There is no need to wait: click a cluster to read it, or open another tab.")
        return
    columns = {f"Column {c}": c for c in corpus.table.columns if c not in corpus.text_columns}
    options = [CLUSTER, CONFIDENCE, *columns]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Colour by", width="content")
        by = st.selectbox(
            "Colour by",
            options,
            width=220,
            label_visibility="collapsed",
            **kept("colour", CLUSTER, options),
        )
        names = st.toggle("Names", **kept("map names", True))
    texts = recall("hovers", (corpus, points), lambda: hovers(corpus.texts, points))
    chart = recall(
        "map chart",
        (result, points, by, names),
        lambda: explore_chart(result, points, texts, by, columns.get(by), names),
    )
    chosen = draw(
        chart,
        "A point is a document, and alike ones lie close; long distances mean little. Hover to "
        f"read one, or draw round some to list them. {points.caveat(len(corpus))}",
        "map",
        selectable=True,
    )
    if chosen:
        st.markdown("**The documents that you drew round.** Double-click the map to clear.")
        listing.show(result, np.unique(chosen), "lasso")
