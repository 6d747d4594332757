"""The tree of clusters as boxes inside boxes."""

import textwrap
from collections.abc import Iterator, Sequence

import pandas as pd
import plotly.graph_objects as go

from engine.core.outline import Branch

from .style import plain


def _boxes(top: Sequence[Branch], parent: str, last: int) -> Iterator[tuple[Branch, str]]:
    """Each with the key of the box around it."""
    for branch in (one.shown(last) for one in top):
        yield branch, parent
        if branch.level < last:
            yield from _boxes(branch.children, branch.key, last)


def tree_chart(top: Sequence[Branch], level: int) -> go.Figure:
    """Down to a level. A box's id is the key of its branch."""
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
    """A row for each cluster down to a level, followed by its children."""
    parents = {child.key: b.name for root in top for b in root.walk() for child in b.children}
    rows = [
        (b.level + 1, b.cluster, b.name, parents.get(b.key, ""), b.size)
        for root in top
        for b in root.walk()
        if b.level <= level
    ]
    return pd.DataFrame(rows, columns=["level", "cluster", "name", "parent", "documents"])
