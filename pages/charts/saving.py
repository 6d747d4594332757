"""Export a chart: its picture as SVG, and its numbers as CSV."""

from html import unescape
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from engine.core.html import snippet
from engine.export.downloads import download_name
from engine.export.tables import csv_bytes
from pages.shared.session import project

SVG_BUTTON = '<button data-svg="{{ name }}" title="Save the chart as SVG">↓ SVG</button>'
# The browser has drawn the chart, so it writes the SVG: for white paper, whatever the theme.
SAVE_SVG = """<script>
window.saveChart ??= button => {
  const chart = button.closest("[class*=st-key-figure-]").querySelector(".js-plotly-plot");
  const {data, layout} = JSON.parse(JSON.stringify({data: chart.data, layout: chart.layout}));
  const axis = {gridcolor: "#e6e8ec", zerolinecolor: "#c8ccd2", title: {standoff: 12}};
  layout.template = {layout: {
    font: {family: "Helvetica, Arial, sans-serif", color: "#22262e"},
    paper_bgcolor: "white", plot_bgcolor: "white", xaxis: axis, yaxis: axis,
  }};
  const {width, height} = layout, filename = button.dataset.svg;
  window.Plotly.downloadImage({data, layout}, {format: "svg", width, height, filename});
};
document.onclick = event => event.target.dataset?.svg && window.saveChart(event.target);
</script>"""


def save_buttons(chart: go.Figure, key: str, numbers: pd.DataFrame | None, name: str) -> None:
    """Draw the buttons. Without a `name`, the files are named after the corpus in use."""
    table = drawn_numbers(chart) if numbers is None else numbers
    contents = pd.util.hash_pandas_object(table).to_numpy()
    name = name or download_name(project().setup.corpus, key, "", contents)
    button = snippet(SVG_BUTTON, name=name)
    st.html(str(button) + SAVE_SVG, width="content", unsafe_allow_javascript=True)
    st.download_button(
        "↓ CSV",
        lambda: csv_bytes(table),
        f"{name}.csv",
        "text/csv",
        key=f"csv {key}",
        on_click="ignore",
        type="tertiary",
    )


def drawn_numbers(chart: go.Figure) -> pd.DataFrame:
    """Return a row for each point, bar or cell. A trace with no tooltip is decoration."""
    x_title, y_title = _title(chart.layout.xaxis, "x"), _title(chart.layout.yaxis, "y")
    y_title += " (y)" if y_title == x_title else ""
    parts = []
    for trace in chart.data:
        if trace.hoverinfo == "skip":
            continue
        if trace.type == "heatmap":
            down, across = np.indices(np.shape(trace.z)).reshape(2, -1)
            x, y = _places(trace.x, across), _places(trace.y, down)
            rest: dict[str, object] = {
                "value": np.ravel(trace.z if trace.text is None else trace.text)
            }
        else:
            counted = np.arange(len(trace.y if trace.x is None else trace.x))
            x = _places(trace.x, counted + (trace.x0 or 0))
            y, rest = _places(trace.y, counted), {"series": unescape(trace.name or "")}
        named = {x_title: _named(x, chart.layout.xaxis), y_title: _named(y, chart.layout.yaxis)}
        parts.append(pd.DataFrame(rest | named if "series" in rest else named | rest))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=[x_title])


def _title(axis: Any, default: str) -> str:
    return unescape(axis.title.text or default)


def _places(given: Any, counted: np.ndarray) -> np.ndarray:
    return counted if given is None else np.asarray(given)[counted]


def _named(places: np.ndarray, axis: Any) -> Any:
    """Return the places as the axis names them."""
    if axis.ticktext is not None and axis.tickvals is not None:
        names = dict(zip(axis.tickvals, axis.ticktext, strict=True))
        if names.keys() >= set(places):
            places = np.array([names[place] for place in places])
    return [unescape(str(place)) for place in places] if places.dtype.kind in "UO" else places
