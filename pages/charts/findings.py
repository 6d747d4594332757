"""The charts of the Findings page."""

import textwrap

import numpy as np
import plotly.graph_objects as go

from engine.export.drawing import ARROWS, TONES
from engine.findings.findings import Findings, Score, Tone
from engine.findings.headlines import percent
from engine.findings.scores import COMPLAINT, NEITHER, PRAISE
from engine.findings.segments import Crosstab
from engine.findings.statistics import MIN_BASE
from engine.findings.trends import Trend

from .style import INK, UNDER_TEXT, figure, plain

ACROSS = 2
LINE, FAINT = "rgba(128,128,128,.8)", "rgba(128,128,128,.25)"


def _by_cluster(found: Findings, shown: list[int], x_title: str, step: int = 30) -> go.Figure:
    """A row for each cluster, from the top down. Rows are numbered, since names may look alike."""
    chart = figure(x_title, found.noun.capitalize(), 140 + step * len(shown))
    names = [plain(found.names[c], 34) for c in shown]
    ticks = {"tickvals": list(range(len(shown))), "ticktext": names}
    return chart.update_yaxes(ticks, range=[len(shown) - 0.5, -0.5], showgrid=False, zeroline=False)


def tone_chart(found: Findings, tone: Tone, shown: list[int]) -> go.Figure:
    """Those in between straddle the middle."""
    shown = sorted(shown, key=lambda c: -tone.counts[c, COMPLAINT])
    counts, shares, marked = tone.counts[shown], tone.shares[shown], tone.marked[shown]
    chart, half = _by_cluster(found, shown, "Documents"), counts[:, NEITHER] / 2
    for side, start, sign in ((COMPLAINT, -half, -1), (NEITHER, -half, 1), (PRAISE, half, 1)):
        name, own = tone.names[side], zip(counts[:, side], marked[:, side], strict=True)
        chart.add_bar(
            x=sign * counts[:, side],
            base=start,
            y=list(range(len(shown))),
            orientation="h",
            name=name.capitalize(),
            marker_color=TONES[side],
            text=[f"{n:,}{ARROWS[mark]}" if n and side != NEITHER else "" for n, mark in own],
            textposition="outside",
            cliponaxis=False,
            hovertext=[
                f"{name}: {n:,} ({percent(share)})"
                for n, share in zip(counts[:, side], shares[:, side], strict=True)
            ],
            hoverinfo="text",
        )
    left, right = (max(counts[:, side] + half) for side in (COMPLAINT, PRAISE))
    room = 0.12 * (left + right)
    chart.update_xaxes(range=[-left - room, right + room], showticklabels=False, zeroline=True)
    return chart.update_layout(barmode="overlay", showlegend=True)


def cost_chart(found: Findings, score: Score, shown: list[int]) -> go.Figure:
    effects, title = score.effects, plain(found.titles[score.column], 50)
    shown = sorted((c for c in shown if effects.count[c]), key=lambda c: -score.harm[c])
    chart, rows = _by_cluster(found, shown, f"Mean {title}"), list(range(len(shown)))
    fills = [found.colour(c) for c in shown]
    symbols = np.where(effects.marked[shown], "circle", "circle-open").tolist()
    chart.add_scatter(
        x=effects.mean[shown],
        y=rows,
        mode="markers",
        marker={"color": fills, "size": 12, "symbol": symbols},
        error_x={"array": np.nan_to_num(effects.margin[shown]), "color": LINE, "width": 0},
        customdata=effects.count[shown].tolist(),
        hovertemplate="%{x:,.2f}, from %{customdata:,} documents<extra></extra>",
    )
    chart.add_bar(
        x=effects.impact[shown],
        y=rows,
        xaxis="x2",
        orientation="h",
        marker_color=fills,
        hovertemplate="%{x:+,.3f}<extra></extra>",
    )
    line = {"color": LINE, "dash": "dot", "width": 1}
    chart.add_shape(
        type="line", x0=effects.overall, x1=effects.overall, y0=0, y1=1, yref="paper", line=line
    )
    impact = {"domain": [0.56, 1], "title": {"text": "Impact on the overall mean"}, "anchor": "y"}
    return chart.update_layout(
        xaxis={"domain": [0, 0.5], "showgrid": True},
        xaxis2=impact | {"showgrid": True, "zeroline": True},
        showlegend=False,
    )


