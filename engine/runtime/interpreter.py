"""Settings of Python itself, for a process that textstrata owns. The library leaves them alone."""

import atexit
import gc
import sys
from functools import cache

GARBAGE_THRESHOLD = 50_000  # allocations; at Python's 700, seeking garbage is a fifth of a run
SWITCH_SECONDS = 0.0005  # a thread waits this long for Python's lock after each read or product


@cache
def tune() -> None:
    """Suit the interpreter to large libraries, and to threads that share the work."""
    gc.set_threshold(GARBAGE_THRESHOLD)
    atexit.register(gc.freeze)  # the libraries' objects need no last search
    sys.setswitchinterval(SWITCH_SECONDS)
