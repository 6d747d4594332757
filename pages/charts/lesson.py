"""Pictures of a dozen texts, with every number written in its place."""

from collections.abc import Sequence
from string import ascii_uppercase

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.core.arrays import Floats, Ints
from engine.teaching.lesson.choices import TAGS
from engine.teaching.lesson.ensemble import Cloud, Threshold, in_order

from .style import INK, TOOLBAR, UNDER_TEXT, colour, figure, plain

SIGNED = [[0, "rgba(213,94,0,.62)"], [0.5, "rgba(136,136,136,.04)"], UNDER_TEXT[1]]
GREY = "#999999"
HEIGHT = 420


def _grid(
    values: Floats | Ints,
    cells: Sequence[Sequence[str]] | None,
    x: tuple[str, Sequence[str]],
    y: tuple[str, Sequence[str]],
    height: int = HEIGHT,
    **shading: object,
) -> go.Figure:
    """Draw a table in colour. x and y are an axis's title and its labels."""
    chart = figure(x[0], y[0], height)
    chart.add_heatmap(
        z=values,
        text=cells,
        texttemplate="%{text}" if cells else None,
        textfont={"size": 12 if values.shape[1] > 8 else 16, "color": INK},
        hovertemplate=("%{text}" if cells else "%{z:.3f}") + "<extra></extra>",
        xgap=1,
        ygap=1,
        **{"showscale": False, **shading},
    )
    for axis, (_, labels) in ((chart.layout.xaxis, x), (chart.layout.yaxis, y)):
        axis.update(tickvals=list(range(len(labels))), ticktext=list(labels))
        axis.update(tickfont_size=13, showgrid=False, zeroline=False, fixedrange=True)
    return chart.update_yaxes(autorange="reversed").update_layout(margin={"t": TOOLBAR})


def _written(values: Floats | Ints, digits: int) -> list[list[str]]:
    def short(value: float) -> str:
        text = f"{round(float(value), digits) + 0.0:.{digits}f}"
        return text.replace("0.", ".", 1) if abs(value) < 1 else text

    return [[short(value) for value in row] for row in values]


def pairs_chart(values: Floats | Ints, low: float, high: float, digits: int = 0) -> go.Figure:
    """Draw a number for each pair of texts. `high` is the strongest, and may be the lesser."""
    numbers = [str(i + 1) for i in range(len(values))]
    cells = _written(values, digits)
    if not digits:
        cells = [["" if cell == "0" else cell for cell in row] for row in cells]
    strength = (values.astype(float) - low) / ((high - low) or 1)
    chart = _grid(
        strength, cells, ("Text", numbers), ("Text", TAGS), colorscale=UNDER_TEXT, zmin=0, zmax=1
    )
    return chart.update_xaxes(tickangle=0)


def distances_chart(distances: Floats) -> go.Figure:
    """Draw distances with the closest pair strongest, unless all are about equal."""
    nearest = distances[np.triu_indices(len(distances), 1)].min()
    return pairs_chart(distances, distances.max(), min(nearest, 0.75 * distances.max()), 1)


def vectors_chart(x: Floats, shown: int) -> go.Figure:
    part = x[:, :shown]
    most = float(np.abs(part).max())
    places = [str(i + 1) for i in range(part.shape[1])]
    axis = f"The first {part.shape[1]} of {x.shape[1]} numbers", places
    return _grid(
        part, _written(part, 2), axis, ("Text", TAGS), colorscale=SIGNED, zmin=-most, zmax=most
    )


def shares_chart(before: Cloud, after: Cloud) -> go.Figure:
    chart = figure("Direction", "Share of the sum of squares", HEIGHT)
    for name, cloud, fill in (("before", before, GREY), ("after", after, colour(0))):
        chart.add_bar(x0=1, y=cloud.shares.round(4), name=name, marker_color=fill)
    return chart.update_yaxes(tickformat=".0%").update_xaxes(dtick=1, tickangle=0)


