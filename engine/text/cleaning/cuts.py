"""A rule finds cuts in a text. These apply them, and trace them back to the original.

Every rule takes time linear in the length of its text: a pattern's repeats are bounded or
possessive, or it is given one short line.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

Span = tuple[int, int]
Cut = tuple[int, int, str]
"""A span and what takes its place: white space if it is left out, or else its repair."""


def matches(pattern: re.Pattern[str], text: str, put: str = " ") -> Iterator[Cut]:
    return ((*found.span(), put) for found in pattern.finditer(text))


def lines(text: str) -> list[tuple[int, int, str]]:
    """Each line's span, and its text with no outer spaces."""
    parts = text.split("\n")
    starts = accumulate((len(part) + 1 for part in parts), initial=0)
    return [(at, at + len(part), part.strip()) for at, part in zip(starts, parts, strict=False)]


def disjoint(cuts: Iterable[Cut]) -> list[Cut]:
    """In order, with those that overlap joined."""
    joined: list[Cut] = []
    for start, end, put in sorted(cuts):
        if joined and start < joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1]), joined[-1][2]
        elif start < end:
            joined.append((start, end, put))
    return joined


def applied(text: str, cuts: Sequence[Cut]) -> str:
    parts, at = list[str](), 0
    for start, end, put in cuts:
        parts += text[at:start], put
        at = end
    return "".join([*parts, text[at:]])


def traced(spans: Iterable[Span], cuts: Sequence[Cut]) -> list[Span]:
    """Where spans of the text after these cuts lay before them."""
    shifts = [0, *accumulate(end - start - len(put) for start, end, put in cuts)]
    ends = [cut[1] - shift for cut, shift in zip(cuts, shifts[1:], strict=True)]

    def source(at: int) -> Span:
        i = bisect_right(ends, at)
        if i < len(cuts) and at + shifts[i] >= cuts[i][0]:
            return cuts[i][:2]
        return at + shifts[i], at + shifts[i] + 1

    return [(source(start)[0], source(end - 1)[1]) for start, end in spans]


def gaps(spans: Iterable[Span], length: int) -> list[Span]:
    """What lies between and around these spans, which are in order."""
    edges = [0, *(at for span in spans for at in span), length]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]
