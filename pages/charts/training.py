"""The course of a training, and what the trained model makes of a text."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from engine.attentive.history import Epoch
from engine.core.arrays import Floats

from .style import colour, figure, plain

HEIGHT = 260
NEUTRAL = "#888888"  # every hue stands for a cluster
MAX_BARS = 12


def _by_epoch(y_title: str, history: Sequence[Epoch]) -> go.Figure:
    chart = figure("Epoch", y_title, HEIGHT).update_layout(showlegend=False)
    chart.update_xaxes(dtick=1 + len(history) // 12, range=[-0.5, max(2, len(history)) - 0.5])
    return chart.update_yaxes(rangemode="tozero")


def loss_chart(history: Sequence[Epoch]) -> go.Figure:
    return _by_epoch("Loss", history).add_scatter(
        y=[epoch.loss for epoch in history],
        mode="lines+markers",
        line_color=NEUTRAL,
        hovertemplate="%{y:.3f}<extra></extra>",
    )


def moved_chart(history: Sequence[Epoch]) -> go.Figure:
    chart = _by_epoch("Documents that moved", history).update_yaxes(tickformat=".1~%")
    return chart.add_bar(
        y=[epoch.moved for epoch in history],
        marker_color=NEUTRAL,
        hovertemplate="%{y:.1%}<extra></extra>",
    )


def sizes_chart(history: Sequence[Epoch], names: Sequence[str]) -> go.Figure:
    chart = _by_epoch("Distinct texts", history).update_layout(barmode="stack")
    for j, name in enumerate(names):
        chart.add_bar(
            y=[epoch.sizes[j] for epoch in history],
            name=plain(name),
            marker_color=colour(j),
            hovertemplate="%{y:,} in %{fullData.name}<extra></extra>",
        )
    return chart


def _bars(title: str, names: Sequence[str], values: Floats, colours: Sequence[str]) -> go.Figure:
    chart = figure(title, "", 105 + 26 * len(names))
    places = list(range(len(names)))
    chart.add_bar(x=values, y=places, orientation="h", marker_color=list(colours))
    labels = [plain(name, 20) for name in names]
    return chart.update_yaxes(tickvals=places, ticktext=labels, autorange="reversed")


def probability_chart(p: Floats, names: Sequence[str]) -> go.Figure:
    likeliest = np.argsort(-p, kind="stable")[:MAX_BARS].tolist()
    colours = [colour(j) for j in likeliest]
    chart = _bars("Probability", [names[j] for j in likeliest], p[likeliest], colours)
    chart.update_traces(
        texttemplate="%{x:.2f}", textangle=0, hovertemplate="%{x:.4f}<extra></extra>"
    )
    return chart.update_xaxes(range=[0, 1])
