"""Memoisation of results.

A stage is `Cached` under a digest of its arguments, in memory and on disk. What is derived from a
live object is kept with that object by `recall`, which is `cached_property` with arguments.
"""

import dataclasses
import functools
import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Generic, TypeVar, get_type_hints

import numpy as np
from cachetools import LRUCache

from ..core.digests import digest, fingerprint
from ..core.errors import TextstrataError
from ..core.progress import Progress, silent
from . import cache, codec

T = TypeVar("T")

MEMORY_BYTES = 400_000_000  # a twentieth of a small laptop's memory
OBJECT_BYTES = 56  # about the header of a Python object
ENTRY_BYTES = 10_000  # charged to every result, which bounds the number of small ones
_memory: LRUCache = LRUCache(MEMORY_BYTES, getsizeof=lambda kept: kept[1])  # of (value, bytes)
_busy: set[str] = set()
_changed = threading.Condition()
_redone: ContextVar[set[str] | None] = ContextVar("redone", default=None)


@functools.cache
def code_version() -> str:
    """Return a digest of the engine's source, so that changed code never meets an old result."""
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
    """Recompute each cached result once in this thread, so that it can be timed."""
    token = _redone.set(set())
    try:
        yield
    finally:
        _redone.reset(token)


def recall(owner: object, slot: str, inputs: Any, build: Callable[[], T], keep: int = 1) -> T:
    """Return what `build` gave for equal `inputs`, calling it only if they are new.

    The owner holds the last `keep` values of each slot, so they are freed with it.
    """
    recent = vars(owner).setdefault("_recalled", {})
    entries = recent.get(slot, [])
    entry = next((entry for entry in entries if entry[0] == inputs), None) or (inputs, build())
    # The list is replaced, never changed, so threads need no lock: at worst both build the value.
    recent[slot] = [entry, *(other for other in entries if other is not entry)][:keep]
    return entry[1]


class CachedInMemory(Generic[T]):
    """A decorator for `f(*arguments, progress) -> a frozen dataclass`. Arguments are positional.

    Nothing reaches the disk, which suits the result of a query or a pasted text.
    """

    def __init__(self, function: Callable[..., T]) -> None:
        self.function = function
        functools.update_wrapper(self, function)

    def key(self, *arguments: Any) -> str:
        """Return a call's name, equal on every machine. It changes with any file that it reads."""
        return digest(self.function.__qualname__, fingerprint(arguments))

    def peek(self, *arguments: Any) -> T | None:
        """Return the result if it is cached, computing nothing."""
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
    """As `CachedInMemory`, but results also outlive the process."""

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
    with _changed:  # a result larger than the whole budget is kept, alone
        _memory[path] = value, min(size + ENTRY_BYTES, _memory.maxsize)


def forget() -> None:
    """Drop the results held in memory."""
    with _changed:
        _memory.clear()


def bytes_held(value: Any) -> int:
    """Estimate the memory of the arrays, frames and strings in a value, each counted once."""
    total, seen, waiting = 0, set(), [value]
    while waiting:
        part = waiting.pop()
        if id(part) in seen:
            continue
        seen.add(id(part))
        total += OBJECT_BYTES
        if isinstance(part, np.ndarray):
            total += part.nbytes
        elif hasattr(part, "memory_usage"):  # a data frame; pandas takes a while to import
            total += int(np.sum(part.memory_usage(deep=True)))
        elif isinstance(part, str | bytes):
            total += len(part)
        elif isinstance(part, dict):
            waiting += list(part.values())
        elif isinstance(part, tuple) and part and set(map(type, part)) == {str}:
            total += sum(map(len, part)) + OBJECT_BYTES * len(part)
        elif isinstance(part, tuple | list):
            waiting += part
        elif dataclasses.is_dataclass(part):
            waiting += [getattr(part, field.name) for field in dataclasses.fields(part)]
    return total
