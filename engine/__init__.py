"""The public API: these names keep working in every release. All else is internal."""

from .corpus.corpus import Corpus
from .errors import TextstrataError
from .library import cluster, load
from .results.result import Result

__all__ = ["Corpus", "Result", "TextstrataError", "cluster", "load"]
