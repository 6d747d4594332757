"""Ask a language model that a server offers through OpenAI's interface."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from multiprocessing.pool import ThreadPool
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from ..core.errors import TextstrataError
from ..core.progress import Progress, steps
from .local import DEFAULT_MODEL, LocalModel
from .prompts import SERVER

ADDRESS, MODEL, KEY = "TEXTSTRATA_LLM", "TEXTSTRATA_LLM_MODEL", "TEXTSTRATA_LLM_KEY"
LOCAL = "local"  # in the place of an address
STAGE = "Asking the language model"
CONNECT_SECONDS, REPLY_SECONDS = 10, 180  # a reasoning model may think for minutes
RETRIES = 2  # of a busy server, each after the wait that it asks for
HEADERS = ("host", "accept", "accept-encoding", "content-type", "content-length", "user-agent")


@dataclass(frozen=True)
class ServerModel:
    address: str
    model: str = ""
    key: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.address)
            has_host = bool(parts.hostname) and parts.port != 0 and self.address.isprintable()
        except ValueError:
            has_host = False
        if not has_host or parts.scheme not in ("http", "https") or "@" in parts.netloc:
            raise TextstrataError(
                "The language model's address must start with http:// or https:// and hold no "
                f"password. Give the one that its server prints, or “{LOCAL}”."
            )
        if not (self.key.isascii() and self.key.isprintable()):
            raise TextstrataError("The key has characters that no key has. Paste it again.")

    @property
    def url(self) -> str:
        """Return where the prompts go. The query is left off, since it may hold a secret."""
        parts = urlsplit(self.address)
        path = parts.path.rstrip("/") or "/v1"
        base = f"{parts.scheme}://{parts.netloc}{path.removesuffix('/chat/completions')}"
        return f"{base}/chat/completions"

    def replies(self, prompts: Sequence[str], progress: Progress) -> Iterator[str]:
        """Yield the reply to each prompt: a blank where it was refused, filtered or cut off."""
        import openai

        rejections = []
        # The request waits in a thread, so that other work can go on and this can be stopped.
        with self._client() as client, ThreadPool(1) as pool:
            for done, prompt in enumerate(steps(prompts, STAGE, progress)):
                request = pool.apply_async(self._ask, (client, prompt))
                while not request.ready():
                    progress(STAGE, done, 0)
                    request.wait(0.2)
                try:
                    yield request.get()
                except openai.BadRequestError as error:  # as a content filter answers one prompt
                    rejections.append(error)
                    yield ""
                except openai.APIError as error:
                    raise self._explain(error) from None
        if rejections:
            raise self._explain(rejections[0])

    def _client(self) -> Any:
        import openai

        def keep_our_headers(request: Any) -> None:
            # The package adds keys, account ids and any other header from OPENAI_* variables.
            for header in set(request.headers) - set(HEADERS):
                del request.headers[header]
            if self.key:
                request.headers["Authorization"] = f"Bearer {self.key}"

        return openai.OpenAI(
            base_url=self.url.removesuffix("/chat/completions"),
            default_query=dict(parse_qsl(urlsplit(self.address).query, keep_blank_values=True)),
            api_key="unused",
            timeout=openai.Timeout(REPLY_SECONDS, connect=CONNECT_SECONDS),
            max_retries=RETRIES,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,  # the texts go only where the person was told
                event_hooks={"request": [keep_our_headers]},
            ),
        )

    def _ask(self, client: Any, prompt: str) -> str:
        try:
            # No temperature and no limit on tokens: reasoning models reject both.
            messages = SERVER.messages(prompt)
            choice = client.chat.completions.create(model=self.model, messages=messages).choices[0]
            is_whole = choice.finish_reason not in ("length", "content_filter")
            is_answer = is_whole and not choice.message.refusal
            return str(choice.message.content or "") if is_answer else ""
        except (AttributeError, ValueError, LookupError, TypeError):  # a web page, or other JSON
            raise TextstrataError(f"{self.url} gave no chat reply. Check the address.") from None

    def _explain(self, error: Exception) -> TextstrataError:
        import openai

        if isinstance(error, openai.APIStatusError):
            return self._refusal(error.response)
        if isinstance(error, openai.APITimeoutError):
            return TextstrataError(f"{self.url} gave no reply in time.")
        return TextstrataError(f"No server answers at {self.url}. Start it, or check the address.")

    def _refusal(self, response: Any) -> TextstrataError:
        body = response.text.replace(self.key, "[key]") if self.key else response.text
        is_busy = response.status_code == 429
        remedy = "Try again later" if is_busy else "Check the address, the model's name and the key"
        return TextstrataError(
            f"{self.url} gave no chat reply (status {response.status_code}). {remedy}. "
            f"It said: {' '.join(body[:200].split())}"
        )


LanguageModel = ServerModel | LocalModel


def configured() -> tuple[str, str]:
    """Return the address and the model that the environment names. Either may be empty."""
    return os.environ.get(ADDRESS, "").strip(), os.environ.get(MODEL, "").strip()


def language_model(address: str, model: str = "", key: str = "") -> LanguageModel:
    """Choose a model. The environment supplies what is not given, unless it names another."""
    address, (set_address, set_model) = address.strip(), configured()
    if address == LOCAL:
        return LocalModel(model.strip() or (set_address == LOCAL and set_model) or DEFAULT_MODEL)
    if set_address.rstrip("/") in ("", address.rstrip("/")):
        model, key = model or set_model, key or os.environ.get(KEY, "")
    return ServerModel(address, model.strip(), key.strip())
