"""How long the model will take to read some texts, before it begins."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ..core.arrays import sample_rows
from ..core.catalog import offer
from ..core.digests import digest
from . import backends, gpu, machine
from .checkpoint import PAPER_TOKEN_LIMIT, Checkpoint, Shape, local
from .encoder import encode, read_tokenizer
from .layers import EncoderConfig

SAMPLE = 200  # texts; enough to judge their mean length within about a tenth
SAMPLE_CHARACTERS = 600  # the tokens in these stand for the rest of a text
CHARACTERS_PER_TOKEN = 4.5  # of English, where there is no tokenizer to ask
INT8_GAIN = 1.5  # its products are about twice as quick, and are three quarters of the work


def estimate_seconds(texts: Sequence[str], encoder: EncoderConfig) -> float | None:
    """Estimate the time to embed the texts that the cache lacks, from a sample of them.

    None if there is nothing to judge by: a model that is neither here nor in the catalog, or a
    GPU that has not run yet. No model is loaded and the network is not used.
    """
    if not encoder.has_model:
        return 0.0
    unique = list(dict.fromkeys(texts))
    sample = [unique[i] for i in sample_rows(len(unique), SAMPLE, seed=0)]
    share = len(sample) / max(1, len(unique))
    if checkpoint := local(encoder.model):
        shape, limit = checkpoint.shape, encoder.limit(checkpoint)
        backend = backends.expected(checkpoint, encoder.wanted)
        known = encoder.store(checkpoint).listed(map(digest, sample))
        sample = [text for text in sample if digest(text) not in known]
    elif offered := offer(encoder.model):
        shape = Shape(offered.layers, offered.width, 4 * offered.width)
        limit = min(encoder.max_tokens or offered.token_limit, offered.token_limit)
        backend = encoder.wanted or backends.EXACT
    else:
        return None
    if not sample:
        return 0.0
    speed = machine.last_rate(backend)
    if not shape.layers * shape.width or (speed is None and gpu.may_work()):
        return None
    windows = encoder.max_windows
    lengths = [min(n, limit * windows) if windows else n for n in _lengths(sample, checkpoint)]
    work = sum(shape.operations(length, limit) for length in lengths) / share
    in_int8 = backend in (backends.AVX2, backends.ONNX) if checkpoint else not encoder.exact
    return work / (speed or machine.product_rate() * (INT8_GAIN if in_int8 else 1))


def in_words(seconds: float) -> str:
    """Word a duration no more exactly than an estimate deserves: "about 3 minutes"."""
    if seconds < 7.5:
        return "a few seconds"
    if seconds < 87.5:
        return f"about {5 * round(seconds / 5)} seconds"
    if seconds < 90 * 60:
        return f"about {max(2, round(seconds / 60))} minutes"
    return f"about {round(seconds / 3600):,} hours"


def _lengths(texts: Sequence[str], checkpoint: Checkpoint | None) -> list[int]:
    tokenizer = _tokenizer(checkpoint) if checkpoint else None
    if tokenizer is None:
        return [2 + round(len(text) / CHARACTERS_PER_TOKEN) for text in texts]
    heads = [text[:SAMPLE_CHARACTERS] for text in texts]
    counts = map(len, encode(tokenizer, heads, 8 * PAPER_TOKEN_LIMIT))
    return [
        round(count * max(1, len(text) / SAMPLE_CHARACTERS))
        for count, text in zip(counts, texts, strict=True)
    ]


@lru_cache(maxsize=2)
def _tokenizer(checkpoint: Checkpoint) -> Any:
    try:
        return read_tokenizer(checkpoint)
    except Exception:  # it has no tokenizer.json; if it is damaged, the run will say so
        return None
