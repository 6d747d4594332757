"""Scores by layer, and agreement between partitions."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.analysis.maps import Map
from engine.core.arrays import Floats, Ints
from engine.teaching.verdict import best_layer

from .style import INK, UNDER_TEXT, bare, colour, figure, plain

FORM_COLOURS = {"raw": colour(1), "whitened": colour(0), "refined": colour(2)}
FORM_SYMBOLS = {"raw": "square", "whitened": "circle", "refined": "diamond"}
MAX_IN_LEGEND = 14
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")


def curves_chart(
    curves: dict[str, pd.DataFrame], consensus: dict[str, float], metric: str, against: str
) -> go.Figure:
    """For each model, a curve and its spread for each form, and the consensus as a level line."""
    chart = figure("Layer", f"{metric} with the {against}", height=460)
    for i, (model, table) in enumerate(curves.items()):
        prefix = f"{plain(model, 20)}, " if len(curves) > 1 else ""
        dash = DASHES[i % len(DASHES)]
        for form, rows in table[metric].groupby("form"):
            layers = list(rows.index.get_level_values("layer"))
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
    return chart.update_xaxes(dtick=1, tickangle=0, range=[0.7, last + 0.3])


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
    chart = figure(axis, axis, height=max(500, 26 * len(names)))
    chart.add_heatmap(
        z=matrix.round(2),
        x=names,
        y=names,
        zmin=0,
        zmax=1,
        colorscale=UNDER_TEXT,
        colorbar={"title": "NMI", "thickness": 10, "outlinewidth": 0},
        texttemplate="%{z:.2f}" if len(names) <= 12 else "",
        textfont={"color": INK},
        hovertemplate="%{y} and %{x}: %{z}<extra></extra>",
    )
    chart.update_layout(margin_r=70).update_xaxes(type="category", showgrid=False)
    return chart.update_yaxes(type="category", autorange="reversed", showgrid=False)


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
