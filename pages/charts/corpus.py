"""Lengths and class sizes, as plain HTML: loading Plotly would hold the first page for seconds."""

import numpy as np

from engine.core.arrays import Ints
from engine.core.palette import colour
from engine.export.drawing import short

MAX_CLASSES = 20
BINS = 30
SMALL = "font-size:.8rem;font-variant-numeric:tabular-nums"
RULE = "1px solid rgba(128,128,128,.4)"


def lengths_chart(lengths: Ints) -> str:
    """A histogram, whose last bar also holds the longest 1%."""
    low, high = int(lengths.min()), int(np.percentile(lengths, 99))
    step = (high - low) // BINS + 1
    counts = np.bincount((np.minimum(lengths, high) - low) // step)
    starts = low + step * np.arange(len(counts))
    ends = [*(starts[1:] - 1), lengths.max()]
    bars = "".join(
        f'<div title="{start:,} to {end:,} characters: {count:,}" style="flex:1;'
        f'height:{count / counts.max():.1%};background:{colour(0)}"></div>'
        for start, end, count in zip(starts, ends, counts, strict=True)
    )
    return (
        f'<div role="figure" aria-label="Lengths" style="{SMALL}">'
        f"<div>Documents, up to {counts.max():,} a bar</div>"
        f'<div style="display:flex;gap:2px;align-items:end;height:150px;border-bottom:{RULE}">'
        f'{bars}</div><div style="display:flex;justify-content:space-between">'
        f"<span>{low:,}</span><span>Length in characters</span><span>{high:,}</span></div></div>"
    )


def class_sizes_chart(sizes: dict[str, int]) -> str:
    """A bar for each of the first classes, which are the largest."""
    most = max(sizes.values())
    rows = "".join(
        f'<span dir="auto">{short(name, 24)}</span>'
        f'<div style="width:{count / most:.1%};height:.9rem;background:#888888"></div>'
        f'<span style="text-align:right">{count:,}</span>'
        for name, count in list(sizes.items())[:MAX_CLASSES]
    )
    grid = "display:grid;grid-template-columns:auto 1fr auto;gap:.1rem .6rem;align-items:center"
    return (
        f'<div role="figure" aria-label="Class sizes" style="{SMALL};{grid}">'
        f"<span>Class</span><span>Documents</span><span></span>{rows}</div>"
    )
