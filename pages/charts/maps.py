"""Documents as points."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from engine.core.palette import GREY, RAMP, value_colours
from engine.project.result import Result
from engine.views.columns import MAX_VALUES, category_codes
from engine.views.maps import Map

from .style import bare, figure, hover, plain

MAX_AS_SHAPES = 1000  # more points than this are drawn by WebGL, as in Plotly Express
MAX_WITH_LONG_TIPS = 5000
MAX_IN_LEGEND = 14
MAX_NAMES = 40
CLUSTER, CONFIDENCE = "Cluster", "Confidence"


def hovers(texts: Sequence[str], points: Map) -> np.ndarray:
    """A tooltip for each point. On a crowded map it is one line, which keeps the chart light."""
    tip = hover if len(points.documents) <= MAX_WITH_LONG_TIPS else lambda text: plain(text, 80)
    return np.array([tip(texts[i]) for i in points.documents], dtype=object)


def explore_chart(
    result: Result, points: Map, tips: np.ndarray, by: str, column: str | None, names: bool
) -> go.Figure:
    """Coloured by the column if one is given, and else by cluster or by confidence."""
    clustering, count = result.clustering, len(points.documents)
    chart, labels = figure("UMAP 1", "UMAP 2", 500), result.labels[points.documents]
    scatter = go.Scatter if count <= MAX_AS_SHAPES else go.Scattergl
    size = 9 if count < 500 else 6 if count < 2000 else 4 if count < 15_000 else 2.5

    def add(here: np.ndarray, name: str | None = None, **marker: Any) -> None:
        trace = scatter(
            x=points.xy[here, 0],
            y=points.xy[here, 1],
            mode="markers",
            name=plain(name or "", 24),
            showlegend=name is not None,
            marker={"size": size, "opacity": 0.8, **marker},
            customdata=points.documents[here].tolist(),
            text=tips[here],
            hovertemplate="%{text}<extra></extra>",
        )
        chart.add_trace(trace)

    if by == CLUSTER:
        fills = np.array([result.colour(c) for c in (*range(clustering.k), -1)])[labels]
        for fill in np.unique(fills):
            add(fills == fill, color=str(fill))
    elif scale := _scale(result, column):
        values, bar = scale[0][points.documents], scale[1] | {"thickness": 12}
        add(np.isnan(values), color=GREY)
        add(~np.isnan(values), color=values[~np.isnan(values)], colorscale=RAMP, colorbar=bar)
    elif column is not None:
        codes, groups, ordered = category_codes(result.unit_corpus, column)
        for i, fill in enumerate(value_colours(groups, ordered, bool((codes < 0).any()))):
            add(codes[points.documents] % len(groups) == i, groups[i], color=fill)
    places = points.label_places(result.labels, clustering.in_use[: MAX_NAMES * names])
    look = {"showarrow": False, "bgcolor": "rgba(255,255,255,.85)", "borderpad": 2}
    look |= {"font": {"color": "#22262e", "size": 12}}
    written = [
        {"x": x, "y": y, "text": plain(result.names[c], 30), "bordercolor": result.colour(c)} | look
        for c, (x, y) in places.items()
    ]
    chart.update_layout(annotations=written, dragmode="lasso", legend_itemsizing="constant")
    return bare(chart)


def _scale(result: Result, column: str | None) -> tuple[np.ndarray, dict[str, Any]] | None:
    """A number for each document and the colour bar, unless the column is of categories."""
    bar: dict[str, Any] = {"title": {"text": plain(column or CONFIDENCE, 16)}}
    if column is None:
        return np.where(result.labels < 0, np.nan, result.confidence), bar
    corpus = result.unit_corpus
    typed = corpus.schema[column]
    if len(set(corpus.column(column))) <= MAX_VALUES:
        return None
    if typed.scale:
        return typed.scale.values[corpus.rows], bar
    if typed.role != "date" or typed.dates is None:
        return None
    when = typed.dates[corpus.rows]
    seconds = np.where(np.isnat(when), np.nan, when.astype(np.int64))
    ticks = np.linspace(np.nanmin(seconds), np.nanmax(seconds), 4).astype(np.int64)
    days = ticks.astype("datetime64[s]").astype("datetime64[D]").astype(str)
    return seconds, bar | {"tickvals": ticks.tolist(), "ticktext": days.tolist()}
