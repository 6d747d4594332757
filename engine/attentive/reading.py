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
    fits_seed: bool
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
        p, attention = np.empty((len(block), len(model.anchors)), np.float32), {}
        for batch, trace in traces(network, block):
            p[batch] = trace.p_kj.numpy()
            words = np.cumsum([len(block[k].emb) for k in batch])[:-1]
            sentences = np.cumsum([len(block[k].T) for k in batch])[:-1]
            for k, *values in zip(
                batch.tolist(),
                np.split(trace.cos_it.numpy(), words),
                np.split(trace.score_it.numpy(), words),
                np.split(trace.alpha_it.numpy(), words),
                np.split(trace.alpha_i.numpy(), sentences),
                strict=True,
            ):
                attention[k] = values
        p, confidence, fits_seed = model.verdicts(block, p)
        for k, document in enumerate(block):
            yield Read(document, p[k], float(confidence[k]), bool(fits_seed[k]), *attention[k])
