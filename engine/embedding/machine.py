"""What this machine has, and notes of what was measured on it."""

import json
import os
import platform
import shutil
import time
from contextlib import suppress
from functools import cache as once
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from ..core.digests import digest
from ..core.errors import TextstrataError
from ..core.parallel import cores
from ..runtime import cache
from .int8 import avx2

TELLING_SECONDS = 2.0  # a shorter run says little about a long one
_unwritten: dict[Path, dict[str, Any]] = {}


@once
def instructions() -> frozenset[str]:
    """Return the processor's extensions, by LLVM's names."""
    try:
        return frozenset(name for name, present in avx2.features().items() if present)
    except (ImportError, OSError, RuntimeError):
        return frozenset()


@once
def may_have_gpu() -> bool:
    """Return False where it is plain, without importing torch, that there is none."""
    apple = (platform.system(), platform.machine()) == ("Darwin", "arm64")
    return apple or bool(shutil.which("nvidia-smi")) or Path("/dev/kfd").exists()


@once
def _identity() -> str:
    from importlib import metadata

    parts = [platform.machine(), *sorted(instructions()), str(may_have_gpu())]
    for library in ("onnxruntime", "llvmlite", "torch"):
        with suppress(metadata.PackageNotFoundError):
            parts.append(metadata.version(library))
    return digest(*parts, os.environ.get("CUDA_VISIBLE_DEVICES", "all"))


def _note(subject: tuple[str, ...]) -> Path:
    return cache.root() / cache.ENCODERS / f"{digest(_identity(), *subject)}.json"


def recall(*subject: str) -> dict[str, Any] | None:
    """Return the note on a subject, if one was made with this hardware and these libraries."""
    path = _note(subject)
    try:
        stored = json.loads(path.read_bytes())
        if stored["digest"] == digest(json.dumps(stored["body"])):
            cache.touch(path)
            return stored["body"]
    except (OSError, ValueError, KeyError, TypeError):
        pass
    return _unwritten.get(path)


def keep(body: dict[str, Any], *subject: str) -> dict[str, Any]:
    """Make a note, in memory if the cache is read-only."""
    path = _note(subject)
    try:
        with cache.writing(path) as file:
            file.write(json.dumps({"body": body, "digest": digest(json.dumps(body))}).encode())
    except TextstrataError:
        _unwritten[path] = body
    return body


def note_rate(backend: str, done: float, seconds: float) -> None:
    """Keep a run's operations a second, a figure that carries over between models."""
    if done and seconds >= TELLING_SECONDS:
        keep({"rate": done / seconds}, "rate", backend, str(cores()))


def last_rate(backend: str) -> float | None:
    """Return the rate of the last run by this backend."""
    return (recall("rate", backend, str(cores())) or {}).get("rate")


@once
def product_rate() -> float:
    """Return the rate of a float32 matrix product, which stands in before the first run."""
    a, b = np.ones((256, 384), np.float32), np.ones((384, 1536), np.float32)
    seconds = []
    with threadpool_limits(1, "blas"):  # threads wait long for each other on a busy machine
        for _ in range(4):
            began = time.perf_counter()
            a @ b
            seconds.append(time.perf_counter() - began)
    return cores() * 2 * a.size * b.shape[1] / min(seconds)
