"""Run a small instruction model on this machine."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from ..core.errors import TextstrataError
from ..core.progress import Progress
from ..embedding.checkpoint import is_folder, local, locate
from .prompts import LOCAL, NAME_LABEL

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
DOWNLOAD_MB = {
    DEFAULT_MODEL: 3425,
    "HuggingFaceTB/SmolLM2-360M-Instruct": 727,
    "HuggingFaceTB/SmolLM2-135M-Instruct": 272,
}
# No .bin weights, which are pickles, and no code.
DOWNLOADED = ("*config.json", "model*.safetensors*", "tokenizer.*", "*_map.json", "*.jinja")
STAGE = "Writing names"
MAX_REPLY_TOKENS = 28  # a name of five words and a short sentence
BATCH = 10  # replies that share each pass over the weights, which is most of a new token's cost
BLOCK = 512  # rows of a matrix that stay in the processor's cache as 32-bit numbers
SHARED = -1  # the owner of the tokens that every prompt begins with


@dataclass(frozen=True)
class LocalModel:
    """A model's name on Hugging Face, or its folder."""

    model: str = DEFAULT_MODEL

    def download_notice(self) -> str:
        """Say what running the model would download."""
        if is_folder(self.model) or local(self.model):
            return f"{self.model} is on this machine, so nothing is downloaded."
        size = f" ({mb / 1000:.1f} GB)" if (mb := DOWNLOAD_MB.get(self.model)) else ""
        return f"This downloads {self.model}{size} from Hugging Face, once."

    def replies(self, prompts: Sequence[str], progress: Progress) -> Iterator[str]:
        """Yield the reply to each prompt. The examples before the prompts are read only once."""
        from transformers import AutoTokenizer

        if not prompts:
            return
        folder = self._folder(progress)
        progress("Loading the language model", 0, 1)
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        if not tokenizer.chat_template:
            raise TextstrataError(
                f"'{self.model}' follows no instructions: it has no chat template. Choose an "
                f"instruction model, such as {DEFAULT_MODEL}."
            )

        def encode(prompt: str) -> list[int]:
            for marker in tokenizer.all_special_tokens:  # or a text could end the user's turn
                prompt = prompt.replace(marker, " ")
            chat = tokenizer.apply_chat_template(
                LOCAL.messages(prompt), tokenize=False, add_generation_prompt=True
            )
            return tokenizer.encode(chat + NAME_LABEL, add_special_tokens=False)

        chats = [encode(prompt) for prompt in prompts]
        columns = zip(*chats, encode(""), strict=False)
        shared = [same[0] for same in takewhile(lambda same: len(set(same)) == 1, columns)][:-1]
        try:
            writer = _Writer(_load(folder))
            writer.read(shared, [SHARED] * len(shared))
        except Exception as error:  # transformers raises many kinds for a model that it cannot run
            cause = str(error).partition("\n")[0][:200]
            raise TextstrataError(
                f"'{self.model}' cannot write text here. Choose another model. The cause: {cause}"
            ) from error
        for start in range(0, len(chats), BATCH):
            batch = [chat[len(shared) :] for chat in chats[start : start + BATCH]]

            def report(share: float, start: int = start, size: int = len(batch)) -> None:
                progress(STAGE, start + share * size, len(chats))

            for tokens in writer.write(batch, tokenizer.eos_token_id, report):
                reply = NAME_LABEL + tokenizer.decode(tokens, skip_special_tokens=True)
                is_whole = tokens[-1] == tokenizer.eos_token_id
                yield reply if is_whole else reply.rpartition("\n")[0]

    def _folder(self, progress: Progress) -> Path:
        from huggingface_hub.constants import HF_HUB_CACHE

        if is_folder(self.model):
            return locate(self.model).folder
        if not local(self.model):
            blobs = Path(HF_HUB_CACHE, f"models--{self.model.replace('/', '--')}", "blobs")
            total = DOWNLOAD_MB.get(self.model, 0)
            stage = "Downloading the language model"
            _download(self.model, lambda: progress(stage, min(_megabytes(blobs), total), total))
        if checkpoint := local(self.model):
            return checkpoint.folder
        raise TextstrataError(f"'{self.model}' has no safetensors weights. Choose another model.")


