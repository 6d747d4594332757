"""The ways to run a model. The fastest that agrees with float32 on this machine is used."""

import threading
from functools import lru_cache
from typing import Any

import numpy as np

from ..core.arrays import Floats, unit
from ..core.errors import TextstrataError
from ..core.progress import Progress, silent
from . import gpu, machine
from .checkpoint import Checkpoint
from .encoder import Encoder, chunks
from .int8.avx2 import SPAN
from .int8.encoder import LightEncoder
from .int8.weights import is_known
from .torch_encoder import TorchEncoder, load

EXACT, HALF, AVX2, ONNX = "float32", "float16", "int8-avx2", "int8-onnx"
BACKENDS = (EXACT, HALF, AVX2, ONNX)
VERSION = "1"  # raise it when a fast backend's arithmetic or calibration changes
MIN_AGREEMENT = 0.98  # a cosine; the offered models reach 0.985 and more
MIN_WIDTH = 128  # a narrower model is quick anyway, and has few terms to average out rounding
# Model-written texts, unlike the one that the int8 backends are calibrated on.
CHECKS = (
    "Refund please",
    "My card was charged twice and nobody answers the phone!",
    "How do I sort a dict by value in Python 3?",
    "United won 2-1 after a late penalty, and now lead the league by four points.",
    "Shares fell 3% on Tuesday as the central bank warned that inflation would stay high.",
    "We measured the boundary layer of a flat plate at supersonic speeds. Heat transfer rose "
    "with the angle of attack, in agreement with theory.",
    "loved the soup, but the bread was stale :(",
    "Die Regierung plant ein neues Gesetz für Schulen.",
)
_loading = threading.Lock()


def candidates(checkpoint: Checkpoint) -> list[str]:
    """Return the fast backends that suit this model and machine, best first. Nothing is loaded."""
    if checkpoint.shape.width < MIN_WIDTH:
        return []
    if gpu.may_work():
        return [HALF]
    return _integer_backends(checkpoint)


def _integer_backends(checkpoint: Checkpoint) -> list[str]:
    readable = (checkpoint.folder / "tokenizer.json").is_file()
    if not (readable and is_known(checkpoint.settings("config.json"))):
        return []
    has, shape = machine.instructions(), checkpoint.shape
    if "avx2" not in has or shape.width % SPAN or shape.inner % SPAN:
        return [ONNX]
    return [ONNX, AVX2] if has & {"avxvnni", "avx512vnni"} else [AVX2, ONNX]


def _in_order(checkpoint: Checkpoint, wanted: str | None) -> list[str]:
    if wanted == EXACT:
        return []
    first = [wanted] if wanted and wanted in _integer_backends(checkpoint) else []
    return first + [backend for backend in candidates(checkpoint) if backend not in first]


def verdict(checkpoint: Checkpoint, backend: str) -> dict[str, Any] | None:
    """Return the kept outcome of a check: its `agreement`, and a `fault` unless it passed."""
    return machine.recall(*_subject(checkpoint, backend))


def _subject(checkpoint: Checkpoint, backend: str) -> list[str]:
    # A download that was damaged and has been fetched again keeps its revision, but not its dates.
    dates = sorted(str(file.stat().st_mtime_ns) for file in checkpoint.folder.glob("*.safetensors"))
    return ["verdict", VERSION, checkpoint.revision, backend, *dates]


def expected(checkpoint: Checkpoint, wanted: str | None = None) -> str:
    """Predict what `choose` will return, unless a check still to be made fails. Load nothing."""
    for backend in _in_order(checkpoint, wanted):
        if not (verdict(checkpoint, backend) or {}).get("fault"):
            return backend
    return EXACT


def choose(checkpoint: Checkpoint, wanted: str | None = None, progress: Progress = silent) -> str:
    """Return the wanted backend if it runs here, or else the best. Each is checked once a model."""
    while (backend := expected(checkpoint, wanted)) != EXACT and not verdict(checkpoint, backend):
        if backend == HALF and gpu.best_device() == gpu.CPU:
            continue
        progress("Checking the fast encoder against float32 (once)", 0, 1)
        outcome = _check(checkpoint, backend)
        if backend != HALF or gpu.may_work():  # or else it was the GPU that failed
            machine.keep(outcome, *_subject(checkpoint, backend))
    return backend


def key_parts(backend: str) -> tuple[str, ...]:
    """Return what a backend adds to the cache key of its vectors."""
    return () if backend == EXACT else (backend, VERSION)


def faults(checkpoint: Checkpoint) -> list[str]:
    """Return why each fast backend that failed its check did so."""
    verdicts = {backend: verdict(checkpoint, backend) or {} for backend in candidates(checkpoint)}
    return [f"{backend} {note['fault']}" for backend, note in verdicts.items() if note.get("fault")]


def encoder(checkpoint: Checkpoint, backend: str) -> Encoder:
    """Load the model for a backend."""
    with _loading:
        return load(checkpoint) if backend == EXACT else _load_fast(checkpoint, backend)


@lru_cache(maxsize=2)
def _load_fast(checkpoint: Checkpoint, backend: str) -> Encoder:
    try:
        if backend == HALF:
            return TorchEncoder(checkpoint, half=True)
        return LightEncoder(checkpoint, "avx2" if backend == AVX2 else "onnx")
    except (MemoryError, TextstrataError):
        raise
    except Exception as error:  # each library fails in its own way
        raise TextstrataError(
            f"The model '{checkpoint.name}' cannot be loaded in {backend} ({error!r}). "
            "Use exact arithmetic.",
            "exact",
        ) from error


def agreement(fast: Floats, exact: Floats) -> float:
    """Return the least cosine of any text in any layer; both are (layers, texts, width).

    The mean text is taken off first: in some models any two texts have a cosine near 1.
    """
    centre = exact.mean(axis=1, keepdims=True)
    return float(np.nan_to_num((unit(fast - centre) * unit(exact - centre)).sum(axis=-1)).min())


def _check(checkpoint: Checkpoint, backend: str) -> dict[str, Any]:
    def means(model: Encoder) -> Floats:
        read = chunks(model, CHECKS, checkpoint.token_limit)
        order, pooled, _ = zip(*model.read_all([text.sequences[0] for text in read]), strict=True)
        return np.concatenate(pooled, axis=1)[:, np.argsort(np.concatenate(order))]

    try:
        exact = means(
            TorchEncoder(checkpoint) if backend == HALF else LightEncoder(checkpoint, "float")
        )
        least = agreement(means(encoder(checkpoint, backend)), exact)
    except MemoryError:
        raise  # it says nothing about the backend
    except Exception as error:
        return {"agreement": None, "fault": f"failed: {error.__cause__ or error!r}"}
    drift = f"drifts: a cosine of {least:.3f} with float32, where {MIN_AGREEMENT} is needed"
    return {"agreement": least, "fault": "" if least >= MIN_AGREEMENT else drift}
