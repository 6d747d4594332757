"""Scores by layer and by method, agreement between partitions, and the flow between them."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.core.arrays import Floats, Ints
from engine.core.wording import counted
from engine.teaching.curves import FORMS, best_layer
from engine.teaching.flow import GAPS, Band, Flow
from engine.views.maps import Map

from .style import (
    INK,
    TOOLBAR,
    UNDER_TEXT,
    bare,
    colour,
    figure,
    fixed,
    name_ticks,
    plain,
    targets,
    tilted,
)

FORM_COLOURS = {"raw": colour(1), "whitened": colour(0), "refined": colour(2)}
FORM_SYMBOLS = {"raw": "square", "whitened": "circle", "refined": "diamond"}
MAX_IN_LEGEND, MAX_WRITTEN = 14, 16
MIN_SPAN = 0.25  # of the axis of scores, so that noise does not look like a difference
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
NODE = 0.07  # half the width of a group, where columns are 1 apart
SLICES = 8  # a band is clicked by as many upright strips
MAX_OUTLINED = 12
ALONG = np.linspace(0, 1, 2 * SLICES + 1)
EASED = ALONG**2 * (3 - 2 * ALONG)
HEIGHTS, LINE, MARGINS = (520, 1100), 12, TOOLBAR + 56  # pixels


def curves_chart(
    curves: dict[str, pd.DataFrame], consensus: dict[str, float], metric: str, against: str
) -> go.Figure:
    """Draw each model's curves with their spread, and its consensus as a level line."""
    chart = figure("Layer", f"{metric} with the {against}", height=460)
    for i, (model, table) in enumerate(curves.items()):
        prefix = f"{plain(model, 20)}, " if len(curves) > 1 else ""
        dash = DASHES[i % len(DASHES)]
        for form in (form for form in FORMS if form in table.index):
            rows = table[metric].loc[form]
            layers = list(rows.index)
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
                line={"color": FORM_COLOURS[form], "dash": dash, "width": 3},
                marker={"symbol": FORM_SYMBOLS[form], "size": 9},
                mode="lines+markers",
            )
        if model in consensus:
            chart.add_scatter(
                x=[0.75, layers[-1] + 0.25],
                y=[round(consensus[model], 3)] * 2,
                name=prefix + "consensus",
                mode="lines",
                line={"color": "#888888", "dash": dash, "width": 4},
            )
        _ring_the_best(chart, table, metric)
    last = max(table.index.get_level_values("layer").max() for table in curves.values())
    scores = [*consensus.values(), *(v for t in curves.values() for v in t[metric].values.flat)]
    high = max(scores) + 0.04
    low = min(min(scores) - 0.02, high - MIN_SPAN)
    chart.update_yaxes(range=[low, high + 0.05 * (high - low)])
    axis = {"tickfont_size": 14, "title_font_size": 15}
    chart.update_xaxes(dtick=1, tickangle=0, range=[0.7, last + 0.3], **axis).update_yaxes(**axis)
    return chart.update_layout(legend_font_size=14)


def _ring_the_best(chart: go.Figure, table: pd.DataFrame, metric: str) -> None:
    form, layer, best = best_layer(table, metric)
    if best > table[metric, "mean"].min():
        chart.add_scatter(
            x=[layer],
            y=[round(best, 3)],
            mode="markers+text",
            marker={"symbol": "circle-open", "size": 22, "color": FORM_COLOURS[form]}
            | {"line": {"width": 2}},
            text=[f"{best:.2f}"],
            textposition="top center",
            textfont={"size": 14},
            cliponaxis=False,
            hoverinfo="skip",
            showlegend=False,
        )


def curve_numbers(
    curves: dict[str, pd.DataFrame], consensus: dict[str, float], metric: str
) -> pd.DataFrame:
    """Return a row for each point of `curves_chart`, with its spread over seeds."""
    table = pd.concat({model: rows[metric] for model, rows in curves.items()}, names=["model"])
    table = table.add_prefix(f"{metric} ").reset_index()
    if consensus:
        table[f"{metric} of the consensus"] = table["model"].map(consensus)
    return table.round(4)


def agreement_chart(matrix: Floats, names: list[str], axis: str) -> go.Figure:
    """Draw the matrix, shaded from its lowest value up, since all may be near 1."""
    is_wordy = max(map(len, names)) > 3
    chart = figure(axis, axis, height=26 * len(names) + 240 if is_wordy else 500)
    chart.add_heatmap(
        z=matrix.round(2),
        x=names,
        y=names,
        zmin=min(0.9, np.floor(matrix.min() * 20) / 20),
        zmax=1,
        colorscale=UNDER_TEXT,
        colorbar={"title": "NMI", "thickness": 10, "outlinewidth": 0},
        texttemplate="%{text}" if len(names) <= MAX_WRITTEN else "",
        text=[[f"{value:.2f}".removeprefix("0") for value in row] for row in matrix],
        textfont={"color": INK},
        hovertemplate="%{y} and %{x}: %{z}<extra></extra>",
    )
    every = {"type": "category", "dtick": 1}
    chart.update_xaxes(every | tilted(names)).update_yaxes(every, autorange="reversed")
    widths = [26 * len(names) + 280, 1000] if is_wordy else None
    return fixed(chart.update_layout(margin={"r": 70, "t": TOOLBAR}, meta={"widths": widths}))


def agreement_numbers(matrix: Floats, names: list[str], axis: str) -> pd.DataFrame:
    return pd.DataFrame(matrix.round(4), pd.Index(names, name=axis.lower()), names).reset_index()


