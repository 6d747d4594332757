"""Cuts: what a cleaning rule asks for. These functions apply them and trace them to the original.

Every rule takes time linear in the length of its text: a pattern's repeats are bounded or
possessive, or it is given one short line.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

Span = tuple[int, int]
Cut = tuple[int, int, str]
"""A span and what takes its place: white space if it is left out, or else its repair."""


class Line(NamedTuple):
    start: int
    end: int
    text: str
    """Without outer spaces."""


def lines(text: str) -> list[Line]:
    """Return the lines that are not blank."""
    matches = re.finditer(r"[^\n]+", text)
    return [Line(*match.span(), line) for match in matches if (line := match[0].strip())]


def cut_matches(pattern: re.Pattern[str], text: str, replacement: str = " ") -> Iterator[Cut]:
    return ((*match.span(), replacement) for match in pattern.finditer(text))


def merge_cuts(cuts: Iterable[Cut]) -> list[Cut]:
    """Sort cuts, and join those that overlap."""
    merged: list[Cut] = []
    for start, end, replacement in sorted(cuts):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1]), merged[-1][2]
        elif start < end:
            merged.append((start, end, replacement))
    return merged


def apply_cuts(text: str, cuts: Sequence[Cut]) -> str:
    parts, position = list[str](), 0
    for start, end, replacement in cuts:
        parts += text[position:start], replacement
        position = end
    return "".join([*parts, text[position:]])


def trace_back(spans: Iterable[Span], cuts: Sequence[Cut]) -> list[Span]:
    """Map spans of the text after these cuts to the text before them."""
    shifts = [0, *accumulate(end - start - len(replacement) for start, end, replacement in cuts)]
    ends = [cut[1] - shift for cut, shift in zip(cuts, shifts[1:], strict=True)]

    def source(position: int) -> Span:
        i = bisect_right(ends, position)
        if i < len(cuts) and position + shifts[i] >= cuts[i][0]:
            return cuts[i][:2]
        return position + shifts[i], position + shifts[i] + 1

    return [(source(start)[0], source(end - 1)[1]) for start, end in spans]


def gaps(spans: Iterable[Span], length: int) -> list[Span]:
    """Return what lies between and around these sorted spans."""
    edges = [0, *(edge for span in spans for edge in span), length]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]
