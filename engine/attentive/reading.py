"""Read documents with a trained model."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..core.arrays import Floats
from .guided import Trained
from .inputs import Document
from .settings import Recipe

BLOCK = 500  # documents that are in memory at once


@dataclass(frozen=True, eq=False)
class Read:
    """What the model made of one text."""

    document: Document
    p: Floats  # (N,)
    confidence: float
    cos_it: Floats  # (words, N)
    score_it: Floats  # (words, N)
    alpha_it: Floats  # (words, N)
    alpha_i: Floats  # (sentences, N)

    @property
    def cluster(self) -> int:
        return int(self.p.argmax())

    @property
    def attention(self) -> Floats:
        """α_i · α_it, each word's share of the whole document: (words, N)."""
        return self.alpha_it * np.repeat(self.alpha_i, self.document.T, axis=0)


def read_with(model: Trained, recipe: Recipe, documents: Iterable[Document]) -> Iterator[Read]:
    """What the model makes of each document, in order. This imports torch."""
    from .model import model_from
    from .train import traces

    network, waiting = model_from(model.weights, recipe), iter(documents)
    while block := list(islice(waiting, BLOCK)):
        reads = {}
        for batch, trace in traces(network, block):
            these, p = [block[k] for k in batch], trace.p_kj.numpy()
            words = np.cumsum([len(document.emb) for document in these])[:-1]
            sentences = np.cumsum([len(document.T) for document in these])[:-1]
            for k, *values in zip(
                batch.tolist(),
                p,
                model.confidence(these, p).tolist(),
                np.split(trace.cos_it.numpy(), words),
                np.split(trace.score_it.numpy(), words),
                np.split(trace.alpha_it.numpy(), words),
                np.split(trace.alpha_i.numpy(), sentences),
                strict=True,
            ):
                reads[k] = Read(block[k], *values)
        yield from (reads[k] for k in range(len(block)))
