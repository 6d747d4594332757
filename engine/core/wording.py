"""Counts and lists inside sentences."""

from collections.abc import Iterable


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 row" or "1,200 rows"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {plural or noun + 's'}"


def listed(items: Iterable[object], most: int = 10) -> str:
    """The first few, and how many more there are."""
    every = list(items)
    more = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(str(item)[:80] for item in every[:most]) + more
