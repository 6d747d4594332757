"""Embed on a Dask cluster. The vectors come back into this machine's cache."""

import time
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from ..core.errors import TextstrataError
from ..core.progress import Progress, silent
from . import backends
from .checkpoint import locate
from .layers import EncoderConfig, LayerEmbeddings, embed
from .pooling import Pooled, blocks, pool_texts

TASK_TEXTS, TASK_CHARACTERS = 256, 100_000  # seconds of work, so a lost worker costs little
CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 120  # long enough for a worker to restart


def embed_on(
    scheduler: str, texts: Sequence[str], encoder: EncoderConfig, progress: Progress = silent
) -> LayerEmbeddings:
    """Embed on the scheduler's workers. A lost worker's tasks are redone."""

    def pool(missing: Sequence[str], pinned: EncoderConfig) -> Iterator[list[Pooled]]:
        progress("Connecting to the cluster", 0, 1)
        with _connect(scheduler) as client:
            yield from _gather(client, missing, pinned)

    return embed(texts, encoder, progress, pool=pool)


def pool_block(texts: list[str], encoder: EncoderConfig, revision: str) -> list[Pooled]:
    """Do a worker's task. It must make the very vectors that the client would."""
    checkpoint = locate(encoder.model)
    if checkpoint.revision != revision:
        raise TextstrataError(
            f"A worker has another revision of '{encoder.model}'. Give all machines the same one."
        )
    if (backend := backends.choose(checkpoint, encoder.wanted)) != encoder.backend:
        raise TextstrataError(
            f"A worker cannot compute in {encoder.backend}. Use exact arithmetic.", "exact"
        )
    model, limit = backends.encoder(checkpoint, backend), encoder.limit(checkpoint)
    done = pool_texts(model, texts, limit, encoder.max_windows, encoder.pooling(checkpoint))
    return [text for batch in done for text in batch]


def _connect(scheduler: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm import parse_address, parse_host_port
    except ImportError as error:
        raise TextstrataError(
            "A scheduler needs Dask. Install it with: pip install 'textstrata[dask]'"
        ) from error
    try:
        parse_host_port(parse_address(scheduler)[1])  # else an empty one would start a cluster
        return Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TextstrataError(
            f"No Dask scheduler answers at '{scheduler}'. Give the address that `dask scheduler` "
            "prints, such as tcp://127.0.0.1:8786."
        ) from error


def _gather(client: Any, texts: Sequence[str], encoder: EncoderConfig) -> Iterator[list[Pooled]]:
    revision, waiting = locate(encoder.model).revision, blocks(texts, TASK_TEXTS, TASK_CHARACTERS)
    running: dict[Any, list[int]] = {}
    staffed = time.monotonic()
    try:
        while True:
            if threads := sum(client.nthreads().values()):
                staffed = time.monotonic()
            elif time.monotonic() - staffed > WORKERLESS_SECONDS:
                raise TextstrataError("The cluster has no workers. Start some with `dask worker`.")
            # Only a few tasks ahead, so that vectors never pile up in the workers' memory.
            for block in islice(waiting, max(0, 2 * threads + 2 - len(running))):
                part = [texts[i] for i in block]
                running[client.submit(pool_block, part, encoder, revision, pure=False)] = block
            if not running:
                return
            # Dask's own `wait` would use the process's default client, which this one is not.
            if not (ended := [task for task in running if task.done()]):
                time.sleep(0.1)
                yield []
            for task in ended:
                block = running.pop(task)
                yield [text._replace(number=block[text.number]) for text in task.result()]
    except TextstrataError:
        raise
    except Exception as error:  # a lost scheduler, workers that keep dying or that lack the package
        raise TextstrataError(
            f"The cluster failed ({type(error).__name__}). Finished vectors are kept. Check that "
            "it is up and that each of its machines has this version of textstrata, and run again."
        ) from error
