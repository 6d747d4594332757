"""Find a model's files, downloading them once, without loading the model."""

import json
import os
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from ..core.catalog import offer, own_vectors
from ..core.digests import digest
from ..core.errors import TextstrataError
from ..core.progress import Progress, silent
from ..runtime.shards import checksum
from . import hub

MULTILINGUAL_VOCABULARY = 100_000  # a vocabulary for one language has 30,000 to 65,000 tokens
PAPER_TOKEN_LIMIT = 512  # as in the paper; attention over more would grow costly
STATIC_KINDS = {"StaticEmbedding", "WordEmbeddings", "BoW"}
CAUSAL_FAMILIES = ("gpt", "llama", "mistral", "qwen", "gemma", "phi", "opt", "bloom", "falcon")


@dataclass(frozen=True)
class Shape:
    """A model's size. A figure that its configuration does not give is 0."""

    layers: int
    width: int
    inner: int  # the width of the feed-forward step

    def operations(self, tokens: int, limit: int) -> float:
        """Count the multiplications and additions for a text, read `limit` tokens at a time."""
        dense = 4 * self.width + 2 * self.inner
        return 2.0 * self.layers * tokens * self.width * (dense + 2 * min(tokens, limit))


@dataclass(frozen=True)
class Checkpoint:
    """One revision of a model, on this machine."""

    name: str
    folder: Path
    revision: str
    token_limit: int

    def settings(self, file: str) -> dict[str, Any]:
        """Read one of the model's JSON files. An absent one is empty."""
        return _settings(self.name, self.folder, file)

    @property
    def is_sentence_encoder(self) -> bool:
        """Whether it was trained so that the cosine of two texts means something."""
        if known := offer(self.name):
            return known.is_sentence_encoder
        return bool(hub.modules(self.folder) or self.settings("sentence_bert_config.json"))

    @property
    def is_multilingual(self) -> bool:
        size = self.settings("config.json").get("vocab_size")
        return isinstance(size, int) and size >= MULTILINGUAL_VOCABULARY

    @property
    def is_causal(self) -> bool:
        """Whether a token sees only those before it, as in a model that writes text."""
        config = self.settings("config.json")
        heads = str(config.get("architectures"))
        writes = "ForCausalLM" in heads or "LMHeadModel" in heads or config.get("is_decoder")
        family = str(config.get("model_type")).startswith(CAUSAL_FAMILIES)
        both_ways = config.get("use_bidirectional_attention") or config.get("is_causal") is False
        return bool((writes or family) and not (both_ways or config.get("is_encoder_decoder")))

    @cached_property
    def shape(self) -> Shape:
        config = self.settings("config.json")

        def first(*names: str) -> int:
            return next((config[n] for n in names if isinstance(config.get(n), int)), 0)

        width = first("hidden_size", "dim", "d_model", "n_embd")
        layers = first("encoder_layers", "num_hidden_layers", "n_layers", "num_layers", "n_layer")
        inner = first("intermediate_size", "hidden_dim", "d_ff", "encoder_ffn_dim", "n_inner")
        return Shape(layers, width, inner or 4 * width)


def locate(name: str, progress: Progress = silent) -> Checkpoint:
    """Resolve a folder or a Hugging Face name. The network is used only for files not yet here."""
    if own_vectors(name):
        raise no_model()
    if is_folder(name):
        return _checkpoint(name, Path(name).expanduser().resolve())
    return _checkpoint(_full(name), hub.fetch(_full(name), progress))


def no_model() -> TextstrataError:
    return TextstrataError(
        "This needs a model to read texts, and these clusters were made from your own vectors. "
        "Cluster the texts with a model to use it."
    )


def local_revision(name: str) -> str | None:
    """Return the model's revision if it is on this machine."""
    return checkpoint.revision if (checkpoint := local(name)) else None


def local(name: str) -> Checkpoint | None:
    """Return the model if it is on this machine. This never uses the network."""
    try:
        if is_folder(name):
            return locate(name)
        return _checkpoint(_full(name), folder) if (folder := hub.snapshot(_full(name))) else None
    except TextstrataError:
        return None


def is_folder(name: str) -> bool:
    """Tell whether a model is given by its folder, and not by a name on Hugging Face."""
    return os.path.isdir(os.path.expanduser(name))  # unlike Path's, these accept any string


def _full(name: str) -> str:
    known = offer(name)
    return known.name if known else name


def _checkpoint(name: str, folder: Path) -> Checkpoint:
    is_model2vec = _settings(name, folder, "config.json").get("model_type") == "model2vec"
    if is_model2vec or STATIC_KINDS & {module.kind for module in hub.modules(folder)}:
        raise TextstrataError(
            f"'{name}' is a static embedding model: it has a fixed vector for each token, and no "
            "Transformer layers to cluster. Choose a Transformer, such as the default, or embed "
            "the texts with it yourself and cluster those vectors.",
            "model",
            "embeddings",
        )
    if missing := hub.lacks(folder):
        raise TextstrataError(
            f"The model '{name}' has no {missing}. Choose another model, or a folder written by "
            "save_pretrained for both the model and its tokenizer."
        )
    revision = folder.name
    if is_folder(name):
        patterns = (*hub.ESSENTIAL, *hub.OF_TOKENS)  # the pooling has its own part in a key
        files = sorted({path for pattern in patterns for path in folder.glob(pattern)})
        revision = digest(*(f"{p.name} {p.stat().st_size} {checksum(p)}" for p in files))
    return Checkpoint(name, folder, revision, _token_limit(name, folder))


def _settings(name: str, folder: Path, file: str) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / file).read_bytes()))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError) as error:
        raise TextstrataError(
            f"{file} of the model '{name}' is damaged. Delete {folder} and fetch it again."
        ) from error


def _token_limit(name: str, folder: Path) -> int:
    read = partial(_settings, name, folder)
    config = read("config.json")
    positions = config.get("max_position_embeddings") or config.get("n_positions")
    if positions and config.get("model_type") in ("roberta", "xlm-roberta", "camembert", "mpnet"):
        positions -= 2  # their positions start after the padding index
    known = offer(name)
    limits = (
        known.token_limit if known else PAPER_TOKEN_LIMIT,
        positions,
        read("sentence_bert_config.json").get("max_seq_length"),
        read("tokenizer_config.json").get("model_max_length"),
    )
    return int(min(limit for limit in limits if limit and limit > 0))
