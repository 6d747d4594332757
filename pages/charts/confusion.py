"""Classes against clusters (Figure 3)."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.analysis.scores import Confusion

from .style import INK, UNDER_TEXT, figure, fixed, plain

MAX_WITH_COUNTS = 20
NAME_LENGTH = 26
PIXELS_PER_LETTER = 6.2


def confusion_chart(
    table: Confusion, names: Sequence[str], rows: str, colour: Callable[[int], str] | None = None
) -> go.Figure:
    """`names` are those of all clusters, and `rows` says what the classes are.

    Every row and column has room for its name. If the page has not, the chart scrolls.
    """
    down = [plain(name, NAME_LENGTH) for name in table.classes]
    across = [plain(names[c], NAME_LENGTH) for c in table.clusters]
    has_counts = max(table.counts.shape) <= MAX_WITH_COUNTS
    least = 10 + 8 * len(str(table.counts.max(initial=0))) if has_counts else 14
    most = int(np.clip(420 / max(1, *table.counts.shape), least, 84))
    left, below = (50 + PIXELS_PER_LETTER * max(map(len, n), default=0) for n in (down, across))
    around = left + (20 if has_counts else 100)
    height = min(most, 60 if has_counts else 16) * len(down) + below + 10
    chart = figure("Cluster", plain(rows), max(260, int(height)))
    chart.add_heatmap(
        z=table.counts,
        zmin=0,
        colorscale=UNDER_TEXT,
        showscale=not has_counts,
        colorbar={"title": "Count", "thickness": 10, "outlinewidth": 0, "lenmode": "pixels"}
        | {"len": 220, "y": 1, "yanchor": "top"},
        text=np.where(table.counts, table.counts.astype(str), "") if has_counts else None,
        texttemplate="%{text}" if has_counts else "",
        hovertext=[[f"{row} in {column}" for column in across] for row in down],
        hovertemplate="%{z} of %{hovertext}<extra></extra>",
        textfont={"color": INK, "size": 15 if most > 45 else 12},
        xgap=1,
        ygap=1,
    )
    if colour:
        marks = (f'<span style="color:{colour(c)}">■</span>' for c in table.clusters)
        across = [f"{name} {mark}" for name, mark in zip(across, marks, strict=True)]
    every = {"ticklabeloverflow": "allow", "tickfont": {"size": 13 if most > 30 else 11}}
    angle = -50 if has_counts else -90
    chart.update_xaxes(every, tickvals=list(range(len(across))), ticktext=across, tickangle=angle)
    chart.update_yaxes(every, tickvals=list(range(len(down))), ticktext=down, autorange="reversed")
    widths = [int(around + cell * len(across)) for cell in (least, most * 1.5)]
    return fixed(chart.update_layout(margin={"t": 10}, meta={"widths": widths}))


def confusion_numbers(table: Confusion, names: Sequence[str], rows: str) -> pd.DataFrame:
    counts = pd.DataFrame(table.counts, columns=[names[c] for c in table.clusters])
    counts.insert(0, rows, table.classes, allow_duplicates=True)
    return counts
