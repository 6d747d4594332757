"""The model that a command runs, and how."""

from dataclasses import dataclass
from typing import Annotated

from typer import Option

from ..embedding.catalog import DEFAULT_MODEL
from ..embedding.layers import Reading


@dataclass(frozen=True)
class ModelOptions:
    model: Annotated[str, Option(metavar="NAME", help="A Hugging Face name or a folder.")] = (
        DEFAULT_MODEL
    )
    max_tokens: Annotated[int | None, Option(min=8, help="Read no more of each text.")] = None
    whole: Annotated[bool, Option("--whole", help="Read long texts whole, in chunks.")] = False

    def reading(self) -> Reading:
        return Reading(self.model, self.max_tokens, self.whole)
