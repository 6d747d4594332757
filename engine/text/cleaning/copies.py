"""Near copies: texts that differ only in case, punctuation, dates, numbers and identifiers."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

SLOT = "#"
MIN_WORDS = 3  # beside its slots, or else the numbers are what a text says
MIN_VARIANTS = 5  # before a short number counts as a slot: "error 404" is not "error 500"
HEAD, PROBES = 80, 40

_EDGES = ".,;:!?\"'()[]“”‘’…。！？"
_DIGIT = re.compile(r"\d|[^\W_]_[^\W_]")  # or the underscore of an identifier
_SERIAL = re.compile(r"\d{4}|\d[-/:.]\d{1,2}[-/:.]\d|\d:\d\d")
_CALENDAR = re.compile(
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|(?:nov|dec)(?:ember)?|mon|tue|wed|thu|fri|sat|sun|[ap]m"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
)


def keys(text: str) -> tuple[str, str]:
    """With a slot for every number, and with one for dates and serial numbers alone."""
    words = [word.strip(_EDGES) for word in text.casefold().split()]
    plain = " ".join(filter(None, words)) or text
    if not _DIGIT.search(text):
        return plain, plain
    numbers = {i for i, word in enumerate(words) if not word.isalpha() and _DIGIT.search(word)}
    beside = {j for i in numbers for j in (i - 1, i + 1) if 0 <= j < len(words)}
    dates = {j for j in beside if _CALENDAR.fullmatch(words[j])}
    serial = {i for i in numbers if _SERIAL.search(words[i]) or {i - 1, i + 1} & dates}
    if len(words) - len(numbers | dates) < MIN_WORDS:
        return plain, plain

    def with_slots(slots: set[int]) -> str:
        return " ".join(SLOT if i in slots else word for i, word in enumerate(words) if word)

    return with_slots(numbers | dates), with_slots(serial | dates)


def find_stand_ins(rows: Mapping[str, int]) -> tuple[dict[str, str], dict[str, str]]:
    """The text that stands for each group, by the group's key and by each of its texts.

    It is the group's commonest, and then the first in the alphabet, whatever the order of the rows.
    """
    heads: dict[str, list[str]] = defaultdict(list)
    for text in rows:  # most texts begin like no other, and need no key
        heads[_head(text)].append(text)
    own = {text: keys(text) for alike in heads.values() if len(alike) > 1 for text in alike}
    variants = Counter(loose for loose, _ in set(own.values()))
    groups: dict[str, list[str]] = defaultdict(list)
    for text, (loose, strict) in own.items():
        groups[f"*{loose}" if variants[loose] >= MIN_VARIANTS else f"={strict}"].append(text)
    by_key = {
        key: min(group, key=lambda text: (-rows[text], text))
        for key, group in sorted(groups.items())
        if len(group) > 1
    }
    return by_key, {text: chosen for key, chosen in by_key.items() for text in groups[key]}


def _head(text: str) -> str:
    """The first few words that can be no slot."""
    words = (word.strip(_EDGES) for word in text.casefold().split(maxsplit=HEAD)[:HEAD])
    found = []
    for word in words:
        if word.isalpha() and not _CALENDAR.fullmatch(word):
            found.append(word)
            if len(found) == 6:
                break
    return " ".join(found)


def template(texts: Sequence[str]) -> tuple[str, int] | None:
    """The wording that most of the texts share, with # for what varies, and how many do."""
    if len(texts) < MIN_VARIANTS:
        return None
    rows = Counter(texts)
    spread = sorted(texts)[:: -(-len(texts) // PROBES)]
    if 4 * max(Counter(map(_head, spread)).values()) < len(spread):  # plainly there is none
        return None
    counts: Counter[str] = Counter()
    for text, count in rows.items():
        counts[keys(text)[0]] += count
    wording, count = counts.most_common(1)[0]
    is_most = 2 * count > len(texts) and count >= MIN_VARIANTS
    return (wording, count) if is_most and len(wording.split()) >= MIN_WORDS else None


def stand_in(text: str, by_key: Mapping[str, str]) -> str:
    if not by_key:
        return text
    loose, strict = keys(text)
    return by_key.get(f"*{loose}") or by_key.get(f"={strict}") or text
