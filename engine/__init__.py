"""The public API: these names keep working in every release. All else is internal."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import assign, cluster, explanations, guide, open_project, themes
    from .attentive.settings import Recipe
    from .core.errors import TextstrataError
    from .corpus.corpus import Corpus
    from .corpus.load import load
    from .estimator import LayerEnsemble
    from .result import Result

__all__ = [
    "Corpus",
    "LayerEnsemble",
    "Recipe",
    "Result",
    "TextstrataError",
    "assign",
    "cluster",
    "explanations",
    "guide",
    "load",
    "open_project",
    "themes",
]

# Threads that spin while they wait make every step many times slower on a machine in use.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
# ONNX Runtime reads this on its import, by whichever library. Or else it writes a device id.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

_OUTSIDE_API = {
    "Corpus": "corpus.corpus",
    "LayerEnsemble": "estimator",
    "Recipe": "attentive.settings",
    "Result": "result",
    "TextstrataError": "core.errors",
    "load": "corpus.load",
}


def __getattr__(name: str) -> Any:
    """Import a name at its first use, so that starting the app waits for none of them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_OUTSIDE_API.get(name, 'api')}", __name__), name)
