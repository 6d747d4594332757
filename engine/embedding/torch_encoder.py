"""The float backends: any Transformer, run by torch and transformers."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ..core.arrays import Ints
from ..core.errors import TextstrataError
from ..core.wording import counted
from . import gpu
from .checkpoint import Checkpoint
from .encoder import Batch, batches

CPU_BATCH_TOKENS = 1024  # larger batches leave the processor's cache, and gain nothing
GPU_BATCH_TOKENS = 16384  # halved whenever the card's memory runs out
UNUSED = re.compile(r"^(pooler|decoder)\.")  # the weights that no hidden state depends on


class TorchEncoder:
    """A model and its tokenizer, in float32 or, for a GPU, in half precision."""

    def __init__(self, checkpoint: Checkpoint, half: bool = False) -> None:
        self.checkpoint = checkpoint
        tokenizer, self.model = _pretrained(checkpoint, half)
        self.tokenizer = tokenizer.backend_tokenizer
        self.pad_id = tokenizer.pad_token_id or 0  # GPT-2 has none; padding is masked anyway
        self.device = gpu.best_device()
        try:
            self.model.eval().to(self.device)
        except RuntimeError as error:
            self._leave_gpu(error)

    def read(self, sequences: Sequence[Sequence[int]], indices: list[int]) -> Batch:
        """Run the model on the sequences with these indices."""
        import torch

        chosen = [sequences[i] for i in indices]
        ids, mask = (torch.from_numpy(x).to(self.device) for x in pad(chosen, self.pad_id))
        with torch.inference_mode():
            output = self.model(input_ids=ids, attention_mask=mask, output_hidden_states=True)
        states, share = output.hidden_states[1:], (mask / mask.sum(dim=1, keepdim=True))[:, None]
        means = torch.stack([(share @ state.float())[:, 0] for state in states]).cpu().numpy()
        last = zip(states[-1].cpu().float().numpy(), chosen, strict=True)
        return Batch(indices, means, [state[: len(ids)] for state, ids in last])

    def read_all(self, sequences: Sequence[Sequence[int]]) -> Iterator[Batch]:
        """Run batches, which shrink to fit a GPU. If it fails even so, the processor goes on."""
        budget = CPU_BATCH_TOKENS if self.device == gpu.CPU else GPU_BATCH_TOKENS
        waiting = deque(batches([len(ids) for ids in sequences], budget))
        while waiting:
            part = waiting.popleft()
            try:
                yield self.read(sequences, part)
            except RuntimeError as error:
                if gpu.is_out_of_memory(error) and len(part) > 1:
                    waiting.extendleft([part[len(part) // 2 :], part[: len(part) // 2]])
                else:
                    self._leave_gpu(error)
                    waiting.appendleft(part)

    def _leave_gpu(self, error: RuntimeError) -> None:
        if self.device == gpu.CPU:
            raise MemoryError if gpu.is_out_of_memory(error) else error
        gpu.give_up(error)
        # Loaded afresh, since weights may not come back from a card that has failed.
        self.device, self.model = gpu.CPU, _pretrained(self.checkpoint, half=False)[1].eval()


def _pretrained(checkpoint: Checkpoint, half: bool) -> tuple[Any, Any]:
    """Load the tokenizer, and the model or its encoder."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    local: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    # AutoModel would add a decoder to these, for which an encoder's files have no weights.
    is_t5 = checkpoint.settings("config.json").get("model_type") in ("t5", "mt5", "umt5")
    kind = transformers.AutoModelForTextEncoding if is_t5 else transformers.AutoModel
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint.folder, **local)
        model, loading = kind.from_pretrained(
            checkpoint.folder,
            use_safetensors=True,
            dtype=torch.float16 if half else torch.float32,
            output_loading_info=True,
            **local,
        )
    except Exception as error:  # each architecture fails in its own way
        raise TextstrataError(
            f"The model '{checkpoint.name}' cannot be loaded: {gpu.first_line(error)} "
            "Choose a text encoder that needs no code of its own."
        ) from error
    if missing := sorted(name for name in loading["missing_keys"] if not UNUSED.search(name)):
        raise TextstrataError(
            f"The model '{checkpoint.name}' is missing weights: its files lack "
            f"{counted(len(missing), 'tensor')}, such as {missing[0]}, which would be filled at "
            "random. Fetch or save it again, or choose another model."
        )
    return (
        tokenizer,
        model.get_encoder() if model.config.is_encoder_decoder and not is_t5 else model,
    )


@lru_cache(maxsize=2)
def load(checkpoint: Checkpoint) -> TorchEncoder:
    """Load a checkpoint's encoder. The last two stay in memory."""
    return TorchEncoder(checkpoint)


def pad(sequences: Sequence[Sequence[int]], pad_id: int) -> tuple[Ints, Ints]:
    """Pad to token ids and an attention mask, both (batch, longest)."""
    ids = np.full((len(sequences), max(map(len, sequences))), pad_id, dtype=np.int64)
    mask = np.zeros_like(ids)
    for row, sequence in enumerate(sequences):
        ids[row, : len(sequence)] = sequence
        mask[row, : len(sequence)] = 1
    return ids, mask
