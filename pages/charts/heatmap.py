"""The co-association matrix, with the tree of clusters along its edges."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.analysis.blocks import MAX_NAMED, Block, Nesting
from engine.analysis.heatmap import Heatmap
from engine.core.arrays import Floats, Ints
from engine.core.wording import counted

from .style import SHADES, figure, fixed, name_ticks, plain, targets

STRIP = 0.016  # the room for one level, as a share of the matrix
MAX_MARKED = 200


def heatmap_chart(
    binned: Heatmap,
    values: Floats,
    view: Nesting,
    colours: Sequence[Callable[[int], str]],
    noun: str,
) -> go.Figure:
    """`colours` has an entry for each level. A block's custom data is its zoom."""
    n, depth = len(view.order), len(view.blocks)
    axis = f"{noun.capitalize()}s, by cluster"
    chart = figure(axis, axis, height=760)
    chart.add_heatmap(
        z=values.astype(np.float32),
        x=binned.edges,
        y=binned.edges,
        zmin=0,
        zmax=len(binned.null) - 1,
        colorscale=SHADES,
        colorbar={
            "title": {"text": "Votes for a pair", "side": "top"},
            "orientation": "h",
            "thickness": 8,
            "lenmode": "pixels",
            "len": 220,
            "x": 1,
            "xanchor": "right",
            "y": 1,
            "ypad": 2,
            "outlinewidth": 0,
        },
        hovertemplate="%{z:.3~r} votes<extra></extra>",
    )
    for level, blocks in enumerate(view.blocks):
        marked = sorted(blocks, key=lambda block: -block.size)[:MAX_MARKED]
        outer = (level - depth - 0.25) * STRIP * n
        _mark(chart, marked, colours[level], outer, outer + 0.85 * STRIP * n, blocks is view.named)
    if len(view.named) > 1:
        _offer_blocks(chart, view, noun)
    middles = np.array([(block.start + block.end) / 2 for block in view.named])
    sizes = np.array([block.size for block in view.named])
    names = [view.name(block[:2]) for block in view.named]
    ticks, edge = name_ticks(middles, sizes, names, n), -(depth + 0.5) * STRIP * n
    square = {"constrain": "domain", **ticks}
    chart.update_xaxes(square, range=[edge, n * 1.004], tickangle=-50 if len(names) > 2 else 0)
    chart.update_yaxes(square, range=[n * 1.004, edge], scaleanchor="x", constraintoward="top")
    chart.update_xaxes(constraintoward="right")
    return fixed(chart.update_layout(margin={"t": 56, "r": 4}, meta={"square": True}))


def _mark(
    chart: go.Figure,
    blocks: list[Block],
    colour: Callable[[int], str],
    outer: float,
    inner: float,
    is_named: bool,
) -> None:
    """One level: a strip along each axis, and a frame around each of its blocks."""
    by_colour: dict[str, list[Block]] = {}
    for block in blocks:
        by_colour.setdefault(colour(block.cluster), []).append(block)
    for fill, same in by_colour.items():
        spans = [(block.start, block.end) for block in same]
        strips = [box for span in spans for box in ((*span, outer, inner), (outer, inner, *span))]
        line = {"color": fill, "width": 2 if is_named else 1}
        chart.add_scatter(**_boxes(strips), mode="none", fill="toself", fillcolor=fill)
        chart.add_scatter(**_boxes([span * 2 for span in spans]), mode="lines", line=line)


def _boxes(boxes: list[tuple[float, ...]]) -> dict[str, object]:
    return {
        "x": [x for left, right, _, _ in boxes for x in (left, right, right, left, left, None)],
        "y": [y for _, _, top, low in boxes for y in (top, top, low, low, top, None)],
        "hoverinfo": "skip",
    }


def _offer_blocks(chart: go.Figure, view: Nesting, noun: str) -> None:
    """Off the diagonal a click opens both clusters or, if they are many, that of the row."""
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
    """The matrix. Each bin is known by the table's row, and the clusters, of its first unit."""
    first = binned.order[binned.edges[:-1]]
    about = {"bin": np.arange(len(first)) + 1, "size": np.diff(binned.edges)}
    about["first row"] = rows[first] + 1
    for depth, level in enumerate(view.tree.levels, 1):
        about[f"level {depth}"] = np.array(level.names, dtype=object)[level.labels[first]]
    return pd.DataFrame(about).join(pd.DataFrame(values.round(3), columns=about["bin"].astype(str)))
