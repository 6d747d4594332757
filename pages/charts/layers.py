"""Scores by layer, and agreement between partitions."""

import pandas as pd
import plotly.graph_objects as go

from engine.core.arrays import Floats

from .style import SHADES, colour, figure, ink, plain

FORM_COLOURS = {"raw": colour(1), "whitened": colour(0), "refined": colour(2)}
FORM_SYMBOLS = {"raw": "square", "whitened": "circle", "refined": "diamond"}
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")


def curves_chart(
    curves: dict[str, pd.DataFrame], consensus: dict[str, float], metric: str
) -> go.Figure:
    """For each model, a curve and its spread for each form, and the consensus as a level line."""
    chart = figure("Layer", metric, height=400)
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
                line={"color": FORM_COLOURS[form], "dash": dash},
                marker={"symbol": FORM_SYMBOLS[form], "size": 8},
                mode="lines+markers",
            )
        if model in consensus:
            chart.add_scatter(
                x=[1, layers[-1]],
                y=[round(consensus[model], 3)] * 2,
                name=prefix + "consensus",
                mode="lines",
                line={"color": "#888888", "dash": dash, "width": 3},
            )
    return chart.update_xaxes(dtick=1)


def agreement_chart(matrix: Floats, names: list[str], axis: str) -> go.Figure:
    chart = figure(axis, axis, height=max(420, 26 * len(names)))
    chart.add_heatmap(
        z=matrix.round(2),
        x=names,
        y=names,
        zmin=0,
        zmax=1,
        colorscale=SHADES,
        colorbar={"title": "NMI", "thickness": 12},
        texttemplate="%{z:.2f}" if len(names) <= 12 else "",
        textfont={"color": ink()},
        hovertemplate="%{y} and %{x}: %{z}<extra></extra>",
    )
    chart.update_layout(margin_r=70).update_xaxes(type="category", showgrid=False)
    return chart.update_yaxes(type="category", autorange="reversed", showgrid=False)
