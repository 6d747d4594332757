"""Mean-pooled vectors of every layer, computed once and read back from the cache."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Floats, Ints, distinct
from ..errors import TextstrataError
from ..progress import Progress, silent
from ..storage import cache
from ..storage.files import digest
from ..storage.memo import exclusive
from ..storage.shards import Entry, ShardStore, open_shard
from .catalog import DEFAULT_MODEL
from .checkpoint import Checkpoint, local_revision, locate
from .encoder import Encoder, batches, load

FORMAT = "layer means 1"
SHARD_SECONDS = 10  # the most work that a killed process loses
SHARD_TEXTS = 4096
CHARACTERS_PER_TOKEN = 100  # no token is longer, so the tokenizer need not see more


@dataclass(frozen=True)
class Reading:
    """Which model reads the texts, and how."""

    model: str = DEFAULT_MODEL
    max_tokens: int | None = None
    """Tokens read at once. The default, and the most, is the model's limit or 512."""
    whole: bool = False
    """Read past the limit, in chunks, and average over all tokens."""
    exact: bool = False
    """Compute in float32, whatever faster path the machine has."""

    def revision(self) -> str | None:
        return local_revision(self.model)

    def limit(self, checkpoint: Checkpoint) -> int:
        return min(self.max_tokens or checkpoint.token_limit, checkpoint.token_limit)

    def space(self, checkpoint: Checkpoint) -> str:
        """Equal for two readings exactly when their vectors are interchangeable."""
        return digest(FORMAT, checkpoint.revision, str(self.limit(checkpoint)), str(self.whole))


@dataclass(frozen=True, eq=False)
class LayerEmbeddings:
    """X⁽¹⁾ to X⁽ᵇ⁾ for n documents. They stay on disk until a layer is asked for."""

    n_layers: int
    width: int
    token_limit: int
    cut: np.ndarray  # (n,) whether the document went on past what was read
    shards: tuple[Path, ...]
    shard_of: Ints  # (n,)
    row_of: Ints  # (n,)

    def __len__(self) -> int:
        return len(self.row_of)

    def layer(self, number: int, rows: Ints | None = None) -> Floats:
        """Layer 1 to b, for all documents or the given ones: (rows, width)."""
        if not 1 <= number <= self.n_layers:
            raise IndexError(f"layer {number} of {self.n_layers}")
        shard_of = self.shard_of if rows is None else self.shard_of[rows]
        row_of = self.row_of if rows is None else self.row_of[rows]
        x = np.empty((len(row_of), self.width), dtype=np.float32)
        for shard in np.unique(shard_of):
            here = shard_of == shard
            x[here] = open_shard(self.shards[shard])[number - 1, row_of[here]]
        return x

    @property
    def numbers(self) -> range:
        return range(1, self.n_layers + 1)


def embed(texts: Sequence[str], reading: Reading, progress: Progress = silent) -> LayerEmbeddings:
    """Embed the texts that the cache lacks. With none lacking, no model is loaded."""
    checkpoint = locate(reading.model, progress)
    store = ShardStore(reading.space(checkpoint))
    first, inverse = distinct(texts)
    unique = {digest(texts[i]): texts[i] for i in first}
    with exclusive(digest(store.space, *unique), progress):
        entries = store.find(unique)
        if missing := [text for key, text in unique.items() if key not in entries]:
            entries |= fill(store, missing, checkpoint, reading, progress)
            cache.trim(keep={entry.shard for entry in entries.values()})
    ordered = [entries[key] for key in unique]
    shard_first, shard_of = distinct(entry.shard for entry in ordered)
    n_layers, _, width = open_shard(ordered[0].shard).shape
    return LayerEmbeddings(
        n_layers=n_layers,
        width=width,
        token_limit=reading.limit(checkpoint),
        cut=np.array([entry.cut for entry in ordered])[inverse],
        shards=tuple(ordered[i].shard for i in shard_first),
        shard_of=shard_of[inverse],
        row_of=np.array([entry.start for entry in ordered])[inverse],
    )


def fill(
    store: ShardStore,
    texts: Sequence[str],
    checkpoint: Checkpoint,
    reading: Reading,
    progress: Progress,
) -> dict[str, Entry]:
    """Embed distinct texts into the store, a shard at a time, keeping what is done if stopped."""
    progress("Loading the model", 0, 1)
    encoder, limit = load(checkpoint), reading.limit(checkpoint)
    # Progress counts characters read, which follow the time taken better than documents do.
    work = [len(text) if reading.whole else min(len(text), 5 * limit) for text in texts]
    total, done = sum(work), 0
    entries: dict[str, Entry] = {}
    pending: list[tuple[str, Floats, bool]] = []
    flushed = time.monotonic()

    def flush() -> None:
        if pending:
            keys, vectors, cut = zip(*pending, strict=True)
            pending.clear()
            entries.update(store.add(keys, np.stack(vectors, axis=1), cut))

    try:
        for finished in pool_texts(encoder, texts, limit, reading.whole):
            pending.extend((digest(texts[i]), vector, cut) for i, vector, cut in finished)
            done += sum(work[i] for i, _, _ in finished)
            if len(pending) >= SHARD_TEXTS or time.monotonic() - flushed > SHARD_SECONDS:
                flush()
                flushed = time.monotonic()
            progress("Reading the texts", done, total)
    finally:
        flush()
    return entries


def pool_texts(
    encoder: Encoder, texts: Sequence[str], limit: int, whole: bool
) -> Iterator[list[tuple[int, Floats, bool]]]:
    """After each batch, the texts that it finished: (index, (layers, width) means, cut)."""
    by_length = sorted(range(len(texts)), key=lambda i: -len(texts[i]))
    for start in range(0, len(texts), SHARD_TEXTS):
        block = by_length[start : start + SHARD_TEXTS]
        read = {i: _chunks(encoder, texts[i], limit, whole) for i in block}
        chunks = [(i, ids) for i in block for ids in read[i][0]]
        tokens = {i: sum(map(len, read[i][0])) for i in block}
        left = {i: len(read[i][0]) for i in block}
        means: dict[int, Floats] = {}
        for batch in batches([len(ids) for _, ids in chunks], encoder.batch_tokens):
            pooled = encoder.pooled([chunks[c][1] for c in batch])
            if not np.isfinite(pooled).all():
                raise TextstrataError("The model returned invalid numbers. Choose another model.")
            finished = []
            for position, c in enumerate(batch):
                i, ids = chunks[c]
                means[i] = means.get(i, 0) + pooled[:, position] * (len(ids) / tokens[i])
                left[i] -= 1
                if not left[i]:
                    finished.append((i, means.pop(i), read[i][1]))
            yield finished


def _chunks(encoder: Encoder, text: str, limit: int, whole: bool) -> tuple[list[list[int]], bool]:
    """Token ids of each chunk that is read, and whether text is left after them."""
    seen = text if whole else text[: limit * CHARACTERS_PER_TOKEN]
    encoder.tokenizer.no_padding()
    encoder.tokenizer.enable_truncation(limit)
    head = encoder.tokenizer.encode(seen.encode("utf-8", "replace").decode())
    if whole:
        return [head.ids or [encoder.pad_id], *(rest.ids for rest in head.overflowing)], False
    return [head.ids or [encoder.pad_id]], bool(head.overflowing) or len(seen) < len(text)
