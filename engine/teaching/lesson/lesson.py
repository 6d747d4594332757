"""All of the lesson that needs a model, as one cached stage of plain arrays."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...attentive.inputs import Document
from ...attentive.seeds import read_seeds
from ...attentive.settings import GuideSettings, Recipe
from ...core.arrays import Floats
from ...core.catalog import DEFAULT_MODEL
from ...core.progress import Progress, steps
from ...embedding.checkpoint import locate
from ...embedding.encoder import chunks
from ...embedding.layers import EncoderConfig, embed
from ...embedding.torch_encoder import load
from ...pipeline.attentive import read_texts, run_guided
from ...runtime.memo import Cached
from .choices import KEYWORDS, SHARPNESSES, TEXTS, Choices
from .ensemble import partitions


@dataclass(frozen=True, eq=False)
class Attended:
    """What one model makes of one text, under the paper's names. There are N clusters."""

    cos_it: Floats  # (words of the first sentence, N)
    score_it: Floats
    alpha_it: Floats
    cos_i: Floats  # (sentences, N)
    alpha_i: Floats
    s_kj: Floats  # (N,)
    p_kj: Floats


@dataclass(frozen=True, eq=False)
class Attention:
    sentences: tuple[tuple[str, ...], ...]
    words: tuple[tuple[str, ...], ...]
    """Of each text's first sentence."""
    recipe: Recipe
    epochs: int
    attended: tuple[Attended, ...]
    """Untrained and then trained; in that, by sharpness; in that, by text."""

    def of(self, trained: bool, sharpness: int) -> tuple[Attended, ...]:
        """Return every text, as one model reads it."""
        start = (trained * len(SHARPNESSES) + SHARPNESSES.index(sharpness)) * len(TEXTS)
        return self.attended[start : start + len(TEXTS)]

    def probabilities(self, trained: bool, sharpness: int) -> Floats:
        """Return p_kj for every text: (n, N)."""
        return np.stack([text.p_kj for text in self.of(trained, sharpness)])


def guide_settings(encoder: EncoderConfig) -> GuideSettings:
    return GuideSettings(read_seeds(KEYWORDS), encoder=encoder)


def attend(encoder: EncoderConfig, progress: Progress) -> Attention:
    """Train as the Seeds page does, and read each text before and after, at each sharpness."""
    settings = guide_settings(encoder)
    recipe = settings.recipe
    untrained = replace(settings, recipe=replace(recipe, epochs=0))
    before, after = (run_guided(TEXTS, s, progress=progress) for s in (untrained, settings))
    documents = [read.document for read in read_texts(after.model, settings, TEXTS, progress)]

    from ...attentive.model import model_from

    attended = []
    for guided in (before, after):
        for sharpness in steps(SHARPNESSES, "Reading the lesson's texts", progress):
            model = model_from(guided.model.weights, replace(recipe, attention_sharpness=sharpness))
            for document in documents:
                t, T = model([document]), document.T[0]
                words = t.cos_it[:T], t.score_it[:T], t.alpha_it[:T]
                rest = t.cos_i, t.alpha_i, t.s_kj[0], t.p_kj[0]
                attended.append(Attended(*(part.numpy() for part in (*words, *rest))))
    return Attention(
        tuple(map(_sentences, TEXTS, documents)),
        tuple(map(_first_words, TEXTS, documents)),
        recipe,
        len(after.history) - 1,
        tuple(attended),
    )


def _sentences(text: str, document: Document) -> tuple[str, ...]:
    return tuple(text[start:end].strip() for start, end in pairwise([*document.starts, None]))


def _first_words(text: str, document: Document) -> tuple[str, ...]:
    return tuple(text[start:end] for start, end in document.spans[: document.T[0]])


def exponentials(scores: Floats, sharpness: float = 1) -> Floats:
    """Return the numerators of a softmax, for a reader who checks the model's weights by hand."""
    return np.exp(sharpness * scores)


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
    """Return a float32 encoder, so that the numbers are the same on every machine."""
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
