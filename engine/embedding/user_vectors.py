"""Vectors that a researcher brings, in place of a model's."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, cluster_means, distinct
from ..core.catalog import own_vectors_name
from ..core.digests import digest, fingerprint
from ..core.errors import TextstrataError
from ..core.progress import silent
from ..corpus.corpus import Corpus
from ..runtime.shards import Embedded, ShardStore
from .layers import EncoderConfig

SHAPES = "Give an array of shape (rows, width) or (layers, rows, width)"


def with_embeddings(encoder: EncoderConfig, embeddings: Any, corpus: Corpus) -> EncoderConfig:
    """Put an array or a .npy file into the cache, and return an encoder that finds it there.

    There is one for each row of the table, or for each document. Equal texts share their mean.
    """
    if embeddings is None:
        return encoder
    if encoder != EncoderConfig():
        raise TextstrataError(
            "Both embeddings and a model, or a way to run one, were given. Give one of them.",
            "embeddings",
            "model",
        )
    name = Path(embeddings).name if isinstance(embeddings, str | Path) else "array"
    x, texts = _of_texts(_array(embeddings), name, corpus.rows, len(corpus.table)), corpus.texts
    first, inverse = distinct(texts)
    if len(first) < len(texts):
        x = np.stack([cluster_means(layer, inverse, len(first)) for layer in x])
    unique = texts.at(first)
    key = digest(unique.digest, *map(fingerprint, x))
    place = {text: i for i, text in enumerate(unique)}

    def stored(missing: list[str]) -> Iterator[Embedded]:
        return (Embedded(text, x[:, place[text], None]) for text in missing)

    ShardStore(key).fetch(unique, stored, silent)
    return EncoderConfig(own_vectors_name(name, key))


def _array(embeddings: Any) -> np.ndarray:
    if not isinstance(embeddings, str | Path):
        try:
            return np.asarray(embeddings)
        except (ValueError, TypeError, RuntimeError) as error:
            raise TextstrataError(f"The embeddings are not one array. {SHAPES}.") from error
    try:
        return np.lib.format.open_memmap(Path(embeddings).expanduser(), mode="r")
    except OSError as error:
        raise TextstrataError(
            f"Cannot read the embeddings {embeddings}: {str(error.strerror).lower()}."
        ) from error
    except (ValueError, EOFError) as error:
        raise TextstrataError(
            f"{embeddings} is not a whole .npy file of numbers (pickles are never loaded). "
            f"{SHAPES}, as numpy.save writes it."
        ) from error


def _of_texts(x: np.ndarray, name: str, rows: Ints, n_rows: int) -> Floats:
    """Check the array and pick the documents' rows: (layers, texts, width)."""
    about = f"The embeddings ({name})"
    if x.dtype.kind not in "fiub":
        raise TextstrataError(f"{about} are not real numbers. {SHAPES}.")
    if x.ndim not in (2, 3) or not x.size or x.shape[-1] < 2:
        raise TextstrataError(f"{about} have the shape {x.shape}. {SHAPES}, at least 2 wide.")
    shape, x = x.shape, x.reshape(-1, *x.shape[-2:])
    if x.shape[1] not in (n_rows, len(rows)):
        used = f", of which {len(rows):,} are in use" if len(rows) < n_rows else ""
        raise TextstrataError(
            f"{about} have the shape {shape}, which is {x.shape[1]:,} rows, and the table has "
            f"{n_rows:,}{used}. {SHAPES}, in the order of the table."
        )
    with np.errstate(over="ignore"):
        x = (x[:, rows] if x.shape[1] == n_rows else x).astype(np.float32)
        sound = np.isfinite(np.square(x).sum(axis=2)).all(axis=0)
    if not sound.all():
        raise TextstrataError(
            f"{about} hold a missing, infinite or huge number for row "
            f"{rows[sound.argmin()] + 1:,}. Mend it, or leave that row out."
        )
    return x
