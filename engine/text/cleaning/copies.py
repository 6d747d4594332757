"""Near copies, which are read as one text, and templates, which are only pointed out."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

SLOT = "#"
MIN_WORDS = 3  # of a template beside its slots, or else the numbers are what its texts say
MIN_TEXTS = 5  # of a template: fewer may agree by chance
PROBES = 40  # texts that are looked at first, since most clusters plainly have no template

_EDGES = ".,;:!?\"'()[]“”‘’…。！？"
_VARIABLE = re.compile(r"\d|[^\W_]_[^\W_]")  # a digit, or the underscore of an identifier
_SERIAL = re.compile(r"\d{4}|\d[-/:.]\d{1,2}[-/:.]\d|\d:\d\d")
_CALENDAR = re.compile(
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|(?:nov|dec)(?:ember)?|mon|tue|wed|thu|fri|sat|sun|[ap]m"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
)


def _copy_key(text: str) -> str:
    """Drop case, spacing and the last full stop. Other marks can deny: "No, problems again"."""
    return "~" + (" ".join(text.casefold().replace("’", "'").split()).rstrip(" .!…。！") or text)


def find_stand_ins(rows: Mapping[str, int]) -> dict[str, str]:
    """Choose the text that is read for each group of near copies, by the group's key.

    It is the group's commonest, and then the first in the alphabet, whatever the order of the rows.
    """
    groups: dict[str, list[str]] = defaultdict(list)
    for text in rows:
        groups[_copy_key(text)].append(text)
    return {
        key: min(group, key=lambda text: (-rows[text], text))
        for key, group in sorted(groups.items())
        if len(group) > 1
    }


def stand_in(text: str, stand_ins: Mapping[str, str]) -> str:
    """Return the near copy that is read for a text, or the text."""
    if next(iter(stand_ins), "~").startswith("~"):
        return stand_ins.get(_copy_key(text), text)
    # A stored project may key its copies by their wording, and must place new rows as it did.
    any_number, serials_only = _wordings(text)
    return stand_ins.get(f"*{any_number}") or stand_ins.get(f"={serials_only}") or text


def _wordings(text: str) -> tuple[str, str]:
    """Return a text with a slot for every number, and with one for dates and serials alone."""
    words = [word.strip(_EDGES) for word in text.casefold().split()]
    numbers = {i for i, word in enumerate(words) if not word.isalpha() and _VARIABLE.search(word)}
    beside = {j for i in numbers for j in (i - 1, i + 1) if 0 <= j < len(words)}
    dates = {j for j in beside if _CALENDAR.fullmatch(words[j])}
    serials = {i for i in numbers if _SERIAL.search(words[i]) or {i - 1, i + 1} & dates}
    if len(words) - len(numbers | dates) < MIN_WORDS:
        numbers = dates = serials = set()

    def with_slots(slots: set[int]) -> str:
        return " ".join(SLOT if i in slots else w for i, w in enumerate(words) if w) or text

    return with_slots(numbers | dates), with_slots(serials | dates)


def template(texts: Sequence[str]) -> tuple[str, int] | None:
    """Return the wording that most of the texts share, with # for what varies, and how many do."""
    if len(texts) < MIN_TEXTS:
        return None
    probes = Counter(_wordings(text)[0] for text in sorted(texts)[:: -(-len(texts) // PROBES)])
    if 4 * max(probes.values()) < probes.total():
        return None
    wording, count = Counter(_wordings(text)[0] for text in texts).most_common(1)[0]
    is_most = 2 * count > len(texts) and count >= MIN_TEXTS
    return (wording, count) if is_most and len(wording.split()) >= MIN_WORDS else None
