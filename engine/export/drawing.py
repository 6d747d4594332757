"""The report's charts, as HTML and SVG with no script. All text is escaped here."""

from collections.abc import Sequence
from html import escape

import numpy as np

from ..analysis.columns import Means, Shares, Trend
from ..analysis.maps import Map
from ..analysis.palette import colour, value_colours
from ..core.arrays import sample_rows
from ..core.clustering import Clustering

MAX_POINTS = 4000
MAX_LABELS = 20
WIDTH, HEIGHT, MARGIN = 900, 520, 30


def short(text: str, most: int) -> str:
    """Escaped, on one line, and cut to a length."""
    text = " ".join(text[: 4 * most].split())
    if len(text) > most:
        space = text.rfind(" ", most * 4 // 5, most)
        text = text[: space if space > 0 else most - 1] + "…"
    return escape(text)


def swatch(fill: str, text: str) -> str:
    return f'<i class="dot" style="background:{fill}"></i>{short(text, 120)}'


def bar(share: float, fill: str, title: str = "") -> str:
    style = f"width:{100 * share:.2f}%;background:{fill}"
    return f'<span class="bar" title="{escape(title)}" style="{style}"></span>'


def table(header: Sequence[str], rows: Sequence[Sequence[str]], kind: str = "chart") -> str:
    """The header is text. The cells are HTML already."""
    head = "".join(f"<th>{escape(cell)}</th>" for cell in header)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f'<table class="{kind}"><tr>{head}</tr>{body}</table>'


def named(clustering: Clustering, cluster: int) -> str:
    return swatch(colour(cluster), clustering.names[cluster])


def map_svg(points: Map, texts: Sequence[str], clustering: Clustering) -> str:
    low, span = points.xy.min(axis=0), np.maximum(np.ptp(points.xy, axis=0), 1e-6)
    room = np.array([WIDTH - 2 * MARGIN, HEIGHT - 2 * MARGIN])
    xy = MARGIN + (points.xy - low) / span * room
    xy[:, 1] = HEIGHT - xy[:, 1]
    radius, parts = 4 if len(xy) < 1000 else 2.5, []
    for i in sample_rows(len(xy), MAX_POINTS, 0):
        document = points.documents[i]
        parts.append(
            f'<circle cx="{xy[i, 0]:.0f}" cy="{xy[i, 1]:.0f}" r="{radius}" '
            f'fill="{colour(clustering.labels[document])}">'
            f"<title>{short(texts[document], 140)}</title></circle>"
        )
    drawn = Map(points.documents, xy)
    for c, (x, y) in drawn.label_places(clustering.labels, clustering.in_use[:MAX_LABELS]).items():
        where = f'x="{np.clip(x, 110, WIDTH - 110):.0f}" y="{y:.0f}"'
        parts.append(f'<text class="name" {where}>{short(clustering.names[c], 30)}</text>')
    parts.append(f'<text x="{WIDTH / 2}" y="{HEIGHT - 4}">UMAP 1</text>')
    parts.append(f'<text transform="translate(12 {HEIGHT / 2}) rotate(-90)">UMAP 2</text>')
    return f'<svg role="img" aria-label="Map" viewBox="0 0 {WIDTH} {HEIGHT}">{"".join(parts)}</svg>'


def shares_table(found: Shares, clustering: Clustering, shown: list[int]) -> str:
    fills, rows = value_colours(found.values, found.ordered, found.has_rest), []
    for c in shown:
        parts = zip(found.counts[c] / clustering.sizes[c], fills, found.values, strict=True)
        bars = "".join(
            bar(share, fill, f"{value[:80]}: {share:.0%}") for share, fill, value in parts
        )
        rows.append([named(clustering, c), f'<span class="stack">{bars}</span>'])
    legend = " ".join(
        f"<span>{swatch(*pair)}</span>" for pair in zip(fills, found.values, strict=True)
    )
    return f'<p class="legend">{legend}</p>' + table(["Cluster", "Share of its documents"], rows)


def means_table(found: Means, clustering: Clustering, shown: list[int]) -> str:
    shown = [c for c in shown if found.count[c]]
    low, high = min([0, *found.mean[shown]]), max([0, *found.mean[shown]])
    digits = int(np.clip(2 - np.floor(np.log10(max(high, -low) or 1)), 0, 12))
    number, rows = f"{{:,.{digits}f}}".format, []
    for c in sorted(shown, key=lambda c: -found.mean[c]):
        mean, span = found.mean[c], (high - low) or 1
        bars = bar((min(mean, 0) - low) / span, "none") + bar(abs(mean) / span, colour(c))
        margin = f" ± {number(found.margin[c])}" if np.isfinite(found.margin[c]) else ""
        rows.append(
            [named(clustering, c), f'<span class="stack">{bars}</span>', number(mean) + margin]
        )
    return table(["Cluster", "Mean", "With its 95% interval"], rows)


def trend_table(found: Trend, clustering: Clustering, shown: list[int]) -> str:
    top, count, rows = max(1, found.counts[shown].max()), len(found.starts), []
    for c in shown:
        bars = "".join(
            f'<rect x="{i}" y="{1 - n / top:.3f}" width=".85" height="{n / top:.3f}">'
            f"<title>{found.starts[i].astype('datetime64[D]')}: {n:,}</title></rect>"
            for i, n in enumerate(found.counts[c])
        )
        box = f'viewBox="0 0 {count} 1" preserveAspectRatio="none" fill="{colour(c)}"'
        rows.append([named(clustering, c), f'<svg class="spark" {box}>{bars}</svg>'])
    first, last = found.starts[[0, -1]].astype("datetime64[D]")
    return table(["Cluster", f"Documents a {found.period}, {first} to {last} (0 to {top:,})"], rows)
