"""The report's charts, as HTML and SVG with no script. All text is escaped here."""

from collections.abc import Callable, Sequence
from html import escape

import numpy as np

from ..core.arrays import Floats, sample_rows
from ..core.clustering import Clustering
from ..views.maps import Map

MAX_POINTS = 4000
MAX_LABELS = 20
WIDTH, HEIGHT, MARGIN = 900, 520, 30
TONES = ("#0072B2", "#B0B4B8", "#D55E00")  # praise, neither, complaint
ARROWS = {0: "", 1: " ▲", -1: " ▼"}
FAINT = "#DADDE1"


def short(text: str, most: int) -> str:
    """Escaped, on one line, and cut to a length."""
    text = " ".join(text[: 4 * most].split())
    if len(text) > most:
        space = text.rfind(" ", most * 4 // 5, most)
        text = text[: space if space > 0 else most - 1] + "…"
    return escape(text)


def swatch(fill: str, text: str) -> str:
    return f'<i class="dot" style="background:{fill}"></i>{short(text, 120)}'


def bar(share: float, fill: str) -> str:
    return f'<span class="bar" style="width:{100 * share:.2f}%;background:{fill}"></span>'


def stack(*bars: str, kind: str = "") -> str:
    return f'<span class="stack {kind}">{"".join(bars)}</span>'


def together(*parts: str) -> str:
    """On one sheet of paper, if they fit on one."""
    return f'<div class="together">{"".join(parts)}</div>'


def marked(number: str, direction: int) -> str:
    """For a column that is aligned on the right."""
    return f"{ARROWS[direction]} {number}".strip()


def quiet(text: str) -> str:
    return f'<p class="quiet">{escape(text)}</p>'


def table(header: Sequence[str], rows: Sequence[Sequence[str]], kind: str = "chart") -> str:
    """The header is text. The cells are HTML already."""
    head = "".join(f"<th>{escape(cell)}</th>" for cell in header)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f'<table class="{kind}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def map_svg(
    points: Map, tip: Callable[[int], str], clustering: Clustering, colour: Callable[[int], str]
) -> str:
    """`tip` gives the words that show over a unit's point."""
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
            f"<title>{short(tip(document), 140)}</title></circle>"
        )
    drawn = Map(points.documents, xy)
    for c, (x, y) in drawn.label_places(clustering.labels, clustering.in_use[:MAX_LABELS]).items():
        where = f'x="{np.clip(x, 110, WIDTH - 110):.0f}" y="{y:.0f}"'
        parts.append(f'<text class="name" {where}>{short(clustering.names[c], 30)}</text>')
    parts.append(f'<text x="{WIDTH / 2}" y="{HEIGHT - 4}">UMAP 1</text>')
    parts.append(f'<text transform="translate(12 {HEIGHT / 2}) rotate(-90)">UMAP 2</text>')
    return f'<svg role="img" aria-label="Map" viewBox="0 0 {WIDTH} {HEIGHT}">{"".join(parts)}</svg>'


def sides_bar(shares: Floats) -> str:
    """Praise, neither and complaint, side by side."""
    return stack(*(bar(share, fill) for share, fill in zip(shares, TONES, strict=True)))


def signed_bar(value: float, reach: float, fill: str) -> str:
    """To the left or the right of the middle. `reach` is the value that fills one half."""
    size = abs(value) / (reach or 1) / 2
    return stack(bar(0.5 - size if value < 0 else 0.5, "none"), bar(size, fill), kind="signed")


def spark(shares: Floats, faint: np.ndarray, labels: Sequence[str], fill: str) -> str:
    """A bar for each period. The scale is the highest that is not faint."""
    top = max(np.max(shares[~faint], initial=0) or shares.max(), 1e-9)
    heights = np.minimum(1, shares / top)
    bars = "".join(
        f'<rect x="{i}" y="{1 - height:.3f}" width=".85" height="{height:.3f}" '
        f'fill="{FAINT if faint[i] else fill}">'
        f"<title>{escape(labels[i])}: {shares[i]:.1%}</title></rect>"
        for i, height in enumerate(heights)
    )
    box = f'viewBox="0 0 {len(shares)} 1" preserveAspectRatio="none"'
    return f'<svg class="spark" role="img" aria-label="Share by period" {box}>{bars}</svg>'
