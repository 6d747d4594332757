"""How a model's makers say that it should be read: its prompt, its pooling and its head."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..core.catalog import offer
from ..core.errors import TextstrataError
from ..runtime.shards import checksum
from .checkpoint import Checkpoint
from .hub import Module, modules

MEAN = "mean"
# sentence-transformers' names, each with the switch that its older files have
MODES = {
    "cls": "pooling_mode_cls_token",
    "lasttoken": "pooling_mode_lasttoken",
    "max": "pooling_mode_max_tokens",
    "weightedmean": "pooling_mode_weightedmean_tokens",
}
# The E5 models state their prompt only in their card.
IN_THE_CARD = re.compile(r'Use "([^"\n]{1,40})" prefix if you want to use embeddings as features')
HEAD_KINDS = ("Dense", "LayerNorm", "Normalize")
KNOWN_KINDS = ("Transformer", "Pooling", "Dropout", *HEAD_KINDS)


class HeadStep(NamedTuple):
    """A module of sentence-transformers that follows the pooling."""

    kind: str
    folder: Path
    checksums: tuple[int, ...]
    """Of its files, so that other weights get another cache key."""


@dataclass(frozen=True)
class Pooling:
    """The default is the paper's: the mean over the tokens of the text as it is."""

    mode: str = MEAN
    """Of the last layer, which is the one that it was trained for. The others keep the mean."""
    prompt: str = ""
    """Stands before each text."""
    pools_prompt: bool = True
    head: tuple[HeadStep, ...] = ()
    """What the pooled last layer then goes through, such as LaBSE's dense layer."""

    def pool(self, states: Floats) -> Floats:
        """Reduce the last layer of one text, (tokens, width), to (width,)."""
        if self.mode in ("cls", "lasttoken"):
            return states[0 if self.mode == "cls" else -1]
        if self.mode == "max":
            return states.max(axis=0)
        weights = np.arange(1, len(states) + 1) if self.mode == "weightedmean" else None
        return np.average(states, axis=0, weights=weights)

    def apply_head(self, pooled: Floats) -> Floats:
        """Pass the last of (layers, batch, width) through the head, which may change its width.

        The narrower layers are padded with zeros, which changes no distance.
        """
        if not self.head:
            return pooled
        last = _run_head(self.head, pooled[-1])
        layers, batch, width = pooled.shape
        padded = np.zeros((layers, batch, max(width, last.shape[1])), dtype=np.float32)
        padded[:-1, :, :width], padded[-1, :, : last.shape[1]] = pooled[:-1], last
        return padded


PLAIN = Pooling()


def declared_pooling(checkpoint: Checkpoint, with_head: bool = True) -> Pooling:
    """Read the files of sentence-transformers. Every offered model has the plain mean."""
    if offer(checkpoint.name):
        return PLAIN
    listed = modules(checkpoint.folder)
    path = next((module.path for module in listed if module.kind == "Pooling"), "1_Pooling")
    config = checkpoint.settings(f"{path}/config.json")
    named = config.get("pooling_mode")
    named = named if isinstance(named, list) else [named]
    mode = next((m for m, switch in MODES.items() if m in named or config.get(switch)), MEAN)
    head = _head(checkpoint, listed) if with_head else ()
    return Pooling(mode, _prompt(checkpoint), config.get("include_prompt") is not False, head)


def _head(checkpoint: Checkpoint, listed: list[Module]) -> tuple[HeadStep, ...]:
    steps = []
    for module in listed:
        if module.kind in HEAD_KINDS:
            folder = checkpoint.folder / module.path
            files = (folder / name for name in ("config.json", "model.safetensors"))
            checksums = tuple(checksum(file) for file in files if file.is_file())
            steps.append(HeadStep(module.kind, folder, checksums))
    while steps and steps[-1].kind == "Normalize":  # `refined` makes every vector a unit anyway
        steps.pop()
    return tuple(steps)


def _run_head(head: tuple[HeadStep, ...], pooled: Floats) -> Floats:
    """Pass (batch, width) through the modules, as sentence-transformers does."""
    import torch

    x = torch.from_numpy(pooled)
    for step in head:
        about = f"The model's {step.kind} module, {step.folder.name},"
        if step.kind != "Normalize" and not (step.folder / "model.safetensors").is_file():
            raise TextstrataError(
                f"{about} has no weights in safetensors form (.bin files are pickles, which are "
                "never loaded). Save the model again with sentence-transformers, or choose another."
            )
        try:
            x = _load_step(step)(x)
        except Exception as error:  # a damaged file, other sizes or an unknown activation
            raise TextstrataError(
                f"{about} cannot be run ({error}). Choose another model."
            ) from error
    return x.detach().numpy()


@lru_cache(maxsize=8)
def _load_step(step: HeadStep) -> Callable[[Any], Any]:
    from safetensors.torch import load_file
    from torch import nn
    from torch.nn.functional import layer_norm, linear, normalize

    if step.kind == "Normalize":
        return normalize
    weights = {name: w.float() for name, w in load_file(step.folder / "model.safetensors").items()}
    if step.kind == "LayerNorm":
        return lambda x: layer_norm(x, x.shape[1:], weights["norm.weight"], weights["norm.bias"])
    config = json.loads((step.folder / "config.json").read_bytes())
    # Only the class's name is used, so a model cannot have anything but torch.nn imported.
    activation = getattr(nn, config.get("activation_function", "Tanh").rpartition(".")[2])()

    def dense(x: Any) -> Any:
        y = activation(linear(x, weights["linear.weight"], weights.get("linear.bias")))
        if not config.get("use_residual"):
            return y
        return y + (linear(x, weights["residual.weight"]) if "residual.weight" in weights else x)

    return dense


def _prompt(checkpoint: Checkpoint) -> str:
    """Return the prompt for clustering, or else the default one."""
    config = checkpoint.settings("config_sentence_transformers.json")
    listed: Any = config.get("prompts")
    if isinstance(listed, dict):
        prompts = {name.lower(): prompt for name, prompt in listed.items()}
        for name in ("clustering", str(config.get("default_prompt_name")).lower()):
            if prompts.get(name) and isinstance(prompts[name], str):
                return prompts[name]
    card = checkpoint.folder / "README.md"
    stated = card.is_file() and IN_THE_CARD.search(card.read_text("utf-8", "replace"))
    return stated[1] if stated else ""
