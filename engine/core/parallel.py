"""Independent pieces of numeric work, on all cores.

numpy and scipy leave Python's lock free while they compute, so threads are enough. Each piece is
done by one thread from start to end, so no result depends on the number of cores.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import cache
from typing import Any, TypeVar

from .progress import Progress, steps

T = TypeVar("T")
R = TypeVar("R")

MAX_THREADS = 4  # each holds a copy of a layer, and more would mostly wait for Python's lock
_limits: list[Any] = []  # one for each block under way; the first knows the original limits
_lock = threading.Lock()


def cores() -> int:
    """Count the threads to compute with: OMP_NUM_THREADS, as for numpy and torch, or all cores."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdecimal() and int(asked):
        return int(asked)
    from joblib import cpu_count  # it knows a container's quota

    return cpu_count()


def map_ahead(
    function: Callable[[T], R], items: Iterable[T], threads: int
) -> Generator[R, None, None]:
    """Yield the results in order. The threads stay only a few items ahead of the caller."""
    begun: deque[Future[R]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            begun.append(pool.submit(function, item))
            if len(begun) >= 2 * threads:
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()


def map_steps(
    function: Callable[[T], R], items: Sequence[T], stage: str, progress: Progress
) -> list[R]:
    """Return the results of `map_ahead`, and report on them from the caller's thread."""
    results = map_ahead(function, items, min(cores(), MAX_THREADS))
    with one_blas_thread(), closing(results):
        return [next(results) for _ in steps(items, stage, progress)]


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep each matrix product to the thread that asks for it, until the last such block ends."""
    with _lock:
        _limits.append(thread_pools("blas").limit(limits=1))
    try:
        yield
    finally:
        with _lock:
            _limits.pop().restore_original_limits()


@cache
def thread_pools(interface: str) -> Any:
    """Find the pools of "blas" or of "openmp" once, since that takes longer than a small step."""
    import sklearn  # noqa: F401  (it loads the last of those libraries)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api=interface)
