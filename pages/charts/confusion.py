"""Classes against clusters (Figure 3)."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.core.metrics import Confusion

from .style import (
    INK,
    SHADES,
    TOOLBAR,
    UNDER_TEXT,
    colour_bar,
    figure,
    fixed,
    plain,
    short_names,
    targets,
    tilted,
    wrapped,
)

MAX_WITH_COUNTS, MAX_WRAPPED = 20, 8
NAME_LENGTH = 28
PIXELS_PER_LETTER = 5.6


def confusion_chart(
    table: Confusion, names: Sequence[str], rows: str, colour: Callable[[int], str] | None = None
) -> go.Figure:
    """Draw the matrix. `names` are those of all clusters; `rows` says what the classes are.

    Every row and column has room for its name. If the page has not, the chart scrolls.
    """
    counts, columns = table.counts, [names[c] for c in table.clusters]
    down, across = short_names(table.classes, NAME_LENGTH), short_names(columns, NAME_LENGTH)
    has_counts, is_wrapped = max(counts.shape) <= MAX_WITH_COUNTS, len(columns) <= MAX_WRAPPED
    least = 10 + 8 * len(str(counts.max(initial=0))) if has_counts else 11
    most = int(np.clip(460 / max(1, *counts.shape), max(least, 18), 84))
    left, below = (60 + PIXELS_PER_LETTER * max(map(len, n), default=0) for n in (down, across))
    top = TOOLBAR if has_counts else 56
    height = top + min(most, 60 if has_counts else 14) * len(down) + below
    chart = figure("Cluster", plain(rows), max(260, int(height)))
    chart.add_heatmap(
        hovertext=[[f"{row} in {column}" for column in across] for row in down],
        xgap=1,
        ygap=1,
        **(_written(counts, 15 if most > 45 else 12) if has_counts else _scaled(counts)),
    )
    if is_wrapped and len(set(lines := [wrapped(name, 13) for name in columns])) == len(
        set(columns)
    ):
        across, least = lines, max(least, 48 if any("<br>" in name for name in lines) else 0)
    if colour:
        marks = (f'<span style="color:{colour(c)}">●</span>' for c in table.clusters)
        across = [f"{name} {mark}" for name, mark in zip(across, marks, strict=True)]
    size = 13 if most > 30 else 12 if has_counts else 10
    every = {"ticklabeloverflow": "allow", "tickfont": {"size": size}}
    chart.update_xaxes(every, tickvals=list(range(len(across))), ticktext=across)
    chart.update_xaxes(tilted(across), range=[-0.5, len(across) - 0.5])
    chart.update_xaxes(tickangle=None if len(across) <= MAX_WITH_COUNTS else -90)
    chart.update_yaxes(every, tickvals=list(range(len(down))), ticktext=down)
    chart.update_yaxes(range=[len(down) - 0.5, -0.5])
    widths = [int(left + 10 + cell * len(across)) for cell in (least, max(least, most * 1.5))]
    widths = [max(width, 0 if has_counts else 480) for width in widths]
    return fixed(chart.update_layout(margin={"t": top}, meta={"widths": widths}))


def _written(counts: np.ndarray, size: int) -> dict[str, object]:
    return {
        "z": counts,
        "zmin": 0,
        "colorscale": UNDER_TEXT,
        "showscale": False,
        "text": np.where(counts, counts.astype(str), ""),
        "texttemplate": "%{text}",
        "textfont": {"color": INK, "size": size},
        "hovertemplate": "%{z} of %{hovertext}<extra></extra>",
    }


def _scaled(counts: np.ndarray) -> dict[str, object]:
    """Shade by the square root, so that a few strays show beside a full cell."""
    marks = np.unique((np.linspace(0, 1, 5) ** 2 * counts.max()).round().astype(int))
    scale = {"tickvals": np.sqrt(marks), "ticktext": [f"{mark:,}" for mark in marks]}
    return {
        "z": np.sqrt(counts).astype(np.float32),
        "zmin": 0,
        "text": counts,
        "colorscale": SHADES,
        "colorbar": colour_bar("Count", "left") | scale,
        "hovertemplate": "%{text} of %{hovertext}<extra></extra>",
    }


def offer_cells(
    chart: go.Figure, table: Confusion, names: Sequence[str], chosen: tuple[int, ...] | None
) -> go.Figure:
    """Let each cell that is not empty be clicked. Its custom data is its row and its column."""
    cells = np.argwhere(table.counts)
    tips = [
        f"{table.counts[i, j]:,} of {plain(table.classes[i], 60)}<br>"
        f"in {plain(names[table.clusters[j]], 60)}"
        for i, j in cells
    ]
    targets(chart, cells[:, [1, 1, 0, 0]] + [-0.5, 0.5, -0.5, 0.5], cells.tolist(), tips)
    if chosen:
        y, x = chosen
        frame = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
        chart.add_shape(type="rect", line={"color": "#D55E00", "width": 3}, **frame)
    return chart


def confusion_numbers(table: Confusion, names: Sequence[str], rows: str) -> pd.DataFrame:
    counts = pd.DataFrame(table.counts, columns=[names[c] for c in table.clusters])
    counts.insert(0, rows, table.classes, allow_duplicates=True)
    return counts
