"""A model's files in Hugging Face's cache, fetched once."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..core.catalog import DEFAULT_MODEL, offer
from ..core.errors import TextstrataError
from ..core.progress import Progress

# Weights come as safetensors only: the older .bin files are pickles.
WEIGHTS = ("model*.safetensors", "model.safetensors.index.json")
ESSENTIAL = ("config.json", "vocab.*", "merges.txt", "*.model", *WEIGHTS)
# A model loads without these, but then reads its texts differently.
OF_TOKENS = (
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "sentence_bert_config.json",
)
OF_POOLING = (
    "modules.json",
    "1_Pooling/config.json",
    "config_sentence_transformers.json",
    "README.md",
)
OF_MODULES = ("?_*/config.json", "?_Dense/model.safetensors", "?_LayerNorm/model.safetensors")
FILES = (*ESSENTIAL, *OF_TOKENS, *OF_POOLING, *OF_MODULES)

_asked: dict[Path, bool] = {}  # whether the hub answered, for each snapshot that seemed partial


class Module(NamedTuple):
    """A step of a sentence-transformers model."""

    kind: str
    path: str


def modules(folder: Path) -> list[Module]:
    """Return the steps that modules.json lists, in order. Most plain encoders have no such file."""
    try:
        listed = json.loads((folder / "modules.json").read_bytes())
        return [Module(step["type"].rpartition(".")[2], Path(step["path"]).name) for step in listed]
    except FileNotFoundError:
        return []
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise TextstrataError(
            f"modules.json of the model is damaged. Delete {folder} and fetch it again."
        ) from error


def lacks(folder: Path) -> str | None:
    """Return what a folder lacks to be loaded at all."""
    if not (folder / "config.json").is_file():
        return "config.json"
    if not any(folder.glob("model*.safetensors")):
        return "weights in safetensors form (.bin files are pickles, which are never loaded)"
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        index = json.loads((folder / "model.safetensors.index.json").read_bytes())
        absent = (file for file in index["weight_map"].values() if not (folder / file).is_file())
        if not (folder / "model.safetensors").is_file() and (file := next(absent, None)):
            return f"{file}, which holds part of its weights"
    if not any(any(folder.glob(p)) for p in ("tokenizer.json", "vocab.*", "*.model")):
        return "tokenizer"
    return None


def snapshot(name: str) -> Path | None:
    """Find a model in the hub's documented layout, since its client takes a while to import."""
    from huggingface_hub.constants import HF_HUB_CACHE

    try:
        home = Path(HF_HUB_CACHE, "--".join(["models", *re.split(r"[/\\]", name)]))
        folder = home / "snapshots" / (home / "refs" / "main").read_text().strip()
    except (OSError, ValueError):
        return None
    return None if lacks(folder) else folder


def fetch(name: str, progress: Progress) -> Path:
    """Return the model's snapshot, and complete one that another program filled in part."""
    if (folder := snapshot(name)) is None:
        return _download(name, None, progress)
    if folder not in _asked and unchecked(name, folder):
        try:
            _download(name, folder.name, progress)
        except TextstrataError:
            _asked[folder] = False
    return folder


def unchecked(name: str, folder: Path) -> list[str]:
    """Return the files that a snapshot lacks though the model may have them."""
    if _asked.get(folder):
        return []
    if known := offer(name):  # whose pooling is known
        limit = ("sentence_bert_config.json",) if known.is_sentence_encoder else ()
        wanted = ("tokenizer.json", "tokenizer_config.json", *limit)
    else:
        weighted = (module for module in modules(folder) if module.kind in ("Dense", "LayerNorm"))
        wanted = (*OF_TOKENS, *OF_POOLING, *(f"{module.path}/config.json" for module in weighted))
    return [f for f in wanted if not ((folder / f).is_file() or _absence(folder, f).is_file())]


def _absence(folder: Path, file: str) -> Path:
    """Return where the hub's clients note that a revision has no such file."""
    return folder.parents[1] / ".no_exist" / folder.name / file


def _download(name: str, revision: str | None, progress: Progress) -> Path:
    from concurrent.futures import ThreadPoolExecutor, wait

    from huggingface_hub import errors

    known = offer(name)
    stage = "Downloading the model" + (f" ({known.download_mb} MB, once)" if known else "")
    pool = ThreadPoolExecutor(1)
    fetching = pool.submit(_transfer, name, revision)
    pool.shutdown(wait=False)
    while wait([fetching], timeout=0.1).not_done:
        progress("Completing the model's files" if revision else stage, 0, 0)
    try:
        return fetching.result()
    except errors.GatedRepoError as error:  # a kind of the next
        raise TextstrataError(
            f"The model '{name}' is gated: its owner gives it only to those who ask. Accept its "
            "terms on its Hugging Face page and log in with `hf auth login`, or choose another."
        ) from error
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


def _transfer(name: str, revision: str | None) -> Path:
    from huggingface_hub import model_info, snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    disable_progress_bars()
    # Asked first, since without a network snapshot_download returns whatever is here.
    listed = {
        file.rfilename for file in model_info(name, revision=revision, timeout=10).siblings or ()
    }
    folder = Path(snapshot_download(name, revision=revision, allow_patterns=list(FILES)))
    for file in {*OF_TOKENS, *OF_POOLING} - listed:
        with suppress(OSError):
            _absence(folder, file).parent.mkdir(parents=True, exist_ok=True)
            _absence(folder, file).touch()
    _asked[folder] = True
    return folder
