"""The clusters against the user's other columns."""

import streamlit as st

from engine.analysis import columns
from engine.corpus.values import assumption
from engine.project.grouping import EditedRun
from pages.charts.columns import MAX_BARS, MAX_LINES, means_chart, shares_chart, trend_chart
from pages.charts.style import draw
from pages.shared import say
from pages.shared.controls import kept
from pages.shared.work import recall

VIEWS = {"number": "Mean", "date": "Over time", "category": "Shares"}


def show(result: EditedRun) -> None:
    corpus, clustering, this = result.corpus, result.clustering, result.corpus.table.digest
    others = [name for name in corpus.table.columns if name not in corpus.text_columns]
    if not others:
        st.info("The file has only the text. With a rating, a region or a date, each gets a chart.")
        st.page_link("pages/corpus.py", label="Choose another file")
        return
    telling = recall("telling", corpus, lambda: columns.telling_columns(corpus))
    others.sort(key=lambda name: name not in telling)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = st.selectbox(
            "Column", others, width=260, **kept(f"column {this}", others[0], others)
        )
        kinds = recall("kinds", (corpus, column), lambda: columns.kinds(corpus, column))
        kind = kinds[0]
        if len(kinds) > 1:
            start = kept(f"kind {others.index(column)} {this}", kind, kinds)
            kind = st.segmented_control(
                "Show", kinds, format_func=VIEWS.__getitem__, required=True, **start
            )
        as_share = kind == "date" and st.toggle("As a share of each period", **kept("share", False))
    most = MAX_LINES if kind == "date" else MAX_BARS
    shown = clustering.in_use[:most]
    more = f" Only the {most} largest clusters are shown." if len(clustering.in_use) > most else ""
    if kind == "number":
        chart = means_chart(columns.means(corpus, clustering, column), clustering, shown, column)
        caption = (
            "A dot is a cluster's mean and its whisker a 95% interval. The line is the mean of all."
        )
    elif kind == "date":
        trend = recall("trend", (result, column), lambda: columns.trend(corpus, clustering, column))
        chart = trend_chart(trend, clustering, shown, column, as_share)
        caption = (
            f"Each cluster, {trend.period} by {trend.period}, on one scale. A peak is a burst."
        )
    else:
        chart = shares_chart(columns.shares(corpus, clustering, column), clustering, shown, column)
        caption = "Each bar divides a cluster by the column's values. Compare it with the top one."
    draw(chart, caption + more, "columns")
    if kind != "category":
        assumed = recall("assumed", (corpus, column), lambda: assumption(corpus.column(column)))
        if assumed:
            say.small(assumed)
