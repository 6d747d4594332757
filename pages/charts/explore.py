"""The charts of the Explore page: the map, the tree, and themes against themes."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.core.outline import Branch
from engine.core.palette import GREY, RAMP, value_colours
from engine.project.result import Result
from engine.views.cooccurrence import Together
from engine.views.maps import Map, category_codes, continuous_values

from .style import INK, UNDER_TEXT, bare, figure, fixed, hover, plain, short_names, tilted

MAX_AS_SHAPES = 1000  # more points than this are drawn by WebGL, as in Plotly Express
MAX_WITH_LONG_TIPS = 5000
MAX_IN_LEGEND = 14
MAX_NAMES = 40
CLUSTER, CONFIDENCE = "Cluster", "Confidence"
MAX_THEMES, NAME_LENGTH = 15, 26


def hovers(texts: Sequence[str], points: Map) -> np.ndarray:
    """Return a tooltip for each point. On a crowded map it is one line, to keep it light."""
    tip = hover if len(points.documents) <= MAX_WITH_LONG_TIPS else lambda text: plain(text, 80)
    return np.array([tip(texts[i]) for i in points.documents], dtype=object)


def explore_chart(
    result: Result, points: Map, tips: np.ndarray, by: str, column: str | None, names: bool
) -> go.Figure:
    """Draw the map, coloured by the column if one is given, or else by cluster or confidence."""
    clustering, count = result.clustering, len(points.documents)
    chart, labels = figure("UMAP 1", "UMAP 2", 500), result.labels[points.documents]
    scatter = go.Scatter if count <= MAX_AS_SHAPES else go.Scattergl
    size = 9 if count < 500 else 6 if count < 2000 else 4 if count < 15_000 else 2.5

    def add(here: np.ndarray, name: str | None = None, **marker: Any) -> None:
        trace = scatter(
            x=points.xy[here, 0],
            y=points.xy[here, 1],
            mode="markers",
            name=plain(name or "", 24),
            showlegend=name is not None,
            marker={"size": size, "opacity": 0.8, **marker},
            customdata=points.documents[here].tolist(),
            text=tips[here],
            hovertemplate="%{text}<extra></extra>",
        )
        chart.add_trace(trace)

    if by == CLUSTER:
        fills = np.array([result.colour(c) for c in (*range(clustering.k), -1)])[labels]
        for fill in np.unique(fills):
            add(fills == fill, color=str(fill))
    elif scale := _scale(result, column):
        values, bar = scale[0][points.documents], scale[1] | {"thickness": 12}
        add(np.isnan(values), color=GREY)
        add(~np.isnan(values), color=values[~np.isnan(values)], colorscale=RAMP, colorbar=bar)
    elif column is not None:
        codes, groups, ordered = category_codes(result.unit_corpus, column)
        for i, fill in enumerate(value_colours(groups, ordered, bool((codes < 0).any()))):
            add(codes[points.documents] % len(groups) == i, groups[i], color=fill)
    places = points.label_places(result.labels, clustering.in_use[: MAX_NAMES * names])
    look = {"showarrow": False, "bgcolor": "rgba(255,255,255,.85)", "borderpad": 2}
    look |= {"font": {"color": "#22262e", "size": 12}}
    written = [
        {"x": x, "y": y, "text": plain(result.names[c], 30), "bordercolor": result.colour(c)} | look
        for c, (x, y) in places.items()
    ]
    chart.update_layout(annotations=written, dragmode="lasso", legend_itemsizing="constant")
    return bare(chart)


def _scale(result: Result, column: str | None) -> tuple[np.ndarray, dict[str, Any]] | None:
    """Return a number for each document and the colour bar, unless the column is of categories."""
    bar: dict[str, Any] = {"title": {"text": plain(column or CONFIDENCE, 16)}}
    if column is None:
        return np.where(result.labels < 0, np.nan, result.confidence), bar
    values, is_date = continuous_values(result.unit_corpus, column)
    if values is None:
        return None
    if not is_date:
        return values, bar
    ticks = np.linspace(np.nanmin(values), np.nanmax(values), 4).astype(np.int64)
    days = ticks.astype("datetime64[s]").astype("datetime64[D]").astype(str)
    return values, bar | {"tickvals": ticks.tolist(), "ticktext": days.tolist()}


def _boxes(top: Sequence[Branch], parent: str, last: int) -> Iterator[tuple[Branch, str]]:
    """Yield each branch with the key of the box around it."""
    for branch in (child.shown(last) for child in top):
        yield branch, parent
        if branch.level < last:
            yield from _boxes(branch.children, branch.key, last)


def tree_chart(top: Sequence[Branch], level: int) -> go.Figure:
    """Draw the tree down to a level. A box's id is the key of its branch."""
    boxes, total = list(_boxes(top, "", level)), sum(branch.units for branch in top)

    def label(branch: Branch) -> str:
        if branch.level < level:
            return f"<b>{plain(branch.name, 60)}</b> · {branch.size:,}"
        width = min(28, max(11, round(95 * (branch.units / total) ** 0.5)))
        lines = textwrap.wrap(branch.name, width, max_lines=3, break_long_words=False)
        return "<br>".join([*(plain(line) for line in lines), f"<b>{branch.size:,}</b>"])

    trace = go.Treemap(
        ids=[branch.key for branch, _ in boxes],
        parents=[parent for _, parent in boxes],
        labels=[label(branch) for branch, _ in boxes],
        values=[branch.units for branch, _ in boxes],
        hovertext=[f"{plain(b.name, 120)}<br>{b.size:,} documents" for b, _ in boxes],
        hoverinfo="text",
        branchvalues="total",
        marker={
            "colors": [branch.colour for branch, _ in boxes],
            "line": {"width": 1, "color": "white"},
            "pad": {"t": 22, "l": 3, "r": 3, "b": 3},
        },
        tiling_pad=1,
        textfont_size=13,
        pathbar_visible=False,
        root_color="rgba(0,0,0,0)",
    )
    return go.Figure(trace, {"height": 640, "margin": dict.fromkeys("lrtb", 0)})


