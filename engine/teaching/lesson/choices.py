"""The one thing that each step of the lesson lets a reader change."""

import math
from dataclasses import dataclass

from ...core.errors import TextstrataError
from ...ensemble.settings import MAX_SEED
from .texts import TEXTS

STEPS = 10
SORTING = 0  # before the first step, the class sorts the texts itself
MAX_K = 6
SHARPNESSES = (0, 1, 3, 10, 30)


@dataclass(frozen=True)
class Choices:
    """Steps, texts and layers count from 1, as on the page. A choice holds for all later steps."""

    step: int = 1
    text: int = 2
    layer: int | None = None
    """The default is the last, which also stands in for a layer that the model lacks."""
    dimensions: int = 4
    k: int = 3
    added: int | None = None
    """How many layers H is shown with. It changes no later step."""
    tau: float | None = None
    seed: int = 0
    read: int = 8
    """The text that the attentive model reads."""
    sharpness: int = 3
    trained: bool = False

    def check(self) -> None:
        """Refuse what the page's controls cannot be set to."""
        n = len(TEXTS)
        limits = {"step": (SORTING, STEPS), "text": (1, n), "read": (1, n), "dimensions": (1, n)}
        limits |= {"k": (2, MAX_K), "seed": (0, MAX_SEED)}
        for name, (low, high) in limits.items():
            if not low <= (value := getattr(self, name)) <= high:
                raise TextstrataError(f"The lesson's {name} is {value}. Give {low} to {high}.")
        for name, low in (("layer", 1), ("added", 1), ("tau", 0)):
            if (value := getattr(self, name)) is not None and not low <= value < math.inf:
                raise TextstrataError(f"The lesson's {name} is {value}. Give {low} or more.")
        if self.sharpness not in SHARPNESSES:
            raise TextstrataError(
                f"The lesson's sharpness is {self.sharpness}. "
                f"Give one of {', '.join(map(str, SHARPNESSES))}."
            )
