"""Ask a language model that a server offers through OpenAI's interface."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from multiprocessing.pool import ThreadPool
from urllib.parse import urlsplit

from ..core.errors import TextstrataError

ADDRESS, MODEL, KEY = "TEXTSTRATA_LLM", "TEXTSTRATA_LLM_MODEL", "TEXTSTRATA_LLM_KEY"
ROLES = "user", "assistant"
SECONDS = 10, 180  # to connect, and for a reply
MAX_TOKENS = 1000  # a model may think aloud before its two lines


@dataclass(frozen=True)
class LanguageModel:
    address: str
    model: str = ""
    key: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.address)
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
            raise TextstrataError(
                "The language model's address must start with http:// or https:// and hold no "
                "password. Give the one that its server prints."
            )
        if not (self.key.isascii() and self.key.isprintable()):
            raise TextstrataError("The key has characters that no key has. Paste it again.")

    @property
    def url(self) -> str:
        """Where the prompts go."""
        base = self.address.rstrip("/").removesuffix("/chat/completions")
        return f"{base}{'' if urlsplit(base).path else '/v1'}/chat/completions"

    def reply(self, turns: Sequence[str], waiting: Callable[[], None]) -> str:
        """To a conversation in which the user speaks first and last.

        `waiting` is called meanwhile, so that other work can go on and this can be stopped.
        """
        with ThreadPool(1) as pool:
            asked = pool.apply_async(self._ask, (turns,))
            while not asked.ready():
                waiting()
                asked.wait(0.2)
            return asked.get()

    def _ask(self, turns: Sequence[str]) -> str:
        import requests

        messages = [{"role": ROLES[i % 2], "content": turn} for i, turn in enumerate(turns)]
        try:
            response = requests.post(
                self.url,
                json={
                    "model": self.model,
                    "messages": messages,
                    "temperature": 0,
                    "max_tokens": MAX_TOKENS,
                },
                headers={"Authorization": f"Bearer {self.key}"} if self.key else {},
                timeout=SECONDS,
                allow_redirects=False,  # the texts go only where the person was told
            )
        except requests.ReadTimeout:
            raise TextstrataError(f"{self.url} gave no reply in {SECONDS[1]} seconds.") from None
        except (OSError, ValueError):
            raise TextstrataError(
                f"No server answers at {self.url}. Start it, or check the address."
            ) from None
        try:
            return str(response.json()["choices"][0]["message"]["content"] or "")
        except (ValueError, LookupError, TypeError):
            said = response.text.replace(self.key, "[key]") if self.key else response.text
            raise TextstrataError(
                f"{self.url} gave no chat reply (status {response.status_code}). Check the "
                f"address, the model's name and the key. It said: {' '.join(said[:200].split())}"
            ) from None


def configured() -> tuple[str, str]:
    """The address and the model that the environment names. Either may be empty."""
    return os.environ.get(ADDRESS, "").strip(), os.environ.get(MODEL, "").strip()


def language_model(address: str, model: str = "", key: str = "") -> LanguageModel:
    """The environment supplies what is not given, unless it names another server."""
    address, (own_address, own_model) = address.strip(), configured()
    if own_address.rstrip("/") in ("", address.rstrip("/")):
        model, key = model or own_model, key or os.environ.get(KEY, "")
    return LanguageModel(address, model.strip(), key.strip())
