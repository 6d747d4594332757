"""Short names for contents, equal on every machine."""

import dataclasses
import hashlib
from typing import Any

import numpy as np

RESOLVED = {"resolved": True}
"""The metadata of a field whose effect its owner's `cache_key()` states."""


def digest(*parts: str | bytes) -> str:
    """Return 32 hex digits that change when any part, or the split into parts, changes."""
    state = hashlib.blake2b(digest_size=16)
    for part in parts:
        data = part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part
        state.update(len(data).to_bytes(8, "little"))
        state.update(data)
    return state.hexdigest()


def fingerprint(value: Any, revisions: bool = False) -> str:
    """Return a digest that is equal for equal arguments.

    A value may offer its own `digest`. One that names a user's files adds their `contents()`.
    With `revisions`, it adds its `cache_key()`: what it stands for on this machine today. That
    takes the place of the fields that are marked `RESOLVED`.
    """
    if isinstance(offered := getattr(value, "digest", None), str):
        return offered
    if isinstance(value, np.ndarray):
        return digest(str(value.dtype), str(value.shape), value.tobytes())
    if dataclasses.is_dataclass(value):
        fields = (
            f for f in dataclasses.fields(value) if not (revisions and f.metadata == RESOLVED)
        )
        parts = [getattr(value, field.name) for field in fields]
        for name in ("contents", "cache_key") if revisions else ("contents",):
            if callable(method := getattr(value, name, None)):
                parts.append(method())
        return digest(type(value).__name__, fingerprint(parts, revisions))
    if isinstance(value, dict):
        return fingerprint(list(value.items()), revisions)
    if isinstance(value, tuple | list):
        return digest(*(fingerprint(part, revisions) for part in value))
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str | int | float):
        return repr(value)
    raise TypeError(f"cannot fingerprint {type(value).__name__}")
