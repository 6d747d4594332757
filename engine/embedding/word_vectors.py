"""Word vectors from the frozen Transformer: its last layer, with pieces joined into words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..core.arrays import Floats
from ..core.digests import digest
from ..core.errors import TextstrataError
from ..core.progress import Progress
from ..runtime.shards import Embedded, ShardStore, open_shard
from ..text.segment import word_spans
from . import backends
from .checkpoint import locate
from .encoder import Encoder
from .layers import EncoderConfig
from .tokens import encode_one

FORMAT = "word vectors 1"
MAX_WORDS = 2000  # of a document that is read whole
TEXTS_AT_ONCE = 1024
TEXTS_MAPPED = 128  # then their shards are closed, since what was read of them counts as memory
UNKNOWN = ("[UNK]", "<unk>")


@dataclass(frozen=True)
class Contextual:
    """A word's vector depends on the text around it. One that the model cannot spell has zeros."""

    encoder: EncoderConfig
    keep: bool = True
    """Whether new vectors go into the cache."""

    def limit(self, progress: Progress) -> tuple[int, str]:
        """How much of a document is read, and in what unit."""
        if self.encoder.whole:
            return MAX_WORDS, "words"
        return self.encoder.limit(locate(self.encoder.model, progress)), "tokens"

    def has_origin(self) -> bool:
        """Whether cosines mean something before centring: a sentence encoder is trained so."""
        return locate(self.encoder.model).is_sentence_encoder

    def vectors(self, texts: Sequence[str], progress: Progress) -> Iterator[Floats]:
        """For each text (words, width), for as many of its first words as the model reads.

        With none lacking in the cache, no model is loaded.
        """
        from icu4py import icu_version

        checkpoint = locate(self.encoder.model, progress)
        limit, whole = self.encoder.limit(checkpoint), self.encoder.whole
        backend = backends.choose(checkpoint, self.encoder.wanted, progress)
        parts = checkpoint.revision, str(limit), str(whole), icu_version
        store = ShardStore(digest(FORMAT, *parts, *backends.key_parts(backend)))

        def compute(missing: list[str]) -> Iterator[Embedded]:
            progress("Loading the model", 0, 1)
            work = [min(len(text), 6 * (MAX_WORDS if whole else limit)) for text in missing]
            total, done = sum(work), 0
            for i, vectors in _embed(backends.encoder(checkpoint, backend), missing, limit, whole):
                yield Embedded(missing[i], vectors[None])
                progress("Reading the words", done := done + work[i], total)

        entries = store.fetch(texts, compute, progress, self.keep)
        for i, entry in enumerate(map(entries.__getitem__, texts)):
            if i % TEXTS_MAPPED == 0:
                opened = cache(open_shard)
            yield np.array(opened(entry.shard)[0, entry.start : entry.start + entry.rows])


def _embed(
    encoder: Encoder, texts: Sequence[str], limit: int, whole: bool
) -> Iterator[tuple[int, Floats]]:
    """Each text's index and word vectors, as it is finished."""
    by_length = sorted(range(len(texts)), key=lambda i: -len(texts[i]))
    at_once = TEXTS_AT_ONCE // 32 if whole else TEXTS_AT_ONCE  # unfinished texts hold memory
    for start in range(0, len(texts), at_once):
        read = {i: _Tokens(encoder, texts[i], limit, whole) for i in by_length[start:][:at_once]}
        chunks = [(i, c) for i, tokens in read.items() for c in range(len(tokens.ids))]
        states: dict[int, dict[int, Floats]] = {}
        for batch, _, last in encoder.read_all([read[i].ids[c] for i, c in chunks]):
            for (i, c), state in zip((chunks[b] for b in batch), last, strict=True):
                if not np.isfinite(state).all():
                    raise TextstrataError(
                        "The model returned invalid numbers. Choose another, or exact arithmetic.",
                        "exact",
                    )
                states.setdefault(i, {})[c] = state
                if len(states[i]) == len(read[i].ids):
                    parts = [part for _, part in sorted(states.pop(i).items())]
                    yield i, read[i].join(np.concatenate(parts))


class _Tokens:
    """The tokens of a text that are read, in chunks, and the words that they cover."""

    def __init__(self, encoder: Encoder, text: str, limit: int, whole: bool) -> None:
        spans, more = word_spans(text, MAX_WORDS if whole else limit)
        seen = text[: spans[-1, 1]] if more else text
        head = encode_one(encoder.tokenizer, seen, limit)
        chunks = [head, *head.overflowing] if whole else [head]
        self.ids = [chunk.ids or [encoder.pad_id] for chunk in chunks]
        self.offsets = np.array([pair for chunk in chunks for pair in chunk.offsets or [(0, 0)]])
        self.known = ~np.isin([t for chunk in chunks for t in chunk.tokens or [""]], UNKNOWN)
        if head.overflowing and not whole:
            spans = spans[: max(1, np.count_nonzero(spans[:, 1] <= self.offsets.max()))]
        self.spans = spans

    def join(self, states: Floats) -> Floats:
        """The mean of the tokens that overlap each word: (tokens, width) to (words, width)."""
        (start, end), (first, last) = self.spans.T, self.offsets.T
        inside = ((first < end[:, None]) & (last > start[:, None]) & self.known).astype(np.float32)
        return inside / np.maximum(inside.sum(axis=1, keepdims=True), 1) @ states
