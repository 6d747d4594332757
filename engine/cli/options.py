"""The options that commands share: the model and how it reads, and what is left out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from typer import Option

from ..core.catalog import DEFAULT_MODEL, offer
from ..core.cleaning import KINDS
from ..core.progress import Progress
from ..models import backends, embed_on, estimate_seconds, in_words, local, locate, resolved
from ..settings import EncoderConfig
from .output import say

Seed = Annotated[int, Option("--seed", min=0, help="The same seed gives the same result.")]
K = Annotated[int | None, Option("--k", help="The number of clusters.")]
Dimensions = Annotated[
    int | None, Option("--dimensions", help="d′, the dimensions that whitening keeps.")
]
Json = Annotated[bool, Option("--json", help="Print the summary as JSON.")]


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

    @property
    def keywords(self) -> dict[str, Any]:
        """As the library takes them."""
        return {"clean": not self.no_clean, "keep": self.keep or (), "ignore": self.ignore or ()}


LONG_SECONDS = 10  # a shorter wait needs no announcement
RESUME_SECONDS = 300  # a wait that someone may want to break off


@dataclass(frozen=True)
class ModelOptions:
    model: Annotated[str, Option(metavar="NAME", help="A Hugging Face name or a folder.")] = (
        DEFAULT_MODEL
    )
    max_tokens: Annotated[
        int | None, Option(min=8, help="Read only the first tokens of each text.")
    ] = None
    whole: Annotated[
        bool, Option("--whole", help="Read all of a long text, not 4 parts spread over it.")
    ] = False
    exact: Annotated[bool, Option("--exact", help="Run the model in float32. Slower.")] = False
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Send the texts to this Dask cluster to embed.")
    ] = None

    @property
    def keywords(self) -> dict[str, Any]:
        """As the library takes them."""
        return {name: getattr(self, name) for name in ("model", "max_tokens", "whole", "exact")}

    def config(self) -> EncoderConfig:
        return EncoderConfig(self.model, self.max_tokens, self.whole, self.exact)

    def fill(self, encoder: EncoderConfig, texts: Sequence[str], progress: Progress) -> None:
        """Have the cluster fill the cache before a run, or else announce a long wait."""
        if (known := offer(encoder.model)) and not local(encoder.model):
            wait = None if self.scheduler else estimate_seconds(texts, encoder)
            then = f", and may take {in_words(wait)} to read the texts" if wait else ""
            say(f"{known.title} is a download of {known.download_mb:,} MB, made once{then}.")
        encoder = resolved(encoder, progress)
        if self.scheduler is not None:
            embed_on(self.scheduler, texts, encoder, progress)
        elif (seconds := estimate_seconds(texts, encoder) or 0) >= LONG_SECONDS:
            if encoder.backend == backends.EXACT and not self.exact:
                for fault in backends.faults(locate(self.model)):
                    say(f"The model runs in float32, since {fault}.")
            say(f"Reading the texts will take {in_words(seconds)} on this machine.")
            if seconds >= RESUME_SECONDS:
                say("You can stop it at any time: the same command goes on where it stopped.")
