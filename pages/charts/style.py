"""What all charts share: colours, layout, names on axes, and how they are drawn."""

import re
import textwrap
from collections import Counter
from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from engine.core.arrays import Floats, Ints
from engine.core.palette import colour

from .saving import save_buttons

__all__ = ["SHADES", "bare", "colour", "draw", "figure", "hover", "plain"]

SHADES = [[0, "rgba(0,124,200,0.04)"], [1, "rgba(0,124,200,1)"]]  # reads on light and on dark
UNDER_TEXT = [[0, "rgba(0,124,200,0.03)"], [1, "rgba(0,124,200,0.62)"]]
"""For cells with numbers in them: the text of either theme has a contrast of 4.5 on all of it."""
INK = "#22262e"  # on paper. On the page, STYLE gives a chart's words the colour of the theme's text
TOOLBAR = 28  # pixels above a chart, so that its buttons cover no cell
STYLE = """
.js-plotly-plot :is(.heatmap-label, .textpoint, .xtick, .ytick, .g-xtitle, .g-ytitle, .legend,
  .colorbar, .annotation) text {fill: currentColor !important; fill-opacity: 1 !important}
[class*=st-key-legend-] > :first-child {flex: 1 1 12rem !important}
[class*=st-key-figure-] :is([data-svg], [data-testid=stDownloadButton] button) {
  all: unset; cursor: pointer; font-size: .75rem; line-height: 1.3rem; padding: 0 .45rem;
  display: block; border: 1px solid rgba(128,128,128,.45); border-radius: .35rem;
  &:is(:hover, :focus-visible) {outline: 2px solid #3d9bd6}
  & p {font-size: .75rem; line-height: 1.3rem}
}
"""
MAX_LINES = 3


def plain(text: str, most: int = 32) -> str:
    """Return a user's text as a short label, in which Plotly finds no tags."""
    text = " ".join(text[: 4 * most].split())
    return escape(text if len(text) <= most else text[: most - 1] + "…", quote=False)


def hover(text: str) -> str:
    """Return the start of a document, wrapped for a tooltip."""
    lines = textwrap.wrap(text[:260], 60, max_lines=4, placeholder="…")
    return "<br>".join(escape(line, quote=False) for line in lines)


def figure(x_title: str, y_title: str, height: int = 380) -> go.Figure:
    """Create a chart whose margins hold usual axes: one that must widen them is drawn twice."""
    layout = {
        "height": height,
        "margin": {"l": 76 if y_title else 10, "r": 10, "t": 40, "b": 72 if x_title else 10},
        "xaxis": {"title": {"text": x_title}, "automargin": True},
        "yaxis": {"title": {"text": y_title}, "automargin": True},
        "legend": {"orientation": "h", "y": 1.0, "yanchor": "bottom", "x": 0},
    }
    return go.Figure(layout=layout)


def bare(chart: go.Figure) -> go.Figure:
    """Hide axes whose numbers mean nothing."""
    hidden = {"showticklabels": False, "showgrid": False, "zeroline": False}
    return chart.update_layout(xaxis=hidden, yaxis=hidden, margin={"l": 45, "b": 40})


def fixed(chart: go.Figure) -> go.Figure:
    """Remove the grid, and keep a drag or a double-click from moving the chart."""
    still = {"fixedrange": True, "showgrid": False, "zeroline": False}
    return chart.update_layout(xaxis=still, yaxis=still, showlegend=False, barmode="overlay")


def colour_bar(title: str, side: str) -> dict[str, Any]:
    """Return a small scale above a chart, at its left or its right."""
    return {
        "title": {"text": title, "side": "top"},
        "orientation": "h",
        "thickness": 8,
        "lenmode": "pixels",
        "len": 200,
        "x": 0 if side == "left" else 1,
        "xanchor": side,
        "y": 0.999,  # at 1, Plotly moves the titles of the axes onto their names
        "ypad": 2,
        "outlinewidth": 0,
        "tickangle": 0,
    }


def targets(chart: go.Figure, boxes: Floats, data: Sequence[Any], tips: Sequence[str]) -> None:
    """Add areas to click, each a left, right, top and bottom. Of several, the smallest wins.

    They are unseen bars, since a heatmap or a filled shape reports no click.
    """
    left, right, top, bottom = boxes.astype(np.float32).T
    chart.add_bar(
        x=(left + right) / 2,
        width=right - left,
        base=top,
        y=bottom - top,
        customdata=[list(value) for value in data],
        hovertext=tips,
        hoverinfo="text",
        hoverlabel={"bgcolor": "white", "font": {"color": INK}},
        marker={"color": "rgba(0,0,0,0)", "line_width": 0},
    )


