"""The null model of the votes, the support for each k, and the graph of communities."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.core.clustering import Clustering
from engine.stages import Evidence
from engine.views.heatmap import CommunityGraph, Heatmap

from .style import bare, colour, figure, plain, wrapped

MAX_NAMED, MAX_PAIRS = 15, 10
NEARLY_ALL = 0.9


def null_chart(binned: Heatmap, tau: float | None) -> go.Figure:
    chart = figure("Votes for a pair", "Share of pairs", height=400)
    chart.add_bar(y=binned.observed, name="observed", marker_color=colour(0))
    chart.add_bar(y=binned.null, name="shuffled", marker_color="#999999")
    if tau is not None:
        chart.add_vline(tau, line={"color": colour(5), "dash": "dash"}, annotation_text="τ")
    if binned.observed[0] > NEARLY_ALL:  # the other bars would be too low to see
        chart.update_yaxes(type="log", range=[-5, 0], dtick=1, title="Share of pairs (log scale)")
    return chart.update_yaxes(tickformat=".3~%")


def evidence_chart(evidence: Evidence, k: int) -> go.Figure:
    """Draw the support for each k, with a line at the one in view."""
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
        chart.add_annotation(x=np.log10(k), y=1.06, yref="paper", text=f"k = {k}", showarrow=False)
    chart.update_xaxes(type="log", tickvals=[2, 3, 5, 10, 20, 30, 50, 100, 200, 500])
    return chart.update_yaxes(rangemode="tozero")


def community_chart(
    graph: CommunityGraph, clustering: Clustering, fill: Callable[[int], str]
) -> go.Figure:
    k = len(graph.xy)
    chart = figure("Clusters that are often mixed lie close", "", height=400)
    strongest = max((share for _, _, share in graph.links), default=1)
    for a, b, share in graph.links:
        chart.add_scatter(
            x=graph.xy[[a, b], 0],
            y=graph.xy[[a, b], 1],
            mode="lines",
            line={"color": "rgba(136,136,136,.5)", "width": 0.5 + 8 * share / strongest},
            hoverinfo="skip",
        )
    sizes, names = clustering.sizes[:k], [plain(name, 70) for name in clustering.names[:k]]
    chart.add_scatter(
        x=graph.xy[:, 0],
        y=graph.xy[:, 1],
        mode="markers+text",
        marker={
            "color": [fill(c) for c in range(k)],
            "size": 8 + np.sqrt(sizes / sizes.max()) * 36,
            "opacity": 1,
        },
        text=[wrapped(name, 16, 2) for name in clustering.names[:k]],
        textposition="bottom center",
        hovertext=[f"{name} ({size:,})" for name, size in zip(names, sizes, strict=True)],
        hoverinfo="text",
    )
    chart.update_xaxes(range=[-1.6, 1.6]).update_yaxes(range=[-1.5, 1.25])
    return bare(chart).update_layout(showlegend=False)


def mixed_pairs_chart(graph: CommunityGraph, clustering: Clustering) -> go.Figure:
    """Draw the most mixed pairs as bars, for more clusters than a graph can name."""
    links = sorted(graph.links, key=lambda link: -link[2])[:MAX_PAIRS]
    chart, places = figure("Share of the votes", "", height=400), list(range(len(links)))
    pairs = ["<br>".join(plain(clustering.names[c], 34) for c in link[:2]) for link in links]
    shares = [share for _, _, share in links]
    chart.add_bar(x=shares, y=places, orientation="h", marker_color=colour(0))
    chart.update_yaxes(tickvals=places, ticktext=pairs, tickfont_size=11, autorange="reversed")
    return chart.update_xaxes(tickformat=".0%")


def community_numbers(graph: CommunityGraph, clustering: Clustering) -> pd.DataFrame:
    links = [(clustering.names[a], clustering.names[b], share) for a, b, share in graph.links]
    return pd.DataFrame(links, columns=["cluster", "other cluster", "share of votes"]).round(4)
