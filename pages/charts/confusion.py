"""Classes against clusters (Figure 3)."""

from collections.abc import Sequence

import plotly.graph_objects as go

from engine.analysis.scores import Confusion

from .style import SHADES, figure, ink, plain

MAX_WITH_COUNTS = 20


def confusion_chart(table: Confusion, names: Sequence[str], rows: str) -> go.Figure:
    """`names` are those of all clusters, and `rows` says what the classes are."""
    down = [plain(name, 22) for name in table.classes]
    across = [plain(names[c], 22) for c in table.clusters]
    chart = figure("Cluster", plain(rows), height=min(800, max(420, 18 * len(down) + 150)))
    chart.add_heatmap(
        z=table.counts,
        zmin=0,
        colorscale=SHADES,
        showscale=False,
        texttemplate="%{z}" if max(table.counts.shape) <= MAX_WITH_COUNTS else "",
        hovertext=[[f"{row} in {column}" for column in across] for row in down],
        hovertemplate="%{z} of %{hovertext}<extra></extra>",
        textfont={"color": ink()},
        xgap=1,
        ygap=1,
    )
    bare = {"showgrid": False, "zeroline": False}
    chart.update_xaxes(bare, tickvals=list(range(len(across))), ticktext=across)
    return chart.update_yaxes(
        bare, tickvals=list(range(len(down))), ticktext=down, autorange="reversed"
    )
