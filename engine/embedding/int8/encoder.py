"""Token ids in, the mean of every layer out. Nothing is padded, and each core takes a batch."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Literal

import numpy as np

from ...core.parallel import cores, map_ahead
from ..checkpoint import Checkpoint
from ..encoder import Batch, batches, chunks, read_tokenizer
from . import avx2
from .network import Forward, Network, apply, float_dense, graph, measure_spreads, stepwise
from .weights import read_weights

BATCH_TOKENS = 320  # a batch's values then stay in a core's own cache
# Model-written, with names, numbers and marks, since those give the largest activations.
CALIBRATION = (
    "The Harlow Viaduct (built 1887-91) carries two tracks over the river. Why was it closed? "
    '"I don\'t know," said Dr. Okafor, who studies how salt, frost and traffic weaken old iron; '
    "repairs would cost $4.5 million. Le pont rouvrira en mai."
)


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
        (sample,) = chunks(self, [CALIBRATION], checkpoint.token_limit)
        spreads = measure_spreads(weights, np.array(sample.sequences))
        if products == "avx2":
            self.network = stepwise(Forward(weights, apply, avx2.Dense, spreads), weights.inputs)
        else:
            self.network = graph(weights, spreads)

    def read(self, sequences: Sequence[Sequence[int]], indices: list[int]) -> Batch:
        """Run the model on the sequences with these indices."""
        equals = groupby((sequences[i] for i in indices), key=len)
        groups = self.network([np.array(list(equal)) for _, equal in equals])
        means = np.concatenate([[state.mean(axis=1) for state in g] for g in groups], axis=1)
        return Batch(indices, means, [state for group in groups for state in group[-1]])

    def read_all(self, sequences: Sequence[Sequence[int]]) -> Iterator[Batch]:
        """Run a batch on each core."""
        lengths = [len(ids) for ids in sequences]
        return map_ahead(partial(self.read, sequences), batches(lengths, BATCH_TOKENS), cores())
