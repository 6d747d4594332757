"""Themes against themes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.views.cooccurrence import Together

from .axes import short_names, tilted
from .style import INK, UNDER_TEXT, figure, fixed

MAX_THEMES, NAME_LENGTH = 15, 26


def _largest(found: Together, most: int | None) -> np.ndarray:
    own = found.both.diagonal()
    return np.argsort(-own, kind="stable")[: np.count_nonzero(own)][:most]


def together_chart(found: Together, names: Sequence[str]) -> go.Figure:
    shown = _largest(found, MAX_THEMES)
    both, labels = (
        found.both[np.ix_(shown, shown)],
        short_names([names[c] for c in shown], NAME_LENGTH),
    )
    is_own, ticks = np.eye(len(shown), dtype=bool), list(range(len(shown)))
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
        z=np.where(is_own, np.nan, shares),
        zmin=0,
        colorscale=UNDER_TEXT,
        showscale=False,
        text=np.where(is_own | (both == 0), "", np.char.mod("%.0f%%", 100 * shares)),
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


def together_numbers(found: Together, names: Sequence[str]) -> pd.DataFrame:
    """The documents that have both, for every pair."""
    every = _largest(found, None)
    frame = pd.DataFrame(found.both[np.ix_(every, every)], columns=[names[c] for c in every])
    frame.insert(0, "Theme", list(frame.columns), allow_duplicates=True)
    return frame
