"""Where a text's passages lie: its sentences, and clauses or list items that change subject."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..core.cleaning import Cleaner
from .cleaning.cleaner import tidy
from .segment import sentence_boundaries
from .words import word_set

Span = tuple[int, int]


MAX_WORDS = 60  # a longer run with no mark in it is cut, since it seldom keeps to one subject
WORD = re.compile(r"[぀-ヿ㐀-鿿]|[^\W_]+(?:['’][^\W_]+)*")
BREAK = re.compile(
    r"""\n[^\S\n]*+(?=[^\sa-z])            # a line that does not go on from the one before
    | (?<!:)/{2,} | \\{2,} | [；|•·▪。！？]+
    | (?<!&\w\w)(?<!&[#\w]\w\w)(?<!&[#\w]\w{3})(?<!&[#\w]\w{4})(?<!&[#\w]\w{5});  # of no entity
    | \.{3,} | …
    | (?<=[a-z]{2}[.!?])(?=[A-Z][a-z])     # a forgotten space
    | (?<=[a-z]{4}[.!?])\s+(?=[a-z])       # a forgotten capital
    """,
    re.VERBOSE,
)
TURN = re.compile(
    r"""(?<!\w)(?=(?:but(?!\ also)|however|although|though|whereas|except|plus|aber|jedoch|mais
    |pero|aunque|maar|però|porém|но|однако)\ )|(?=但是|不过)
    |\s[-–—/]++\s|(?<=[a-z]{3})/(?=\ ?[a-z]{3})""",
    re.VERBOSE | re.IGNORECASE,
)
ITEM = re.compile(r"(?:,(?!\d)|[，、])\s*+(?:(?:and|&)\s+)?|\s(?:and|&)\s+", re.IGNORECASE)
BLOCK = re.compile(r"\n|</?(?:br|p|div|li|tr|td|h\d|blockquote)\b", re.IGNORECASE)
ENTITY = re.compile(r"&#?\w+;$")
EDGE = " \t\r\n,;:/\\|•·▪*-–—，、；"
FUNCTION_WORDS = word_set(
    """a about after again all also although always am an and any anything are as at be
    because been before being both but by can could did do does else especially even ever
    everything except for from had has have he her here him his how however i i'm i've if in
    into is it it's its just least me more most much my no not now of off oh ok on one only
    or other our out over overall plus quite really she so some still such than that that's
    the their them then there these they they're this those though to too unfortunately up
    us very was we well were what when where which while who will with would yes yet you
    your"""
)
MIN_CLAUSE, MIN_ITEM = 1, 2  # words with a meaning of their own, on each side of a cut


def read_passages(
    text: str, clutter: list[Span], cleaner: Cleaner
) -> Iterator[tuple[int, int, str]]:
    """Yield each passage's start and end in the text as written, and what the model reads."""
    blanked = _blank_clutter(text, clutter)
    for start, end in passage_spans(blanked):
        yield start, end, " ".join(tidy(blanked[start:end], cleaner).split())


def passage_spans(text: str) -> list[Span]:
    """Return the passages of a text, in order. None overlap."""
    spans = []
    for sentence in pairwise(sorted({0, *sentence_boundaries(text, "en"), len(text)})):
        for piece in _cut(text, sentence, BREAK, 0):
            for clause in _cut(text, piece, TURN, MIN_CLAUSE):
                for item in _cut(text, clause, ITEM, MIN_ITEM):
                    spans += _split_long(text, item)
    return [span for span in (_trim(text, span) for span in spans) if span[0] < span[1]]


def _blank_clutter(text: str, clutter: list[Span]) -> str:
    """Blank out the clutter. A sentence goes on past a link or a bold word, but not a block."""
    parts, at = list[str](), 0
    for start, end in clutter:
        parts += text[at:start], ("|" if BLOCK.search(text, start, end) else " ").ljust(end - start)
        at = end
    return "".join([*parts, text[at:]])


def _cut(text: str, span: Span, mark: re.Pattern[str], least: int) -> Iterator[Span]:
    """Cut at each mark that has `least` content words since the last cut, and before the next."""
    start, end = span
    marks = list(mark.finditer(text, start, end))
    n_words, since = 0, start
    for match, until in zip(marks, [*(m.start() for m in marks[1:]), end], strict=False):
        n_words, since = n_words + _count_content_words(text[since : match.start()]), match.start()
        if n_words >= least and _count_content_words(text[match.end() : until]) >= least:
            yield start, match.start()
            start, n_words, since = match.end(), 0, match.end()
    yield start, end


def _count_content_words(text: str) -> int:
    return sum(word not in FUNCTION_WORDS for word in WORD.findall(text.lower().replace("’", "'")))


def _split_long(text: str, span: Span) -> list[Span]:
    """Split a span into even parts of at most MAX_WORDS."""
    starts = [word.start() for word in WORD.finditer(text, *span)]
    parts = -(-len(starts) // MAX_WORDS)
    cuts = [span[0], *(starts[i * len(starts) // parts] for i in range(1, parts)), span[1]]
    return list(pairwise(cuts))


def _trim(text: str, span: Span) -> Span:
    piece = text[span[0] : span[1]]
    start = span[0] + len(piece) - len(piece.lstrip().lstrip(EDGE).lstrip())
    end = span[0] + len(piece.rstrip().rstrip(EDGE).rstrip())
    return start, end + bool(ENTITY.search(text[max(start, end - 9) : end + 1]))
