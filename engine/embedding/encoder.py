"""What every backend offers: token ids in, the mean of each layer out."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from ..core.arrays import Floats


class Encoder(Protocol):
    """A model, loaded for one backend."""

    tokenizer: Any
    pad_id: int

    def pool_all(self, sequences: Sequence[Sequence[int]]) -> Iterator[tuple[list[int], Floats]]:
        """Batch by batch, the sequences' indices and their means: (layers, batch, width)."""


def batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices grouped by length, longest first, with at most `budget` padded tokens a group."""
    order = sorted(range(len(lengths)), key=lambda i: -lengths[i])
    start = 0
    while start < len(order):
        size = max(1, budget // max(1, lengths[order[start]]))
        yield order[start : start + size]
        start += size
