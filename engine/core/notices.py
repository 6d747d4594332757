"""What a user should be told, as data that the app and the command line word in their own ways."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["note", "warning"]


@dataclass(frozen=True)
class Notice:
    """A warning changes what to believe. A note only says what was done."""

    message: str
    """Whole sentences, which name no flag and no button. They may hold a user's text."""
    severity: Severity = "note"
    options: tuple[str, ...] = ()
    """The settings that put it right, each with its value if one is known: "header 0"."""

    def __str__(self) -> str:
        return with_flags(self.message, self.options)


def note(message: str, *options: str) -> Notice:
    return Notice(message, "note", options)


def warning(message: str, *options: str) -> Notice:
    return Notice(message, "warning", options)


def with_flags(message: str, options: tuple[str, ...]) -> str:
    """Word a message as the command line and the library do."""
    if not options:
        return message
    flags = ", ".join(f"--{option}" for option in options)
    return f"{message.removesuffix('.')} ({flags})."
