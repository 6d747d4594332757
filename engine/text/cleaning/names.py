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
    at, last_word = len(text), text[-40:].rsplit(maxsplit=1)[-1:]
    if not last_word or (last_word[0].rstrip(".").isalpha() and last_word[0].islower()):
        return
    for word in reversed(list(_WORD.finditer(text, max(0, at - MAX_TAIL)))[-MAX_WORDS:]):
        if word[0] not in _MINOR and (not word[0][0].isupper() or word[0] == "I"):
            break
        at = word.start()
    found = _BOUNDARY.search(text, len(text[:at].rstrip(" \t\r\n|•·-–—~^(*")))
    if found and at < len(text) and text[: found.start()].strip():
        words, last = _WORD.findall(text, found.end()), text.rstrip()[-1]
        is_sentence = last in "?!" or (last == "." and len(words) < 4)
        if not is_sentence and any(word.istitle() for word in words):
            yield found.start(), len(text), ""


def are_signed(texts: Collection[str]) -> bool:
    """Whether many end so, with words that no text uses otherwise, as it would a real answer's."""
    starts = {text: start for text in texts for start, _, _ in ending(text)}
    if len(starts) < max(MIN_TEXTS, MIN_SHARE * len(texts)):
        return False
    bodies = (text[: starts.get(text, -25)] for text in texts)  # a name may end a sentence too
    used = {word for body in bodies for word in _WORD.findall(body.lower())}
    strange = sum(not used.issuperset(_WORD.findall(t[at:].lower())) for t, at in starts.items())
    return strange >= 0.7 * len(starts)
