"""The co-association matrix, with the tree of clusters along its edges."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.core.arrays import Floats, Ints
from engine.core.wording import counted
from engine.views.heatmap import MAX_NAMED, Block, Heatmap, Nesting

from .style import (
    SHADES,
    TOOLBAR,
    colour,
    colour_bar,
    figure,
    fixed,
    name_ticks,
    plain,
    targets,
    tilted,
)

STRIP = 0.016  # the room for one level, as a share of the matrix
LINE = 1 / 28  # the room for a name, likewise
MAX_MARKED = 200
ON_SOLID = "rgba(255,255,255,.75)"  # for levels finer than the one that the members voted on


def heatmap_chart(
    binned: Heatmap,
    values: Floats,
    view: Nesting,
    colours: Sequence[Callable[[int], str]],
    noun: str,
) -> go.Figure:
    """Draw the matrix. `colours` has an entry for each level; a block's data is its zoom."""
    n, depth = len(view.order), len(view.blocks)
    whose = f" in “{plain(view.name(view.zoom), 44)}”" if view.zoom else ", by cluster"
    axis = f"{noun.capitalize()}s{whose}"
    chart = figure(axis, axis, height=760)
    chart.add_heatmap(
        z=values.astype(np.float32),
        x=binned.edges,
        y=binned.edges,
        zmin=0,
        zmax=len(binned.null) - 1,
        colorscale=SHADES,
        colorbar=colour_bar("Votes for a pair", "right"),
        hovertemplate="%{z:.3~r} votes<extra></extra>",
    )
    for level, blocks in reversed(list(enumerate(view.blocks))):  # parents are drawn on top
        marked = sorted(blocks, key=lambda block: -block.size)[:MAX_MARKED]
        outer = (level - depth - 0.25) * STRIP * n
        _strips(chart, marked, colours[level], outer, outer + 0.85 * STRIP * n)
        if level > view.named[0].level and len(blocks) > MAX_NAMED:
            continue  # so many frames would hide the cells
        width = 0.75 if blocks is not view.named else 2.5 if len(blocks) <= 12 else 1.25
        if level > view.tree.default:
            _frames(chart, marked, ON_SOLID, width)
        else:
            for fill, same in _by_colour(marked, colours[level]).items():
                _frames(chart, same, fill, width)
    if len(view.named) > 1:
        _offer_blocks(chart, view, noun)
    middles = np.array([(block.start + block.end) / 2 for block in view.named])
    sizes = np.array([block.size for block in view.named])
    names = [view.name(block[:2]) for block in view.named]
    ticks, edge = name_ticks(middles, sizes, names, LINE * n), -(depth + 0.5) * STRIP * n
    square = {"constrain": "domain", **ticks}
    chart.update_xaxes(square | tilted(ticks["ticktext"]), range=[edge, n * 1.004])
    chart.update_yaxes(square, range=[n * 1.004, edge], scaleanchor="x", constraintoward="top")
    chart.update_xaxes(constraintoward="right")
    return fixed(chart.update_layout(margin={"t": TOOLBAR + 46, "r": 4}, meta={"square": True}))


def _by_colour(blocks: list[Block], colour: Callable[[int], str]) -> dict[str, list[Block]]:
    grouped: dict[str, list[Block]] = {}
    for block in blocks:
        grouped.setdefault(colour(block.cluster), []).append(block)
    return grouped


def _strips(
    chart: go.Figure, blocks: list[Block], colour: Callable[[int], str], outer: float, inner: float
) -> None:
    """Draw one level along both axes."""
    for fill, same in _by_colour(blocks, colour).items():
        spans = [(block.start, block.end) for block in same]
        boxes = [box for span in spans for box in ((*span, outer, inner), (outer, inner, *span))]
        chart.add_scatter(**_boxes(boxes), mode="none", fill="toself", fillcolor=fill)


