"""Documents as points."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from engine.arrays import Ints
from engine.results.maps import Map

from .style import colour, figure, hover, plain

MOST_AS_SHAPES = 5000  # more points than this are drawn by WebGL
MOST_IN_LEGEND = 14


def map_chart(
    points: Map, texts: Sequence[str], groups: Ints, names: Sequence[str], height: int = 420
) -> go.Figure:
    """A colour for each group. A point's custom data is its document."""
    chart = figure("UMAP 1", "UMAP 2", height)
    scatter = go.Scatter if len(points.documents) <= MOST_AS_SHAPES else go.Scattergl
    shown = groups[points.documents]
    for group in np.unique(shown):
        here = shown == group
        chart.add_trace(
            scatter(
                x=points.xy[here, 0],
                y=points.xy[here, 1],
                mode="markers",
                name=plain(names[group]),
                marker={"color": colour(group), "size": 7 if len(shown) < 1000 else 4},
                customdata=points.documents[here].tolist(),
                text=[hover(texts[i]) for i in points.documents[here]],
                hovertemplate="%{text}",
            )
        )
    chart.update_layout(showlegend=len(names) <= MOST_IN_LEGEND, legend_font_size=11)
    bare = {"showticklabels": False, "showgrid": False, "zeroline": False}
    return chart.update_xaxes(bare).update_yaxes(bare)
