"""Counts and lists inside sentences."""

import math
from collections.abc import Iterable


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Word a count, such as "1 row" or "1,200 rows"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {plural or noun + 's'}"


def listed(items: Iterable[object], most: int = 10) -> str:
    """List the first few, and say how many more there are."""
    every = list(items)
    more = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(str(item)[:80] for item in every[:most]) + more


def percent(share: float) -> str:
    """Format a share, with a decimal where rounding would hide most of it."""
    if math.isnan(share):
        return "–"
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.995 <= share < 1 else f"{share:.0%}"


def shorten(text: str, most: int) -> str:
    """Return a text on one line of at most so many characters, cut between words if possible."""
    return _cut(text, most * 4 // 5, most)


def shorten_quote(text: str, most: int) -> str:
    """Shorten a quoted text, giving up as much as a third of the room to end on a whole word."""
    return _cut(text, most * 2 // 3, most)


def _cut(text: str, least: int, most: int) -> str:
    text = " ".join(text[: 4 * most].split())
    if len(text) <= most:
        return text
    space = text.rfind(" ", least, most)
    return text[: space if space > 0 else most - 1] + "…"


def free_name(wanted: str, taken: list[str]) -> str:
    """Return a name, with a suffix if it is taken."""
    name, suffix = wanted, 1
    while name in taken:
        name, suffix = f"{wanted}_{suffix + 1}", suffix + 1
    return name
