"""The models on offer. Any other Hugging Face encoder works by name or folder."""

import re
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class ModelInfo:
    """A model, and what choosing it costs."""

    name: str
    title: str
    download_mb: int
    layers: int
    width: int
    english_only: bool = True
    token_limit: int = 512

    @property
    def is_sentence_encoder(self) -> bool:
        return self.name.startswith("sentence-transformers/")

    @property
    def cost(self) -> float:
        """Arithmetic for each token, relative to the default: it grows as layers × width²."""
        return self.layers * self.width**2 / (MODELS[0].layers * MODELS[0].width ** 2)


DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PAPER_MODEL = "google-bert/bert-base-cased"

MODELS = (
    ModelInfo(DEFAULT_MODEL, "MiniLM", 91, 6, 384, token_limit=256),
    ModelInfo("sentence-transformers/all-mpnet-base-v2", "MPNet", 438, 12, 768, token_limit=384),
    ModelInfo(
        MULTILINGUAL_MODEL, "Multilingual MiniLM", 480, 12, 384, english_only=False, token_limit=128
    ),
    ModelInfo(PAPER_MODEL, "BERT-base", 436, 12, 768),
    ModelInfo("google-bert/bert-large-cased", "BERT-large", 1339, 24, 1024),
    ModelInfo("FacebookAI/roberta-base", "RoBERTa-base", 499, 12, 768),
    ModelInfo("FacebookAI/roberta-large", "RoBERTa-large", 1422, 24, 1024),
)


def offer(name: str) -> ModelInfo | None:
    """Return the offered model with this name, with or without its owner."""
    return next((o for o in MODELS if name in (o.name, o.name.split("/")[1])), None)


class OwnVectors(NamedTuple):
    """Vectors that a person brought. They stand where a model's name would."""

    source: str
    key: str
    """A digest of them and their texts, under which the cache holds them."""


def own_vectors_name(source: str, key: str) -> str:
    return f"own vectors: {source} #{key}"


def own_vectors(name: str) -> OwnVectors | None:
    """Return the vectors that a name stands for, if it is not a model's."""
    match = re.fullmatch("own vectors: (.*) #([0-9a-f]{32})", name, re.DOTALL)
    return OwnVectors(*match.groups()) if match else None


def title(name: str) -> str:
    """Return a short name for a model."""
    if given := own_vectors(name):
        return f"Your own vectors ({given.source})"
    known = offer(name)
    return known.title if known else name
