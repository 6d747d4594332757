"""Whether the lines of a text file look like parts of documents, and not like documents."""

import re
from collections import Counter
from itertools import pairwise

MAX_LINES = 5000
MAX_WRAP = 135  # columns; no program wraps wider
FULL = 0.7  # of the widest line, from where a line was ended by wrapping
WRAPPED_SHARE = 0.1
MARKED_SHARE = 0.3
TIMESTAMP = re.compile(r"\[?\d{1,4}[./-]\d\d?[./-]\d{1,4},? \d\d?[:.]\d\d")
TAG = re.compile(r"(%\w|[A-Za-z][\w -]{0,19}?) {0,3}(?:(?<=%\w)|:|(?<=[A-Z ])-) ")


def why_fragments(lines: dict[int, str]) -> str | None:
    """`lines` are those with text, by their number in the file."""
    some = dict(list(lines.items())[:MAX_LINES])
    if _wrapped(some) >= max(2, WRAPPED_SHARE * len(some)):
        return "many break off in the middle of a sentence"
    stamped = sum(bool(TIMESTAMP.match(line)) for line in some.values())
    if max(2, MARKED_SHARE * len(some)) <= stamped < len(some):
        return "some begin a message with its time, and the others go on with one"
    tags = Counter(tag[1] for line in some.values() if (tag := TAG.match(line)))
    recurring = [count for count in tags.values() if count > 1]
    if len(recurring) > 2 and sum(recurring) >= MARKED_SHARE * len(some):
        return "many begin with the name of a field"
    return None


def _wrapped(lines: dict[int, str]) -> int:
    """Full lines that stop with no mark, where the next goes on in lower case."""
    lengths = sorted(map(len, lines.values()))
    width = lengths[int(0.95 * (len(lengths) - 1))]
    if width > MAX_WRAP or not any(line.lstrip()[0].isupper() for line in lines.values()):
        return 0
    return sum(
        after == number + 1
        and len(line) >= FULL * width
        and line.rstrip()[-1] not in ".!?"
        and following.lstrip()[0].islower()
        for (number, line), (after, following) in pairwise(lines.items())
    )