def draw(
    chart: go.Figure,
    caption: str,
    key: str,
    selectable: bool = False,
    numbers: pd.DataFrame | None = None,
    name: str = "",
    on_click: Callable[[Any], object] | None = None,
) -> list[Any]:
    """Draw a chart over a sentence on how to read it, and buttons that save it.

    The CSV holds `numbers`, by default what is drawn. A `selectable` chart returns the custom data
    of the chosen points. `on_click` is given that of one point, and the chart keeps no selection.
    """
    config = {"displaylogo": False, "displayModeBar": "hover", "toImageButtonOptions": {"scale": 3}}
    chosen = []
    box = "figure-" + re.sub(r"\W", "-", key)
    st.html(f"<style>{STYLE}{_sizing(box, chart.layout.meta or {})}</style>")
    with st.container(key=box, gap="xsmall"):
        if on_click:
            _clickable(chart, key, config, on_click)
        elif selectable:
            event = st.plotly_chart(chart, key=key, config=config, on_select="rerun")
            chosen = _custom_data(event)
        else:
            st.plotly_chart(chart, key=key, config=config)
        below = box.replace("figure", "legend", 1)
        with st.container(horizontal=True, horizontal_alignment="right", gap="xsmall", key=below):
            st.caption(caption, width="stretch")
            with st.container(horizontal=True, width="content", gap="xsmall"):
                save_buttons(chart, key, numbers, name)
    return chosen


def _sizing(box: str, meta: dict[str, Any]) -> str:
    """Return CSS for a chart whose `layout.meta` asks to be `square`, or between `widths`."""
    frame = f".st-key-{box} [data-testid=stFullScreenFrame]:has(.stPlotlyChart)"
    if meta.get("square"):
        side = "max(790px, 100vh - 280px)"  # on a tall screen it fits under the page's heading
        rule = f"height: min(100cqw + 60px, {side}) !important; flex: none !important"
        parts = f".st-key-{box} > :first-child, {frame} .stPlotlyChart"
        outer = f"container-type: inline-size; max-width: {side}"
        return f".st-key-{box} {{{outer}}} {parts} {{{rule}}}"
    if widths := meta.get("widths"):
        rule = "min-width: {}px; max-width: {}px".format(*widths)
        return f".st-key-{box} > :first-child {{overflow: auto hidden}} {frame} {{{rule}}}"
    return ""


def _clickable(
    chart: go.Figure, key: str, config: dict[str, Any], on_click: Callable[[Any], object]
) -> None:
    """Draw a chart that each click replaces, since only a new widget has no selection."""
    state, clicks = st.session_state, f"{key} clicks"
    widget = f"{key} {state.setdefault(clicks, 0)}"

    def clicked() -> None:
        state[clicks] += 1
        for data in _custom_data(state[widget])[:1]:
            on_click(data)

    st.plotly_chart(chart, key=widget, config=config, on_select=clicked, selection_mode="points")


def _custom_data(event: Any) -> list[Any]:
    """Return the data of the selected points. A box of a treemap reports only its id."""
    values = (point.get("customdata", point.get("id")) for point in event["selection"]["points"])
    return [data for data in values if data is not None]


def tilted(names: Sequence[str]) -> dict[str, Any]:
    """Return settings for an x axis. Plotly takes the first angle at which no names touch."""
    is_wrapped = any("<br>" in name for name in names)
    return {"autotickangles": (0, -90) if is_wrapped else (0, -45, -90)}


def short_names(names: Sequence[str], most: int) -> list[str]:
    """Shorten names. Those that begin alike lose their middle, and the others their end."""
    starts = Counter(plain(name, most) for name in set(names))
    head = most // 3
    return [
        plain(f"{name[:head]}…{name[head + 1 - most :]}", most)
        if len(name) > most and starts[plain(name, most)] > 1
        else plain(name, most)
        for name in names
    ]


def wrapped(name: str, width: int, lines: int = MAX_LINES) -> str:
    parts = textwrap.wrap(name[:200], width, break_long_words=False) or [""]
    parts[lines - 1 :] = [" ".join(parts[lines - 1 :])]
    return "<br>".join(plain(part, width + 6) for part in parts if part)


def name_ticks(places: Floats, sizes: Ints, names: Sequence[str], line: float) -> dict[str, Any]:
    """Return an axis that names its parts. `line` is a line's height, in the axis's units.

    Where two names would touch, the larger part has its own.
    """
    shown: list[int] = []
    for i in np.argsort(-sizes, kind="stable")[:200]:
        if all(abs(places[i] - places[j]) >= line for j in shown):
            shown.append(i)
    shown.sort()
    gaps = np.diff(places[shown], prepend=-np.inf, append=np.inf)
    is_roomy = gaps.min() >= 1.25 * line
    room = np.minimum(gaps[:-1], gaps[1:]) / (1.25 * line)
    lines = room.clip(1, MAX_LINES if is_roomy else 1).astype(int)
    return {
        "tickvals": places[shown].tolist(),
        "ticktext": [
            wrapped(names[i], 14 if count > 2 else 18, count)
            for i, count in zip(shown, lines, strict=True)
        ],
        "tickfont": {"size": 13 if is_roomy else 11},
        "ticklabeloverflow": "allow",
    }
