"""The earlier name of `backends`, under which the manual showed these two."""

from .backends import choose, verdict

__all__ = ["choose", "verdict"]
