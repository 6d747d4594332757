"""Find a model's files, downloading them once, without loading the model."""

import json
import os
import re
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from ..core.catalog import DEFAULT_MODEL, offer
from ..core.digests import digest
from ..core.errors import TextstrataError
from ..core.progress import Progress, silent
from ..runtime.shards import checksum

PAPER_TOKEN_LIMIT = 512
# Weights come as safetensors only: the older .bin files are pickles.
FILES = (
    "config.json",
    "sentence_bert_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.*",
    "merges.txt",
    "*.model",
    "model*.safetensors",
    "model.safetensors.index.json",
)


@dataclass(frozen=True)
class Shape:
    """A model's size. A figure that its configuration does not give is 0."""

    layers: int
    width: int
    inner: int  # the width of the feed-forward step


@dataclass(frozen=True)
class Checkpoint:
    """One revision of a model, on this machine."""

    name: str
    folder: Path
    revision: str
    token_limit: int

    def settings(self, file: str) -> dict[str, Any]:
        """One of the model's JSON files, empty if absent."""
        return _settings(self.name, self.folder, file)

    @cached_property
    def shape(self) -> Shape:
        config = self.settings("config.json")

        def first(*names: str) -> int:
            return next((config[n] for n in names if isinstance(config.get(n), int)), 0)

        width = first("hidden_size", "dim", "d_model", "n_embd")
        layers = first("encoder_layers", "num_hidden_layers", "n_layers", "num_layers", "n_layer")
        inner = first("intermediate_size", "hidden_dim", "d_ff", "encoder_ffn_dim", "n_inner")
        return Shape(layers, width, inner or 4 * width)


def locate(name: str, progress: Progress = silent) -> Checkpoint:
    """Resolve a folder or a Hugging Face name. The network is used only for a first download."""
    if is_folder(name):
        folder = Path(name).expanduser().resolve()
        _check(name, folder)
        files = sorted({path for pattern in FILES for path in folder.glob(pattern)})
        revision = digest(*(f"{p.name} {p.stat().st_size} {checksum(p)}" for p in files))
    else:
        known = offer(name)
        name = known.name if known else name
        folder = _downloaded(name) or _download(name, progress)
        _check(name, folder)
        revision = folder.name
    return Checkpoint(name, folder, revision, _token_limit(name, folder))


def local_revision(name: str) -> str | None:
    """The model's revision if it is on this machine."""
    return checkpoint.revision if (checkpoint := local(name)) else None


def local(name: str) -> Checkpoint | None:
    """The model if it is on this machine. This never uses the network."""
    known = offer(name)
    if not (is_folder(name) or _downloaded(known.name if known else name)):
        return None
    try:
        return locate(name)
    except TextstrataError:
        return None


def is_folder(name: str) -> bool:
    """Whether a model is given by its folder, and not by a name on Hugging Face."""
    return os.path.isdir(os.path.expanduser(name))  # unlike Path's, these accept any string


def _downloaded(name: str) -> Path | None:
    """The hub's documented layout is read directly: its client takes a while to import."""
    from huggingface_hub.constants import HF_HUB_CACHE

    try:
        home = Path(HF_HUB_CACHE, "--".join(["models", *re.split(r"[/\\]", name)]))
        folder = home / "snapshots" / (home / "refs" / "main").read_text().strip()
    except (OSError, ValueError):
        return None
    return None if _lacks(folder) else folder


def _download(name: str, progress: Progress) -> Path:
    from concurrent.futures import ThreadPoolExecutor, wait

    from huggingface_hub import errors, snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    disable_progress_bars()
    known = offer(name)
    stage = "Downloading the model" + (f" ({known.download_mb} MB, once)" if known else "")
    pool = ThreadPoolExecutor(1)
    fetching = pool.submit(snapshot_download, name, allow_patterns=list(FILES))
    pool.shutdown(wait=False)
    while wait([fetching], timeout=0.1).not_done:
        progress(stage, 0, 0)
    try:
        return Path(fetching.result())
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise TextstrataError(
            f"There is no model '{name}': it is neither a folder nor a public model on Hugging "
            f"Face. Check the spelling, or use the default, {DEFAULT_MODEL}."
        ) from error
    except Exception as error:  # the hub's client raises many kinds for a failed connection
        raise TextstrataError(
            f"The model '{name}' is not on this machine and could not be downloaded "
            f"({type(error).__name__}). Check its name and the network connection and try again, "
            "or give the path of a folder that holds the model."
        ) from error


def _lacks(folder: Path) -> str | None:
    if not (folder / "config.json").is_file():
        return "config.json"
    if not any(folder.glob("model*.safetensors")):
        return "weights in safetensors form (.bin files are pickles, which are never loaded)"
    if not any(any(folder.glob(p)) for p in ("tokenizer.json", "vocab.*", "*.model")):
        return "tokenizer"
    return None


def _check(name: str, folder: Path) -> None:
    if missing := _lacks(folder):
        raise TextstrataError(
            f"The model '{name}' has no {missing}. Choose another model, or a folder written by "
            "save_pretrained for both the model and its tokenizer."
        )


def _settings(name: str, folder: Path, file: str) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / file).read_bytes()))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError) as error:
        raise TextstrataError(
            f"{file} of the model '{name}' is damaged. Delete {folder} and fetch it again."
        ) from error


def _token_limit(name: str, folder: Path) -> int:
    read = partial(_settings, name, folder)
    config = read("config.json")
    positions = config.get("max_position_embeddings") or config.get("n_positions")
    if positions and config.get("model_type") in ("roberta", "xlm-roberta", "camembert", "mpnet"):
        positions -= 2  # their positions start after the padding index
    limits = (
        PAPER_TOKEN_LIMIT,
        positions,
        read("sentence_bert_config.json").get("max_seq_length"),
        read("tokenizer_config.json").get("model_max_length"),
    )
    return int(min(limit for limit in limits if limit and limit > 0))
