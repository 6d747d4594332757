"""Words that open many texts and run straight into them, as a form's prompt with no colon does."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from .cuts import Cut

MAX_OPENING = 200  # characters
MIN_TEXTS, MIN_SHARE = 5, 0.03
MARK = "^"  # before its key, among those of boilerplate

_LETTERS = re.compile(r"[^\W\d_]+")
_SENTENCE = re.compile(r"(?<=[^\s.!?]) ++(?=(I\b|[A-Z][a-z]*+)[\w'’]*+ (?:[a-z]|I\b))")
_TRIMMING = re.compile(r"\S*+(?: [^\w\s]++(?= ))*+")


def find_openings(texts: Collection[str]) -> set[str]:
    """The key of each opening that is followed by many different beginnings of sentences.

    A sentence shows by a capital on a word that is elsewhere in lower case, as a name is not.
    """
    least = max(MIN_TEXTS, MIN_SHARE * len(texts))
    heads = Counter(text[:6] for text in texts)
    following: dict[str, dict[str, str]] = defaultdict(dict)
    for text in (text for text in texts if heads[text[:6]] >= least):
        for found in _SENTENCE.finditer(text, 0, MAX_OPENING):
            key = " ".join(_LETTERS.findall(text[: found.start()].lower()))
            following[key][text] = found[1].lower()
    common = {key: own for key, own in following.items() if " " in key and len(own) >= least}
    if not common:
        return set()
    lower = {"i"}.union(*(_LETTERS.findall(text[: 2 * MAX_OPENING]) for text in texts))
    return {MARK + key for key, own in common.items() if _vary(own.values(), lower)}


def _vary(words: Collection[str], lower: set[str]) -> bool:
    counts = Counter(word for word in words if word in lower)
    return len(counts) >= 4 and counts.total() - max(counts.values()) >= 0.4 * len(words)


def opening(text: str, keys: Collection[str]) -> Iterator[Cut]:
    key = ""
    for word in _LETTERS.finditer(text, 0, MAX_OPENING):
        key += (" " if key else MARK) + word[0].lower()
        if key in keys and (rest := _TRIMMING.match(text, word.end())):
            yield 0, rest.end(), " "
