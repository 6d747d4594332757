"""Mean-pooled vectors of every layer, computed once and read back from the cache."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from ..core.arrays import Floats, Ints, distinct
from ..core.catalog import DEFAULT_MODEL, offer, own_vectors
from ..core.digests import RESOLVED, digest
from ..core.errors import TextstrataError
from ..core.progress import Progress, silent
from ..runtime.shards import Embedded, Shard, ShardStore, open_shard, stamps
from . import backends, machine
from .checkpoint import Checkpoint, is_folder, local, local_revision, locate
from .declared import PLAIN, Pooling, declared_pooling
from .pooling import Pooled, pool_texts

FORMAT = "layer means 1"  # part of every cache key: change it when the vectors change
WINDOWS = 4  # about 800 words with the default model: all of most articles, at a bounded cost


@dataclass(frozen=True)
class EncoderConfig:
    """Which model reads the texts, and how."""

    model: str = DEFAULT_MODEL
    max_tokens: int | None = None
    """Read only this many tokens of each text, at most the model's limit or 512."""
    whole: bool = False
    """Read every token, in windows of `max_tokens` or of the model's limit."""
    exact: bool = False
    """Compute in float32, whatever faster backend the machine has."""
    backend: str | None = field(default=None, metadata=RESOLVED)
    """One of `backends.BACKENDS`, as `resolved` found it. It is used wherever it can run."""
    declared: bool = True
    """Use the pooling and the prompt that the model declares, and not the plain mean."""
    windows: int = WINDOWS
    """How many windows of a long text are read, spread evenly. With 1 it is the opening."""
    head: bool = True
    """Also use the dense layers that it declares. Older stored projects did not."""

    @property
    def max_windows(self) -> int | None:
        """The most windows that are read of a text, or None for all."""
        return None if self.whole else 1 if self.max_tokens else self.windows

    @property
    def word_windows(self) -> int:
        """The runs in which a long text's words are read. Even `whole` has a limit of words."""
        return self.max_windows or self.windows

    @property
    def has_model(self) -> bool:
        """False for a person's own vectors, which serve only the texts that they came with."""
        return own_vectors(self.model) is None

    def plain(self) -> "EncoderConfig":
        """Return the paper's way to read: the mean over the first tokens of the text as it is."""
        return replace(self, windows=1, declared=self.declared and bool(offer(self.model)))

    def pooling(self, checkpoint: Checkpoint) -> Pooling:
        return declared_pooling(checkpoint, self.head) if self.declared else PLAIN

    @property
    def wanted(self) -> str | None:
        return backends.EXACT if self.exact else self.backend

    def revision(self) -> str | None:
        return local_revision(self.model)

    def contents(self) -> str | None:
        """Return a value that changes with the files that the vectors come from."""
        return self.revision() if is_folder(self.model) else None

    def cache_key(self) -> str | None:
        """Return what this configuration stands for on this machine today, if the model is here."""
        return self.store_key(checkpoint) if (checkpoint := local(self.model)) else None

    def limit(self, checkpoint: Checkpoint) -> int:
        return min(self.max_tokens or checkpoint.token_limit, checkpoint.token_limit)

    def store_key(self, checkpoint: Checkpoint) -> str:
        """Return a key that two configurations share exactly when their vectors are the same."""
        limit, pooling = str(self.limit(checkpoint)), self.pooling(checkpoint)
        fast = backends.key_parts(backends.expected(checkpoint, self.wanted))
        declared = () if pooling == PLAIN else (repr(pooling),)
        windows = {None: "True", 1: "False"}.get(self.max_windows, f"{self.windows} windows")
        return digest(FORMAT, checkpoint.revision, limit, windows, *fast, *declared)

    def store(self, checkpoint: Checkpoint) -> ShardStore:
        """Return the cache of these vectors. All ways to read long texts share the short ones."""
        if self.max_windows == 1:
            return ShardStore(self.store_key(checkpoint))
        opening = replace(self, whole=False, windows=1)
        return ShardStore(self.store_key(checkpoint), short=opening.store(checkpoint))


Pool = Callable[[Sequence[str], EncoderConfig], Iterator[list[Pooled]]]
"""Reads texts somewhere else, yielding them as they are finished."""


def resolved(encoder: EncoderConfig, progress: Progress = silent) -> EncoderConfig:
    """Fill in the backend that is used here, which the first call for a model checks."""
    if not encoder.has_model:
        return replace(encoder, backend=backends.EXACT)
    checkpoint = locate(encoder.model, progress)
    return replace(encoder, backend=backends.choose(checkpoint, encoder.wanted, progress))