def _load(folder: Path) -> Any:
    """Keep the weights in their 16 bits, and compute in 32. A laptop's processor is slow in
    16 bits, and in 8 the default model writes nonsense."""
    import torch
    from transformers import AutoModelForCausalLM
    from transformers.utils.logging import disable_progress_bar

    def linear(layer: Any, x: Any) -> Any:
        y = torch.cat([x @ block.float().T for block in layer.weight.split(BLOCK)], dim=-1)
        return y if layer.bias is None else y + layer.bias

    disable_progress_bar()
    model = AutoModelForCausalLM.from_pretrained(
        folder, dtype="auto", use_safetensors=True, trust_remote_code=False
    )
    model.get_input_embeddings().register_forward_hook(lambda _, __, output: output.float())
    for layer in model.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.forward = partial(linear, layer)
    return model


class _Writer:
    """Greedy decoding of several chats in one sequence. A token sees the shared tokens and those
    of its own chat, so the shared ones are held once and nothing is padded."""

    def __init__(self, model: Any) -> None:
        from transformers import DynamicCache

        self.model, self.cache = model, DynamicCache()
        self.owners: list[int] = []

    def read(self, tokens: Sequence[int], owners: list[int], predictions: int = 1) -> list[int]:
        """Take in tokens, and return the likeliest token after each of the last few."""
        import torch

        self.owners += owners
        every, new = torch.tensor(self.owners), torch.tensor(owners)[:, None]
        sees = ((every == new) | (every == SHARED)).tril(len(every) - len(new))
        with torch.inference_mode():
            output = self.model(
                torch.tensor([tokens]),
                torch.where(sees, 0.0, -torch.inf)[None, None],
                sees.sum(dim=1)[None] - 1,
                self.cache,  # by position, since its keyword differs between releases
                logits_to_keep=predictions,
            )
        return output.logits[0].argmax(dim=-1).tolist()

    def write(
        self, chats: list[list[int]], end: int, report: Callable[[float], None]
    ) -> list[list[int]]:
        """Return the tokens that follow each chat. `report` is told the share that is done."""
        shared, replies = len(self.owners), []
        for i, chat in enumerate(chats):
            report(0.7 * i / len(chats))  # reading takes about twice as long as writing
            replies.append(self.read(chat, [i] * len(chat)))
        for step in range(MAX_REPLY_TOKENS):
            report(0.7 + 0.3 * step / MAX_REPLY_TOKENS)
            if going := [i for i, reply in enumerate(replies) if reply[-1] != end]:
                following = self.read([replies[i][-1] for i in going], going, len(going))
                for i, token in zip(going, following, strict=True):
                    replies[i].append(token)
        self.cache.crop(shared - len(self.owners))
        del self.owners[shared:]
        return replies


def _megabytes(folder: Path) -> float:
    try:
        return sum(file.stat().st_size for file in folder.iterdir()) / 1e6
    except OSError:  # the download has not begun, or has just renamed a file
        return 0


def _download(model: str, report: Callable[[], None]) -> None:
    """Run the hub's client in a process of its own, which ends as soon as `report` raises."""
    patterns = [f"--include={pattern}" for pattern in DOWNLOADED]
    command = [sys.executable, "-Pm", "huggingface_hub.cli.hf", "download", *patterns, "--", model]
    with TemporaryFile() as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            while process.poll() is None:
                report()
                time.sleep(0.2)
        finally:
            process.kill()
        if process.returncode:
            log.seek(0)
            cause = " ".join(log.read().decode(errors="replace").split())[-200:]
            raise TextstrataError(
                f"'{model}' could not be downloaded. Check its name and the network. {cause}"
            )
