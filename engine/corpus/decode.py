"""From bytes to text.

A general detector is asked only about alphabets other than Latin. On a table that is mostly ASCII
it often takes Windows-1252 for another code page, so the common cases are told apart here.
"""

import codecs
import re
from functools import cache

from ..core.errors import TextstrataError
from ..core.wording import counted
from .context import ReadContext, on_lines

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16",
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
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
LATIN = ("cp1252", "mac_roman", "cp1250", "cp850")
OTHER_ALPHABETS = ["cp1251", "koi8_r", "cp1253", "cp1255", "cp1256", "cp874"]
# Each standard puts its punctuation and its everyday characters under these first bytes. Korean
# comes first, since its range lies inside the Chinese one.
EVERYDAY = {
    "cp949": (0xA1, *range(0xB0, 0xC9)),
    "gb18030": (0xA1, 0xA3, *range(0xB0, 0xD8)),
    "euc_jp": (0xA1, 0xA3, 0xA4, 0xA5, *range(0xB0, 0xD0)),
    "cp932": (0x81, 0x82, 0x83, *range(0x88, 0x99)),
    "cp950": (0xA1, *range(0xA4, 0xC7)),
}
SAMPLE_BYTES = 40_000
_INVALID = "\udfff"  # stands for one invalid byte; no decoder yields it
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1e]")
_FOREIGN = re.compile(r"[^\x00-\x7f]+")
_TWICE_ENCODED = re.compile("Ã[\xa0-\xbf]|â€[™œ“”˜¦]")

codecs.register_error(
    "textstrata",
    lambda error: (_INVALID * (error.end - error.start), error.end),  # type: ignore[attr-defined]
)


def decode(data: bytes, context: ReadContext) -> str:
    """The text. Bytes that are not valid become �, and are counted."""
    encoding = context.options.encoding or declared(data) or guess_encoding(data)
    try:
        text = data.decode(encoding, "textstrata").lstrip("\ufeff").rstrip("\x1a\x00")
    except ValueError as error:
        raise context.damaged(f"text in {encoding}", error) from error
    if not context.options.encoding and is_binary(text):
        raise TextstrataError(
            f"{context.name} is not a file of text or a table. Save it as CSV, XLSX or plain text. "
            "If it is text, name its encoding.",
            "encoding",
        )
    context.used(encoding=encoding)
    report(text, encoding, context)
    return text.replace(_INVALID, "�")


def report(text: str, encoding: str, context: ReadContext, by_line: bool = True) -> None:
    """Say which encoding was used, and give the means to check a guess."""
    title = ENCODINGS.get(encoding, encoding)
    context.notes.append(f"The encoding is {title}.")
    if count := text.count(_INVALID):
        where = f", first on {on_lines([_line_at(text, text.index(_INVALID))])}" * by_line
        context.warn(
            f"{counted(count, 'byte')} not valid in {title} became �{where}. "
            "If much text looks wrong, choose another encoding.",
            "encoding",
        )
    guessed = not context.options.encoding and not encoding.startswith("utf")
    if guessed and (found := re.search("[^\x00-\x7f\udfff]", text)):
        example = " ".join(text[max(0, found.start() - 12) : found.end() + 12].split())
        beyond = len(text) - len(text.encode("ascii", "ignore")) - count
        context.warn(
            f"The file is not UTF-8, so {counted(beyond, 'character')} had to be read as {title}. "
            f"If '{example}' looks wrong, choose another encoding.",
            "encoding",
        )
    elif len(garbled := _TWICE_ENCODED.findall(text[:1_000_000])) > 2:
        context.warn(
            f"The text holds sequences such as '{garbled[0]}', the sign of UTF-8 that was opened "
            "in another encoding. They are kept as they are. Export the file again if you can."
        )


def _line_at(text: str, position: int) -> int:
    return 1 + max(text.count("\n", 0, position), text.count("\r", 0, position))


