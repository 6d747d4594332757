"""Links, addresses, mentions and retweet marks."""

import re
from collections.abc import Iterator
from functools import lru_cache
from threading import local

from .cuts import Cut, Span, matches

MAX_LINK = 200  # characters that are looked at; a link that fills them runs on to the next space
MIN_PHONE_DIGITS = 10

_WORD = re.compile(r"[^\s\"\u3000-\u9fff\uff00-\uffef]++")
_MAY_HAVE_LINK = re.compile(r"://|www\.|@[\w-]{1,63}+\.\w|\.[a-z]{2,4}/")
PHONE = re.compile(
    r"(?<![\w+])(?:\+\d{1,3}|\(?0\d{2,4}\)?|\(\d{3}\)|\d{3}(?=[.-]\d{3}[.-]\d{4}\b))"
    r"(?:[ .()-]{1,2}\d{1,8}){1,5}(?!\w)"
)
_MAY_HAVE_PHONE = re.compile(r"\d{3}|\d\d \d\d \d\d")
_MENTION = re.compile(
    r"""(?:\b(?:RT|MT|QT|via|cc:?)\ |^\.)?(?<![\w@])@[A-Za-z_\d][\w.-]{0,40}
        (?<![.-])(?<!@\d)(?<!@\d\d):?
    | <[@\#!]!?\w{1,30}+(?:\|[\w.-]{1,40}+)?> | \[~[\w.:-]{1,80}+] | (?<![\w/])/?u/[\w-]{3,20}+""",
    re.X,
)
_thread = local()  # the finder keeps its last match, so threads cannot share one


def links(text: str) -> Iterator[Cut]:
    if ("/" in text or "@" in text or "www." in text) and _MAY_HAVE_LINK.search(text):
        for word in _WORD.finditer(text):
            if _MAY_HAVE_LINK.search(head := word[0][:MAX_LINK]):
                for start, end in _links_in(head):
                    stop = word.end() if end >= MAX_LINK - 2 else word.start() + end
                    yield *_with_brackets(text, word.start() + start, stop), " "
    if _MAY_HAVE_PHONE.search(text):
        for found in PHONE.finditer(text):
            if sum(map(str.isdigit, found[0])) >= MIN_PHONE_DIGITS:
                yield *found.span(), " "


@lru_cache(maxsize=4096)
def _links_in(word: str) -> list[Span]:
    """A bare name such as "Amazon.com" or "ASP.NET/C#" is a word, and stays."""
    if not hasattr(_thread, "finder"):
        from linkify_it import LinkifyIt

        _thread.finder = LinkifyIt(options={"fuzzy_link": True, "fuzzy_email": True})
        _thread.finder.tlds(["example", "app", "dev", "test", "local"], True)
    return [
        (found.index, found.last_index)
        for found in _thread.finder.match(word) or ()
        if found.schema or re.match(r"www\.|[a-z\d.-]++/", found.raw)
    ]


def _with_brackets(text: str, start: int, end: int) -> Span:
    is_wrapped = start > 0 and text[start - 1] + text[end : end + 1] in ("<>", "()", "[]")
    return (start - 1, end + 1) if is_wrapped else (start, end)


def mentions(text: str) -> Iterator[Cut]:
    if "@" in text or "[~" in text or "u/" in text:
        yield from matches(_MENTION, text)
