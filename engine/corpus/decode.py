"""Decode bytes as text, and report what had to be guessed or replaced."""

import codecs
import re
from collections import Counter

import chardet

from ..core.errors import TextstrataError
from ..core.wording import counted
from .context import ReadContext

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16, little-endian",
    "utf-16-be": "UTF-16, big-endian",
    "cp1252": "Windows-1252 (Western)",
    "mac_roman": "Mac Roman",
    "cp850": "DOS 850 (Western)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1254": "Windows-1254 (Turkish)",
    "cp1257": "Windows-1257 (Baltic)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "koi8_r": "KOI8-R (Cyrillic)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1255": "Windows-1255 (Hebrew)",
    "cp1256": "Windows-1256 (Arabic)",
    "cp874": "Windows-874 (Thai)",
    "cp932": "Shift JIS (Japanese)",
    "euc_jp": "EUC-JP (Japanese)",
    "iso2022_jp": "ISO-2022-JP (Japanese)",
    "gb18030": "GB18030 (simplified Chinese)",
    "cp950": "Big5 (traditional Chinese)",
    "cp949": "EUC-KR (Korean)",
}
# Plain ASCII can pass for the first two, and Windows-1252 for the third.
NEVER_GUESSED = ("hz", "utf-7", "iso8859-15")
SAMPLE_CHARACTERS = 1_000_000  # enough to find the commonest accents
INVALID = "\udfff"  # stands for one invalid byte; no decoder yields it
_NON_ASCII = re.compile("[^\0-\x7f\udfff]{1,12}")

codecs.register_error(
    "textstrata",
    lambda error: (INVALID * (error.end - error.start), error.end),  # type: ignore[attr-defined]
)


def detect(data: bytes) -> str | None:
    """Return the likeliest encoding, or None for binary data."""
    encoding = chardet.detect(
        data,
        max_bytes=max(1, len(data)),
        prefer_superset=True,
        compat_names=False,
        exclude_encodings=NEVER_GUESSED,
    )["encoding"]
    if encoding == "utf-8-sig" or (encoding == "cp1252" and data.isascii()):
        return "utf-8"  # the same text, under the name that people know
    return encoding


def decode(data: bytes, context: ReadContext) -> str:
    """Decode a file in the given or detected encoding."""
    encoding = context.options.encoding or detect(data)
    if encoding is None:
        raise TextstrataError(
            f"{context.name} is not a file of text or a table. Save it as CSV, XLSX or plain text. "
            "If it is text, name its encoding.",
            "encoding",
        )
    context.used(encoding=encoding)
    return decode_files({context.name: data}, encoding, context)[context.name]


def decode_files(files: dict[str, bytes], encoding: str, context: ReadContext) -> dict[str, str]:
    """Decode files that share an encoding. Invalid bytes become �, and are counted."""
    title = ENCODINGS.get(encoding, encoding)
    try:
        texts = {
            name: data.decode(encoding, "textstrata").lstrip("\ufeff").rstrip("\x1a\0")
            for name, data in files.items()
        }
    except ValueError as error:
        raise context.damaged(f"text in {title}", error) from error
    context.notes.append(f"The encoding is {title}.")
    if damaged := [name for name, text in texts.items() if INVALID in text]:
        before = texts[damaged[0]].partition(INVALID)[0]
        line = 1 + max(before.count("\n"), before.count("\r"))
        count = sum(text.count(INVALID) for text in texts.values())
        context.warn(
            f"{counted(count, 'byte')} not valid in {title} became �, first on line {line} of "
            f"{damaged[0]}. If much text looks wrong, choose another encoding.",
            "encoding",
        )
    _warn_if_doubtful("\n".join(texts.values()), encoding, context)
    return {name: text.replace(INVALID, "�") for name, text in texts.items()}


def _warn_if_doubtful(text: str, encoding: str, context: ReadContext) -> None:
    if not context.options.encoding and not encoding.startswith("utf"):
        context.warn(
            f"The text is not valid UTF-8, so it is read as {ENCODINGS.get(encoding, encoding)}, "
            f"which is a guess. If {_excerpts(text)} looks wrong, choose another encoding: UTF-8, "
            "if the file only has a few damaged bytes.",
            "encoding",
        )


def _excerpts(text: str) -> str:
    """Quote the commonest characters beyond ASCII in their context."""
    start = first.start() if (first := _NON_ASCII.search(text)) else 0
    runs = Counter(_NON_ASCII.findall(text, start, start + SAMPLE_CHARACTERS))
    places = [text.index(run) for run, _ in runs.most_common(2)] or [0]
    excerpts = (" ".join(text[max(0, at - 12) : at + 14].split()) for at in places)
    return " or ".join(f"'{excerpt}'" for excerpt in excerpts)
