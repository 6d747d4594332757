"""What is left out of the texts before the model reads them."""

from dataclasses import dataclass
from typing import Annotated

from typer import Option

from ..core.cleaning import KINDS, Cleaning, choose_cleaning


@dataclass(frozen=True)
class CleaningOptions:
    no_clean: Annotated[bool, Option("--no-clean", help="Read the texts as they are.")] = False
    keep: Annotated[
        list[str] | None,
        Option(metavar="KIND", help=f"Leave in one kind of clutter: {', '.join(KINDS)}."),
    ] = None
    ignore: Annotated[
        list[str] | None,
        Option(metavar="PHRASE", help="Leave out a word or phrase. Repeat it for more."),
    ] = None

    def chosen(self) -> Cleaning:
        return choose_cleaning(not self.no_clean, self.keep or (), self.ignore or ())
