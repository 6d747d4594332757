"""Work that is done ahead of need, while a person is still choosing a file and its settings."""

import os
from importlib import import_module

from ..core.progress import Progress, steps
from ..embedding import backends
from ..embedding.checkpoint import local
from ..embedding.layers import EncoderConfig
from ..naming.tagging import lemma
from ..runtime import limits
from ..text.function_words import english_lexicon
from ..text.language import load_detector
from ..views.layout import compile_umap
from .config import Config

# In the order in which a sitting needs them. Not torch, which only the attentive model uses.
LIBRARIES = (
    "scipy.sparse",
    "scipy.stats",
    "sklearn.cluster",
    "sklearn.feature_extraction.text",
    "cattrs",
    "plotly.graph_objects",
    "networkx",
)
MAX_RUN_AHEAD = 20_000  # texts; bounds the time and disk that are spent on a guess


def is_enabled() -> bool:
    """Return whether to work ahead. TEXTSTRATA_WARM_UP=0 says not to."""
    return os.environ.get("TEXTSTRATA_WARM_UP") != "0"


def warm_up(progress: Progress) -> None:
    """Load the heavy libraries, the word lists and the default model, and compile UMAP."""
    compile_umap()  # first, since it goes on in another process
    load_detector()
    for name in steps(LIBRARIES, "Loading libraries", progress):
        import_module(name)
    encoder = EncoderConfig()
    if checkpoint := local(encoder.model):
        backends.encoder(checkpoint, backends.choose(checkpoint, encoder.wanted, progress))
    english_lexicon()
    lemma("texts", "en")  # its dictionary is read at the first word


def is_worth_a_guess(config: Config) -> bool:
    """Tell whether to start a run before it is asked for. Nothing is downloaded unasked."""
    is_small = config.texts.n_distinct <= MAX_RUN_AHEAD
    is_here = bool(local(config.settings.encoder.model))
    return is_enabled() and not limits.is_shared() and is_small and is_here
