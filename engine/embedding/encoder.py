"""What every backend offers: token ids in, the mean of each layer and the last in full out."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from ..core.arrays import Floats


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
        """Every sequence, batch by batch."""


def batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices grouped by length, longest first, with at most `budget` padded tokens a group."""
    order = sorted(range(len(lengths)), key=lambda i: -lengths[i])
    start = 0
    while start < len(order):
        size = max(1, budget // max(1, lengths[order[start]]))
        yield order[start : start + size]
        start += size
