"""The course of a training."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Epoch:
    """The state after an epoch. The first record, of the untrained model, has only sizes."""

    loss: float | None
    sizes: tuple[int, ...]
    moved: float | None
    """The share of documents that changed cluster."""
