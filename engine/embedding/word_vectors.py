"""Word vectors from the frozen Transformer: its last layer, with pieces joined into words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..core.digests import digest
from ..core.errors import TextstrataError
from ..core.progress import Progress
from ..runtime.shards import Embedded, ShardStore, open_shard
from ..text.segment import word_windows
from . import backends
from .checkpoint import locate
from .encoder import Encoder, encode_one
from .layers import EncoderConfig
from .pooling import blocks

FORMAT = "word vectors 1"
MAX_WORDS = 2000  # of a document that is read whole
WORDS_PER_TOKEN = 0.75  # in English prose
TEXTS_AT_ONCE, CHARACTERS_AT_ONCE = 1024, 300_000  # unfinished texts hold memory
TEXTS_MAPPED = 128  # then their shards are closed, since what was read of them counts as memory
UNKNOWN = ("[UNK]", "<unk>")


@dataclass(frozen=True)
class Contextual:
    """A word's vector depends on the text around it. One that the model cannot spell has zeros."""

    encoder: EncoderConfig
    keep: bool = True
    """Whether new vectors go into the cache."""

    @property
    def windows(self) -> int:
        """The number of runs in which the words of a text that is over the limit are read."""
        return self.encoder.word_windows

    def limit(self, progress: Progress) -> tuple[int, str]:
        """Return how much of a document is read, and in what unit."""
        if self.encoder.whole:
            return MAX_WORDS, "words"
        tokens = self.encoder.limit(locate(self.encoder.model, progress))
        if self.windows == 1:
            return tokens, "tokens"
        return int(tokens * WORDS_PER_TOKEN) * self.windows, "words"

    def has_origin(self) -> bool:
        """Tell whether cosines mean something before centring, as a sentence encoder's do."""
        return locate(self.encoder.model).is_sentence_encoder

    def vectors(self, texts: Sequence[str], progress: Progress) -> Iterator[Floats]:
        """Yield (words, width) for each text, for the words that the model reads.

        With none lacking in the cache, no model is loaded.
        """
        from icu4py import icu_version

        checkpoint = locate(self.encoder.model, progress)
        most, unit = self.limit(progress)
        reach = _Reach(self.encoder.limit(checkpoint), most, self.windows, unit == "tokens")
        backend = backends.choose(checkpoint, self.encoder.wanted, progress)
        parts = checkpoint.revision, repr(reach), icu_version
        store = ShardStore(digest(FORMAT, *parts, *backends.key_parts(backend)))

        def compute(missing: list[str]) -> Iterator[Embedded]:
            progress("Loading the model", 0, 1)
            work = [min(len(text), 6 * most) for text in missing]
            total, done = sum(work), 0
            for i, vectors in _embed(backends.encoder(checkpoint, backend), missing, reach):
                yield Embedded(missing[i], vectors[None])
                progress("Reading the words", done := done + work[i], total)

        entries = store.fetch(texts, compute, progress, self.keep)
        for i, entry in enumerate(map(entries.__getitem__, texts)):
            if i % TEXTS_MAPPED == 0:
                opened = cache(open_shard)
            yield np.array(opened(entry.shard)[0, entry.start : entry.start + entry.rows])


class _Reach(NamedTuple):
    """How much of each text is read."""

    token_limit: int
    max_words: int
    windows: int
    stops_at_token_limit: bool


def _embed(encoder: Encoder, texts: Sequence[str], reach: _Reach) -> Iterator[tuple[int, Floats]]:
    """Yield each text's index and word vectors, as it is finished."""
    for block in blocks(texts, TEXTS_AT_ONCE, CHARACTERS_AT_ONCE):
        read = {i: _Tokens(encoder, texts[i], reach) for i in block}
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

    def __init__(self, encoder: Encoder, text: str, reach: _Reach) -> None:
        runs, is_cut = word_windows(text, reach.max_words, reach.windows)
        chunks, offsets = [], []
        for run in runs:
            start = run[0, 0] if is_cut and reach.windows > 1 else 0
            part = text[start : run[-1, 1]] if is_cut else text
            head = encode_one(encoder.tokenizer, part, reach.token_limit)
            for chunk in [head] if reach.stops_at_token_limit else [head, *head.overflowing]:
                chunks.append(chunk)
                offsets.append(start + np.array(chunk.offsets or [(0, 0)]))
        self.ids = [chunk.ids or [encoder.pad_id] for chunk in chunks]
        self.offsets, spans = np.concatenate(offsets), np.concatenate(runs)
        self.known = ~np.isin([t for chunk in chunks for t in chunk.tokens or [""]], UNKNOWN)
        if head.overflowing and reach.stops_at_token_limit:
            spans = spans[: max(1, np.count_nonzero(spans[:, 1] <= self.offsets.max()))]
        self.spans = spans

    def join(self, states: Floats) -> Floats:
        """Average the tokens that overlap each word: (tokens, width) to (words, width)."""
        (start, end), (first, last) = self.spans.T, self.offsets.T
        inside = ((first < end[:, None]) & (last > start[:, None]) & self.known).astype(np.float32)
        return inside / np.maximum(inside.sum(axis=1, keepdims=True), 1) @ states
