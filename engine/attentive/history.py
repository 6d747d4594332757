"""The course of a training, which a page may watch while it runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class Epoch:
    """The state after an epoch. The first record, of the untrained model, has only sizes."""

    loss: float | None
    sizes: tuple[int, ...]
    moved: float | None
    """The share of documents that changed cluster."""


_running: dict[str, list[Epoch]] = {}


@contextmanager
def recording(key: str) -> Iterator[list[Epoch]]:
    """A list for the epochs of the run with this key, which `so_far` shows until the run ends."""
    _running[key] = []
    try:
        yield _running[key]
    finally:
        _running.pop(key, None)


def so_far(key: str) -> tuple[Epoch, ...]:
    return tuple(_running.get(key, ()))
