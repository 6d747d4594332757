"""The file that a command reads, and how."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..core.errors import TextstrataError
from ..corpus.corpus import Corpus
from ..corpus.load import load
from ..corpus.samples import public
from ..corpus.schema import TYPES
from ..corpus.selection import Selection
from ..corpus.table import Format, ReadOptions
from .output import say

PANEL = "Reading the file (guessed when absent)"


def _override(metavar: str | None, help: str, **checks: Any) -> Any:
    return Option(metavar=metavar, help=help, rich_help_panel=PANEL, **checks)


@dataclass(frozen=True)
class FileOptions:
    file: Annotated[
        Path, Argument(help="A file or folder of texts, or a public corpus such as hub:bbc.")
    ]
    more: Annotated[
        list[Path] | None,
        Argument(help="Further files, read together with it.", show_default=False),
    ] = None
    text: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="Repeat it to join columns. Guessed when absent."),
    ] = None
    label: Annotated[
        str | None, Option(metavar="COLUMN", help="Known classes, for scores only. '' for none.")
    ] = None
    where: Annotated[
        list[str] | None,
        Option(
            metavar="CONDITION", help="Only some rows, such as 'rating <= 3'. Repeat it for more."
        ),
    ] = None
    once: Annotated[bool, Option("--once", help="Count rows that are repeated whole once.")] = False
    sample: Annotated[int | None, Option(min=1, help="Use this many random rows.")] = None
    sample_seed: Annotated[
        int | None, Option(min=0, help="Draws the sample, in place of --seed.")
    ] = None
    type: Annotated[
        list[str] | None,
        _override(
            "COLUMN=TYPE",
            f"{', '.join(TYPES)}; or a scale from worst to best, such as 'rating = 5 to 1' or "
            "'helped = No < Partly < Yes'.",
        ),
    ] = None
    format: Annotated[Format | None, _override(None, "How plain text is cut up.")] = None
    encoding: Annotated[str | None, _override("NAME", "Such as utf-8, cp1252 or cp932.")] = None
    delimiter: Annotated[
        str | None, _override("NAME", "comma, semicolon, tab, bar, none, or one character.")
    ] = None
    sheet: Annotated[
        str | None, _override("NAME", "A sheet, or a table inside a zip or a folder.")
    ] = None
    header: Annotated[
        int | None, _override("LINE", "The line of the column names. 0 for none.", min=0)
    ] = None
    skip: Annotated[
        int | None, _override("ROWS", "Rows under the header that are not data.", min=0)
    ] = None

    @property
    def files(self) -> list[Path]:
        return [self.file, *(self.more or ())]

    @property
    def source(self) -> Path | list[Path]:
        return self.files if self.more else self.file

    @property
    def options(self) -> ReadOptions:
        return ReadOptions(
            self.format, self.encoding, self.delimiter, self.sheet, self.header, self.skip
        )

    @property
    def types(self) -> dict[str, str]:
        """Split at the last =, since a header such as "Rating (1 = best)" has one too."""
        parts = [given.rpartition("=") for given in self.type or ()]
        if not all(column.strip() for column, _, _ in parts):
            raise TextstrataError("Give a column and its type, as in 'sent = date'.", "type")
        return {column.strip(): kind.strip() for column, _, kind in parts}

    def selection(self, seed: int = 0) -> Selection:
        known = public(self.source)
        sample = self.sample or (known.sample if known else None)
        seed = seed if self.sample_seed is None else self.sample_seed
        return Selection(tuple(self.where or ()), self.once, sample, seed)

    def corpus(self, seed: int = 0) -> Corpus:
        if known := public(self.source):
            say(known.notice)
        return load(
            self.source,
            text=self.text or (),
            label=self.label,
            types=self.types,
            **vars(self.selection(seed)),
            **vars(self.options),
        )
