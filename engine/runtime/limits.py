"""What the visitors of a shared server may do. On one's own machine nothing is withheld."""

import os

from ..core.catalog import DEFAULT_MODEL, offer, title
from ..core.errors import TextstrataError

SHARED_DOCUMENTS = 5_000  # keeps one visitor's run short, since a class shares the processor
SHARED_MEGABYTES = 20  # 4 kB for each of those documents


def is_shared() -> bool:
    """Return whether TEXTSTRATA_SHARED is set. A misspelt value counts as yes, the safe side."""
    value = os.environ.get("TEXTSTRATA_SHARED", "")
    return value.strip().lower() not in ("", "0", "no", "false", "off")


def allowed_models() -> tuple[str, ...] | None:
    """Return the models that visitors may choose, always with the default; None for any."""
    if not is_shared():
        return None
    listed = filter(None, map(str.strip, os.environ.get("TEXTSTRATA_MODELS", "").split(",")))
    return tuple(dict.fromkeys([DEFAULT_MODEL, *map(_full_name, listed)]))


def may_use(model: str) -> bool:
    allowed = allowed_models()
    return allowed is None or _full_name(model) in allowed


def check_model(name: str) -> None:
    """Refuse a model that this server does not offer, without looking whether it exists."""
    if not may_use(name):
        raise TextstrataError(
            f"This shared server does not offer the model '{name}'. "
            f"Choose from: {', '.join(map(title, allowed_models() or ()))}."
        )


def max_documents() -> int | None:
    """Return the most documents in one run, or None for no limit."""
    return _number("TEXTSTRATA_MAX_DOCUMENTS", SHARED_DOCUMENTS) if is_shared() else None


def check_size(n_rows: int) -> None:
    """Refuse a run over more documents than this server allows."""
    most = max_documents()
    if most is not None and n_rows > most:
        raise TextstrataError(
            f"This shared server takes {most:,} documents at a time, and these are {n_rows:,}. "
            f"Use a random sample of {most:,} rows or fewer."
        )


def max_upload_bytes() -> int | None:
    """Return the most bytes that a visitor may bring, or None for the reader's own limit."""
    return _number("TEXTSTRATA_MAX_MB", SHARED_MEGABYTES) * 10**6 if is_shared() else None


def _full_name(model: str) -> str:
    known = offer(model)
    return known.name if known else model


def _number(variable: str, default: int) -> int:
    value = os.environ.get(variable, "").strip() or str(default)
    if not value.isdecimal() or not int(value):
        raise TextstrataError(
            f"{variable} is '{value}'. Set it to a whole number, such as {default}."
        )
    return int(value)
