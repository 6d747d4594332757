"""The co-association matrix, its null model, and the graph of communities."""

import numpy as np
import plotly.graph_objects as go

from engine.analysis.heatmap import CommunityGraph, Heatmap
from engine.core.arrays import Floats
from engine.core.clustering import Clustering
from engine.ensemble.consensus import Evidence

from .style import SHADES, bare, colour, figure, plain

MAX_MARKED = 40
MAX_NAMED = 15


def heatmap_chart(binned: Heatmap, values: Floats, clustering: Clustering) -> go.Figure:
    """H in bins. A cell's custom data is its two bins."""
    n, bins = len(binned.order), len(values)
    chart = figure("Documents, ordered by cluster", "Documents", height=400)
    chart.add_heatmap(
        z=values.round(2),
        x=binned.edges,
        y=binned.edges,
        zmin=0,
        zmax=len(binned.null) - 1,
        colorscale=SHADES,
        colorbar={"title": "Votes", "thickness": 10},
        hoverinfo="skip",
    )
    # A heatmap cannot be clicked, so each cell has a point that is never drawn.
    down, across = np.divmod(np.arange(bins * bins), bins)
    middles = (binned.edges[1:] + binned.edges[:-1]) / 2
    chart.add_scatter(
        x=middles[across],
        y=middles[down],
        mode="markers",
        marker={"color": "rgba(0,0,0,0)", "maxdisplayed": 1},
        customdata=np.column_stack([down, across]).tolist(),
        text=values.ravel().round(1).astype(str),
        hovertemplate="%{text} votes on average<extra></extra>",
    )
    ends = np.cumsum(clustering.sizes)
    for c in range(min(clustering.k, MAX_MARKED)):
        chart.add_scatter(
            x=[-0.02 * n] * 2 + [None, ends[c] - clustering.sizes[c], ends[c]],
            y=[ends[c] - clustering.sizes[c], ends[c], None] + [-0.02 * n] * 2,
            mode="lines",
            line={"color": colour(c), "width": 7},
            text=plain(clustering.names[c]),
            hoverinfo="text",
        )
    chart.update_layout(showlegend=False, margin={"l": 85, "r": 70})
    chart.update_xaxes(range=[-0.04 * n, n], showgrid=False, zeroline=False)
    return chart.update_yaxes(range=[n, -0.04 * n], showgrid=False, zeroline=False)


def null_chart(binned: Heatmap, tau: float | None) -> go.Figure:
    chart = figure("Votes for a pair", "Share of pairs", height=400)
    chart.add_bar(y=binned.observed.round(4), name="observed", marker_color=colour(0))
    chart.add_bar(y=binned.null.round(4), name="shuffled", marker_color="#999999")
    if tau is not None:
        chart.add_vline(tau, line={"color": colour(5), "dash": "dash"}, annotation_text="τ")
    return chart.update_yaxes(tickformat=".0%")


def evidence_chart(evidence: Evidence, k: int) -> go.Figure:
    """Support for each k, with a line at the one in view."""
    chart = figure("Number of clusters", "Support", height=400)
    chart.add_scatter(
        x=evidence.ks,
        y=np.round(evidence.support, 3),
        mode="lines+markers",
        marker_color=colour(0),
        hovertemplate="k = %{x}: %{y}<extra></extra>",
    )
    if evidence.ks[0] <= k <= evidence.ks[-1]:
        chart.add_vline(k, line={"color": colour(5), "dash": "dash"})
    chart.update_xaxes(type="log", tickvals=sorted({*evidence.ks[::3], evidence.best}))
    return chart.update_yaxes(rangemode="tozero")


def community_chart(graph: CommunityGraph, clustering: Clustering) -> go.Figure:
    k = len(graph.xy)
    chart = figure("Clusters that are often mixed lie close", "", height=420)
    strongest = max((share for _, _, share in graph.links), default=1)
    for a, b, share in graph.links:
        chart.add_scatter(
            x=graph.xy[[a, b], 0],
            y=graph.xy[[a, b], 1],
            mode="lines",
            line={"color": "rgba(136,136,136,.5)", "width": 0.5 + 8 * share / strongest},
            hoverinfo="skip",
        )
    sizes, names = clustering.sizes[:k], [plain(name, 24) for name in clustering.names[:k]]
    chart.add_scatter(
        x=graph.xy[:, 0],
        y=graph.xy[:, 1],
        mode="markers+text",
        marker={
            "color": [colour(c) for c in range(k)],
            "size": 8 + np.sqrt(sizes / sizes.max()) * (36 if k <= MAX_NAMED else 16),
            "opacity": 1,
        },
        text=[name if c < MAX_NAMED else "" for c, name in enumerate(names)],
        textposition="bottom center",
        hovertext=[f"{name}: {size:,} documents" for name, size in zip(names, sizes, strict=True)],
        hoverinfo="text",
    )
    chart.update_xaxes(range=[-1.6, 1.6]).update_yaxes(range=[-1.35, 1.25])
    return bare(chart).update_layout(showlegend=False)