def tree_numbers(top: Sequence[Branch], level: int) -> pd.DataFrame:
    """Return a row for each cluster down to a level, followed by its children."""
    parents = {child.key: b.name for root in top for b in root.walk() for child in b.children}
    rows = [
        (b.level + 1, b.cluster, b.name, parents.get(b.key, ""), b.size)
        for root in top
        for b in root.walk()
        if b.level <= level
    ]
    return pd.DataFrame(rows, columns=["level", "cluster", "name", "parent", "documents"])


def _largest(together: Together, most: int | None) -> np.ndarray:
    totals = together.both.diagonal()
    return np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)][:most]


def together_chart(together: Together, names: Sequence[str]) -> go.Figure:
    shown = _largest(together, MAX_THEMES)
    both, labels = (
        together.both[np.ix_(shown, shown)],
        short_names([names[c] for c in shown], NAME_LENGTH),
    )
    is_diagonal, ticks = np.eye(len(shown), dtype=bool), list(range(len(shown)))
    shares = both / both.diagonal()[:, None]
    tips = [
        [
            f"{count:,} of the {row[i]:,} with {labels[i]}<br>also have {other}"
            for count, other in zip(row, labels, strict=True)
        ]
        for i, row in enumerate(both)
    ]
    chart = figure("Also have", "Documents with", 230 + 28 * len(shown))
    chart.add_heatmap(
        z=np.where(is_diagonal, np.nan, shares),
        zmin=0,
        colorscale=UNDER_TEXT,
        showscale=False,
        text=np.where(is_diagonal | (both == 0), "", np.char.mod("%.0f%%", 100 * shares)),
        texttemplate="%{text}",
        textfont={"color": INK, "size": 11},
        hovertext=tips,
        hovertemplate="%{hovertext}<extra></extra>",
        hoverongaps=False,
        xgap=1,
        ygap=1,
    )
    chart.update_xaxes(tilted(labels), tickvals=ticks, ticktext=labels, showgrid=False)
    chart.update_yaxes(tickvals=ticks, ticktext=labels, autorange="reversed", showgrid=False)
    widths = [220 + cell * len(shown) for cell in (30, 70)]
    return fixed(chart.update_layout(meta={"widths": widths}))


def together_numbers(together: Together, names: Sequence[str]) -> pd.DataFrame:
    """Return the documents that have both, for every pair."""
    every = _largest(together, None)
    frame = pd.DataFrame(together.both[np.ix_(every, every)], columns=[names[c] for c in every])
    frame.insert(0, "Theme", list(frame.columns), allow_duplicates=True)
    return frame
