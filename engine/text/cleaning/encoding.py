"""Repairs: text that was decoded twice, and characters that were left in a code."""

import html
import json
import quopri
import re
from collections.abc import Iterator
from functools import lru_cache

from .cuts import Cut

# A long word is cut between characters: after the bytes that continue one, as Windows shows them.
_WORD = re.compile("[^ \t\n]{1,200}+[\x80-¿ŒœŠšŸŽžƒˆ˜–-›€™]{0,3}+(?:(?<=Ã) )?")
_QUOTED_PRINTABLE = re.compile(r"=\r?\n|=(?:20|3D|0D|0A|09)|=[C-F][0-9A-F](?:=[89AB][0-9A-F]){1,3}")
_IS_PRINTABLE = re.compile(r"=20\r?$|=[C-F][0-9A-F]=[89AB][0-9A-F]|[a-z]=\r?\n[a-z]", re.M)
_ESCAPES = re.compile(r"(?:\\u(?!00[01])[\da-fA-F]{4})++")
_ENTITY = re.compile(
    r"&(?:amp;){0,3}(?:(?:[A-Za-z][A-Za-z0-9]{1,30}|#\d{1,7}|#[xX][\da-fA-F]{1,6});|nbsp\b)"
)


def garbled(text: str) -> Iterator[Cut]:
    """Word by word, since a mail often joins parts that were decoded differently."""
    if "=" in text and _IS_PRINTABLE.search(text):
        for found in _QUOTED_PRINTABLE.finditer(text):
            yield *found.span(), quopri.decodestring(found[0].encode()).decode(errors="replace")
    elif not text.isascii():
        for found in _WORD.finditer(text):
            if not found[0].isascii() and (fixed := _repaired(found[0])) != found[0]:
                yield *found.span(), fixed + " " if found[0][-1] == " " else fixed


@lru_cache(maxsize=50_000)
def _repaired(word: str) -> str:
    import ftfy

    return ftfy.fix_encoding(word) if ftfy.is_bad(word) else word


def entities(text: str) -> Iterator[Cut]:
    if "\\u" in text:
        for found in _ESCAPES.finditer(text):
            yield *found.span(), json.loads(f'"{found[0]}"').encode(errors="replace").decode()
    if "&" in text:
        for found in _ENTITY.finditer(text):
            meant = html.unescape(re.sub("^&(?:amp;)+(?=.)", "&", found[0]))
            if not meant.endswith(";") or meant == ";":
                yield *found.span(), " " if meant.isspace() else meant
