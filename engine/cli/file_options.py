"""The file that a command reads, and how."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..corpus.corpus import Corpus
from ..corpus.load import load


@dataclass(frozen=True)
class FileOptions:
    file: Annotated[Path, Argument(help="The file of texts.")]
    text: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="Repeat it to join columns. Guessed when absent."),
    ] = None
    label: Annotated[
        str | None, Option(metavar="COLUMN", help="Known classes, for scores only. '' for none.")
    ] = None
    sample: Annotated[int | None, Option(min=1, help="Use this many random rows.")] = None

    def corpus(self, seed: int = 0) -> Corpus:
        return load(
            self.file, text=self.text or (), label=self.label, sample=self.sample, seed=seed
        )
