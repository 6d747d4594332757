"""The model that a command runs, and how."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from typer import Option

from ..core.catalog import DEFAULT_MODEL, offer
from ..core.progress import Progress
from ..embedding import backends
from ..embedding.checkpoint import local, locate
from ..embedding.estimate import estimate_seconds, in_words
from ..embedding.layers import EncoderConfig, resolved
from ..embedding.remote import embed_on
from .output import say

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
