"""Read a BERT-like model's weights, whatever its family calls them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...core.arrays import Floats, Ints

Pair = tuple[Floats, Floats]  # a weight and a bias


@dataclass(frozen=True)
class Family:
    """The name of a block, then of its parts in the order of `Block`'s fields."""

    block: str
    parts: str
    skips_padding: bool = False
    """Whether positions are counted from the padding token's number."""


_FEED = " intermediate.dense output.dense output.LayerNorm"
_BERT = (
    "attention.self.query attention.self.key attention.self.value "
    "attention.output.dense attention.output.LayerNorm" + _FEED
)
_MPNET = "attention.attn.q attention.attn.k attention.attn.v attention.attn.o attention.LayerNorm"
_DISTIL = (
    "attention.q_lin attention.k_lin attention.v_lin attention.out_lin sa_layer_norm "
    "ffn.lin1 ffn.lin2 output_layer_norm"
)
FAMILIES = {
    "bert": Family("encoder.layer", _BERT),
    "roberta": Family("encoder.layer", _BERT, skips_padding=True),
    "xlm-roberta": Family("encoder.layer", _BERT, skips_padding=True),
    "camembert": Family("encoder.layer", _BERT, skips_padding=True),
    "mpnet": Family("encoder.layer", _MPNET + _FEED, skips_padding=True),
    "distilbert": Family("transformer.layer", _DISTIL),
}


@dataclass(frozen=True)
class Block:
    query: Pair
    key: Pair
    value: Pair
    mix: Pair
    attention_norm: Pair
    up: Pair
    down: Pair
    output_norm: Pair


@dataclass(frozen=True)
class Inputs:
    """What precedes the blocks."""

    words: Floats  # (vocabulary, width)
    positions: Floats  # (positions, width), with the first token type added
    padding: int | None
    distances: Floats | None  # MPNet's (32 buckets, heads)

    def vectors(self, ids: Ints) -> Floats:
        """Look up the input vectors, before their norm: (batch, tokens, width)."""
        if self.padding is None:
            return self.words[ids] + self.positions[: ids.shape[1]]
        real = ids != self.padding
        return self.words[ids] + self.positions[real.cumsum(axis=1) * real + self.padding]

    def attention_bias(self, tokens: int) -> Floats | None:
        """Return (1, heads, tokens, tokens). Distances from 8 to 128 share buckets that grow."""
        if self.distances is None:
            return None
        offset = np.arange(1 - tokens, tokens)
        far = 8 + (2 * np.log2(np.maximum(abs(offset), 8) / 8)).astype(int)
        bucket = np.where(abs(offset) < 8, abs(offset), np.minimum(far, 15)) + 16 * (offset > 0)
        place = np.arange(tokens)
        return self.distances[bucket].T.take(place - place[:, None] + tokens - 1, axis=1)[None]


@dataclass(frozen=True)
class Weights:
    inputs: Inputs
    norm: Pair
    blocks: tuple[Block, ...]
    heads: int
    epsilon: float


def is_known(config: dict[str, Any]) -> bool:
    """Tell whether the model is exactly the network that `network.Forward` runs."""
    return (
        config.get("model_type") in FAMILIES
        and config.get("hidden_act", config.get("activation", "gelu")) == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
        and not config.get("auto_map")
    )


def read_weights(folder: Path, config: dict[str, Any]) -> Weights:
    """Read the weights, in float32."""
    family, tensors = FAMILIES[config["model_type"]], _tensors(folder)
    words = "embeddings.word_embeddings.weight"
    prefix = next(name for name in tensors if name.endswith(words)).removesuffix(words)

    def get(name: str) -> Floats:
        return tensors[prefix + name].astype(np.float32, copy=False)

    def pair(name: str) -> Pair:
        if f"{prefix}{name}.gamma" in tensors:  # the first BERTs' names
            return get(f"{name}.gamma"), get(f"{name}.beta")
        return get(f"{name}.weight"), get(f"{name}.bias")

    positions = get("embeddings.position_embeddings.weight")
    if config["model_type"] not in ("mpnet", "distilbert"):
        positions = positions + get("embeddings.token_type_embeddings.weight")[0]
    relative = config["model_type"] == "mpnet"
    inputs = Inputs(
        get(words),
        positions,
        padding=config.get("pad_token_id", 1) if family.skips_padding else None,
        distances=get("encoder.relative_attention_bias.weight") if relative else None,
    )
    blocks = tuple(
        Block(*(pair(f"{family.block}.{i}.{part}") for part in family.parts.split()))
        for i in range(config.get("num_hidden_layers") or config["n_layers"])
    )
    heads = config.get("num_attention_heads") or config["n_heads"]
    epsilon = float(config.get("layer_norm_eps", 1e-12))
    return Weights(inputs, pair("embeddings.LayerNorm"), blocks, heads, epsilon)


def _tensors(folder: Path) -> dict[str, np.ndarray]:
    from safetensors import safe_open

    files = {"model.safetensors"}
    if not (folder / "model.safetensors").is_file():
        index = json.loads((folder / "model.safetensors.index.json").read_bytes())
        files = set(index["weight_map"].values())
    tensors = {}
    for file in files:
        with safe_open(folder / file, "numpy") as opened:
            names = opened.keys()
        for name in names:  # a file that stays mapped would double a large model's memory
            with safe_open(folder / file, "numpy") as opened:
                tensors[name] = opened.get_tensor(name)
    return tensors
