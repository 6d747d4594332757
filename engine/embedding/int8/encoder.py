"""Token ids in, the mean of every layer out. Nothing is padded, and each core takes a batch."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import groupby
from typing import Literal

import numpy as np

from ...core.arrays import Floats
from ..checkpoint import Checkpoint
from ..encoder import batches
from ..machine import cores
from ..probes import CALIBRATION
from ..tokens import chunks, read_tokenizer
from . import avx2
from .network import Forward, Network, float_dense, graph, measure_spreads, stepwise
from .operators import apply
from .weights import read_weights

BATCH_TOKENS = 320  # a batch's values then stay in a core's own cache


class LightEncoder:
    """A BERT-like model read straight from its weights. Float products serve as the check."""

    def __init__(self, checkpoint: Checkpoint, products: Literal["avx2", "onnx", "float"]) -> None:
        config = checkpoint.settings("config.json")
        weights = read_weights(checkpoint.folder, config)
        self.tokenizer = read_tokenizer(checkpoint)
        self.pad_id = config.get("pad_token_id") or 0
        self.network: Network
        if products == "float":
            self.network = stepwise(Forward(weights, apply, float_dense), weights.inputs)
            return
        (sample,) = chunks(self, [CALIBRATION], checkpoint.token_limit, whole=False)
        spreads = measure_spreads(weights, np.array(sample.sequences))
        if products == "avx2":
            self.network = stepwise(Forward(weights, apply, avx2.Dense, spreads), weights.inputs)
        else:
            self.network = graph(weights, spreads)

    def pooled(self, sequences: Sequence[Sequence[int]]) -> Floats:
        """The mean over each sequence's tokens: (layers, batch, width)."""
        groups = self.network([np.array(list(equal)) for _, equal in groupby(sequences, key=len)])
        return np.concatenate([[state.mean(axis=1) for state in group] for group in groups], axis=1)

    def pool_all(self, sequences: Sequence[Sequence[int]]) -> Iterator[tuple[list[int], Floats]]:
        """Each batch's indices and means. The cores stay only a few batches ahead of the caller."""
        threads = cores()
        begun: deque[tuple[list[int], Future[Floats]]] = deque()
        with ThreadPoolExecutor(threads) as pool:
            for batch in batches([len(ids) for ids in sequences], BATCH_TOKENS):
                begun.append((batch, pool.submit(self.pooled, [sequences[i] for i in batch])))
                if len(begun) >= 2 * threads:
                    done, means = begun.popleft()
                    yield done, means.result()
            for done, means in begun:
                yield done, means.result()
