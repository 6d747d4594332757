"""A small model that tells English praise from complaint."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.arrays import Floats
from ..core.errors import TextstrataError
from ..core.progress import Progress, silent, steps
from .checkpoint import Checkpoint
from .encoder import CHARACTERS_PER_TOKEN, batches
from .torch_encoder import CPU_BATCH_TOKENS, pad

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
DOWNLOAD_MB = 268
MAX_TOKENS = 256


def predict_praise(
    checkpoint: Checkpoint, texts: Sequence[str], progress: Progress = silent
) -> Floats:
    """Return the probability that each text is praise: (n,)."""
    import torch

    progress("Loading the sentiment model", 0, 1)
    tokenizer, model = _load(checkpoint)
    limit = min(MAX_TOKENS, checkpoint.token_limit)
    heads = [t[: limit * CHARACTERS_PER_TOKEN].encode("utf-8", "replace").decode() for t in texts]
    ids = tokenizer(heads, truncation=True, max_length=limit)["input_ids"]
    probabilities, work = np.empty(len(texts)), list(batches(list(map(len, ids)), CPU_BATCH_TOKENS))
    for batch in steps(work, "Telling praise from complaint", progress):
        tokens, mask = map(torch.from_numpy, pad([ids[i] for i in batch], tokenizer.pad_token_id))
        with torch.inference_mode():
            logits = model(input_ids=tokens, attention_mask=mask).logits
        probabilities[batch] = logits.softmax(dim=1)[:, model.config.label2id["POSITIVE"]].numpy()
    return probabilities


def _load(checkpoint: Checkpoint) -> tuple[Any, Any]:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    local: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint.folder, **local)
        model = transformers.AutoModelForSequenceClassification.from_pretrained(
            checkpoint.folder, use_safetensors=True, **local
        )
    except Exception as error:  # a damaged file fails in many ways
        raise TextstrataError(
            f"The sentiment model cannot be loaded. Delete {checkpoint.folder} and fetch it again."
        ) from error
    return tokenizer, model.eval()
