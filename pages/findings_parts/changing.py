"""What is changing?"""

import pandas as pd
import streamlit as st

from engine.export.handover import Handover
from engine.export.method import trend_reading
from engine.export.sheets import trend_frame
from engine.findings.findings import Findings
from engine.findings.statistics import MIN_BASE
from engine.findings.trends import Trend, periods_for
from engine.project.findings import columns_of, times
from engine.project.result import Result
from pages.charts.findings import change_mark, trend_chart
from pages.charts.style import draw
from pages.shared import say

from .parts import lacking, pick, read_button, setting

MAX_CHARTED = 6


def show(result: Result, found: Findings) -> None:
    if not (trend := found.trend):
        has_options = bool(columns_of(result.corpus).options["date"])
        return lacking("a column of dates that differ", "Date", has_options)
    ranked = found.ranked(trend.change) or found.order
    with st.container(horizontal=True, vertical_alignment="bottom"):
        periods = periods_for(times(result.corpus, trend.column, found.base))
        st.selectbox("Period", periods, width=130, **setting("period", trend.period))
        c = pick(found, "trend", ranked)
        read_button(result, found, found.names[c], found.documents(c), "trend")
    movers = sorted(found.ranked(abs(trend.change)), key=lambda c: not trend.marked[c])
    shown = list(dict.fromkeys([c, *movers]))[:MAX_CHARTED]
    caption = (
        f"The {found.noun} that you chose, then those that changed most. A bar is a share of one "
        f"{trend.period}'s documents, and is grey where those are under {MIN_BASE}. The line is "
        "the share before and since."
    )
    draw(
        trend_chart(found, trend, shown),
        caption,
        "trend",
        numbers=trend_frame(Handover(result, found)),
    )
    st.subheader("From rising to falling")
    _ranking(found, trend, ranked)
    say.small(trend_reading(found))


def _ranking(found: Findings, trend: Trend, ranked: list[int]) -> None:
    labels, share = trend.labels, st.column_config.NumberColumn(format="%.1f%%")
    table = {
        "Name": [found.names[c] for c in ranked],
        "Before": 100 * trend.before[ranked],
        "Since": 100 * trend.after[ranked],
        "Change, in points": 100 * trend.change[ranked],
        "From": [labels[t] for t in trend.cut[ranked]],
        "Marked": [change_mark(trend, c) for c in ranked],
    }
    points = st.column_config.NumberColumn(format="%+.1f")
    config = {"Before": share, "Since": share, "Change, in points": points}
    st.dataframe(pd.DataFrame(table), hide_index=True, column_config=config)
