"""The lesson's model-written texts and keywords, and what each step lets a reader change.

Four texts on each topic stand in a row.
"""

import math
from dataclasses import dataclass

from ...core.errors import TextstrataError
from ...core.units import Texts
from ...ensemble.settings import MAX_SEED

TAGGED = {
    "soup": "Simmer the onion soup with garlic. Serve it hot.",
    "bread": "She bakes sourdough bread in a hot oven.",
    "pasta": "Cook the pasta, then add butter and cheese.",
    "cake": "This cake recipe needs flour, eggs and sugar.",
    "rocket": "The rocket carried a satellite into orbit.",
    "comet": "Astronomers saw a comet through the telescope.",
    "Mars": "Two tiny moons orbit the planet Mars.",
    "astronaut": "The astronaut ate cold pizza in orbit. Her spacecraft then reached the moon.",
    "goal": "The striker scored a late goal. The fans cheered.",
    "referee": "The referee sent off the goalkeeper.",
    "tennis": "She won the tennis match in three sets.",
    "star": "The team's young star rocketed up the league.",
}
TEXTS = Texts(TAGGED.values())
TAGS = tuple(f"{number} {tag}" for number, tag in enumerate(TAGGED, 1))
SHUFFLED = (5, 10, 2, 8, 3, 11, 7, 9, 6, 1, 4, 0)
"""An order in which no two neighbours share a topic, nor does a column of a grid of them."""
KEYWORDS = {
    "Food": ["food", "cook", "recipe"],
    "Space": ["space", "planet", "orbit"],
    "Sport": ["sport", "match", "team"],
}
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
