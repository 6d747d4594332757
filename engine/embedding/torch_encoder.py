"""The float backends: any Transformer, run by torch and transformers."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.errors import TextstrataError
from .checkpoint import Checkpoint
from .encoder import batches

CPU_BATCH_TOKENS = 1024
GPU_BATCH_TOKENS = 16384


def best_device() -> str:
    """CUDA, then Apple's GPU, then the processor."""
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


class TorchEncoder:
    """A model and its tokenizer, in float32 or, for a GPU, in half precision."""

    def __init__(self, checkpoint: Checkpoint, half: bool = False) -> None:
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        local: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
        dtype = torch.float16 if half else torch.float32
        try:
            tokenizer: Any = transformers.AutoTokenizer.from_pretrained(checkpoint.folder, **local)
            self.tokenizer = tokenizer.backend_tokenizer
            model = transformers.AutoModel.from_pretrained(
                checkpoint.folder, use_safetensors=True, dtype=dtype, **local
            )
        except Exception as error:  # each architecture fails in its own way
            raise TextstrataError(
                f"The model '{checkpoint.name}' cannot be loaded: {str(error).splitlines()[0]} "
                "Choose a text encoder that needs no code of its own."
            ) from error
        self.device = best_device()
        self.model = model.get_encoder() if model.config.is_encoder_decoder else model
        self.model.eval().to(self.device)
        self.pad_id = tokenizer.pad_token_id or 0  # GPT-2 has none; padding is masked anyway
        self.batch_tokens = CPU_BATCH_TOKENS if self.device == "cpu" else GPU_BATCH_TOKENS

    def hidden_states(self, sequences: Sequence[Sequence[int]]) -> tuple[Any, Any]:
        """Tensors: layers 1 to b, each (batch, tokens, width), and the mask (batch, tokens)."""
        import torch

        ids, mask = (torch.from_numpy(x).to(self.device) for x in pad(sequences, self.pad_id))
        with torch.inference_mode():
            output = self.model(input_ids=ids, attention_mask=mask, output_hidden_states=True)
        return output.hidden_states[1:], mask

    def pooled(self, sequences: Sequence[Sequence[int]]) -> Floats:
        """The mean over each sequence's tokens: (layers, batch, width)."""
        import torch

        states, mask = self.hidden_states(sequences)
        share = (mask / mask.sum(dim=1, keepdim=True))[:, None, :]
        return torch.stack([(share @ state.float())[:, 0] for state in states]).cpu().numpy()

    def pool_all(self, sequences: Sequence[Sequence[int]]) -> Iterator[tuple[list[int], Floats]]:
        """Each batch's indices and means. Batches shrink to fit a GPU's memory."""
        import torch

        for batch in batches([len(ids) for ids in sequences], self.batch_tokens):
            waiting = [batch]
            while waiting:
                part = waiting.pop(0)
                try:
                    yield part, self.pooled([sequences[i] for i in part])
                except torch.OutOfMemoryError as error:
                    if len(part) == 1:
                        raise MemoryError from error
                    waiting[:0] = part[: len(part) // 2], part[len(part) // 2 :]


@lru_cache(maxsize=2)
def load(checkpoint: Checkpoint) -> TorchEncoder:
    """The encoder of a checkpoint. The last two stay in memory."""
    return TorchEncoder(checkpoint)


def pad(sequences: Sequence[Sequence[int]], pad_id: int) -> tuple[Ints, Ints]:
    """Token ids and attention mask, both (batch, longest)."""
    ids = np.full((len(sequences), max(map(len, sequences))), pad_id, dtype=np.int64)
    mask = np.zeros_like(ids)
    for row, sequence in enumerate(sequences):
        ids[row, : len(sequence)] = sequence
        mask[row, : len(sequence)] = 1
    return ids, mask
