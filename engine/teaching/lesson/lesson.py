"""All of the lesson that needs a model, as one kept stage."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Floats
from ...core.catalog import DEFAULT_MODEL
from ...core.progress import Progress
from ...embedding.checkpoint import locate
from ...embedding.encoder import chunks
from ...embedding.layers import EncoderConfig, embed
from ...embedding.torch_encoder import load
from ...runtime.memo import Cached
from .attention import Attention, attend
from .choices import Choices
from .ensemble import partitions
from .texts import TEXTS


@dataclass(frozen=True, eq=False)
class Lesson:
    encoder: EncoderConfig
    tokens: tuple[tuple[tuple[str, int], ...], ...]
    """Each text's tokens, with their numbers in the vocabulary."""
    vocabulary: int
    layers: Floats  # (b, n, width)
    attention: Attention

    def layer_or_last(self, number: int | None) -> int:
        return min(number or len(self.layers), len(self.layers))


def lesson_encoder(model: str = DEFAULT_MODEL) -> EncoderConfig:
    """In float32, so that the numbers do not depend on the fast path that a machine takes."""
    return EncoderConfig(model, exact=True)


@Cached
def run_lesson(encoder: EncoderConfig, progress: Progress) -> Lesson:
    """Read the lesson's texts by both methods."""
    x = embed(TEXTS, encoder, progress)
    progress("Loading the model", 0, 1)
    model = load(locate(encoder.model, progress))
    read = (text.sequences[0] for text in chunks(model, TEXTS, x.token_limit))
    return Lesson(
        encoder,
        tuple(tuple((model.tokenizer.id_to_token(i), i) for i in ids) for ids in read),
        model.tokenizer.get_vocab_size(),
        np.stack([x.layer(number) for number in x.numbers]),
        attend(encoder, progress),
    )


def prepare_lesson(progress: Progress) -> None:
    """Fill the cache for the How it works page, with the default model."""
    partitions(run_lesson(lesson_encoder(), progress=progress).encoder, Choices())