def is_binary(text: str) -> bool:
    head = text[:8192]
    return len(_CONTROL.findall(head)) > max(16, len(head) / 25)


def declared(data: bytes) -> str | None:
    """The encoding, if the bytes leave no doubt about it."""
    for mark, encoding in MARKS.items():
        if data.startswith(mark):
            return encoding
    even, odd = data[:8192:2].count(0), data[1:8192:2].count(0)
    if max(even, odd) > 4 * min(even, odd) + 2:  # in UTF-16, half of each ASCII character is 0
        encoding = "utf-16-le" if odd > even else "utf-16-be"
        if max(even, odd) > len(data[:8192]) / 8 or _line_ends_are_wide(data[:8192], encoding):
            return encoding
    if data.isascii():
        return "iso2022_jp" if b"\x1b$B" in data else "utf-8"
    try:
        data.decode()
    except UnicodeDecodeError:
        return None
    return "utf-8"


def _line_ends_are_wide(head: bytes, encoding: str) -> bool:
    return head.decode(encoding, "replace").count("\n") > head.count(b"\n") / 4 > 0


def guess_encoding(data: bytes) -> str:
    """The likeliest encoding of bytes that are not valid UTF-8."""
    sample = _beyond_ascii(data)
    as_utf8 = "".join(_FOREIGN.findall(sample.decode("utf-8", "textstrata")))
    invalid = as_utf8.count(_INVALID)
    valid = len(as_utf8) - invalid
    shares = {encoding: _everyday_share(sample, encoding) for encoding in EVERYDAY}
    best = max(shares, key=shares.__getitem__)
    if valid >= 2 * invalid:
        return "utf-8"
    if shares[best] > 0.7:
        return best
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", sample)]
    if sum(length for length in runs if length > 3) > max(20, sum(runs) / 2):
        from charset_normalizer import from_bytes

        if match := from_bytes(sample, cp_isolation=OTHER_ALPHABETS).best():
            return match.encoding
        if shares[best] > 0.3:
            return best
    if valid > invalid / 5:  # a code page almost never forms valid UTF-8 by chance
        return "utf-8"
    defined = sample.translate(None, b"\x81\x8d\x8f\x90\x9d")
    oddities = {encoding: _oddities(defined.decode(encoding, "ignore")) for encoding in LATIN}
    best = min(LATIN, key=oddities.__getitem__)
    return best if oddities["cp1252"] > 2 * oddities[best] + 1 else "cp1252"


def _beyond_ascii(data: bytes) -> bytes:
    """The first stretches that hold other bytes than ASCII, cut between characters."""
    sample = bytearray()
    for match in re.finditer(rb"[\x80-\xff][^\r\n]{0,4000}", data):
        sample += data[max(0, match.start() - 1) : match.end()] + b"\n"
        if len(sample) > SAMPLE_BYTES:
            break
    return bytes(sample)


@cache
def _everyday(encoding: str) -> frozenset[str]:
    lowest = 0x40 if encoding in ("cp932", "cp950") else 0xA1
    pairs = (bytes((a, b)) for a in EVERYDAY[encoding] for b in range(lowest, 0xFF))
    return frozenset(pair.decode(encoding, "ignore") for pair in pairs)


def _everyday_share(sample: bytes, encoding: str) -> float:
    """Lone characters do not count: an accent and the letter after it often options one."""
    runs, known = _FOREIGN.findall(sample.decode(encoding, "replace")), _everyday(encoding)
    everyday = sum(char in known for run in runs if len(run) > 1 for char in run)
    return everyday / max(1, sum(map(len, runs)))


def _oddities(text: str) -> int:
    """Symbols inside words, and capitals after small letters."""
    count = 0
    for match in re.finditer(r"(?<=[a-z])[^\x00-\x7f]", text):
        char, inside = match[0], text[match.end() : match.end() + 1].isalpha()
        count += char.isupper() or (inside and not char.isalpha() and char not in "’´–—…·\xa0\xad")
    return count
