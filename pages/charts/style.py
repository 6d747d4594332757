"""Colours and layout that all charts share."""

import textwrap
from html import escape
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from engine.analysis.palette import colour

__all__ = ["SHADES", "bare", "colour", "draw", "figure", "hover", "ink", "plain"]

SHADES = [[0, "rgba(0,114,178,0.04)"], [1, "rgba(0,114,178,1)"]]  # reads on light and on dark


def ink() -> str | None:
    """For numbers on SHADES: Plotly's own contrast forgets the page that shows through them."""
    return "#fafafa" if st.context.theme.type == "dark" else None


def plain(text: str, most: int = 32) -> str:
    """A user's text as a short label, in which Plotly finds no tags."""
    text = " ".join(text[: 4 * most].split())
    return escape(text if len(text) <= most else text[: most - 1] + "…", quote=False)


def hover(text: str) -> str:
    """The start of a document, wrapped for a tooltip."""
    lines = textwrap.wrap(text[:260], 60, max_lines=4, placeholder="…")
    return "<br>".join(escape(line, quote=False) for line in lines)


def figure(x_title: str, y_title: str, height: int = 380) -> go.Figure:
    """The margins hold usual axes, since a chart that must widen them is drawn twice."""
    layout = {
        "height": height,
        "margin": {"l": 76 if y_title else 10, "r": 10, "t": 40, "b": 72 if x_title else 10},
        "xaxis": {"title": {"text": x_title}, "automargin": True},
        "yaxis": {"title": {"text": y_title}, "automargin": True},
        "legend": {"orientation": "h", "y": 1.0, "yanchor": "bottom", "x": 0},
    }
    return go.Figure(layout=layout)


def bare(chart: go.Figure) -> go.Figure:
    """For axes whose numbers mean nothing."""
    hidden = {"showticklabels": False, "showgrid": False, "zeroline": False}
    return chart.update_layout(xaxis=hidden, yaxis=hidden, margin={"l": 45, "b": 40})


def draw(chart: go.Figure, caption: str, key: str, selectable: bool = False) -> list[Any]:
    """Draw a chart over a sentence on how to read it. Returns the chosen points' custom data."""
    config = {"displaylogo": False, "modeBarButtonsToRemove": ["sendChartToCloud"]}
    chosen = []
    if selectable:
        event = st.plotly_chart(chart, key=key, config=config, on_select="rerun")
        chosen = [point["customdata"] for point in event.selection.points if "customdata" in point]
    else:
        st.plotly_chart(chart, key=key, config=config)
    st.caption(caption)
    return chosen
