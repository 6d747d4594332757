"""Scores by layer, and agreement between partitions."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.core.arrays import Floats, Ints
from engine.teaching.curves import FORMS
from engine.teaching.verdict import best_layer
from engine.views.maps import Map

from .axes import tilted
from .style import INK, TOOLBAR, UNDER_TEXT, bare, colour, figure, fixed, plain

FORM_COLOURS = {"raw": colour(1), "whitened": colour(0), "refined": colour(2)}
FORM_SYMBOLS = {"raw": "square", "whitened": "circle", "refined": "diamond"}
MAX_IN_LEGEND, MAX_WRITTEN = 14, 16
MIN_SPAN = 0.25  # of the axis of scores, so that noise does not look like a difference
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")


def curves_chart(
    curves: dict[str, pd.DataFrame], consensus: dict[str, float], metric: str, against: str
) -> go.Figure:
    """For each model, a curve and its spread for each form, and the consensus as a level line."""
    chart = figure("Layer", f"{metric} with the {against}", height=460)
    for i, (model, table) in enumerate(curves.items()):
        prefix = f"{plain(model, 20)}, " if len(curves) > 1 else ""
        dash = DASHES[i % len(DASHES)]
        for form in (form for form in FORMS if form in table.index):
            rows = table[metric].loc[form]
            layers = list(rows.index)
            chart.add_scatter(
                x=layers + layers[::-1],
                y=[*rows["max"], *rows["min"][::-1]],
                mode="none",
                fill="toself",
                fillcolor=FORM_COLOURS[form],
                opacity=0.18,
                hoverinfo="skip",
                showlegend=False,
                legendgroup=prefix + form,
            )
            chart.add_scatter(
                x=layers,
                y=rows["mean"].round(3),
                name=prefix + form,
                legendgroup=prefix + form,
                line={"color": FORM_COLOURS[form], "dash": dash, "width": 3},
                marker={"symbol": FORM_SYMBOLS[form], "size": 9},
                mode="lines+markers",
            )
        if model in consensus:
            chart.add_scatter(
                x=[0.75, layers[-1] + 0.25],
                y=[round(consensus[model], 3)] * 2,
                name=prefix + "consensus",
                mode="lines",
                line={"color": "#888888", "dash": dash, "width": 4},
            )
        _ring_the_best(chart, table, metric)
    last = max(table.index.get_level_values("layer").max() for table in curves.values())
    scores = [*consensus.values(), *(v for t in curves.values() for v in t[metric].values.flat)]
    high = max(scores) + 0.04
    low = min(min(scores) - 0.02, high - MIN_SPAN)
    chart.update_yaxes(range=[low, high + 0.05 * (high - low)])
    axis = {"tickfont_size": 14, "title_font_size": 15}
    chart.update_xaxes(dtick=1, tickangle=0, range=[0.7, last + 0.3], **axis).update_yaxes(**axis)
    return chart.update_layout(legend_font_size=14)


def _ring_the_best(chart: go.Figure, table: pd.DataFrame, metric: str) -> None:
    form, layer, best = best_layer(table, metric)
    if best > table[metric, "mean"].min():
        chart.add_scatter(
            x=[layer],
            y=[round(best, 3)],
            mode="markers+text",
            marker={"symbol": "circle-open", "size": 22, "color": FORM_COLOURS[form]}
            | {"line": {"width": 2}},
            text=[f"{best:.2f}"],
            textposition="top center",
            textfont={"size": 14},
            cliponaxis=False,
            hoverinfo="skip",
            showlegend=False,
        )


def curve_numbers(
    curves: dict[str, pd.DataFrame], consensus: dict[str, float], metric: str
) -> pd.DataFrame:
    """A row for each point of `curves_chart`, with its spread over seeds."""
    table = pd.concat({model: rows[metric] for model, rows in curves.items()}, names=["model"])
    table = table.add_prefix(f"{metric} ").reset_index()
    if consensus:
        table[f"{metric} of the consensus"] = table["model"].map(consensus)
    return table.round(4)


def agreement_chart(matrix: Floats, names: list[str], axis: str) -> go.Figure:
    """Shaded from the lowest value up, since all of them may be near 1."""
    is_wordy = max(map(len, names)) > 3
    chart = figure(axis, axis, height=26 * len(names) + 240 if is_wordy else 500)
    chart.add_heatmap(
        z=matrix.round(2),
        x=names,
        y=names,
        zmin=min(0.9, np.floor(matrix.min() * 20) / 20),
        zmax=1,
        colorscale=UNDER_TEXT,
        colorbar={"title": "NMI", "thickness": 10, "outlinewidth": 0},
        texttemplate="%{text}" if len(names) <= MAX_WRITTEN else "",
        text=[[f"{value:.2f}".removeprefix("0") for value in row] for row in matrix],
        textfont={"color": INK},
        hovertemplate="%{y} and %{x}: %{z}<extra></extra>",
    )
    every = {"type": "category", "dtick": 1}
    chart.update_xaxes(every | tilted(names)).update_yaxes(every, autorange="reversed")
    widths = [26 * len(names) + 280, 1000] if is_wordy else None
    return fixed(chart.update_layout(margin={"r": 70, "t": TOOLBAR}, meta={"widths": widths}))


def agreement_numbers(matrix: Floats, names: list[str], axis: str) -> pd.DataFrame:
    return pd.DataFrame(matrix.round(4), pd.Index(names, name=axis.lower()), names).reset_index()


def layer_map_chart(
    points: Map, tips: np.ndarray, groups: Ints, names: Sequence[str], fill: Callable[[int], str]
) -> go.Figure:
    """What one layer sees, with a colour for each group."""
    chart, shown = figure("UMAP 1", "UMAP 2", 420), groups[points.documents]
    for group in np.unique(shown):
        here = shown == group
        chart.add_scatter(
            x=points.xy[here, 0],
            y=points.xy[here, 1],
            mode="markers",
            name=plain(names[group]),
            marker={"color": fill(group), "size": 7 if len(shown) < 1000 else 4},
            text=tips[here],
            hovertemplate="%{text}",
        )
    chart.update_layout(showlegend=len(names) <= MAX_IN_LEGEND, legend_font_size=11, margin_t=60)
    return bare(chart)


def layer_map_numbers(points: Map, rows: Ints, groups: Ints, names: Sequence[str]) -> pd.DataFrame:
    shown = points.documents
    about = pd.DataFrame({"row": rows[shown] + 1, "group": [names[g] for g in groups[shown]]})
    return about.join(pd.DataFrame(points.xy, columns=["UMAP 1", "UMAP 2"]))
