"""How fast this machine reads, in operations a second, which carries over between models."""

import time
from functools import cache

import numpy as np

from . import machine
from .checkpoint import Shape

TELLING_SECONDS = 2.0  # a shorter run says little about a long one


def operations(shape: Shape, tokens: int, limit: int) -> float:
    """The multiplications and additions for a text, read `limit` tokens at a time."""
    dense = 4 * shape.width + 2 * shape.inner
    return 2.0 * shape.layers * tokens * shape.width * (dense + 2 * min(tokens, limit))


def note_rate(backend: str, done: float, seconds: float) -> None:
    """Keep the rate of a run."""
    if done and seconds >= TELLING_SECONDS:
        machine.keep({"rate": done / seconds}, "rate", backend, str(machine.cores()))


def last_rate(backend: str) -> float | None:
    """The rate of the last run by this backend."""
    return (machine.recall("rate", backend, str(machine.cores())) or {}).get("rate")


@cache
def product_rate() -> float:
    """The rate of a float32 matrix product, which stands in before the first run."""
    a, b = np.ones((256, 384), np.float32), np.ones((384, 1536), np.float32)
    seconds = []
    for _ in range(4):
        began = time.perf_counter()
        a @ b
        seconds.append(time.perf_counter() - began)
    return 2 * a.size * b.shape[1] / min(seconds)
