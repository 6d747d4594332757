"""What a user should be told about the way a model was run."""

from collections.abc import Iterator

from ..core.catalog import title
from ..core.notices import Notice, note, warning
from . import gpu, hub
from .checkpoint import is_folder, local
from .declared import KNOWN_KINDS, MEAN
from .layers import EncoderConfig

POOLED_BY = {
    "cls": "its first token",
    "lasttoken": "its last token",
    "max": "the maximum over tokens",
    "weightedmean": "a mean that weighs later tokens more",
}


def model_notices(encoder: EncoderConfig) -> Iterator[Notice]:
    """Say how the model reads, and what is wrong with it, without loading it or the network."""
    if not encoder.has_model:
        yield note(
            f"{title(encoder.model)} made these clusters. With no model, new texts can be neither "
            "placed nor searched for by meaning."
        )
    if (checkpoint := local(encoder.model)) is None:
        return
    is_embedder = checkpoint.is_sentence_encoder
    if checkpoint.is_causal and is_embedder and not encoder.declared:
        yield warning(
            f"'{checkpoint.name}' is a causal model, trained for its own way of pooling. This "
            "method takes its tokens as they are, so the clusters may follow a text's length. The "
            "default method reads it as it was trained."
        )
    elif checkpoint.is_causal and not is_embedder:
        yield warning(
            f"'{checkpoint.name}' is a causal model, made to continue a text. Its first token "
            "outweighs the rest, so its main axis tends to follow a text's length, and the "
            "clusters may too. A text encoder, such as the default, suits better.",
            "model",
        )
    if not is_folder(encoder.model) and (
        files := hub.unchecked(checkpoint.name, checkpoint.folder)
    ):
        yield warning(
            f"This machine's copy of '{checkpoint.name}' may be partial: it lacks "
            f"{', '.join(files)}, and Hugging Face could not be asked. The result may differ from "
            "other machines'. Run again with a network."
        )
    if fault := gpu.fault():
        yield note(f"The GPU could not be used ({fault}), so the model ran on the processor.")
    pooling = encoder.pooling(checkpoint)
    ways = [f"each text was read after the prompt “{pooling.prompt}”"] if pooling.prompt else []
    if pooling.mode != MEAN:
        ways.append(f"the last layer was pooled by {POOLED_BY[pooling.mode]}")
    if pooling.head:
        kinds = ", ".join(step.kind for step in pooling.head)
        ways.append(f"the last layer went through its further modules ({kinds})")
    unknown = [m.kind for m in hub.modules(checkpoint.folder) if m.kind not in KNOWN_KINDS]
    if unknown and encoder.declared:
        yield warning(
            f"'{checkpoint.name}' declares modules that were not run ({', '.join(unknown)}), so "
            "its vectors here differ from those of sentence-transformers."
        )
    if ways:
        yield note(f"As the model declares, {' and '.join(ways)}.")
