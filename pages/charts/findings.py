"""The three kinds of chart that a section may have, in Plotly."""

import textwrap

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.core.wording import percent
from engine.findings.section import MAX_ROWS, Bars, Chart, Grid, Timeline

from .style import INK, UNDER_TEXT, figure, plain

MAX_PANELS, ACROSS = 8, 2  # small charts of a timeline that a screen shows
COLUMN_WIDTH = 80  # pixels, for the 13 characters of a line of its heading
LINE, FAINT = "rgba(128,128,128,.8)", "rgba(128,128,128,.25)"


def plot(chart: Chart, rows: list[int]) -> go.Figure:
    if isinstance(chart, Bars):
        return _bars(chart, rows)
    if isinstance(chart, Grid):
        return _grid(chart, rows)
    assert isinstance(chart, Timeline)
    return _timeline(chart, rows if len(rows) > MAX_ROWS else chart.rows(MAX_PANELS))


def chart_numbers(chart: Chart) -> pd.DataFrame:
    """Return what a chart draws, with a row for each of its labels."""
    table = pd.DataFrame(chart.values, columns=chart.columns or [chart.title])
    table.insert(0, chart.row_title, chart.labels, allow_duplicates=True)
    return table


def _frame(chart: Chart, rows: list[int], step: int) -> go.Figure:
    """Return axes with a row for each label. Rows are numbered, since labels may look alike."""
    frame = figure(plain(chart.title, 90), plain(chart.row_title, 50), 140 + step * len(rows))
    ticks = {
        "tickvals": list(range(len(rows))),
        "ticktext": [plain(chart.labels[i], 42) for i in rows],
    }
    return frame.update_yaxes(ticks, range=[len(rows) - 0.5, -0.5], showgrid=False, zeroline=False)


def _bars(chart: Bars, rows: list[int]) -> go.Figure:
    frame, edges = _frame(chart, rows, 26), chart.edges(rows)
    tips = [
        "<br>".join(
            [plain(chart.labels[i], 90), *(f"{n}: {c[i]}" for n, c in chart.figures.items())]
        )
        for i in rows
    ]
    for j, name in enumerate(chart.legend or [""]):
        frame.add_bar(
            base=edges[:, j],
            x=edges[:, j + 1] - edges[:, j],
            y=list(range(len(rows))),
            orientation="h",
            name=name,
            marker_color=chart.legend.get(name) or [chart.colours[i] for i in rows],
            hovertext=tips,
            hoverinfo="text",
        )
    frame.update_yaxes(ticktext=[plain(chart.labels[i], 42) + _marks(chart, i) for i in rows])
    if not chart.is_share:
        frame.add_vline(chart.origin, line={"color": LINE, "width": 1})
    frame.update_xaxes(range=chart.axis(rows), tickformat=".1~%" * chart.is_share, showgrid=True)
    return frame.update_layout(barmode="overlay", showlegend=bool(chart.legend))


def _marks(chart: Bars, row: int) -> str:
    """Return the figures of a row that are marked as beyond chance."""
    cells = ((name, column[row]) for name, column in chart.figures.items())
    return "".join(f" · {name.lower()} {cell}" for name, cell in cells if cell[0] in "▲▼")


def _grid(chart: Grid, rows: list[int]) -> go.Figure:
    frame, small = _frame(chart, rows, 30), chart.is_small[rows]
    text = np.array([[chart.text(i, j) for j in range(len(chart.columns))] for i in rows])
    for here, scale, pen in ((~small, UNDER_TEXT, INK), (small, [[0, FAINT], [1, FAINT]], "#888")):
        frame.add_heatmap(
            z=np.where(here, chart.values[rows], np.nan),
            text=np.where(here, text, ""),
            texttemplate="%{text}",
            textfont={"color": pen},
            colorscale=scale,
            zmin=0,
            zmax=chart.top(rows),
            xgap=2,
            ygap=2,
            showscale=False,
            hoverinfo="none",
        )
    lines = (textwrap.wrap(name, 13, max_lines=4, placeholder="…") for name in chart.columns)
    names = ["<br>".join(map(plain, name)) for name in lines]
    frame.update_xaxes(tickvals=list(range(len(names))), ticktext=names, side="top", showgrid=False)
    widths = 260 + COLUMN_WIDTH * len(names), 1600  # in a narrow window it scrolls
    return frame.update_layout(margin={"t": 110, "b": 10}, meta={"widths": widths})


def _timeline(chart: Timeline, rows: list[int]) -> go.Figure:
    """Draw a small chart for each row: on one chart, their lines would hide one another."""
    across, marks = min(ACROSS, len(rows)), chart.figures["Since"]
    down = -(-len(rows) // across)
    frame = figure("", "", 110 + 160 * down).set_subplots(
        down,
        across,
        subplot_titles=[f"{plain(chart.labels[i], 28)} · now {marks[i]}" for i in rows],
        x_title=chart.title,
        y_title="Share of the period",
        vertical_spacing=0.42 / down,
    )
    for place, i in enumerate(rows):
        cell = {"row": place // across + 1, "col": place % across + 1}
        colours = np.where(chart.is_small, FAINT, chart.colours[i]).tolist()
        tips = [f"{p}: {percent(v)}" for p, v in zip(chart.columns, chart.values[i], strict=True)]
        bars = {"marker_color": colours, "hovertext": tips, "hoverinfo": "text"}
        frame.add_bar(x=chart.columns, y=chart.values[i], **bars, **cell)
        line = {"mode": "lines", "line": {"color": LINE, "shape": "hvh"}, "hoverinfo": "skip"}
        frame.add_scatter(x=chart.columns, y=chart.steps[i], **line, **cell)
        frame.update_yaxes(range=[0, 1.03 * chart.top(i)], tickformat=".1~%", **cell)
    frame.update_annotations(font_size=13).update_xaxes(type="category", nticks=4, tickangle=0)
    return frame.update_layout(showlegend=False, margin={"l": 65, "b": 60}, bargap=0.15)
