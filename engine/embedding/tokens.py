"""From texts to token ids."""

import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

from .checkpoint import Checkpoint
from .encoder import Encoder

CHARACTERS_PER_TOKEN = 100  # no token is longer, so the tokenizer need not see more
_in_use = threading.Lock()  # the limit is the tokenizer's state, which threads would share


class Chunks(NamedTuple):
    """The token ids of each chunk that is read, and whether text is left after them."""

    sequences: list[list[int]]
    cut: bool


def chunks(encoder: Encoder, texts: Sequence[str], limit: int, whole: bool) -> list[Chunks]:
    """What the encoder reads of each text."""
    seen = texts if whole else [text[: limit * CHARACTERS_PER_TOKEN] for text in texts]
    found = []
    for text, part, head in zip(texts, seen, encode(encoder.tokenizer, seen, limit), strict=True):
        rest = [more.ids for more in head.overflowing]
        first = head.ids or [encoder.pad_id]
        cut = not whole and (bool(rest) or len(part) < len(text))
        found.append(Chunks([first, *rest] if whole else [first], cut))
    return found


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