@dataclass(frozen=True, eq=False)
class LayerEmbeddings:
    """X⁽¹⁾ to X⁽ᵇ⁾ for n documents. They stay on disk until a layer is asked for."""

    n_layers: int
    width: int
    token_limit: int
    cut: np.ndarray  # (n,) whether some of the document was not read
    shards: tuple[Shard, ...]
    shard_of: Ints  # (n,)
    row_of: Ints  # (n,)
    backend: str = backends.EXACT
    """The arithmetic that made the vectors."""

    def __len__(self) -> int:
        return len(self.row_of)

    def layer(self, number: int, rows: Ints | None = None) -> Floats:
        """Read layer 1 to b, for all documents or the given ones: (rows, width)."""
        if not 1 <= number <= self.n_layers:
            raise IndexError(f"layer {number} of {self.n_layers}")
        shard_of = self.shard_of if rows is None else self.shard_of[rows]
        row_of = self.row_of if rows is None else self.row_of[rows]
        x = np.empty((len(row_of), self.width), dtype=np.float32)
        order = np.argsort(shard_of, kind="stable")
        shards, starts = np.unique(shard_of[order], return_index=True)
        for shard, here in zip(shards, np.split(order, starts)[1:], strict=True):
            x[here] = open_shard(self.shards[shard])[number - 1, row_of[here]]
        return x

    @property
    def numbers(self) -> range:
        return range(1, self.n_layers + 1)


# Each stage of a run asks for the same texts, and finding 100,000 of them takes over a second.
_last: dict[tuple[Path, str | None], tuple[LayerEmbeddings, list[object]]] = {}


def embed(
    texts: Sequence[str],
    encoder: EncoderConfig,
    progress: Progress = silent,
    *,
    keep: bool = True,
    pool: Pool | None = None,
) -> LayerEmbeddings:
    """Embed the texts that the cache lacks. With none lacking, no model is loaded.

    Without `keep` the cache gains no vectors, which suits a query or a pasted text.
    """
    compute: Callable[[list[str]], Iterator[Embedded]]
    if given := own_vectors(encoder.model):
        store, limit, backend, compute = ShardStore(given.key), 0, backends.EXACT, _refuse_new_texts
    else:
        checkpoint = locate(encoder.model, progress)
        backend = backends.choose(checkpoint, encoder.wanted, progress)
        encoder = replace(encoder, backend=backend)
        store, limit = encoder.store(checkpoint), encoder.limit(checkpoint)
        compute = partial(_compute, checkpoint, encoder, progress, pool)
    name = store.folder, getattr(texts, "digest", None)
    if (last := _last.get(name)) and last[1] == stamps(last[0].shards):
        return last[0]
    by_text = store.fetch(texts, compute, progress, keep)
    entries = [by_text[text] for text in texts]
    first, shard_of = distinct(entry.shard for entry in entries)
    n_layers, _, width = open_shard(entries[0].shard).shape
    x = LayerEmbeddings(
        n_layers=n_layers,
        width=width,
        token_limit=limit,
        cut=np.array([entry.cut for entry in entries]),
        shards=tuple(entries[i].shard for i in first),
        shard_of=shard_of,
        row_of=np.array([entry.start for entry in entries]),
        backend=backend,
    )
    if keep and name[1]:
        _last.clear()
        _last[name] = x, stamps(x.shards)
    return x


def _refuse_new_texts(texts: Sequence[str]) -> Iterator[Embedded]:
    raise TextstrataError(
        "These clusters were made from your own vectors, so there is no model to read a text. "
        "This needs vectors that did not come with the texts, or that the cache no longer holds. "
        "Cluster again with the vectors, or with a model."
    )


def _compute(
    checkpoint: Checkpoint,
    encoder: EncoderConfig,
    progress: Progress,
    pool: Pool | None,
    texts: Sequence[str],
) -> Iterator[Embedded]:
    """Yield each text's layer means as it is finished, and note the rate for later estimates."""
    limit, backend = encoder.limit(checkpoint), backends.expected(checkpoint, encoder.wanted)
    windows = encoder.max_windows
    if pool:
        batches = pool(texts, encoder)
    else:
        progress("Loading the model", 0, 1)
        model = backends.encoder(checkpoint, backend)
        batches = pool_texts(model, texts, limit, windows, encoder.pooling(checkpoint))
    # Progress counts characters read, which follow the time taken better than documents do.
    work = [min(len(text), 5 * limit * windows) if windows else len(text) for text in texts]
    total, done = sum(work), 0
    resumed, operations, seconds = time.monotonic(), 0.0, 0.0
    try:
        for finished in batches:
            for text in finished:
                yield Embedded(texts[text.number], text.means[:, None], text.cut, text.is_short)
            done += sum(work[t.number] for t in finished)
            operations += sum(checkpoint.shape.operations(t.tokens, limit) for t in finished)
            seconds += time.monotonic() - resumed
            progress("Reading the texts", done, total)  # other jobs take their turns in here
            resumed = time.monotonic()
    finally:
        if not pool:
            machine.note_rate(backend, operations, seconds)
