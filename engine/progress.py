"""How long work reports on itself."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[str, float, float], None]
"""Called as (stage, done, total) between steps. It may block, or raise to stop the work."""


def silent(stage: str, done: float, total: float) -> None:
    """Report to nobody."""


def steps(items: Sequence[T], stage: str, progress: Progress) -> Iterator[T]:
    """Yield the items, reporting before each one and after the last."""
    for done, item in enumerate(items):
        progress(stage, done, len(items))
        yield item
    progress(stage, len(items), len(items))
