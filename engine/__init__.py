"""The public API: these names keep working in every release. All else is internal."""

import os

# Threads that spin while they wait make every step many times slower on a machine in use.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")

from .corpus.corpus import Corpus
from .corpus.load import load
from .ensemble.library import cluster
from .errors import TextstrataError
from .results.result import Result

__all__ = ["Corpus", "Result", "TextstrataError", "cluster", "load"]
