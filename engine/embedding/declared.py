"""How a model's makers say that it should be read: its pooling and its prompt."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Floats
from ..core.catalog import offer
from .checkpoint import Checkpoint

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


@dataclass(frozen=True)
class Pooling:
    """The default is the paper's: the mean over the tokens of the text as it is."""

    mode: str = MEAN
    """Of the last layer, which is the one that it was trained for. The others keep the mean."""
    prompt: str = ""
    """Stands before each text."""
    pools_prompt: bool = True

    def of(self, states: Floats) -> Floats:
        """(tokens, width) to (width,)."""
        if self.mode in ("cls", "lasttoken"):
            return states[0 if self.mode == "cls" else -1]
        if self.mode == "max":
            return states.max(axis=0)
        weights = np.arange(1, len(states) + 1) if self.mode == "weightedmean" else None
        return np.average(states, axis=0, weights=weights)


PLAIN = Pooling()


def declared_pooling(checkpoint: Checkpoint) -> Pooling:
    """From the files of sentence-transformers. Every offered model has the mean and no prompt."""
    if offer(checkpoint.name):
        return PLAIN
    config = checkpoint.settings("1_Pooling/config.json")
    named = config.get("pooling_mode")
    named = named if isinstance(named, list) else [named]
    mode = next((m for m, switch in MODES.items() if m in named or config.get(switch)), MEAN)
    return Pooling(mode, _prompt(checkpoint), config.get("include_prompt") is not False)


def _prompt(checkpoint: Checkpoint) -> str:
    """That for clustering, or else the default one."""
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
