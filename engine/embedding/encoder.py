"""What every backend shares: texts to token ids, those to batches, and the `Encoder` protocol."""

import threading
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from ..core.arrays import Floats
from ..text.segment import excerpt
from .checkpoint import Checkpoint

CHARACTERS_PER_TOKEN = 100  # no token is longer, so the tokenizer need not see more
_in_use = threading.Lock()  # the limit is the tokenizer's state, which threads would share


class Batch(NamedTuple):
    """Some sequences, read."""

    indices: list[int]
    means: Floats  # (layers, batch, width)
    last: list[Floats]  # for each sequence, its last layer: (tokens, width)


class Encoder(Protocol):
    """A model, loaded for one backend."""

    tokenizer: Any
    pad_id: int

    def read_all(self, sequences: Sequence[Sequence[int]]) -> Iterator[Batch]:
        """Run the model on every sequence, batch by batch."""


def batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Group indices by length, longest first, with at most `budget` padded tokens a group."""
    order = sorted(range(len(lengths)), key=lambda i: -lengths[i])
    start = 0
    while start < len(order):
        size = max(1, budget // max(1, lengths[order[start]]))
        yield order[start : start + size]
        start += size


class Chunks(NamedTuple):
    """The part of a text that the model reads."""

    sequences: list[list[int]]
    """The token ids of each window."""
    cut: bool
    """Whether some of the text is in no window."""
    is_short: bool
    """Whether one window holds it all."""


def chunks(
    encoder: Encoder, texts: Sequence[str], limit: int, windows: int | None = 1
) -> list[Chunks]:
    """Split each text into windows of `limit` tokens, and keep at most `windows`, or all for None.

    A single window is the text's opening. Several are spread evenly over the text.
    """
    most = limit * CHARACTERS_PER_TOKEN
    if windows == 1:
        parts = [text[:most] for text in texts]
    else:
        parts = [excerpt(text, most // windows, windows) if windows else text for text in texts]
    result = []
    for text, head in zip(texts, encode(encoder.tokenizer, parts, limit), strict=True):
        every = [head.ids or [encoder.pad_id], *(more.ids for more in head.overflowing)]
        kept = every
        if windows == 1:
            kept = every[:1]
        elif windows and len(every) > windows:
            kept = [every[(2 * i + 1) * len(every) // (2 * windows)] for i in range(windows)]
        cut = len(kept) < len(every) or (windows is not None and len(text) > most)
        result.append(Chunks(kept, cut, is_short=len(every) == 1 and len(text) <= most))
    return result


def encode(tokenizer: Any, texts: Sequence[str], limit: int) -> list[Any]:
    """Tokenise each text's first `limit` tokens, with the rest as their `overflowing`."""
    with _in_use:
        tokenizer.no_padding()
        tokenizer.enable_truncation(limit)
        return tokenizer.encode_batch_fast([t.encode("utf-8", "replace").decode() for t in texts])


def encode_one(tokenizer: Any, text: str, limit: int) -> Any:
    """Tokenise as `encode` does, and keep the place of each token in the text."""
    with _in_use:
        tokenizer.no_padding()
        tokenizer.enable_truncation(limit)
        return tokenizer.encode(text.encode("utf-8", "replace").decode())


def read_tokenizer(checkpoint: Checkpoint) -> Any:
    """Read tokenizer.json, overruled by tokenizer_config.json as it is in transformers."""
    from tokenizers import Tokenizer, normalizers, pre_tokenizers

    tokenizer = Tokenizer.from_file(str(checkpoint.folder / "tokenizer.json"))
    config = checkpoint.settings("tokenizer_config.json")
    if isinstance(normalizer := tokenizer.normalizer, normalizers.BertNormalizer):
        for ours, theirs in (
            ("lowercase", "do_lower_case"),
            ("strip_accents", "strip_accents"),
            ("handle_chinese_chars", "tokenize_chinese_chars"),
        ):
            setattr(normalizer, ours, config.get(theirs, getattr(normalizer, ours)))
    if isinstance(splitter := tokenizer.pre_tokenizer, pre_tokenizers.ByteLevel):
        splitter.add_prefix_space = config.get("add_prefix_space", splitter.add_prefix_space)
    return tokenizer
