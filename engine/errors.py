"""The one error that users are meant to read."""


class TextstrataError(Exception):
    """Something the user can put right. The message names the cause and the remedy."""
