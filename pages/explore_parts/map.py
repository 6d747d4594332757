"""The map, and the documents inside a lasso."""

from dataclasses import replace

import numpy as np
import streamlit as st

from engine.core.wording import counted
from engine.project.result import Result
from engine.stages import document_map
from pages.charts.explore import CLUSTER, CONFIDENCE, explore_chart, hovers
from pages.charts.style import draw
from pages.shared.linked import linked
from pages.shared.session import project, update
from pages.shared.work import recall, request

from . import listing


def show(result: Result) -> None:
    corpus = result.unit_corpus
    points = result.run.map
    if points is None and (points := request("map", document_map, result.vectors)):
        update(project().with_run(replace(result.run, map=points)))
    if points is None:
        st.caption("There is no need to wait: click a cluster to read it, or open another tab.")
        return
    others = (c for c in corpus.table.columns if c not in corpus.text_columns)
    columns = {f"Column {corpus.table.title(c)}": c for c in others}
    options = [CLUSTER, CONFIDENCE, *columns]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Colour by", width="content")
        places = range(len(options))  # a link holds a column's place, and never its name
        place = st.selectbox(
            "Colour by",
            places,
            format_func=options.__getitem__,
            width=220,
            label_visibility="collapsed",
            **linked("map_colour", 0, places),
        )
        by, names = options[place], st.toggle("Names", **linked("map_names", True))
        if (count := len(result.tree.levels)) > 1:
            clusters = counted(len(result.clustering.in_use), "cluster")
            st.caption(f"Level {result.level + 1} of {count}: {clusters}", text_alignment="right")
    texts = recall("hovers", (corpus, points), lambda: hovers(corpus.texts, points))
    chart = recall(
        "map chart",
        (result, points, by, names),
        lambda: explore_chart(result, points, texts, by, columns.get(by), names),
    )
    chosen = draw(
        chart,
        f"A point is a {result.unit_noun}, and alike ones lie close; long distances mean little. "
        f"Hover to read one, or draw round some to list them. {points.caveat(len(corpus))}",
        "map",
        selectable=True,
    )
    if chosen:
        st.markdown("**What you drew round.** Double-click the map to clear.")
        listing.show(result, np.unique(chosen), "lasso")
