"""About how much memory a value holds."""

import dataclasses
from typing import Any

import numpy as np

OBJECT_BYTES = 56


def bytes_held(value: Any) -> int:
    """The arrays, frames and strings that it reaches, each counted once."""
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
