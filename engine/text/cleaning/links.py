"""Links, addresses, mentions and retweet marks."""

import re
from collections.abc import Iterator

from .cuts import Cut, matches

_LINK = re.compile(
    r"""[<(\[]?(?<![\w@.-])
    (?:(?:https?|ftp)://|www\.|mailto:
        |(?:[a-z\d-]{1,63}+\.){1,4}(?:com|org|net|co|ly|gl|be|io|me|uk)/)
    [^\s<>"\u3000-\u9fff\uff00-\uffef]{1,4000}(?<![.,;:!?'])>?""",
    re.I | re.X,
)
_ADDRESS = re.compile(r"[<(]?(?<![\w.+-])[\w.+-]{1,64}+@[\w-]{1,63}+(?:\.[\w-]{1,63}+){1,6}[>)]?")
PHONE = re.compile(
    r"(?<![\w+])(?:\+\d{1,3}|\(?0\d{2,4}\)?|\(\d{3}\))(?:[ .()-]{1,2}\d{1,6}){2,5}(?!\w)"
)
_MAY_HAVE_PHONE = re.compile(r"[+0(]\d\d?[\d ]")
MIN_PHONE_DIGITS = 10
_MENTION = re.compile(
    r"""(?:\b(?:RT|MT|via|cc:?)\ |^\.)?(?<![\w@])@[A-Za-z_\d][\w.-]{0,40}
        (?<![.-])(?<!@\d)(?<!@\d\d):?
    | <[@\#!]!?\w{1,30}+(?:\|[\w.-]{1,40}+)?> | \[~[\w.:-]{1,80}+] | (?<![\w/])/?u/[\w-]{3,20}+""",
    re.X,
)


def links(text: str) -> Iterator[Cut]:
    if "://" in text or "www." in text or "mailto:" in text or ("/" in text and _has_site(text)):
        yield from matches(_LINK, text)
    if "@" in text:
        yield from matches(_ADDRESS, text)
    if _MAY_HAVE_PHONE.search(text):
        for found in PHONE.finditer(text):
            if sum(map(str.isdigit, found[0])) >= MIN_PHONE_DIGITS:
                yield *found.span(), " "


def _has_site(text: str) -> bool:
    return bool(re.search(r"\.[a-z]{2,3}/", text))


def mentions(text: str) -> Iterator[Cut]:
    if "@" in text or "[~" in text or "u/" in text:
        yield from matches(_MENTION, text)
