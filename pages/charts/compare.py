"""Methods side by side."""

import pandas as pd
import plotly.graph_objects as go

from .layers import FORM_COLOURS
from .style import figure


def methods_chart(table: pd.DataFrame, score: str) -> go.Figure:
    """A bar for each method, with a whisker for its spread over seeds."""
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
