"""Lengths and class sizes."""

import numpy as np
import plotly.graph_objects as go

from engine.arrays import Ints

from .style import colour, figure, plain

MOST_CLASSES = 20


def lengths_chart(lengths: Ints) -> go.Figure:
    top = max(np.percentile(lengths, 99), lengths.min() + 1)
    counts, edges = np.histogram(np.minimum(lengths, top), bins=30)
    chart = figure("Length in characters", "Documents", height=240)
    return chart.add_bar(x=(edges[1:] + edges[:-1]) / 2, y=counts, marker_color=colour(0), name="")


def class_sizes_chart(sizes: dict[str, int]) -> go.Figure:
    names, counts = list(sizes)[:MOST_CLASSES], list(sizes.values())[:MOST_CLASSES]
    chart = figure("Class", "Documents", height=240)
    chart.add_bar(y=counts, marker_color="#888888", name="")
    return chart.update_xaxes(
        tickvals=list(range(len(names))), ticktext=[plain(name, 16) for name in names]
    )
