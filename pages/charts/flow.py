"""Documents flowing from each layer's groups to the next's."""

from collections.abc import Callable, Sequence

import numpy as np
import plotly.graph_objects as go

from engine.core.arrays import Floats
from engine.core.wording import counted
from engine.teaching.flow import GAPS, Band, Flow

from .axes import name_ticks
from .style import TOOLBAR, figure, fixed, plain, targets

NODE = 0.07  # half the width of a group, where columns are 1 apart
SLICES = 8  # a band is clicked by as many upright strips
MAX_OUTLINED = 12
ALONG = np.linspace(0, 1, 2 * SLICES + 1)
EASED = ALONG**2 * (3 - 2 * ALONG)
HEIGHTS, LINE, MARGINS = (520, 1100), 12, TOOLBAR + 56  # pixels


def flow_chart(
    flow: Flow,
    names: Sequence[str],
    colour: Callable[[int], str],
    chosen: tuple[int, ...] | None,
    noun: str,
) -> go.Figure:
    """A band's custom data is its key."""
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
    """x and y, with a gap at the end that parts it from the next."""
    x, y = _upper_edge(band)
    return np.array([[*x, *x[::-1], np.nan], [*y, *y[::-1] + band.size, np.nan]], np.float32)


def _strips(band: Band, margin: float) -> Floats:
    x, y = (values[::2] for values in _upper_edge(band))
    top, bottom = np.minimum(y[:-1], y[1:]), np.maximum(y[:-1], y[1:]) + band.size
    return np.column_stack([x[:-1], x[1:], top - margin, bottom + margin])
