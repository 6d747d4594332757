"""The names and addresses with which the texts of some corpora end, after no "Regards"."""

import re
from collections.abc import Collection, Iterator

from .cuts import Cut

MAX_TAIL, MAX_WORDS = 300, 25  # characters and words
MIN_TEXTS, MIN_SHARE = 5, 0.03

_BOUNDARY = re.compile(r"\n|(?<=[.!?])\s|\s(?:[|•·]|[-–—~^]{1,2}+(?= ?[A-Z]))")
_WORD = re.compile(r"[^\W\d_]++")
_MINOR = frozenset(
    re.findall(r"\w+", "of at and the for de van von der da la bin she her he him they them thanks")
)


def ending(text: str) -> Iterator[Cut]:
    """The longest end that is set apart, and has capitals as names do, below words that do not."""
    at, capitals = len(text), 0
    for word in reversed(list(_WORD.finditer(text, max(0, at - MAX_TAIL)))[-MAX_WORDS:]):
        if word[0][0].isupper() and word[0] != "I":
            capitals += not word[0].isupper()
        elif word[0] not in _MINOR:
            break
        at = word.start()
    if capitals and not text.rstrip().endswith(("?", "!")):
        before = len(text[:at].rstrip(" \t\r\n|•·-–—~^(*"))
        found = _BOUNDARY.search(text, before)
        words = _WORD.findall(text, found.end()) if found else []
        if found and any(w[0].isupper() for w in words) and text.count(" ", 0, found.start()) > 1:
            yield found.start(), len(text), ""


def are_signed(texts: Collection[str]) -> bool:
    """Whether many end so, with words that no text uses otherwise, as it would a real answer's."""
    starts = {text: start for text in texts for start, _, _ in ending(text)}
    if len(starts) < max(MIN_TEXTS, MIN_SHARE * len(texts)):
        return False
    used = {word for text in texts for word in _WORD.findall(text[: starts.get(text)].lower())}
    strange = sum(not used.issuperset(_WORD.findall(t[at:].lower())) for t, at in starts.items())
    return strange >= 0.7 * len(starts)
