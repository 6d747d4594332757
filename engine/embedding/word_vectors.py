"""Word vectors from the frozen Transformer: its last layer, with pieces joined into words."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats
from ..core.digests import digest
from ..core.errors import TextstrataError
from ..core.progress import Progress
from ..runtime import cache
from ..runtime.memo import exclusive
from ..runtime.shards import Entry, ShardStore, open_shard
from ..text.segment import word_spans
from .checkpoint import locate
from .encoder import Encoder, batches, load
from .layers import EncoderConfig

FORMAT = "word vectors 1"
MAX_WORDS = 2000  # of a document that is read whole
SHARD_SECONDS = 10  # the most work that a killed process loses
SHARD_WORDS = 50_000
TEXTS_AT_ONCE = 1024
UNKNOWN = ("[UNK]", "<unk>")


@dataclass(frozen=True)
class Contextual:
    """A word's vector depends on the text around it. One that the model cannot spell has zeros."""

    encoder: EncoderConfig

    def limit(self, progress: Progress) -> tuple[int, str]:
        """How much of a document is read, and in what unit."""
        if self.encoder.whole:
            return MAX_WORDS, "words"
        return self.encoder.limit(locate(self.encoder.model, progress)), "tokens"

    def has_origin(self) -> bool:
        """Whether cosines mean something before centring: a sentence encoder is trained so."""
        return (locate(self.encoder.model).folder / "sentence_bert_config.json").is_file()

    def vectors(self, texts: Sequence[str], progress: Progress) -> Iterator[Floats]:
        """For each text (words, width), for as many of its first words as the model reads.

        They are kept in the cache. With none lacking there, no model is loaded.
        """
        from icu4py import icu_version

        checkpoint = locate(self.encoder.model, progress)
        limit, whole = self.encoder.limit(checkpoint), self.encoder.whole
        store = ShardStore(digest(FORMAT, checkpoint.revision, str(limit), str(whole), icu_version))
        keys = [digest(text) for text in texts]
        unique = dict(zip(keys, texts, strict=True))
        with exclusive(digest(store.space, *unique), progress):
            entries = store.find(unique)
            if missing := [text for key, text in unique.items() if key not in entries]:
                progress("Loading the model", 0, 1)
                entries |= _fill(store, missing, load(checkpoint), limit, whole, progress)
                cache.trim(keep={entry.shard for entry in entries.values()})
        for entry in map(entries.__getitem__, keys):
            yield np.array(open_shard(entry.shard)[0, entry.start : entry.start + entry.rows])


def _fill(
    store: ShardStore,
    texts: Sequence[str],
    encoder: Encoder,
    limit: int,
    whole: bool,
    progress: Progress,
) -> dict[str, Entry]:
    """Embed distinct texts into the store, a shard at a time, keeping what is done if stopped."""
    work = [min(len(text), 6 * (MAX_WORDS if whole else limit)) for text in texts]
    total, done = sum(work), 0
    entries: dict[str, Entry] = {}
    pending: dict[str, Floats] = {}
    flushed = time.monotonic()

    def flush() -> None:
        if pending:
            keys, parts = zip(*pending.items(), strict=True)
            pending.clear()
            rows = [len(part) for part in parts]
            entries.update(store.add(keys, np.concatenate(parts)[None], [False] * len(keys), rows))

    try:
        for i, vectors in _embed(encoder, texts, limit, whole):
            pending[digest(texts[i])] = vectors
            done += work[i]
            full = sum(map(len, pending.values())) > SHARD_WORDS
            if full or time.monotonic() - flushed > SHARD_SECONDS:
                flush()
                flushed = time.monotonic()
            progress("Reading the words", done, total)
    finally:
        flush()
    return entries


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
        for batch in batches([len(read[i].ids[c]) for i, c in chunks], encoder.batch_tokens):
            chosen = [chunks[b] for b in batch]
            last = encoder.hidden_states([read[i].ids[c] for i, c in chosen])[0][-1]
            last = last.float().cpu().numpy()
            if not np.isfinite(last).all():
                raise TextstrataError("The model returned invalid numbers. Choose another model.")
            for (i, c), state in zip(chosen, last, strict=True):
                states.setdefault(i, {})[c] = state[: len(read[i].ids[c])]
                if len(states[i]) == len(read[i].ids):
                    parts = [part for _, part in sorted(states.pop(i).items())]
                    yield i, read[i].join(np.concatenate(parts))


class _Tokens:
    """The tokens of a text that are read, in chunks, and the words that they cover."""

    def __init__(self, encoder: Encoder, text: str, limit: int, whole: bool) -> None:
        spans, more = word_spans(text, MAX_WORDS if whole else limit)
        seen = text[: spans[-1, 1]] if more else text
        encoder.tokenizer.no_padding()
        encoder.tokenizer.enable_truncation(limit)
        head = encoder.tokenizer.encode(seen.encode("utf-8", "replace").decode())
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
