"""Names on an axis: short, unlike one another, and never on top of each other."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.core.arrays import Floats, Ints

from .style import plain

MAX_LINES = 3


def tilted(names: Sequence[str]) -> dict[str, Any]:
    """For an x axis. Plotly takes the first angle at which no two names touch."""
    is_wrapped = any("<br>" in name for name in names)
    return {"autotickangles": (0, -90) if is_wrapped else (0, -45, -90)}


def short_names(names: Sequence[str], most: int) -> list[str]:
    """Names that begin alike lose their middle, and the others their end."""
    starts = Counter(plain(name, most) for name in set(names))
    head = most // 3
    return [
        plain(f"{name[:head]}…{name[head + 1 - most :]}", most)
        if len(name) > most and starts[plain(name, most)] > 1
        else plain(name, most)
        for name in names
    ]


def wrapped(name: str, width: int, lines: int = MAX_LINES) -> str:
    parts = textwrap.wrap(name[:200], width, break_long_words=False) or [""]
    parts[lines - 1 :] = [" ".join(parts[lines - 1 :])]
    return "<br>".join(plain(part, width + 6) for part in parts if part)


def name_ticks(places: Floats, sizes: Ints, names: Sequence[str], line: float) -> dict[str, Any]:
    """An axis that names its parts. `line` is the height of a line of text, in the axis's units.

    Where two names would touch, the larger part has its own.
    """
    shown: list[int] = []
    for i in np.argsort(-sizes, kind="stable")[:200]:
        if all(abs(places[i] - places[j]) >= line for j in shown):
            shown.append(i)
    shown.sort()
    gaps = np.diff(places[shown], prepend=-np.inf, append=np.inf)
    is_roomy = gaps.min() >= 1.25 * line
    room = np.minimum(gaps[:-1], gaps[1:]) / (1.25 * line)
    lines = room.clip(1, MAX_LINES if is_roomy else 1).astype(int)
    return {
        "tickvals": places[shown].tolist(),
        "ticktext": [
            wrapped(names[i], 14 if count > 2 else 18, count)
            for i, count in zip(shown, lines, strict=True)
        ],
        "tickfont": {"size": 13 if is_roomy else 11},
        "ticklabeloverflow": "allow",
    }