def layer_map_chart(
    points: Map, tips: np.ndarray, groups: Ints, names: Sequence[str], fill: Callable[[int], str]
) -> go.Figure:
    """Draw what one layer sees, with a colour for each group."""
    chart, shown = figure("UMAP 1", "UMAP 2", 420), groups[points.documents]
    for group in np.unique(shown):
        here = shown == group
        chart.add_scatter(
            x=points.xy[here, 0],
            y=points.xy[here, 1],
            mode="markers",
            name=plain(names[group]),
            marker={"color": fill(group), "size": 7 if len(shown) < 1000 else 4},
            text=tips[here],
            hovertemplate="%{text}",
        )
    chart.update_layout(showlegend=len(names) <= MAX_IN_LEGEND, legend_font_size=11, margin_t=60)
    return bare(chart)


def layer_map_numbers(points: Map, rows: Ints, groups: Ints, names: Sequence[str]) -> pd.DataFrame:
    shown = points.documents
    about = pd.DataFrame({"row": rows[shown] + 1, "group": [names[g] for g in groups[shown]]})
    return about.join(pd.DataFrame(points.xy, columns=["UMAP 1", "UMAP 2"]))


def methods_chart(table: pd.DataFrame, score: str) -> go.Figure:
    """Draw a bar for each method, with a whisker for its spread over seeds."""
    chart = figure(score, "Method", height=90 + 22 * len(table))
    kinds = table.index.str.split(", ").str[-1]
    for kind in kinds.unique():
        rows = table[kinds == kind]
        chart.add_bar(
            x=rows[score].round(3),
            y=rows.index,
            orientation="h",
            name=kind,
            marker_color=FORM_COLOURS.get(kind, "#888888"),
            error_x={"array": rows[f"{score} spread"].round(3), "color": "#888888", "width": 2},
        )
    chart.update_layout(barmode="overlay")
    return chart.update_yaxes(categoryorder="array", categoryarray=table.index[::-1], dtick=1)


def flow_chart(
    flow: Flow,
    names: Sequence[str],
    colour: Callable[[int], str],
    chosen: tuple[int, ...] | None,
    noun: str,
) -> go.Figure:
    """Return a band's custom data is its key."""
    b, extent = len(flow.groups) - 1, flow.groups.shape[1] * (1 + GAPS)
    height = int(np.clip(20 * len(flow.sizes[-1]), *HEIGHTS))
    pixel = extent / (height - MARGINS)
    chart = figure("Layer", f"{noun.capitalize()}s, by group", height)
    looks: dict[tuple[float, str], list[Band]] = {}
    for band in flow.bands:
        opacity = 0.85 if flow.is_move(band) else 0.3
        if chosen:
            opacity = 1 if band.key == chosen else opacity / 2.5
        looks.setdefault((opacity, colour(band.cluster)), []).append(band)
    for (opacity, fill), bands in sorted(looks.items()):
        x, y = np.concatenate([_outline(band) for band in bands], axis=1)
        shape: dict[str, object] = {"mode": "none", "fill": "toself", "hoverinfo": "skip"}
        if opacity > 0.5 and len(flow.sizes[-1]) <= MAX_OUTLINED:  # so that one text can be seen
            shape |= {"mode": "lines", "line": {"color": fill, "width": 1}}
        chart.add_scatter(x=x, y=y, fillcolor=fill, opacity=opacity, **shape)
    chart.add_bar(
        x=np.repeat(np.arange(b + 1), [len(sizes) for sizes in flow.sizes]),
        y=np.concatenate(flow.sizes),
        base=np.concatenate(flow.tops),
        width=2 * NODE,
        marker={"color": [colour(c) for c in np.concatenate(flow.clusters)], "line_width": 0},
        hoverinfo="skip",
    )
    tips = [
        f"{counted(band.size, noun)}, {step_name(flow, band.step)}<br>"
        f"Most end in {plain(names[band.cluster], 50)}"
        for band in flow.bands
    ]
    targets(
        chart,
        np.concatenate([_strips(band, 2 * pixel) for band in flow.bands]),
        [band.key for band in flow.bands for _ in range(SLICES)],
        [tip for tip in tips for _ in range(SLICES)],
    )
    middles = flow.tops[-1] + flow.sizes[-1] / 2
    final = [names[c] for c in flow.clusters[-1]]
    ticks = name_ticks(middles, flow.sizes[-1], final, LINE * pixel)
    chart.update_layout(margin={"l": 10, "t": TOOLBAR, "b": 56})
    chart.update_yaxes(ticks, range=[extent * 1.01, -extent * 0.01], side="right")
    columns = [*map(str, range(1, b + 1)), "Consensus" if b <= 6 else "All"]
    chart.update_xaxes(tickvals=list(range(b + 1)), ticktext=columns, tickangle=0)
    return fixed(chart.update_xaxes(range=[-2 * NODE, b + 2 * NODE]))


def step_name(flow: Flow, step: int) -> str:
    is_last = step + 2 == len(flow.groups)
    return f"layer {step + 1} to {'the consensus' if is_last else step + 2}"


def _upper_edge(band: Band) -> tuple[Floats, Floats]:
    return band.step + NODE + ALONG * (1 - 2 * NODE), band.left + EASED * (band.right - band.left)


def _outline(band: Band) -> Floats:
    """Return x and y, with a gap at the end that parts it from the next band."""
    x, y = _upper_edge(band)
    return np.array([[*x, *x[::-1], np.nan], [*y, *y[::-1] + band.size, np.nan]], np.float32)


def _strips(band: Band, margin: float) -> Floats:
    x, y = (values[::2] for values in _upper_edge(band))
    top, bottom = np.minimum(y[:-1], y[1:]), np.maximum(y[:-1], y[1:]) + band.size
    return np.column_stack([x[:-1], x[1:], top - margin, bottom + margin])