def crosstab_chart(found: Findings, table: Crosstab, shown: list[int], way: str) -> go.Figure:
    """`way` is what a cell is a share of, "segment" or "cluster", or else "count"."""
    ways = {"segment": table.of_segment, "cluster": table.of_cluster, "count": table.counts}
    values, directions = ways[way][shown], table.directions[shown]
    bases = table.sizes[shown, None] if way == "cluster" else table.bases
    small = np.broadcast_to(bases < MIN_BASE, values.shape) & (way != "count")
    number = "{:,}".format if way == "count" else percent
    text, tips = np.empty(values.shape, object), np.empty(values.shape, object)
    for (i, j), value in np.ndenumerate(values):
        text[i, j] = number(value.item()) + ARROWS[int(directions[i, j])]
        tips[i, j] = (
            f"{plain(found.names[shown[i]], 60)}<br>{table.counts[shown[i], j]:,} of the "
            f"{table.bases[j]:,} in {plain(table.segments.names[j], 60)}"
        )
    chart = _by_cluster(found, shown, plain(found.titles[table.column], 100), 32)
    top = np.nanmax(np.where(small, 0, values), initial=0) or 1
    shared = {
        "texttemplate": "%{text}",
        "hovertext": tips,
        "hoverinfo": "text",
        "xgap": 2,
        "ygap": 2,
    }
    shared |= {"showscale": False, "hoverongaps": False, "zmin": 0, "zmax": top}
    for here, scale, pen in ((~small, UNDER_TEXT, INK), (small, [[0, FAINT], [1, FAINT]], "#888")):
        z, words = np.where(here, values, np.nan), np.where(here, text, "")
        chart.add_heatmap(z=z, text=words, colorscale=scale, textfont={"color": pen}, **shared)
    names = [
        "<br>".join(
            [*map(plain, textwrap.wrap(name, 13, max_lines=3, placeholder="…")), f"({n:,})"]
        )
        for name, n in zip(table.segments.names, table.bases, strict=True)
    ]
    chart.update_xaxes(tickvals=list(range(len(names))), ticktext=names, side="top", showgrid=False)
    return chart.update_layout(margin={"t": 110, "b": 10})


def change_mark(trend: Trend, cluster: int) -> str:
    if not trend.marked[cluster]:
        return ""
    mark = "▲ rising" if trend.change[cluster] > 0 else "▼ falling"
    return f"{mark}*" if trend.follows_mix[cluster] else mark


def trend_chart(found: Findings, trend: Trend, shown: list[int]) -> go.Figure:
    """A small chart for each cluster: on one chart, their lines would hide one another."""
    across = min(ACROSS, len(shown))
    down, span = -(-len(shown) // across), trend.drawn
    small = trend.bases[span] < MIN_BASE
    chart = figure("", "", 110 + 160 * down).set_subplots(
        down,
        across,
        subplot_titles=[f"{plain(found.names[c], 28)} {change_mark(trend, c)}" for c in shown],
        x_title=plain(found.titles[trend.column], 60),
        y_title=f"Share of a {trend.period}'s documents",
        vertical_spacing=0.42 / down,
    )
    starts, shares = trend.starts.astype(str).tolist(), trend.shares[:, span]
    for i, c in enumerate(shown):
        place, cut = (i // across + 1, i % across + 1), trend.cut[c]
        cells = zip(trend.labels[span], trend.counts[c, span], trend.bases[span], strict=True)
        bars = go.Bar(
            x=starts[span],
            y=shares[c],
            marker_color=np.where(small, FAINT, found.colour(c)).tolist(),
            hovertext=[f"{label}: {count:,} of {base:,}" for label, count, base in cells],
            hovertemplate="%{hovertext} (%{y:.1%})<extra></extra>",
        )
        steps = go.Scatter(
            x=[starts[t] for t in (span.start, cut - 1, cut, span.stop - 1)],
            y=np.repeat([trend.before[c], trend.after[c]], 2),
            mode="lines",
            line={"color": LINE, "shape": "hvh", "width": 2},
            hoverinfo="skip",
        )
        chart.add_trace(bars, *place).add_trace(steps, *place)
    top = np.max(shares[shown][:, ~small], initial=0) or shares[shown].max()
    chart.update_annotations(font_size=13).update_xaxes(type="date", nticks=4, tickangle=0)
    chart.update_yaxes(range=[0, top * 1.05], tickformat=".0%")
    return chart.update_layout(showlegend=False, margin={"l": 65, "b": 60}, bargap=0.15)
