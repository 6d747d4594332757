"""The public API: these names keep working in every release. All else is internal."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .attentive.explain import explanations
    from .attentive.library import guide
    from .attentive.settings import Recipe
    from .core.errors import TextstrataError
    from .corpus.corpus import Corpus
    from .corpus.load import load
    from .ensemble.library import cluster
    from .project.assign import assign
    from .project.result import Result
    from .project.store import open_project

__all__ = [
    "Corpus",
    "Recipe",
    "Result",
    "TextstrataError",
    "assign",
    "cluster",
    "explanations",
    "guide",
    "load",
    "open_project",
]

# Threads that spin while they wait make every step many times slower on a machine in use.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")

_HOMES = {
    "Corpus": "corpus.corpus",
    "Recipe": "attentive.settings",
    "Result": "project.result",
    "TextstrataError": "core.errors",
    "assign": "project.assign",
    "cluster": "ensemble.library",
    "explanations": "attentive.explain",
    "guide": "attentive.library",
    "load": "corpus.load",
    "open_project": "project.store",
}


def __getattr__(name: str) -> Any:
    """Import a name at its first use, so that starting the app waits for none of them."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
