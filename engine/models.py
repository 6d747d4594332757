"""The models that the pages and the commands fetch, time and call."""

from .embedding import backends, sentiment
from .embedding.checkpoint import local, locate
from .embedding.estimate import estimate_seconds, in_words
from .embedding.layers import resolved
from .embedding.remote import embed_on
from .naming import chat
from .naming.chat import language_model
from .naming.local import LocalModel

__all__ = [
    "LocalModel",
    "backends",
    "chat",
    "embed_on",
    "estimate_seconds",
    "in_words",
    "language_model",
    "local",
    "locate",
    "resolved",
    "sentiment",
]