def partitions_chart(p: Ints, p_star: Ints | None = None) -> go.Figure:
    """Draw a column for each layer, and then one for the consensus."""
    columns = np.stack([*map(in_order, p), *([] if p_star is None else [p_star])], axis=1)
    count = int(columns.max()) + 1
    bands = [[(c + end) / count, _tint(colour(c))] for c in range(count) for end in (0, 1)]
    names = [*map(str, range(1, len(p) + 1)), "All"][: columns.shape[1]]
    letters = [[ascii_uppercase[c] for c in row] for row in columns]
    shading = {"colorscale": bands, "zmin": -0.5, "zmax": count - 0.5}
    return _grid(columns, letters, ("Layer", names), ("Text", TAGS), HEIGHT, **shading)


def _tint(fill: str) -> str:
    return "rgba({},{},{},.6)".format(*bytes.fromhex(fill[1:]))


def chance_chart(cut: Threshold) -> go.Figure:
    chart = figure("Votes for a pair", "Share of pairs", HEIGHT)
    chart.add_bar(y=cut.observed.round(4), name="observed", marker_color=colour(0))
    chart.add_bar(y=cut.null.round(4), name="shuffled", marker_color=GREY)
    chart.add_vline(cut.tau, line={"color": colour(5), "dash": "dash"}, annotation_text="τ")
    return chart.update_yaxes(tickformat=".0%").update_xaxes(dtick=1)


def graph_chart(h: Ints, p_star: Ints, b: int) -> go.Figure:
    """Draw the texts on a ring, in fixed places, so that only links and colours change."""
    chart = figure("A thicker line has more votes", "", HEIGHT)
    angle = 2 * np.pi * np.arange(len(h)) / len(h)
    x, y = np.sin(angle), np.cos(angle)
    for votes in np.unique(h[h > 0]):
        ends = np.argwhere(np.triu(h == votes, 1))
        chart.add_scatter(
            x=[value for pair in ends for value in (*x[pair], None)],
            y=[value for pair in ends for value in (*y[pair], None)],
            mode="lines",
            line={"color": "rgba(136,136,136,.6)", "width": 6 * (votes / b) ** 1.5 + 0.3},
            hoverinfo="skip",
        )
    chart.add_scatter(
        x=x,
        y=y,
        mode="markers+text",
        marker={"color": [colour(c) for c in p_star], "size": 22, "opacity": 1},
        text=TAGS,
        textposition=[
            ("top center" if up > 0 else "bottom center")
            if abs(right) < 0.1
            else ("middle right" if right > 0 else "middle left")
            for right, up in zip(x, y, strict=True)
        ],
        hoverinfo="skip",
    )
    bare = {"showticklabels": False, "showgrid": False, "zeroline": False, "fixedrange": True}
    chart.update_xaxes(bare, range=[-1.7, 1.7]).update_yaxes(bare, range=[-1.3, 1.3])
    return chart.update_layout(showlegend=False, margin={"t": 10})


def graph_numbers(h: Ints) -> pd.DataFrame:
    links = [(TAGS[i], TAGS[j], h[i, j]) for i, j in np.argwhere(np.triu(h, 1))]
    return pd.DataFrame(links, columns=["text", "other text", "votes"])


def words_chart(cos: Floats, words: Sequence[str], names: Sequence[str]) -> go.Figure:
    axes = ("Word", [plain(word) for word in words]), ("Centroid", names)
    return _grid(cos.T, _written(cos.T, 2), *axes, 240, colorscale=SIGNED, zmid=0)


def weights_chart(
    alpha: Floats, parts: Sequence[str], names: Sequence[str], part: str
) -> go.Figure:
    """Draw the attention that each cluster pays to each word, or sentence."""
    chart = figure(part, "Attention", 320)
    for j, name in enumerate(names):
        chart.add_bar(y=alpha[:, j].round(4), name=name, marker_color=colour(j))
    chart.update_traces(texttemplate="%{y:.2f}", textposition="outside", cliponaxis=False)
    chart.update_xaxes(tickvals=list(range(len(parts))), ticktext=[plain(p, 26) for p in parts])
    return chart.update_yaxes(range=[0, 1.08])


def probabilities_chart(p: Floats, names: Sequence[str]) -> go.Figure:
    chart = figure("Probability of each cluster", "Text", HEIGHT)
    for j, name in enumerate(names):
        chart.add_bar(x=p[:, j].round(4), y=TAGS, name=name, marker_color=colour(j))
    chart.update_traces(orientation="h").update_yaxes(autorange="reversed")
    return chart.update_layout(barmode="stack", legend={"traceorder": "normal"})
