"""Results of pure functions, kept in memory and on disk, and computed once at a time."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache as once
from functools import update_wrapper
from pathlib import Path
from typing import Any, Generic, TypeVar, get_type_hints

import numpy as np
from cachetools import LRUCache

from ..core.digests import digest, fingerprint
from ..core.errors import TextstrataError
from ..core.progress import Progress, silent
from . import cache, codec
from .sizes import bytes_held

T = TypeVar("T")

MEMORY_BYTES = 400_000_000
_memory: LRUCache = LRUCache(MEMORY_BYTES, getsizeof=lambda kept: kept[1])  # of (value, bytes)
_busy: set[str] = set()
_changed = threading.Condition()
_redone: ContextVar[set[str] | None] = ContextVar("redone", default=None)


@once
def code_version() -> str:
    """A digest of the engine's source, so that changed code never meets an old result."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return digest(*(path.read_bytes() for path in sources))


@contextmanager
def exclusive(key: str, progress: Progress) -> Iterator[None]:
    """Let one thread at a time do the work with this key."""
    while True:
        with _changed:
            if key not in _busy:
                _busy.add(key)
                break
            _changed.wait(0.01)
        progress("Waiting for the same work, begun by another request", 0, 0)
    try:
        yield
    finally:
        with _changed:
            _busy.discard(key)
            _changed.notify_all()


@contextmanager
def afresh() -> Iterator[None]:
    """In this thread, compute each result once more though it is kept, so that it can be timed."""
    token = _redone.set(set())
    try:
        yield
    finally:
        _redone.reset(token)


class CachedInMemory(Generic[T]):
    """Decorates `f(*arguments, progress) -> a frozen dataclass`. Arguments are positional.

    Nothing reaches the disk, which suits the result of a query or a pasted text.
    """

    def __init__(self, function: Callable[..., T]) -> None:
        self.function = function
        update_wrapper(self, function)

    def key(self, *arguments: Any) -> str:
        """Names a call, alike on every machine. It changes with any file that the call names."""
        return digest(self.function.__qualname__, fingerprint(arguments))

    def peek(self, *arguments: Any) -> T | None:
        """The result if it is kept, computing nothing."""
        path = self._path(arguments)
        with _changed:
            if path in _memory:
                return _memory[path][0]
        return self._load(path)

    def __call__(self, *arguments: Any, progress: Progress = silent) -> T:
        key, redone = self.key(*arguments), _redone.get()
        with exclusive(key, progress):
            value = self.peek(*arguments) if redone is None or key in redone else None
            if redone is not None:
                redone.add(key)
            if value is None:
                value = self.function(*arguments, progress=progress)
                if self.key(*arguments) == key:  # or else a file changed while it was being read
                    self._store(self._path(arguments), value)
            return value

    def _path(self, arguments: tuple[Any, ...]) -> Path:
        name = digest(code_version(), self.function.__qualname__, fingerprint(arguments, True))
        return cache.root() / cache.RESULTS / f"{name}.npz"

    def _load(self, path: Path) -> T | None:
        return None

    def _store(self, path: Path, value: T) -> None:
        _remember(path, value, bytes_held(value))


class Cached(CachedInMemory[T]):
    """The same, and results outlive the process."""

    def _load(self, path: Path) -> T | None:
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
                data = json.loads(stored["json"].tobytes())
                kind = get_type_hints(self.function)["return"]
                value = codec.decode(data, kind, stored.__getitem__)
                _remember(path, value, file.seek(0, 2))
        except Exception:  # absent, or damaged in any of many ways: it is computed again
            return None
        cache.touch(path)
        return value

    def _store(self, path: Path, value: T) -> None:
        data, arrays = codec.encode(value)
        text = np.frombuffer(json.dumps(data).encode(), dtype=np.uint8)
        _remember(path, value, text.nbytes + sum(array.nbytes for array in arrays.values()))
        with suppress(TextstrataError):  # the result is still good if it cannot be kept
            with cache.writing(path) as file:
                np.savez(file, allow_pickle=False, json=text, **arrays)
            cache.trim_now_and_then()


def _remember(path: Path, value: Any, size: int) -> None:
    with _changed:  # small results count too, so their number is bounded; a huge one stays alone
        _memory[path] = value, min(size + 10_000, _memory.maxsize)


def forget() -> None:
    """Drop the results held in memory."""
    with _changed:
        _memory.clear()
