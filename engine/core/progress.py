"""How long work reports on itself."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[str, float, float], None]
"""Called as (stage, done, total) between steps. It may block, or raise to stop the work.

A total of 0 means that the work is waiting for something else and needs no processor.
"""


def silent(stage: str, done: float, total: float) -> None:
    """Report to nobody."""


def steps(items: Sequence[T], stage: str, progress: Progress) -> Iterator[T]:
    """Yield the items, reporting before each one and after the last."""
    for done, item in enumerate(items):
        progress(stage, done, len(items))
        yield item
    progress(stage, len(items), max(1, len(items)))


def counting(items: Iterable[T], total: int, stage: str, progress: Progress) -> Iterator[T]:
    """Yield many small items, reporting at every fiftieth."""
    for done, item in enumerate(items):
        if done % 50 == 0:
            progress(stage, done, total)
        yield item


def within(progress: Progress, stage: str, part: int, parts: int) -> Progress:
    """Report a piece of work as one of the equal parts of a larger stage."""

    def report(_: str, done: float, total: float) -> None:
        progress(stage, part + (done / total if total else 0), parts if total else 0)

    return report
