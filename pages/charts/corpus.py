"""Lengths and class sizes, as plain HTML: loading Plotly would hold the first page for seconds."""

import numpy as np

from engine.core.arrays import Ints
from engine.core.html import snippet
from engine.core.palette import colour

MAX_CLASSES = 20  # as many lines as fit beside the histogram
BINS = 30  # each is still wide enough to point at
LENGTHS = """<div role="figure" aria-label="Lengths"
  style="font-size:.8rem;font-variant-numeric:tabular-nums">
<div>Documents, up to {{ most | thousands }} a bar</div>
<div style="display:flex;gap:2px;align-items:end;height:150px;border-bottom:1px solid #80808066">
{% for start, end, count in bars %}
<div title="{{ start | thousands }} to {{ end | thousands }} characters: {{ count | thousands }}"
  style="flex:1;height:{{ '%.1f' % (100 * count / most) }}%;background:{{ colour }}"></div>
{% endfor %}
</div><div style="display:flex;justify-content:space-between"><span>{{ low | thousands }}</span>
<span>Length in characters</span><span>{{ high | thousands }}</span></div></div>"""
CLASS_SIZES = """<div role="figure" aria-label="Class sizes"
  style="font-size:.8rem;font-variant-numeric:tabular-nums;display:grid;
  grid-template-columns:auto 1fr auto;gap:.1rem .6rem;align-items:center">
<span>Class</span><span>Documents</span><span></span>
{% for name, count in sizes %}
<span dir="auto">{{ name | shorten(24) }}</span>
<div style="width:{{ '%.1f' % (100 * count / most) }}%;height:.9rem;background:#888888"></div>
<span style="text-align:right">{{ count | thousands }}</span>
{% endfor %}
</div>"""


def lengths_chart(lengths: Ints) -> str:
    """Return a histogram, whose last bar also holds the longest 1%."""
    low, high = int(lengths.min()), int(np.percentile(lengths, 99))
    step = (high - low) // BINS + 1
    counts = np.bincount((np.minimum(lengths, high) - low) // step)
    starts = low + step * np.arange(len(counts))
    ends = [*(starts[1:] - 1), lengths.max()]
    bars = zip(starts, ends, counts, strict=True)
    return snippet(LENGTHS, bars=bars, most=counts.max(), low=low, high=high, colour=colour(0))


def class_sizes_chart(sizes: dict[str, int]) -> str:
    """Return a bar for each of the first classes, which are the largest."""
    return snippet(CLASS_SIZES, sizes=list(sizes.items())[:MAX_CLASSES], most=max(sizes.values()))
