"""From texts to token ids."""

import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..text.segment import excerpt
from .checkpoint import Checkpoint
from .encoder import Encoder

CHARACTERS_PER_TOKEN = 100  # no token is longer, so the tokenizer need not see more
_in_use = threading.Lock()  # the limit is the tokenizer's state, which threads would share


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
    """Each text's first `limit` tokens, with the rest as their `overflowing`."""
    with _in_use:
        tokenizer.no_padding()
        tokenizer.enable_truncation(limit)
        return tokenizer.encode_batch_fast([t.encode("utf-8", "replace").decode() for t in texts])


def encode_one(tokenizer: Any, text: str, limit: int) -> Any:
    """As `encode`, with the place of each token in the text."""
    with _in_use:
        tokenizer.no_padding()
        tokenizer.enable_truncation(limit)
        return tokenizer.encode(text.encode("utf-8", "replace").decode())


def read_tokenizer(checkpoint: Checkpoint) -> Any:
    """tokenizer.json, overruled by tokenizer_config.json as it is in transformers."""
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
