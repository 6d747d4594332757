"""Where the time of the `int8-onnx` encoder goes, on one core, by ONNX Runtime's profiler."""

import json
import os
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.common import corpus
from engine.embedding.checkpoint import locate
from engine.embedding.encoder import chunks
from engine.embedding.int8 import network
from engine.embedding.int8.encoder import LightEncoder

from .measure import Plan, Row

TEXTS = 500  # the profiler keeps a million events
PARTS = {
    "MatMulIntegerToFloat": "int8 products",
    "MultiHeadAttention": "attention",
    "LayerNormalization": "layer norm",
    "Gelu": "GELU",
}
OTHER = "rounding, scaling and sums"


def rows(plan: Plan) -> list[Row]:
    checkpoint, texts = locate(plan.model), corpus(plan.folder, "agnews-4000", TEXTS).texts
    encoder, session = _profiled(partial(LightEncoder, checkpoint, "onnx"), plan.new_folder())
    began = time.perf_counter()
    sequences = [text.sequences[0] for text in chunks(encoder, texts, checkpoint.token_limit)]
    seconds = defaultdict(float, tokenising=time.perf_counter() - began)
    began = time.perf_counter()
    with patch.dict(os.environ, OMP_NUM_THREADS="1"):
        list(encoder.read_all(sequences))
    seconds["looking up and pooling"] = time.perf_counter() - began
    for event in json.loads(Path(session.end_profiling()).read_text()):
        if event["cat"] == "Node":
            seconds[PARTS.get(event["args"]["op_name"], OTHER)] += event["dur"] / 1e6
        elif event["name"] == "model_run":
            seconds["looking up and pooling"] -= event["dur"] / 1e6
    total, limit = sum(seconds.values()), checkpoint.token_limit
    work = sum(checkpoint.shape.operations(len(ids), limit) for ids in sequences) / 1e12
    shares = (f"{part} {spent / total:.0%}" for part, spent in seconds.items())
    rates = f"{work / total:.2f}; the products alone {work / seconds['int8 products']:.2f}"
    return [
        Row("The encoder's time, by part", ", ".join(shares)),
        Row("Its operations a second on one core, in 10¹²", rates),
    ]


def _profiled(load: Callable[[], LightEncoder], folder: Path) -> tuple[LightEncoder, Any]:
    """Load an encoder with the profiler on, and return it with the session of its whole graph."""
    import onnxruntime

    options, sessions, start = onnxruntime.SessionOptions(), [], network.session
    options.enable_profiling, options.profile_file_prefix = True, str(folder / "profile")

    def noted(*arguments: Any) -> Any:
        sessions.append(start(*arguments))
        return sessions[-1]

    with (
        patch.object(onnxruntime, "SessionOptions", lambda: options),
        patch.object(network, "session", noted),
    ):
        return load(), sessions[-1]
