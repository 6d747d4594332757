"""Links, addresses, telephone numbers, mentions and names: who wrote, and not what they said."""

import re
from collections.abc import Iterator
from functools import lru_cache
from threading import local

from ..function_words import english_lexicon
from ..words import word_set
from .cuts import Cut, Span

MAX_LINK = 200  # characters that are looked at; a link that fills them runs on to the next space
MIN_PHONE_DIGITS = 10  # fewer could be a date or an amount
MAX_CARD_LINE = 160  # characters: two lines of a printed signature
MAX_NAME_WORDS = 5  # "Dr Maria van der Berg"

LETTERS = re.compile(r"[^\W\d_]++")
EMAIL = re.compile(r"\w@[\w-]{1,63}+\.\w")
_CHUNK = re.compile(r"[^\s\"\u3000-\u9fff\uff00-\uffef]++")
_LINK = re.compile(r"://|www\.|@[\w-]{1,63}+\.\w|\.[a-z]{2,4}/")
_PHONE = re.compile(
    r"(?<![\w+])(?:\+\d{1,3}|\(?0\d{2,4}\)?|\(\d{3}\)|\d{3}(?=[.-]\d{3}[.-]\d{4}\b))"
    r"(?:[ .()-]{1,2}\d{1,8}){1,5}(?!\w)"
)
_MENTION = re.compile(
    r"""(?:\b(?:RT|MT|QT|via|cc:?)\ |^\.)?(?<![\w@/])(?:@|/?u/)
        (?P<handle>[A-Za-z_][\w.-]{0,40})(?<![.-]):?
    | <[@\#!]!?\w{1,30}+(?:\|[\w.-]{1,40}+)?> | \[~[\w.:-]{1,80}+]""",
    re.X,
)
# The lower-case words that a name, a job title or a list of pronouns may hold.
LINKING = word_set("of at and the for de van von der da la bin she her he him they them")
# A sentence seldom goes without one of these, and a name, a title or a date has none.
PERSONAL = word_set("i we my our me you your this is are was were has have not never too very but")
_AFTER_NAME = re.compile(r"[,|•·(<]| [-–—] ")
_thread = local()  # the link finder keeps its last match, so threads cannot share one


def links(text: str) -> Iterator[Cut]:
    if ("/" in text or "@" in text or "www." in text) and _LINK.search(text):
        for chunk in _CHUNK.finditer(text):
            if _LINK.search(head := chunk[0][:MAX_LINK]):
                for first, last in _links_in(head):
                    start = chunk.start() + first
                    end = chunk.end() if last >= MAX_LINK - 2 else chunk.start() + last
                    bracketed = text[start - 1 : start] + text[end : end + 1] in (
                        "<>",
                        "()",
                        "[]",
                    )
                    yield start - bracketed, end + bracketed, " "
    if re.search(r"\d{3}|\d\d \d\d \d\d", text):
        for match in _PHONE.finditer(text):
            if sum(map(str.isdigit, match[0])) >= MIN_PHONE_DIGITS:
                yield *match.span(), " "


@lru_cache(maxsize=4096)
def _links_in(chunk: str) -> list[Span]:
    """Locate links. A bare name such as "Amazon.com" or "ASP.NET/C#" is a word."""
    if not hasattr(_thread, "finder"):
        from linkify_it import LinkifyIt

        _thread.finder = LinkifyIt(options={"fuzzy_link": True, "fuzzy_email": True})
        _thread.finder.tlds(["example", "app", "dev", "test", "local"], True)
    return [
        (link.index, link.last_index)
        for link in _thread.finder.match(chunk) or ()
        if link.schema or re.match(r"www\.|[a-z\d.-]++/", link.raw)
    ]


def mentions(text: str) -> Iterator[Cut]:
    """Cut the handles that a post is addressed to. In a sentence, "@reception" is a word."""
    if "@" not in text and "[~" not in text and "u/" not in text:
        return
    addressed, last = 0, len(text.rstrip())  # where the opening handles end, and the text does
    for match in _MENTION.finditer(text):
        handle = match["handle"] or ""
        opens = match.start() <= addressed + 2
        is_account = not handle.isalpha() or not handle[1:].islower()  # shop_uk, BankHelp
        if opens or is_account or (match.end() == last and not is_english(handle)):
            addressed = match.end() if opens else addressed
            yield *match.span(), " "


def is_english(word: str) -> bool:
    """Tell an ordinary English word from a name."""
    return english_lexicon().get(word.lower(), "NNP") != "NNP"


def is_sentence(text: str) -> bool:
    """Test for the grammar of an English sentence, outside any address."""
    return not PERSONAL.isdisjoint(map(str.lower, _words(text)))


def _words(text: str) -> list[str]:
    if _LINK.search(text):
        text = " ".join(chunk for chunk in text.split() if not _LINK.search(chunk))
    return LETTERS.findall(text)


def has_contact(line: str) -> bool:
    return bool(_LINK.search(line) or _PHONE.search(line))


def is_name(line: str, caseless: bool = False) -> bool:
    """Test whether a line opens with a name and states nothing. "Never Again" is no name."""
    head = _AFTER_NAME.split(line, maxsplit=1)[0]
    if not 0 < len(head.split()) <= MAX_NAME_WORDS or re.search(r"[\d:]", head):
        return False
    unknown = [not is_english(word) for word in LETTERS.findall(head) if word[1:]]
    is_named = any(unknown) and (all(unknown) or not line.islower())
    return is_named and is_card_line(line, caseless)


def could_be_name(line: str) -> bool:
    """Test for a name where one is expected. There "Mark Brown" is one, and "Cold Food" is not."""
    first = line.partition(" ")[0].rstrip(",")
    is_noun = english_lexicon().get(first.lower(), "NN") in ("NN", "NNP") and first.istitle()
    return is_name(line) or (is_noun and len(line.split()) <= 3 and is_card_line(line))


def is_card_line(line: str, caseless: bool = False) -> bool:
    """Test whether a line could stand on a business card: names, titles and ways to reach them.

    Such a line has capitals, unless the whole text is `caseless`, and none of a sentence's grammar.
    """
    if len(line) > MAX_CARD_LINE or line.endswith(("?", "!", ":")) or is_sentence(line):
        return False
    words = [word for word in _words(line) if word[1:] and word.lower() not in LINKING]
    if line.isupper():
        return sum(map(is_english, words)) < 2  # or else it is shouted
    is_labelled = has_contact(line) and len(words) <= 2  # "mobile: 07700 900123"
    return is_labelled or (caseless and len(words) <= 8) or not any(map(str.islower, words))
