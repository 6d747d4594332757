"""Run a small instruction model on this machine, in 8-bit arithmetic."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from ..core.digests import digest
from ..core.errors import TextstrataError
from ..core.progress import Progress
from ..embedding.checkpoint import Checkpoint, is_folder, local, locate
from ..runtime import cache
from .prompts import LOCAL, NAME_LABEL

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
DOWNLOAD_MB = {
    DEFAULT_MODEL: 3425,
    "HuggingFaceTB/SmolLM2-360M-Instruct": 727,
    "HuggingFaceTB/SmolLM2-135M-Instruct": 272,
}
# No .bin weights, which are pickles, and no code.
DOWNLOADED = ("*config.json", "model*.safetensors*", "tokenizer.*", "*_map.json", "*.jinja")
CONVERTED = ("model.bin", "config.json", "vocabulary.json")
MAX_REPLY_TOKENS = 40  # a name of five words and one sentence
BATCH = 4  # replies that share each pass over the weights, which is most of a token's cost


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
        import ctranslate2
        from transformers import AutoTokenizer

        checkpoint = self._download(progress)
        progress("Loading the language model", 0, 1)
        tokenizer = AutoTokenizer.from_pretrained(checkpoint.folder, trust_remote_code=False)
        if not tokenizer.chat_template:
            raise TextstrataError(
                f"'{self.model}' follows no instructions: it has no chat template. Choose an "
                f"instruction model, such as {DEFAULT_MODEL}."
            )

        def tokens(messages: list[dict[str, str]], reply: str = "") -> list[str]:
            text = tokenizer.apply_chat_template(
                messages, tokenize=False, add_generation_prompt=bool(reply)
            )
            return tokenizer.tokenize(text + reply)

        generator = ctranslate2.Generator(str(_convert(checkpoint, progress)), compute_type="int8")
        shared = tokens(LOCAL.messages("")[:-1])
        for start in range(0, len(prompts), BATCH):
            progress("Writing names", start, len(prompts))
            batch = prompts[start : start + BATCH]
            for marker in tokenizer.all_special_tokens:  # or a text could end the user's turn
                batch = [prompt.replace(marker, " ") for prompt in batch]
            turns = (tokens(LOCAL.messages(prompt), NAME_LABEL) for prompt in batch)
            for result in generator.generate_batch(
                [turn[len(shared) :] for turn in turns],
                static_prompt=shared,
                max_length=MAX_REPLY_TOKENS,
                include_prompt_in_result=False,
            ):
                reply = NAME_LABEL + tokenizer.decode(result.sequences_ids[0])
                is_cut_off = len(result.sequences_ids[0]) >= MAX_REPLY_TOKENS
                yield reply.rpartition("\n")[0] if is_cut_off else reply

    def _download(self, progress: Progress) -> Checkpoint:
        from huggingface_hub.constants import HF_HUB_CACHE

        if not (is_folder(self.model) or local(self.model)):
            blobs = Path(HF_HUB_CACHE, f"models--{self.model.replace('/', '--')}", "blobs")
            total = DOWNLOAD_MB.get(self.model, 0)

            def report() -> None:
                megabytes = _bytes_in(blobs) / 1e6
                progress("Downloading the language model", min(megabytes, total), total)

            patterns = [f"--include={pattern}" for pattern in DOWNLOADED]
            _run(
                ["huggingface_hub.cli.hf", "download", *patterns, "--", self.model],
                report,
                f"'{self.model}' could not be downloaded. Check its name and the network",
            )
        return locate(self.model, progress) if is_folder(self.model) else _present(self.model)


def _present(model: str) -> Checkpoint:
    if checkpoint := local(model):
        return checkpoint
    raise TextstrataError(f"'{model}' has no weights in safetensors form. Choose another model.")


def _bytes_in(folder: Path) -> int:
    try:
        return sum(file.stat().st_size for file in folder.iterdir())
    except OSError:  # the download has not begun, or has just renamed a file
        return 0


def _convert(checkpoint: Checkpoint, progress: Progress) -> Path:
    """Return the folder of the model's 8-bit weights, making them if the cache has none."""
    folder = cache.root() / cache.ENCODERS / digest("language model", checkpoint.revision)
    if not all((folder / file).is_file() for file in CONVERTED):
        with cache.writing(folder / "name.txt") as file:
            file.write(checkpoint.name.encode())
        with TemporaryDirectory(dir=folder) as partial:
            options = f"--model={checkpoint.folder}", f"--output_dir={partial}", "--force"
            _run(
                ["ctranslate2.converters.transformers", *options, "--quantization=int8"],
                lambda: progress("Preparing the language model (once)", 0, 0),
                f"'{checkpoint.name}' could not be prepared. Choose another model",
            )
            for name in CONVERTED:
                Path(partial, name).replace(folder / name)
    for name in CONVERTED:
        cache.touch(folder / name)
    return folder


def _run(module: list[str], report: Callable[[], None], failure: str) -> None:
    """Run a library's command in a process of its own, which ends as soon as `report` raises."""
    with TemporaryFile() as log:
        process = subprocess.Popen([sys.executable, "-Pm", *module], stdout=log, stderr=log)
        try:
            while process.poll() is None:
                report()
                time.sleep(0.2)
        finally:
            process.kill()
            process.wait()
        if process.returncode:
            log.seek(0)
            lines = log.read().decode(errors="replace").strip().splitlines() or ["no memory left"]
            raise TextstrataError(f"{failure}. The cause: {lines[-1][:200]}")
