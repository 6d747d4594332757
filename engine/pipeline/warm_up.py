"""Work that is done ahead of need, while a person is still choosing a file and its settings."""

import os
from importlib import import_module

from ..core.progress import Progress, steps
from ..core.units import Texts
from ..embedding import backends
from ..embedding.checkpoint import local
from ..embedding.layers import EncoderConfig, embed
from ..views.layout import compile_umap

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
MAX_EMBEDDED_EARLY = 20_000  # texts; bounds the time and disk that are spent on a guess


def is_enabled() -> bool:
    """Return whether to work ahead. TEXTSTRATA_WARM_UP=0 says not to."""
    return os.environ.get("TEXTSTRATA_WARM_UP") != "0"


def warm_up(progress: Progress) -> None:
    """Import the heavy libraries, load the default model if it is here, and compile UMAP."""
    compile_umap()  # first, since it goes on in another process
    for name in steps(LIBRARIES, "Loading libraries", progress):
        import_module(name)
    encoder = EncoderConfig()
    if checkpoint := local(encoder.model):
        backends.encoder(checkpoint, backends.choose(checkpoint, encoder.wanted, progress))


def embed_early(texts: Texts, encoder: EncoderConfig, progress: Progress) -> None:
    """Fill the cache with the vectors that a run on these texts will need. Download nothing."""
    if encoder.has_model and local(encoder.model):
        embed(list(dict.fromkeys(texts))[:MAX_EMBEDDED_EARLY], encoder, progress)
