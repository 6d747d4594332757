"""Hide e-mail addresses, telephone numbers and long ids."""

import re
from collections.abc import Iterable

AT = r"(?:[@＠]|%40|\s?[\[(]at[\])]\s?)"
EMAIL = re.compile(rf"\w[\w.+'%-]{{0,63}}{AT}\w[\w.-]{{0,254}}(?<=\w)")
WORD = re.compile(r"[^\W_]+")
UUID = re.compile(r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", re.IGNORECASE)
# Seven digits make the shortest telephone number. No numbering plan is consulted: a file does
# not say which country it is from, and an order number should be hidden just as well.
SEPARATOR = r"(?:[^\S\n]|[()./\u2010-\u2015-]){0,3}"
DIGITS = re.compile(rf"(?<![A-Za-z\d_$€£¥])[+(]{{0,2}}\d(?:{SEPARATOR}\d){{6,}}(?!\d)")
CODE = re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z]*\d)[A-Za-z0-9]{6,}")
DATE = r"\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./](?:19|20)\d\d|\d\d?/\d\d?/\d\d"
YEAR = r"(?:19|20)\d\d"
FIGURE = re.compile(
    rf"(?:{DATE})(?:[-– (]{{1,3}}(?:{DATE}))*(?: \d\d?(?:\.\d\d)?)?|{YEAR} ?[-–/] ?{YEAR}"
    r"|\d{1,2}\.\d+|\d{1,6}\.\d\d?"
)
STAMP = re.compile(rf"{YEAR}(?:0[1-9]|1[0-2])(?:[0-3]\d)?")  # as in survey_20240315.csv
ID_DIGITS = 6  # "Office2016" has four, and a ticket or an insurance number six or more
ID_GROUPS = 3  # runs of digits between letters, as in a booking code or a key


def masked(text: str) -> str:
    """Replace each address by "[e-mail]", and each long number or id by "[number]"."""
    if re.search(AT, text):
        text = EMAIL.sub("[e-mail]", text)
    text = UUID.sub("[number]", text)
    return CODE.sub(_mask_code, DIGITS.sub(_mask_digits, text))


def private_words(texts: Iterable[str]) -> set[str]:
    """Return the words that occur only in what `masked` hides. A name may be made of them."""
    shown, hidden = set[str](), set[str]()
    for text in set(texts):
        shown.update(WORD.findall((safe := masked(text)).casefold()))
        if safe != text:
            hidden.update(WORD.findall(text.casefold()))
    return hidden - shown


def _mask_digits(match: re.Match[str]) -> str:
    return match[0] if FIGURE.fullmatch(match[0].lstrip("(")) else "[number]"


def _mask_code(match: re.Match[str]) -> str:
    """Keep a bare number, which is an amount unless `DIGITS` took it."""
    word, start = match[0], match.start()
    if word.isdigit() and (match.string[start - 1 : start] != "_" or STAMP.fullmatch(word)):
        return word
    groups = re.findall(r"\d+", word)
    return "[number]" if len(groups) >= ID_GROUPS or sum(map(len, groups)) >= ID_DIGITS else word