def _frames(chart: go.Figure, blocks: list[Block], fill: str, width: float) -> None:
    boxes = _boxes([(block.start, block.end) * 2 for block in blocks])
    chart.add_scatter(**boxes, mode="lines", line={"color": fill, "width": width})


def _boxes(boxes: Sequence[tuple[float, ...]]) -> dict[str, object]:
    return {
        "x": [x for left, right, _, _ in boxes for x in (left, right, right, left, left, None)],
        "y": [y for _, _, top, low in boxes for y in (top, top, low, low, top, None)],
        "hoverinfo": "skip",
    }


def _offer_blocks(chart: go.Figure, view: Nesting, noun: str) -> None:
    """Make blocks clickable. Off the diagonal a click opens both clusters, or the row's."""
    named, n, depth = view.named, len(view.order), len(view.blocks)
    offers: list[tuple[tuple[float, ...], list[Block]]]
    if len(named) <= MAX_NAMED:
        offers = [((*b[2:], *a[2:]), sorted({a, b})) for a, b in product(named, named)]
    else:
        offers = [((0, n, *block[2:]), [block]) for block in named[:MAX_MARKED]]
    for level, blocks in enumerate(view.blocks):
        strip = (level - depth - 0.25) * STRIP * n, (level - depth + 0.75) * STRIP * n
        for block in blocks[:MAX_MARKED]:
            offers += [((*block[2:], *strip), [block]), ((*strip, *block[2:]), [block])]
    zooms = [(blocks[0].level, *(block.cluster for block in blocks)) for _, blocks in offers]
    tips = [
        f"{plain(view.name(zoom), 70)}<br>"
        f"{counted(sum(block.size for block in blocks), noun)}. Click to zoom in."
        for zoom, (_, blocks) in zip(zooms, offers, strict=True)
    ]
    targets(chart, np.array([box for box, _ in offers]), zooms, tips)


def heatmap_numbers(binned: Heatmap, values: Floats, view: Nesting, rows: Ints) -> pd.DataFrame:
    """Return the matrix. A bin is known by the row, and the clusters, of its first unit."""
    first = binned.order[binned.edges[:-1]]
    about = {"bin": np.arange(len(first)) + 1, "size": np.diff(binned.edges)}
    about["first row"] = rows[first] + 1
    for depth, level in enumerate(view.tree.levels, 1):
        about[f"level {depth}"] = np.array(level.names, dtype=object)[level.labels[first]]
    return pd.DataFrame(about).join(pd.DataFrame(values.round(3), columns=about["bin"].astype(str)))


def recorded_heatmap_chart(votes: list[list[float]], sizes: list[int], n_layers: int) -> go.Figure:
    """Draw a matrix that was binned evenly, with a frame around each cluster."""
    ends = np.cumsum(sizes).tolist()
    edges = np.linspace(0, ends[-1], len(votes) + 1)
    chart = figure("Documents, by cluster", "Documents, by cluster", height=460)
    chart.add_heatmap(
        z=votes,
        x=edges,
        y=edges,
        zmin=0,
        zmax=n_layers,
        colorscale=SHADES,
        colorbar=colour_bar("Votes for a pair", "right"),
        hovertemplate="%{z} votes<extra></extra>",
    )
    for cluster, (size, end) in enumerate(zip(sizes, ends, strict=True)):
        frame = _boxes([(end - size, end) * 2])
        chart.add_scatter(**frame, mode="lines", line={"color": colour(cluster), "width": 2})
    chart.update_xaxes(range=[0, ends[-1]], constrain="domain")
    clear_of_the_scale = [ends[-1], -0.03 * ends[-1]]
    chart.update_yaxes(range=clear_of_the_scale, constrain="domain", scaleanchor="x")
    return fixed(chart.update_layout(margin={"t": TOOLBAR + 46}))


def recorded_heatmap_numbers(votes: list[list[float]]) -> pd.DataFrame:
    bins = pd.RangeIndex(1, len(votes) + 1, name="bin")
    return pd.DataFrame(votes, bins, bins.astype(str)).reset_index()
