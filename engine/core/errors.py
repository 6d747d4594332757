"""The one error that users are meant to read."""

from .notices import with_flags


class TextstrataError(Exception):
    """Something the user can put right. The message names the cause and the remedy.

    `options` are as those of a `Notice`. Pages show `message`, and `str` adds the flags.
    """

    def __init__(self, message: str, *options: str) -> None:
        super().__init__(message, *options)
        self.message, self.options = message, options

    def __str__(self) -> str:
        return with_flags(self.message, self.options)
