"""From texts to a vector for each layer, by any backend."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..core.errors import TextstrataError
from .declared import MEAN, PLAIN, Pooling
from .encoder import Encoder, chunks, encode

BLOCK_TEXTS, BLOCK_CHARACTERS = 4096, 1_000_000  # tokenized at once, in about a second


class Pooled(NamedTuple):
    """One text, read."""

    number: int
    means: Floats  # (layers, width)
    cut: bool
    is_short: bool
    tokens: int


def blocks(texts: Sequence[str], most_texts: int, most_characters: int) -> Iterator[list[int]]:
    """Group the texts' indices by length, longest first."""
    order = sorted(range(len(texts)), key=lambda i: -len(texts[i]))
    start = 0
    while start < len(order):
        size = max(1, min(most_texts, most_characters // max(1, len(texts[order[start]]))))
        yield order[start : start + size]
        start += size


def pool_texts(
    encoder: Encoder,
    texts: Sequence[str],
    limit: int,
    windows: int | None,
    pooling: Pooling = PLAIN,
) -> Iterator[list[Pooled]]:
    """Run the model, and after each batch yield the texts that it finished."""
    prompt = _prompt_ids(encoder, pooling.prompt, limit)
    unpooled = 0 if pooling.pools_prompt else len(prompt)
    for block in blocks(texts, BLOCK_TEXTS, BLOCK_CHARACTERS):
        read = chunks(encoder, [pooling.prompt + texts[i] for i in block], limit, windows)
        if prompt and windows:  # every window needs the prompt, and may not outgrow the limit
            for ids in (ids for text in read if len(text.sequences) > 1 for ids in text.sequences):
                ids[: min(len(prompt), len(ids) - 1)] = prompt
        parts = [(i, ids) for i, text in enumerate(read) for ids in text.sequences]
        tokens = [sum(map(len, text.sequences)) for text in read]
        left = [len(text.sequences) for text in read]
        means: dict[int, Floats] = {}
        for batch, pooled, last in encoder.read_all([ids for _, ids in parts]):
            if pooling.mode != MEAN or unpooled:
                for position, (i, ids) in enumerate(parts[part] for part in batch):
                    has_prompt = windows or ids is read[i].sequences[0]
                    start = min(unpooled, len(ids) - 1) if has_prompt else 0
                    pooled[-1, position] = pooling.pool(last[position][start:])
            pooled = pooling.apply_head(pooled)
            if not np.isfinite(pooled).all():
                raise TextstrataError(
                    "The model returned invalid numbers. Choose another, or exact arithmetic.",
                    "exact",
                )
            finished = []
            for position, part in enumerate(batch):
                i, ids = parts[part]
                means[i] = means.get(i, 0) + pooled[:, position] * (len(ids) / tokens[i])
                left[i] -= 1
                if not left[i]:
                    _, cut, is_short = read[i]
                    finished.append(Pooled(block[i], means.pop(i), cut, is_short, tokens[i]))
            yield finished


def _prompt_ids(encoder: Encoder, prompt: str, limit: int) -> list[int]:
    """Return the tokens that stand before the text itself."""
    if not prompt:
        return []
    (read,) = encode(encoder.tokenizer, [prompt], limit)
    return read.ids[: len(read.ids) - read.special_tokens_mask[-1]]
