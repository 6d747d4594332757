"""Clusters against a column of the user's."""

import numpy as np
import plotly.graph_objects as go

from engine.analysis.columns import Means, Shares, Trend
from engine.analysis.palette import value_colours
from engine.core.clustering import Clustering

from .style import colour, figure, plain

MAX_BARS = 30
MAX_LINES = 12
ACROSS = 2
LINE = "rgba(128,128,128,.7)"


def _by_cluster(x_title: str, names: list[str]) -> go.Figure:
    """A row for each name, from the top down. Rows are numbered, since names may look alike."""
    chart = figure(x_title, "Cluster", 150 + 36 * len(names))
    ticks = {"tickvals": list(range(len(names))), "ticktext": [plain(name, 28) for name in names]}
    return chart.update_yaxes(ticks, range=[len(names) - 0.5, -0.5], showgrid=False, zeroline=False)


def shares_chart(found: Shares, clustering: Clustering, shown: list[int], column: str) -> go.Figure:
    names = ["All documents", *(clustering.names[c] for c in shown)]
    counts = np.vstack([found.counts.sum(axis=0), found.counts[shown]])
    chart = _by_cluster(f"Share of documents, by {plain(column)}", names)
    fills = value_colours(found.values, found.ordered, found.has_rest)
    for value, fill, here in zip(found.values, fills, counts.T, strict=True):
        chart.add_bar(
            x=here / counts.sum(axis=1),
            y=list(range(len(names))),
            orientation="h",
            name=plain(value, 24),
            marker_color=fill,
            hovertext=[f"{plain(value)}: {count:,}" for count in here],
            hovertemplate="%{hovertext} (%{x:.0%})<extra></extra>",
        )
    chart.update_layout(barmode="stack", showlegend=True, legend_traceorder="normal")
    return chart.update_xaxes(tickformat=".0%", range=[0, 1])


def means_chart(found: Means, clustering: Clustering, shown: list[int], column: str) -> go.Figure:
    shown = sorted((c for c in shown if found.count[c]), key=lambda c: -found.mean[c])
    chart = _by_cluster(f"Mean of {plain(column)}", [clustering.names[c] for c in shown])
    chart.add_scatter(
        x=found.mean[shown],
        y=list(range(len(shown))),
        mode="markers",
        marker={"color": [colour(c) for c in shown], "size": 14},
        error_x={"array": np.nan_to_num(found.margin[shown]), "color": LINE, "width": 0},
        customdata=found.count[shown].tolist(),
        hovertemplate="%{x:,.3~f}, from %{customdata:,} documents<extra></extra>",
    )
    if shown:
        chart.add_vline(found.overall, line={"color": LINE, "dash": "dot", "width": 1})
    return chart.update_xaxes(showgrid=True)


def trend_chart(
    found: Trend, clustering: Clustering, shown: list[int], column: str, as_share: bool
) -> go.Figure:
    """A small chart for each cluster: on one chart, their lines would hide one another."""
    across = min(ACROSS, len(shown))
    down = -(-len(shown) // across)
    y = found.counts / np.maximum(1, found.counts.sum(axis=0)) if as_share else found.counts
    chart = figure("", "", 110 + 130 * down).set_subplots(
        down,
        across,
        subplot_titles=[plain(clustering.names[c], 28) for c in shown],
        x_title=plain(column),
        y_title=f"{'Share of the documents' if as_share else 'Documents'} in a {found.period}",
        vertical_spacing=0.45 / down,
    )
    starts, amount = found.starts.astype(str).tolist(), "%{y:.0%}" if as_share else "%{y:,}"
    for i, c in enumerate(shown):
        tip = f"The {found.period} from %{{x}}: {amount}<extra></extra>"
        bars = go.Bar(x=starts, y=y[c], marker_color=colour(c), hovertemplate=tip)
        chart.add_trace(bars, i // across + 1, i % across + 1)
    chart.update_annotations(font_size=13).update_xaxes(type="date", nticks=4, tickangle=0)
    chart.update_yaxes(range=[0, y[shown].max() * 1.05], tickformat=".0%" if as_share else ",")
    return chart.update_layout(showlegend=False, margin={"l": 65, "b": 60}, bargap=0.15)
