"""The ensemble's result, as pages ask for it."""

from engine.ensemble.consensus import Consensus
from engine.ensemble.run import run_ensemble

from .work import need
from .workspace import workspace


def need_consensus() -> Consensus:
    """The ensemble's result for the corpus and settings in use."""
    space = workspace()
    return need("ensemble", run_ensemble, space.corpus.texts, space.settings)
