"""Unicode normalisation that no text can make slow."""

import re
import unicodedata
from functools import cache
from typing import Literal

Form = Literal["NFC", "NFD", "NFKC", "NFKD"]

LONG_RUN = 32
LAST_MARK = 0x1FFFF  # no character past it has a combining class


def normalise(form: Form, text: str) -> str:
    """Return the same string as `unicodedata.normalize`, in n log n time.

    The library orders combining marks by insertion sort, so long runs are handed to it sorted.
    """
    if len(text) >= LONG_RUN and not text.isascii():
        decomposed: Form = "NFKD" if "K" in form else "NFD"
        text = _long_runs(decomposed).sub(lambda run: _sorted(decomposed, run[0]), text)
    return unicodedata.normalize(form, text)


def _sorted(form: Form, run: str) -> str:
    marks = "".join(unicodedata.normalize(form, char) for char in run)
    return "".join(sorted(marks, key=unicodedata.combining))


@cache
def _long_runs(form: Form) -> re.Pattern[str]:
    """Match runs of the characters that decompose into nothing but combining marks."""
    marks = "".join(
        char
        for char in map(chr, range(LAST_MARK + 1))
        if unicodedata.combining(unicodedata.normalize(form, char)[0])
    )
    # The lookahead passes quickly over Latin letters and ideographs.
    return re.compile(f"(?=[^\0-\u02ff\u4e00-\u9fff])[{marks}]{{{LONG_RUN},}}")
